"""A lesson, and how one is written into an inbox."""

import re
from datetime import date, datetime
from typing import NamedTuple

from lessonloop.catalog.dates import find_date, moment_of, now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.core.base.files import with_lf

LESSON_LIMIT = 100_000
OCCURRENCE = "symptom"
"""The `source` of a lesson which says that a class's symptom was seen after its measure."""
BOX = r"\[([ \xa0xXхХ])\]"

_NOTHING = re.compile(
    r"[\W_]*(?:none|nothing(?: new| to report)?|no(?: new)? lessons?|n/?a"
    r"|нет(?: уроков)?|уроков нет|ничего)?[\W_]*",
    re.IGNORECASE,
)
_ARROW = re.compile(r"(?:→|⇒|\s-{1,2}>\s|\s=>\s)\s*+(?=[^`]*+(?:`[^`]*+`[^`]*+)*+$)")
_QUOTED = re.compile(r"`[^`]+`|“[^”]+”|«[^»]+»")
_NEW_BLOCK = re.compile(r"\n(?:\n|[-*+] .*\w|\*\*)")
_PART_WORDS = (
    r"(?:i )?expected|(?:я )?ожидал(?:[аи]|ось)?|ожидание",
    r"got|actual|оказалось|получил[аи]?|получилось",
    r"workaround|fix|обход|решение",
)
_PART_LABELS = [re.compile(rf"[*_]*(?:{words})\b[*_:,]*\s*", re.IGNORECASE) for words in _PART_WORDS]
_HEADLINES: dict[Language, str] = {
    "en": "Expected{expected}, got {rest}",
    "ru": "Ожидал{expected}, а оказалось: {rest}",
}
_RULES: dict[Language, str] = {
    "en": "If you expect{expected}: {rest}",
    "ru": "Если ожидаешь{expected}: {rest}",
}
_LABELLED = re.compile(
    rf"(?:^|(?<=[\n.;,]))[ \t]*(?:[-*] )?(?=[*_]*(?:{'|'.join(_PART_WORDS)})\b)", re.IGNORECASE
)


class Lesson(NamedTuple):
    id: str
    project: str
    text: str
    stamp: str = ""
    """What the trailing comment holds: a date, then `name=value` words."""
    box: int = 0
    """The offset in the file of the byte between its brackets."""
    title: str = ""
    """Only a finding has one."""
    heading_day: str = ""
    """The date in a heading above it, such as `## 2026-03-02`."""

    @property
    def is_finding(self) -> bool:
        return is_finding(self.id, self.stamp)

    @property
    def own_words(self) -> str:
        """What to match it by. The sentences of all findings are alike, except for what they quote."""
        return (self.is_finding and " ".join(_QUOTED.findall(self.text))) or self.text

    @property
    def is_occurrence(self) -> bool:
        # The first test is the quick one: this is asked of every open lesson.
        return OCCURRENCE in self.stamp and self.detail("source") == OCCURRENCE

    @property
    def headline(self) -> str:
        return self.title or headline(self.text)

    @property
    def date(self) -> date | None:
        # The name of the file that it was imported from may hold a date that is not the lesson's.
        own = find_date(self.stamp.partition("source=import ")[0])
        # What we append lands under the last heading by chance.
        return own if own or "source=" in self.stamp else find_date(self.heading_day)

    @property
    def time(self) -> datetime | None:
        """When it was captured, if its stamp says more than the day."""
        return moment_of(self.stamp.partition(" ")[0])

    def detail(self, name: str) -> str:
        found = re.search(rf"(?<!\S){name}=(\S+)", self.stamp)
        return found[1] if found else ""


def is_finding(lesson_id: str, stamp: str) -> bool:
    """Such a lesson stands in no inbox file. An item cannot pose as one: its id hashes its stamp."""
    return stamp.endswith(f"finding={lesson_id}")


