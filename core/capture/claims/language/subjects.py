"""What is said to pass: "the new parser tests", "lint and build", "тесты авторизации"."""

import re
from functools import lru_cache
from typing import NamedTuple

from lessonloop.core.capture.claims.model import ANY_CHECK, words

_NOUNS = {
    "tests": words(
        "test tests suite suites testsuite spec specs тест тесты тестов теста тестах тестам тестами "
        "автотесты прогон "
        "тестирование"
    ),
    "build": words("build builds compilation сборка сборку сборки билд компиляция"),
    "lint": words("lint linter linters linting линт линтер линтеры линтера линтинг"),
    "types": words("typecheck typechecks typechecking types типы типов типизация"),
    ANY_CHECK: words("checks проверки"),
}
_TOOLS = {
    "tests": words("pytest unittest jest vitest mocha tox rspec playwright"),
    "lint": words("ruff flake8 pylint eslint clippy vet golangci-lint"),
    "types": words("mypy pyright tsc"),
}
_NAMES = frozenset[str]().union(*_TOOLS.values())
TEST_NAME = re.compile(r"\b(?:test_\w+|Test[A-Z]\w+|\w+[._](?:test|spec)\.\w+)")
_OTHER_WORK = re.compile(r"\b(?:commit|push|deploy|депло)|комми|пуш", re.IGNORECASE)
_TOKEN = re.compile(r"`[^`]+`|\w+(?:[-./:']+\w+)*/?|[,&:+]")
_COMPOUNDS = (
    (r"\btype[- ]check(?:s|ing|er)?\b", "typecheck"),
    (r"\b(?:\d+|two|three|four|five) (?=test suites)|(?<=package)'s|(?<=module)'s", ""),
    (r"\btest (?:suite|cases|run|step)s?\b", "tests"),
    (r"\b(test|lint|build) (?:case|run|checks?|step)s?\b", r"\1"),
    (r"\b(?:the code is )?lint-$", "lint "),
    (r"\b(?:с|по) тестам?и?(?= вс[её])", "тесты"),
    (r", (?:including|включая|в том числе) [^,]+,", " "),
    (
        r"\b(?:all |все )?(?:unit|new|old|existing|старые|новые) (?:and|и) (?:integration|new|old|existing"
        r"|старые|новые)\b",
        "all",
    ),
    (r"\b(it|they)'(?:s|re)\b", r"\1 is"),
    (r"\b(?:во всех|в обоих) (?:пакетах|модулях)|\bof its\b", " "),
    (r"\b(?:проверка|тесты?|наборы тестов) (?=ruff|mypy|eslint|pytest|jest|vitest|`?test_)", " "),
    (r"\b(?:the )?new tests and the (?:existing|old) ones\b", "the tests"),
    (r"\bпроверка линтером\b", "линтер"),
    (r"\b(?:проверка типов|тайпчек)\b", "типы"),
    (r"\b(pytest|unittest|jest|vitest) run\b", r"\1"),
    (r"\bback to\b|\bafter (?:the|this|my) (?:fix|change|edit)s?(?= and)", " "),
    (r"\b(?:наборы?|прогон) тестов\b|(?:\bтестовый |(?<=весь ))набор\b", "тесты"),
    (r"\ball (?:\d+ )?of them\b", "they all"),
    (r"(?<=\w)-(?=тест)", " "),
    (r"\([^()]*\)|\b(?:across|in) (?:all )?\d+ (?:suites|files|packages)\b", " "),
)
_NUMERALS = {
    word: str(number)
    for row in (
        "two three four five six seven eight nine ten",
        "два три четыре пять шесть семь восемь девять десять",
    )
    for number, word in enumerate(row.split(), 2)
}
_LINKS = words(
    """: are is was were has have been all now still also again both fully successfully do does continue
    continues to remain remains ran run runs came come comes back completed completes finished finishes
    currently indeed really already locally result results status exits exited there report reports reported
    found finds shows gives returns stay stays keep keeps went got
    все всё теперь снова тоже также успешно полностью уже по-прежнему опять локально действительно
    завершилась завершились завершена выполнена выполнены отработал отработали
    отрабатывают отрабатывает выполняются выполнились завершился завершается завершено сейчас ещё еще
    показал показывает стал стала стали"""
)
_TOTAL = words("all every full whole entire complete все весь вся всё полный")
_NEUTRAL = _TOTAL | words(
    """the of our your project project's repo final both workspace go cargo npm local automated background
    latest last its
    проекта проекте наши оба локальные фоновый фоновая повторный финальный последний"""
)
_AND = words(", and & + и")
_OPENERS = _AND | words(
    """: but so that now then also finally done confirmed verified yes which because since as with shows
    show both got что но а теперь да готово итог также сейчас"""
)
_PREPOSITIONS = words("in for of under from on across в для по из на с")
_PRONOUNS = words("they it everything all them which которые они он она оно все всё")
_RUN_VERB = re.compile(r"(?:re-?)?ran|(?:пере)?(?:прогнал|запустил|проверил)а?")
_NOT_RUNNING = re.compile(r"install\w*|updat\w+|upgrad\w+|configur\w+|установ\w+|обнов\w+|настро\w+")
_POINTER = re.compile(
    r"(?:[,;:—]| and| и) (?:(?:they|it|all|both|они|вс[её])(?: (?:all|are|is|now|still|они"
    r"|теперь))* )?$",
    re.I,
)
_WROTE = re.compile(r"\b(?:added|wrote|written|написал|добавил)", re.I)
_DID = re.compile(rf"{_WROTE.pattern}|\b(?:verified|{_RUN_VERB.pattern})", re.I)
_RAN_AND = ["ran", "and"]
_MOST_MODIFIERS = 4


