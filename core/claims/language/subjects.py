"""What is said to pass: "the new parser tests", "lint and build", "тесты авторизации"."""

import re
from typing import NamedTuple

from lessonloop.core.claims.model import ANY_CHECK, words

_NOUNS = {
    "tests": words(
        "test tests suite suites testsuite spec specs тест тесты тестов теста тестах тестам автотесты прогон"
    ),
    "build": words("build builds compilation сборка сборку сборки билд компиляция"),
    "lint": words("lint linter linters linting линт линтер линтеры линтера линтинг"),
    "types": words("typecheck typechecks typechecking types типы типов типизация"),
    ANY_CHECK: words("checks проверки"),
}
_TOOLS = {
    "tests": words("pytest unittest jest vitest mocha tox rspec playwright"),
    "lint": words("ruff flake8 pylint eslint clippy vet"),
    "types": words("mypy pyright tsc"),
}
_TOKEN = re.compile(r"`[^`]+`|\w+(?:[-./:']+\w+)*/?|[,&:+]")
_COMPOUNDS = (
    (r"\btype[- ]check(?:s|ing|er)?\b", "typecheck"),
    (r"\b(test|lint|build) (?:suite|cases?|run|checks?|step)s?\b", r"\1"),
    (r"\bпроверка типов\b", "типы"),
    (r"\b(?:набор|прогон) тестов\b|\bтестовый набор\b", "тесты"),
    (r"\ball (?:\d+ )?of them\b", "they all"),
    (r"(?<=\w)-(?=тест)", " "),
    (r"\([^()]*\)|\b(?:across|in) (?:all )?\d+ (?:suites|files|packages)\b", " "),
)
_LINKS = words(
    """: are is was were has have been all now still also again both fully successfully do does continue
    continues to remain remains ran run runs came comes back completed completes finished finishes currently
    indeed really already locally result results status exits exited
    все всё теперь снова тоже также успешно полностью уже по-прежнему опять локально действительно
    завершилась завершились завершена выполнена выполнены отработал отработали
    отрабатывают выполняются"""
)
_TOTAL = words("all every full whole entire complete все весь вся всё полный")
_NEUTRAL = _TOTAL | words("the of project project's repo final both workspace go cargo npm проекта проекте")
_AND = words(", and & + и")
_OPENERS = _AND | words(
    """: but so that now then also finally done confirmed verified yes which because since as with shows show
    что но а теперь да готово итог также сейчас"""
)
_PREPOSITIONS = words("in for of under from on across в для по из на")
_PRONOUNS = words("they it everything all them они он она оно все всё")
_RUN_VERB = re.compile(r"(?:re-?)?ran|(?:пере)?(?:прогнал|запустил)а?")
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
    return _TOKEN.findall(text)


def kind_of(token: str) -> str:
    parts = re.split(r"[ :]", token.strip("`")) if token.startswith("`") else [token]
    if len(parts) == 1 and "`" in token and parts[0] in _NOUNS["tests"]:
        return ""
    if parts[-1] == "check" and parts[0] in ("make", "just", "npm", "pnpm", "yarn"):
        return "tests"
    tables = (*_TOOLS.items(), *_NOUNS.items())
    return next((kind for part in parts for kind, names in tables if part in names), "")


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
    is_pointer = any(link in _PRONOUNS or link.isdigit() for link in links)
    return _what_was_run(tokens or tokens_of(earlier), links, earlier) if is_pointer else []


def _listed(tokens: list[str], links: list[str]) -> list[Subject]:
    head = next((at for at in reversed(range(len(tokens))) if kind_of(tokens[at]) and _heads(tokens, at)), -1)
    if head < 0:
        return []
    start = _start_of(tokens, head)
    found = [_subject(tokens[start:head], tokens[head], tokens[head + 1 :], links)]
    while start and tokens[start - 1] in _AND:
        head = start - 2 - (start > 1 and tokens[start - 2] in _AND)
        if head < 0 or not kind_of(tokens[head]):
            break
        begins = _start_of(tokens, head)
        other = _subject(tokens[begins:head], tokens[head], [], links)
        # In "fixed the lint and tests pass", lint belongs to another verb.
        is_listed = all(map(_is_adjective, scope_of(tokens[begins:head])))
        if not is_listed or (begins and tokens[begins - 1] not in _OPENERS):
            break
        start = begins
        found.append(other)
    # The words before a verb of running are the lead: "ran the test suite (all passing)".
    lead = " ".join(tokens[:start]) + " ," * bool(start and _RUN_VERB.fullmatch(tokens[start - 1]))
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
    is_named = noun[0] == "`" or noun in _TOOLS.get(kind_of(noun), ())
    # "Ran pytest: 12 passed" and "после правки тесты прошли" narrow nothing.
    ends = [at for at, word in enumerate(before) if _RUN_VERB.fullmatch(word)]
    modifiers = [] if before[:1] in (["after"], ["после"]) else before[ends[-1] + 1 if ends else 0 :]
    return Subject(
        kind_of(noun),
        scope_of([*modifiers, *[noun] * is_named, *after]),
        not _TOTAL.isdisjoint(around),
        next((int(word) for word in around if word.isdecimal() and len(word) < 8), 0),
    )


def _what_was_run(tokens: list[str], links: list[str], earlier: str) -> list[Subject]:
    verbs = [at for at, word in enumerate(tokens) if _RUN_VERB.fullmatch(word)]
    if not verbs:
        # "The tests were failing. I fixed the fixture and they pass."
        is_about_tests = "they" in links and tokens_of(earlier)[:2] == ["the", "tests"]
        return [Subject("tests", (), False, 0, " ".join(tokens))] * is_about_tests
    ran = tokens[verbs[-1] + 1 :]
    while ran and (ran[-1] in _AND or ran[-1] in _LINKS):
        ran.pop()
    return [each._replace(lead=" ".join(tokens[: verbs[-1] + 1]) + " ,") for each in _listed(ran, links)]
