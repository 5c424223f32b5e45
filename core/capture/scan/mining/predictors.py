"""What in a command may foretell that it will go wrong, and the regex that finds it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lessonloop.catalog.triggers.text import escaped
from lessonloop.core.base.secrets import MASK
from lessonloop.core.capture.phrases import phrase
from lessonloop.core.capture.scan.mining.paths import ancestors, shown
from lessonloop.core.clients.past.commands import VIEWERS, Command, is_operator

_START = r"(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*"
_GAP = r"[^;&|\n]*"
_END = r"(?![\w.-])"
_SUBCOMMAND = re.compile(r"[a-z][A-Za-z:-]*(?:\d[a-z:-]*)?")
_STAND_IN = re.compile(rf"{re.escape(MASK)}|^~(?![^/\\])")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")


def regex_for(stored: str) -> str:
    """Matches the real text too, which has a secret for each mask and a home folder for `~`."""
    return r"\S+".join(map(escaped, _STAND_IN.split(stored)))


class Feature(NamedTuple):
    """Something that a command has. `phrase` is for a sentence, and each match contains `literal`."""

    phrase: str
    regex: str
    literal: str = ""
    raw: bool = False
    """It stands inside quotes, where a trigger looks only when told to."""


class Predictor(NamedTuple):
    """Commands that begin with `head` and have `feature`, unless they have the word `cure`."""

    head: Command
    feature: Feature | None = None
    cure: str = ""

    @property
    def raw(self) -> bool:
        return bool(self.feature and self.feature.raw)

    @property
    def pattern(self) -> str:
        if is_operator(self.head):
            return regex_for(self.head[0])
        head = r"\s+".join(map(regex_for, self.head)) + _END
        if not self.feature:
            return _START + head
        return (r"\b" if head[0].isalnum() else "") + head + self.feature.regex

    @property
    def unless(self) -> str:
        return rf"(?<![\w-])-*{regex_for(self.cure.lstrip('-'))}(?![\w-])" if self.cure else ""

    @property
    def name(self) -> str:
        """As it reads in a sentence."""
        head = " ".join(self.head)
        if not self.feature:
            name = f"`{head}`"
        elif self.feature.phrase.startswith("`-"):
            name = f"`{head} {self.feature.phrase[1:]}"
        else:
            name = phrase("`{head}` with {feature}", head=head, feature=self.feature.phrase)
        return phrase("{name} without `{cure}`", name=name, cure=self.cure) if self.cure else name

    def matches(self, text: str) -> bool:
        if self.head[0] not in text or (self.feature and self.feature.literal not in text):
            return False
        pattern, unless = _compiled(self)
        seen = text if self.raw else without_mentions(text)
        return bool(pattern.search(seen)) and not (unless and unless.search(seen))


@lru_cache(maxsize=1024)
def _compiled(predictor: Predictor) -> tuple[re.Pattern[str], re.Pattern[str] | None]:
    return re.compile(predictor.pattern), re.compile(predictor.unless) if predictor.cure else None


@lru_cache(maxsize=8192)
def without_mentions(text: str) -> str:
    """A trigger does not see several words in quotes."""
    return _QUOTED.sub(lambda found: "''" if " " in found[0] else found[0], text)


TWO_OPERANDS = Feature(phrase("two arguments"), r"(?: +-\w)*(?: +[\w.:/]{2}[^\s;&|]*){2}")


def heads_of(command: Command) -> list[Command]:
    """The program alone, and with each of the subcommands that follow it."""
    first = shown(command[0])
    words = [first]
    for word in () if first in VIEWERS else command[1:4]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        words.append(word)
    return [tuple(words[:end]) for end in range(1, len(words) + 1)]


def common_head(commands: Sequence[Command]) -> Command:
    """The longest that most of them have."""
    counts = Counter(head for each in commands for head in heads_of(each))
    most = max(counts.values(), default=0)
    return max((head for head in counts if counts[head] >= 0.7 * most), key=len, default=())


@lru_cache(maxsize=2048)
def features_of(words: Command) -> list[Feature]:
    """Of the words after a command's head."""
    features: list[Feature] = []
    for word in map(shown, words):
        bare = word.strip("'\"")
        if word[0] in "'\"" and any(each.isspace() for each in word):
            features += _quoted_features(word)
            continue
        if bare == word:
            features += [
                Feature(phrase("an unquoted `{sign}`", sign=sign), rf"""{_GAP}\s[^\s'"]*\{sign}""", sign)
                for sign in "?*["
                if sign in word.replace(MASK, "")
            ]
        for piece in re.split("[,=]", bare):
            features += _word_features(piece)
    return list(dict.fromkeys(features))


def _word_features(word: str) -> Iterator[Feature]:
    if "/" not in word.strip("/"):
        if word not in ("", MASK) and not word.isdigit():
            yield _literal(word)
        return
    path = word.removeprefix("./")
    for part in [*ancestors(path)[1:], path.rstrip("/.").rpartition("/")[2]]:
        if part and not part.isdigit():
            yield _literal(part)
    whole = _literal(path)
    yield whole._replace(regex=f"{whole.regex}(?!/)")


@lru_cache(maxsize=4096)
def _literal(word: str) -> Feature:
    """Numbers, such as that of an issue, differ each time."""
    parts = re.split(r"\b\d+\b", word)
    regex = r"\d+".join(map(regex_for, parts))
    return Feature(f"`{'N'.join(parts)}`", rf"{_GAP}(?<![\w-]){regex}(?![\w-])", max(parts, key=len))


def _quoted_features(word: str) -> Iterator[Feature]:
    if "\n" in word:
        yield Feature(
            phrase("several lines in quotes"), rf"""{_GAP}\s(?:"[^"\n]*|'[^'\n]*)\n""", "\n", raw=True
        )
    for sign, name in (("!", "`!`"), ("`", phrase("a backtick"))):
        if sign in word:
            yield Feature(
                phrase("{name} in quotes", name=name), rf"""[^;&\n]*['"][^\n]*{sign}""", sign, raw=True
            )
