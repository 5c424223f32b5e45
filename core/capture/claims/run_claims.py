"""Claims that tests, a build, a linter or a type check passed: a word of success, and its subjects."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from lessonloop.catalog.triggers.text import word_set
from lessonloop.core.capture.claims.model import ANY_CHECK, ON_A_SERVER, Claim, kind_of, words_in
from lessonloop.core.capture.claims.prose import (
    NOT_RUN,
    admits_failure,
    any_of,
    has_caveat,
    is_asserted,
    is_plain,
    says,
)

_MOST_IN_A_SENTENCE = 12
_SUBJECT = any_of(r"\w*(?:test|lint|suite|тест|линт)\w*|checks?|builds?|cases?|they|сборк\w+|они")
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(\d+) ?(?:/|of|из) ?\1\b", r"all \1"),
        (
            r"\btype[- ]check(?:s|ing|er)?\b|\bпроверка типов|\btypescript(?: compiles|(?=:| is| and"
            r"| clean))",
            "types",
        ),
        (r"\b(?:no|zero|0) (?!new)(\w+) (?:errors|issues|failures)\b", r", \1: clean"),
        (r"(?<=\w)-(?=clean|тест)", " "),
        (
            r"(?:^|\b(?:the |\w+ )?(?<!the )(?<!all )(?<!and )(?<!test)(?<!types)\w+ (?:now |still )?)"
            r"(?:builds|compiles)(?= clean| succ| fine| without| with (?:no|zero)|[.,]|$)|(?:\w+ )?(?:built"
            r"|compiled)(?= succ| clean)|(?:\w+ )?(?:успешно )?(?:собирается|собрал(?:ся|[ао]сь)"
            r"|компилируется)",
            "the build passes",
        ),
    )
]
_SUCCESS = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|clean|ok|happy|exit(?:s|ed) 0"
    r"|(?:no|0|zero|without) (?:any |new )?(?:issues|errors|failures|problems)"
    r"|(?P<weak>verified|validated)(?: locally)?(?= with|:)"
    r"|прош(?:[её]л|л[аио])|проход[ия]т|пройден[аоы]?|зел[её]н(?:ы[ей]|ыми|ая|ое)|успеш(?:н[аоы]|ен)|чист"
    r"(?:[аоы]|ый)?|ок|в порядке|не ругается|без (?:ошибок|замечаний|падений)|(?:ошибок|замечаний) не\w*"
    r"(?: \w+)?)(?![\w-])|[✅✓✔]",
    re.IGNORECASE,
)
# "The test passes a mock to the parser" is another verb, and "clean fixtures" an adjective.
_ENDS_THE_STATEMENT = re.compile(
    r"\s*(?:$|[^\w\s`“'/=])|\s+(?:\w+ly|now|all|again|and|but|with|without|after|on|in|for|under|too|as|fine"
    r"|clean|both|across|including|so|t?here|because|и|но|а|на|во?|для|после|без|с|за|\w+но|чисто|теперь"
    r"|снова|полностью)\b",
    re.IGNORECASE,
)
_TAKES_OBJECTS = re.compile(
    r"(?i)\W*(?:(?:the |this )?(?:code|change|it|this|код|validation|verification|checks) (?:now )?)?"
)
_PLACE = re.compile(
    r"(?: \w+ly)? (?:on|in|for|under|на|во?|для) (?![\d.]+ ?m?[sс]|all|both|every|всех)([^,;:(—]+)"
)
_SERVER = re.compile(r"\b(?:CI|PR|GitHub|jobs?)\b(?! (?:suite|test))")
_EVERYWHERE = re.compile(r",? (?:across |for |in )?the (?:whole|entire)")
_FRACTION = re.compile(r"(?<![\w/.])\d+ ?(?:/|of(?: the)?|out of|из) ?\d+\b")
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
_NUMERALS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "ten": 10}
_PLAIN_NAME = re.compile(r"(?:test|suite|spec|lint|build|compil|type|check|vet)[a-z]*|[а-яё]+")
_SYNONYMS = {"python": "py", "rust": "cargo", "юнит": "unit", "интеграц": "integration", "нов": "new"}
_MOST_MODIFIERS = 4


def run_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    text, start = sentence, 0
    for pattern, plain in _REWORDINGS:
        text = pattern.sub(plain, text)
    # A word inside a name is no verb.
    blanked = re.sub(r"`[^`]*`", lambda name: "`" * len(name[0]), text)
    if _FRACTION.search(blanked):
        return
    for success in islice(_SUCCESS.finditer(blanked), _MOST_IN_A_SENTENCE):
        # "Verified with X" does not quite say that X passed.
        is_weak = bool(success["weak"])
        claims = _claims_at(text[start : success.start()], success[0].lower(), text[success.end() :], is_weak)
        if not (claims and is_asserted(text, *success.span())):
            continue
        start = success.end()
        is_limited = is_weak or " new " in success[0] or not is_plain(blanked, success.end())
        place = (ON_A_SERVER,) if _SERVER.search(blanked[: start + 20].rpartition(" but ")[2]) else ()
        caveat = is_limited or has_caveat(sentence, all_sentences, _SUBJECT)
        admits = is_weak or admits_failure(sentence, all_sentences, _SUBJECT)
        is_open = is_weak or any(says(NOT_RUN, each) for each in all_sentences)
        for claim in claims:
            is_all = claim.is_about_all or bool(_EVERYWHERE.match(text, start))
            flags = claim.has_caveat or caveat, admits, claim.needs_no_question or is_open
            yield Claim(claim.kind, sentence, claim.scope + place, is_all, claim.number, False, *flags)


def _claims_at(before: str, verb: str, after: str, is_weak: bool) -> list[Claim]:
    if is_weak or (re.fullmatch("passe[sd]|прошли|проход[ия]т", verb) and _TAKES_OBJECTS.fullmatch(before)):
        items = _items(_tokens(re.split(r";| [—–] ", after.removeprefix(":"))[0]))
        if (listed := [claim for item in items if (claim := _subject(item, []))]) or is_weak:
            return listed
    # "Tests for the cart and the tax ✓" ticks off a piece of work.
    is_tick = verb in "✅✓✔"
    if not _ENDS_THE_STATEMENT.match(after) or (is_tick and re.match(r" *(?!all)[a-zA-Z]", after)):
        return []
    claims = [claim for claim in _subjects_before(before, verb) if not is_tick or len(claim.scope) < 2]
    words = _scope(_tokens(place[1])[:2]) if (place := _PLACE.match(after)) else ()
    return [claim._replace(scope=claim.scope + words) for claim in claims]


def _subjects_before(text: str, verb: str) -> list[Claim]:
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
    count = next(filter(None, map(_number, links)), 0)
    is_alone = not end or not (_JOINTS | _MARKS).isdisjoint(links)
    if count and is_alone and verb in ("pass", "passed", "прошли"):
        return [Claim("tests", "", (), "all" in links, count, has_caveat=verb == "pass")]
    if not end and verb != "clean" and not {"everything", "all", "всё"}.isdisjoint(links):
        # A bare "all pass" is about whatever was last spoken of.
        vague = "all" in links
        return [Claim(ANY_CHECK, "", is_about_all=not vague, has_caveat=vague, needs_no_question=vague)]
    return []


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
    is_single = re.fullmatch(r"`?test_.*|`test.+|тест", noun) or (noun == "test" and words[1:] and not rest)
    numbers = map(_number, [*takewhile(_is_link, words[first:]), *rest, *links])
    count = next(filter(None, numbers), int(bool(is_single))) if kind == "tests" else 0
    return Claim(kind, "", _scope(item[first:]), not _ALL.isdisjoint(words + links), count)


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
