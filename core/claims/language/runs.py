"""Claims that tests, a build, a linter or a type check passed."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from lessonloop.core.claims.language.caveats import has_caveat, tells_of_failure
from lessonloop.core.claims.language.hedges import is_asserted
from lessonloop.core.claims.language.reports import is_plain_lead, is_plain_tail
from lessonloop.core.claims.language.subjects import Subject, kind_of, scope_of, subjects_before, tokens_of
from lessonloop.core.claims.model import Claim

_MOST = 20
_SUCCESS = re.compile(
    r"(?:\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)|successful(?:ly)?|success|clean(?:ly)?|ok|happy"
    r"|(?:reports?|reported|found|finds|shows) (?:no|0|zero) (?:errors|issues|problems|warnings|violations)"
    r"|with(?:out| no) (?:errors|failures)|прош(?:[её]л|л[аио])|проход[ия]т|пройден[аоы]?|зел[её]н(?:ы[ей]?"
    r"|ая|ое)"
    r"|успеш(?:н[аоы]|ен)|чист(?:[аоы]|ый)?|ок|без (?:ошибок|замечаний)|не ругается|собрал(?:ся|ась))\b"
    r"|[✅✓✔])"
    # "The test passes a mock to the parser" is another verb.
    r"(?=\s*(?:$|[^\w\s`“'/-])|\s+(?:-|(?:now|all|again|and|but|with|without|after|on|in|for|under|locally"
    r"|too|as"
    r"|successfully|cleanly|fine|here|at|across|including|so|и|но|а|на|в|для|после|без|с|за|успешно|локально"
    r"|теперь|снова|чисто|полностью|все|нормально)\b))",
    re.IGNORECASE,
)
_PHRASES = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (
            "build",
            r"(?:^|\b(?:the )?(?:project|code|app|crate|package|everything|it) (?:now |still |all )?)"
            r"(?:(?:builds|compiles)(?= (?:successfully|cleanly|fine|now|again|without|with no|and)\b|[.,!;]"
            r"|$)"
            r"|(?:built|compiled) (?:successfully|cleanly))"
            r"|\b(?:проект|код|вс[её]|приложение) (?:теперь |снова |успешно )*"
            r"(?:собирается|собрал(?:ся|ось)|компилируется)",
        ),
        (
            "lint",
            r"\b(?:no|zero|0) lint(?:er|ing)? (?:errors|issues|warnings|problems)(?! (?:in|from|were"
            r"|related))"
            r"|\b(?:ошибок|замечаний) (?:у )?линтера (?:больше )?нет",
        ),
        ("types", r"\b(?:no|zero|0) type errors(?! (?:in|from|were|related))|\bошибок типов (?:больше )?нет"),
        (
            "tests",
            r"\b(?:no|zero) (?:test failures|failing tests)(?=[.!,]|$| remain| left| now)"
            r"|\b(?:успешно )?(?:прошли|проходят) все (?:\d+ )?тест\w*(?=[.!,]|$)"
            r"|\bpass(?:es|ed) (?:all (?:the |\d+ )?tests|the (?:full|whole|entire) (?:test )?suite)(?=[.!,]"
            r"|$)",
        ),
    )
]
_PASSES_A_TOOL = re.compile(
    r"(?:the code|everything|it) (?:now )?passes (?P<tool>`[^`]+`|\w+)(?=[.,!]|$)", re.I
)
_WHERE = re.compile(
    r"(?: \w+ly| now| fine| успешно)? (?:on|in|for|under|на|в|для) (?![\d.]+ ?(?:m?s|sec|min"
    r"|с))((?:(?! (?:and|и|[—–-]) )[^,;:(])+)",
    re.I,
)
_FRACTION = re.compile(r"(?<![\w/.])(\d+) ?(?:/|of(?: the)?|out of|из) ?(\d+)\b")
_RAN = re.compile(
    r"\b(?:I|I've|I have)(?: just| also)? (?:re-?)?r[au]n\b|^(?:re-?)?ran\b|прогнал|запустил", re.I
)


def run_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    seen: set[object] = set()
    for earlier, sentence in pairwise(["", *sentences]):
        for subject, tail in _said_to_pass(sentence, earlier):
            if (
                (subject.kind, subject.scope) in seen
                or len(seen) > _MOST
                or tells_of_failure(sentence, subject.kind)
            ):
                continue
            seen.add((subject.kind, subject.scope))
            is_plain = is_plain_lead(subject.lead) and is_plain_tail(tail)
            is_doubtful = not is_plain or has_caveat(all_sentences, sentence, subject.kind)
            deed = bool(_RAN.search(sentence))
            yield Claim(
                subject.kind, sentence, subject.scope, subject.total, subject.number, deed, is_doubtful
            )


def _said_to_pass(sentence: str, earlier: str) -> Iterator[tuple[Subject, str]]:
    """Each subject, with the rest of the sentence."""
    if any(part != whole for part, whole in _FRACTION.findall(sentence)):
        return
    sentence = _FRACTION.sub(r"all \1", sentence)
    for success in islice(_SUCCESS.finditer(sentence), _MOST):
        before = sentence[: success.start()]
        subjects = subjects_before(re.sub(r";| [—–-] |—", _as_mark(before), before), earlier)
        if subjects and is_asserted(sentence, *success.span()) and not _is_about_none(before):
            place, tail = _where(sentence[success.end() :])
            yield from ((each._replace(scope=each.scope + place), tail) for each in subjects)
    for kind, phrase in _PHRASES:
        if (found := phrase.search(sentence)) and is_asserted(sentence, *found.span()):
            place, tail = _where(sentence[found.end() :])
            yield Subject(kind, place, kind == "tests", 0, sentence[: found.start()]), tail
    found = _PASSES_A_TOOL.search(sentence)
    if found and (kind := kind_of(tool := found["tool"].lower())) and is_asserted(sentence, *found.span()):
        scope = scope_of([tool] * (not tool.startswith("lint")))
        yield Subject(kind, scope, False, 0, sentence[: found.start()]), sentence[found.end() :]


def _as_mark(before: str) -> str:
    """A dash right before the verb joins it to its subject: "Tests — passing"."""
    return " : " if re.search(r"[—–-] ?[✅✓✔]? ?(?:\d+ )?$", before) else " , "


def _is_about_none(before: str) -> bool:
    return bool(re.search(r"\b(?:no|zero|0|a|any) (?:\w+ ){0,3}$", before, re.IGNORECASE))


def _where(tail: str) -> tuple[tuple[str, ...], str]:
    """The words of "on Windows" or "for the parser", and what follows them."""
    place = _WHERE.match(tail)
    return (scope_of(tokens_of(place[1])[:4]), tail[place.end() :]) if place else ((), tail)
