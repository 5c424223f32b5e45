"""What is said to pass: "the new parser tests", "lint and `make build`", "тесты авторизации"."""

import re
from itertools import takewhile

from lessonloop.core.capture.claims.model import ANY_CHECK, Claim, kind_of, word_set, words_in

_TOKEN = re.compile(r"`[^`]+`|\d+(?:,\d{3})+|\w+(?:[-.:']\w+)*|[,&+/:;—–]| - ")
_ASIDE = re.compile(r"\([^()`]*\)|\(`[^()]*`\)|, (?:including|включая) [^,]+,")
_JOINTS = word_set(", and & + / plus и")
_MARKS = word_set(": — – -")
_STOPS = _MARKS | word_set("; but so that then which because since with after но а что после")
_ALL = word_set("all every full whole entire complete все весь вся всё полный")
_PRONOUNS = word_set("they it them everything both all which они он она все всё")
_FILLERS = word_set(
    """the of our my its their i there is are was were has have had been do does got now still also again
    fully to continue continues remain remains stay stays ran run runs reran re-ran running came come comes
    back completed completes finished finishes reports found shows returns currently already locally local
    actual final total cases case functions project repo workspace step result results status in for from on
    across under including with go cargo npm pnpm yarn bun uv npx я теперь снова тоже также полностью уже
    по-прежнему локально сейчас проекта в для по прогнал прогнаны запустил набор наборы стали выполнена
    выполнены отработал отработали завершился завершилась завершились успешно проверка"""
)
_LINKS = _FILLERS | _ALL | _PRONOUNS | _JOINTS | _MARKS
_OTHER_WORK = re.compile(
    r"(?!(?:focus|target|relat|affect|updat|add|automat|chang|complet)ed$)\w{3,}ed|wrote|made|an?|no|any"
    r"|(?!прогнал|запустил)\w+[аи]л"
)
_ADDS = re.compile(r"(?i)added|wrote|написал|добавил")
_NUMERALS = {
    word: number
    for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
}
_PLAIN_NAME = re.compile(r"(?:test|suite|spec|lint|build|compil|type|check|vet)[a-z]*|[а-яё]+")
_SYNONYMS = {
    "python": "py",
    "rust": "cargo",
    "юнит": "unit",
    "модул": "unit",
    "интеграц": "integration",
    "нов": "new",
    "сущест": "existing",
}
_MOST_MODIFIERS = 4


def subjects_before(text: str, verb: str) -> list[Claim]:
    """What `text` ends with: "lint and the cart tests", "Tests: all 12", "ran the suite, and it"."""
    tokens = _tokens(text)
    end = len(tokens)
    while end and _is_link(tokens[end - 1]):
        end -= 1
    links = [token.lower() for token in tokens[end:]]
    start = next((at + 1 for at in reversed(range(end)) if tokens[at].lower() in _STOPS), 0)
    points_back = not (_PRONOUNS.isdisjoint(links) and _MARKS.isdisjoint(links))
    claims: list[Claim] = []
    for at, item in enumerate(reversed(_items(tokens[start:end]))):
        if not at and points_back and any(map(_ADDS.fullmatch, item[:2])):
            item = ["new", *(token for token in item if not (_ADDS.fullmatch(token) or token == "a"))]
        if claim := _subject(item, [link for link in links if not at or link in _ALL]):
            claims.insert(0, claim)
        elif len(item) > 2 or not (claims or "all" in links or len(item) == 1):
            break
    if claims and (points_back or _JOINTS.isdisjoint(links)):
        return claims
    count, is_alone = (
        next(filter(None, map(_number, links)), 0),
        not end or not (_JOINTS | _MARKS).isdisjoint(links),
    )
    if count and is_alone and verb in ("pass", "passed", "прошли"):
        return [Claim("tests", "", (), "all" in links, count, has_caveat=verb == "pass")]
    if not end and verb != "clean" and not {"everything", "all", "всё"}.isdisjoint(links):
        # A bare "all pass" is about whatever was last spoken of.
        is_vague = "all" in links
        return [
            Claim(ANY_CHECK, "", is_about_all=not is_vague, has_caveat=is_vague, needs_no_question=is_vague)
        ]
    return []