class Parts(NamedTuple):
    expected: str
    got: str
    workaround: str

    @property
    def are_sentences(self) -> bool:
        """Most lessons have fragments, which make sense only after the words "expected" and "got"."""
        return not self.expected[0].islower() and self.expected.endswith((".", "!"))


def joined(parts: Parts) -> str:
    """The counterpart of `parts_of`."""
    return " → ".join(_ARROW.sub(" › ", part) for part in parts)


def headline(text: str) -> str:
    """What happened, with its subject: for a row, a journal entry's title or a class's."""
    parts = parts_of(text)
    if parts is None:
        return text.partition("\n")[0]
    if parts.are_sentences:
        return f"{parts.expected} {parts.got}"
    return _worded(_HEADLINES, parts.expected, parts.got)


def proposed_rule(text: str) -> str:
    """The workaround with its subject. What was got is left out, since it often quotes a tool's output."""
    parts = parts_of(text)
    if parts is None or not parts.workaround:
        return text
    if parts.are_sentences:
        return f"{parts.expected} {parts.workaround}"
    return _worded(_RULES, parts.expected, parts.workaround)


def _worded(forms: dict[Language, str], expected: str, rest: str) -> str:
    comma = "," if expected.startswith(("что ", "будто ")) else ""
    form = forms[language_of(f"{expected} {rest}")]
    return form.format(expected=f"{comma} {expected.rstrip('.')}", rest=rest)


def parts_of(text: str) -> Parts | None:
    """The three parts of "expected X → got Y → workaround Z"; None for text of another form."""
    if len(text) > 4000:
        return None
    pieces = _ARROW.split(text, maxsplit=2)
    # Arrows that lie paragraphs or list items apart belong to different sentences of a longer text.
    if len(pieces) < 3 or any(map(_NEW_BLOCK.search, pieces[:2])):
        labelled = [piece for piece in _LABELLED.split(text) if piece.strip()]
        pieces = labelled if len(labelled) > len(pieces) else pieces
        if not 2 <= len(pieces) <= 3 or not all(map(re.Pattern.match, _PART_LABELS, pieces)):
            return None
    bare = [_unlabelled(label, piece) for label, piece in zip(_PART_LABELS, [*pieces, ""], strict=False)]
    return Parts(*bare) if all(bare[:2]) else None


def _unlabelled(label: re.Pattern[str], piece: str) -> str:
    found = label.match(piece)
    return piece[found.end() if found else 0 :].strip().rstrip(",;")


def is_nothing(text: str) -> bool:
    """Whether `text` only says that there is no lesson."""
    return len(text) < 40 and _NOTHING.fullmatch(text) is not None


def tidy(text: str) -> str:
    """`text` as it will be read back from an inbox."""
    storable = with_lf(text).replace("\0", "").encode(errors="replace").decode()
    return "\n".join(line.rstrip() for line in storable.strip().split("\n"))


def stamp(source: str, when: date | None = None, **more: str) -> str:
    """What goes into a lesson's trailing comment. `when` is now, unless it is given."""
    moment = when or now()
    return f"{moment.isoformat()} {details(source=source or 'unknown', **more)}"


def details(**values: str) -> str:
    """The `name=value` words of a stamp."""
    return " ".join(
        f"{name}={re.sub(r'[ <>]+', '_', ' '.join(value.split()))}" for name, value in values.items() if value
    )


def as_item(text: str, stamped: str) -> str:
    """The task item for a lesson. Its later lines are indented, so none can start another."""
    if len(text) > LESSON_LIMIT:
        raise Refusal(f"The lesson has {len(text):,} characters; the limit is {LESSON_LIMIT:,}.")
    if is_nothing(text := tidy(text)):
        raise Refusal("There is no lesson in that text.")
    first, *rest = text.split("\n")
    comment = f"<!-- {stamped} -->"
    if not rest:
        return f"- [ ] {first} {comment}"
    return "\n".join([f"- [ ] {first}", *(f"  {line}".rstrip() for line in [*rest, comment])])