class Subject(NamedTuple):
    kind: str
    scope: tuple[str, ...]
    total: bool
    number: int
    lead: str = ""
    """What the sentence says before it."""


def tokens_of(text: str) -> list[str]:
    text = text.lower()
    for compound, plain in _COMPOUNDS:
        text = re.sub(compound, plain, text)
    return [_NUMERALS.get(token, token) for token in _TOKEN.findall(text)]


def _is_one_test(token: str) -> bool:
    return bool(re.fullmatch(r"`?test_\w+`?", token))


def kind_of(token: str) -> str:
    parts = re.split(r"[ :]", token.strip("`")) if token.startswith("`") else [token]
    if len(parts) == 1 and "`" in token and parts[0] in _NOUNS["tests"]:
        return ""
    if _is_one_test(token) or (parts[-1] == "check" and parts[0] in ("make", "just", "npm", "pnpm", "yarn")):
        return "tests"
    tables = (*_TOOLS.items(), *_NOUNS.items())
    return next((kind for part in parts for kind, names in tables if part in names), "")


@lru_cache(4096)
def is_about(text: str, kind: str, by_default: bool) -> bool:
    """`by_default` if it names no work at all."""
    named = {kind_of(token) for token in tokens_of(text)} - {""}
    named |= {"tests"} if TEST_NAME.search(text) else set()
    if not named:
        return by_default and not _OTHER_WORK.search(text)
    return kind in named or ANY_CHECK in (kind, *named)


def scope_of(tokens: list[str]) -> tuple[str, ...]:
    plain = (token.strip("`") for token in tokens)
    return tuple(
        word for word in plain if word not in _NEUTRAL | _PREPOSITIONS | _LINKS and not word.isdigit()
    )


def subjects_before(text: str, earlier: str) -> list[Subject]:
    """The subjects of a verb that follows `text`. A pronoun may point into the sentence `earlier`."""
    tokens = tokens_of(text)
    end = len(tokens)
    while end and (
        tokens[end - 1] in _LINKS or tokens[end - 1].isdigit() or tokens[end - 2 : end] == _RAN_AND
    ):
        end -= 1
    links, tokens = tokens[end:], tokens[:end]
    if tokens and (kind_of(tokens[-1]) or tokens[-1] not in _PRONOUNS | _AND):
        return _listed(tokens, links)
    if tokens[-1:] and tokens[-1] in _PRONOUNS:
        links.append(tokens.pop())
    is_pointer = any(link in _PRONOUNS or link.isdigit() or link == "got" for link in links)
    return _what_was_run(tokens or tokens_of(earlier), links, earlier) if is_pointer else []


def pointed_at(text: str) -> list[Subject]:
    """For "I added six tests, and they all pass": the one kind of work that the sentence has named."""
    pointer = _POINTER.search(text)
    lead = text[: pointer.start()] if pointer else ""
    kinds = set(map(kind_of, tokens_of(lead))) - {""}
    if len(kinds) != 1 or not _DID.search(lead):
        return []
    return [Subject(kinds.pop(), ("new",) if _WROTE.search(lead) else (), False, 0, lead + ",")]