def subjects_after(text: str) -> list[Claim]:
    """Of "passes lint and the cart tests"."""
    items = _items(_tokens(re.split(r";| [—–] ", text.removeprefix(":"))[0]))
    return [claim for item in items if (claim := _subject(item, []))]


def words_of_place(text: str) -> tuple[str, ...]:
    return _scope(_tokens(text)[:2])


def _tokens(text: str) -> list[str]:
    return [token.strip() for token in _TOKEN.findall(_ASIDE.sub(" ", text))]


def _items(tokens: list[str]) -> list[list[str]]:
    items: list[list[str]] = [[]]
    for token in tokens:
        if token.lower() in _JOINTS:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _is_link(token: str) -> bool:
    return token.lower() in _LINKS or bool(_number(token.lower()))


def _subject(item: list[str], links: list[str]) -> Claim | None:
    """The last word that names a check is the noun, and the words around it narrow it."""
    kinds, words = [_kind_named(token) for token in item], [token.lower() for token in item]
    heads = [at for at, kind in enumerate(kinds) if kind]
    if not heads or any(map(_OTHER_WORK.fullmatch, words[: heads[0]])):
        return None
    # In "on the rerun all tests", the subject starts at "all".
    first = max((at for at in range(heads[0]) if words[at] in ("all", "все", "the")), default=0)
    noun, rest = words[heads[-1]], words[heads[-1] + 1 :]
    # "Test coverage" is no test. A Russian noun has its modifiers after it.
    is_noun = not rest or rest[0] in _FILLERS or rest[0][0] == "`" or not noun.isascii()
    if not is_noun or sum(not _is_link(word) for word in words) - len(heads) > _MOST_MODIFIERS:
        return None
    telling = [at for at in heads if kinds[at] != ANY_CHECK and not words[at].startswith("suite")]
    kind = kinds[(telling or heads[:1])[-1]]
    is_single = bool(re.fullmatch(r"`?test_.*|`test.+|тест", noun)) or (
        noun == "test" and len(words) > 1 and not rest
    )
    count = next(
        filter(None, map(_number, [*takewhile(_is_link, words[first:]), *rest, *links])), int(is_single)
    )
    return Claim(
        kind, "", _scope(item[first:]), not _ALL.isdisjoint(words + links), count if kind == "tests" else 0
    )


def _kind_named(token: str) -> str:
    """A command names its check. A file or a function that has `test` in its name is at most a test."""
    if " " in token:
        name = " ".join(word for word in token.strip("`").split() if not re.search(r"^-|[/=]", word))
        is_format = re.search("fmt|format", name.split("&&")[-1])
        return "build" if name.startswith("cargo check") else "" if is_format else kind_of(name)
    if token[0] == "`" and re.search(r"[./(A-Z_]", token):
        return "tests" if re.search(r"^`[tT]est[A-Z_]|[._](?:test|spec)\.|/test_", token) else ""
    return "" if token.lower() in ("check", "ci", "verify", "validate", "spec") else kind_of(token)


def _scope(tokens: list[str]) -> tuple[str, ...]:
    """The words that narrow a claim. `mypy` does, and `types` does not."""
    words = (word for token in tokens if not _is_link(token) for word in words_in(token))
    scope = (
        next((usual for stem, usual in _SYNONYMS.items() if word.startswith(stem)), word)
        for word in words
        if len(word) > 1 and not (_is_link(word) or (_PLAIN_NAME.fullmatch(word) and kind_of(word)))
    )
    return tuple(dict.fromkeys(scope))


def _number(word: str) -> int:
    digits = word.replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 8 else _NUMERALS.get(word, 0)