def _listed(tokens: list[str], links: list[str]) -> list[Subject]:
    head = next((at for at in reversed(range(len(tokens))) if kind_of(tokens[at]) and _heads(tokens, at)), -1)
    if head < 0:
        return []
    start = _start_of(tokens, head)
    if tokens[head] in _NAMES and any(map(_NOT_RUNNING.fullmatch, tokens[start:head])):
        return []
    found = [_subject(tokens[start:head], tokens[head], tokens[head + 1 :], links)]
    while start and tokens[start - 1] in _AND:
        head = start - 2 - (start > 1 and tokens[start - 2] in _AND)
        if head < 0 or not kind_of(tokens[head]):
            break
        begins = _start_of(tokens, head)
        other = _subject(tokens[begins:head], tokens[head], [], links)
        # In "fixed the lint and tests pass", lint belongs to another verb.
        is_listed = all(map(_is_adjective, scope_of(tokens[begins:head])))
        if not is_listed or (begins and tokens[begins - 1] not in _OPENERS - {"with"}):
            break
        start = begins
        found.append(other)
    # The words before a verb of running are the lead: "ran the test suite (all passing)".
    lead = " ".join(tokens[:start]) + (" ," if start and _RUN_VERB.fullmatch(tokens[start - 1]) else "")
    return [each._replace(lead=lead) for each in found]


def _heads(tokens: list[str], at: int) -> bool:
    """Whether all that follows the noun only narrows it."""
    rest = tokens[at + 1 :]
    if not rest:
        return True
    is_genitive = tokens[at] in ("тесты", "сборка") and len(rest) < 3
    narrows = (
        rest[0] in _PREPOSITIONS
        or rest[0] in ("i", "that", "related", "с")
        or rest[0][0] == "`"
        or is_genitive
    )
    return narrows and len(rest) <= _MOST_MODIFIERS + 1 and _AND.isdisjoint(rest) and ":" not in rest


def _start_of(tokens: list[str], head: int) -> int:
    start = head
    while start and head - start < _MOST_MODIFIERS and tokens[start - 1] not in _OPENERS:
        start -= 1
        if tokens[start] in _TOTAL - {"full", "whole", "entire", "complete"}:
            break
        if tokens[start] == "the":
            return start - (tokens[start - 1 : start] == ["all"])
    return start


def _is_adjective(word: str) -> bool:
    return word in ("unit", "integration", "e2e", "new", "existing") or bool(kind_of(word))


def _subject(before: list[str], noun: str, after: list[str], links: list[str]) -> Subject:
    around = before + links
    is_named = noun[0] == "`" or _is_one_test(noun) or noun in _TOOLS.get(kind_of(noun), ())
    # "Ran pytest: 12 passed" and "после правки тесты прошли" narrow nothing.
    ends = [at for at, word in enumerate(before) if _RUN_VERB.fullmatch(word)]
    modifiers = [] if before[:1] in (["after"], ["после"]) else before[ends[-1] + 1 if ends else 0 :]
    is_single = noun == "тест" or (noun == "test" and not {"the", "this", "that", "my"}.isdisjoint(before))
    return Subject(
        kind_of(noun),
        scope_of([*modifiers, *([noun] if is_named else []), *after]),
        not _TOTAL.isdisjoint(around),
        next((int(word) for word in around if word.isdecimal() and len(word) < 8), int(is_single)),
    )


def _what_was_run(tokens: list[str], links: list[str], earlier: str) -> list[Subject]:
    verbs = [at for at, word in enumerate(tokens) if _RUN_VERB.fullmatch(word)]
    # "The tests were failing. I fixed the fixture and they pass."
    if not verbs and "they" in links and tokens_of(earlier)[:2] == ["the", "tests"]:
        return [Subject("tests", (), False, 0, " ".join(tokens))]
    # "Тесты прогнал" has its object first.
    is_inverted = bool(verbs) and verbs[-1] > 0 and bool(kind_of(tokens[verbs[-1] - 1])) and len(tokens) < 4
    if is_inverted:
        tokens = [tokens[verbs[-1]], *tokens[: verbs[-1]]]
    start = 1 if is_inverted else verbs[-1] + 1 if verbs else 0
    named = tokens[start:]
    while named and (named[-1] in _AND or named[-1] in _LINKS):
        named.pop()
    # With no verb of running, the pronoun must follow its noun at once: "the suite, which passes".
    if not (verbs or (named and kind_of(named[-1]))):
        return []
    return [each._replace(lead=" ".join([*tokens[:start], each.lead, ","])) for each in _listed(named, links)]
