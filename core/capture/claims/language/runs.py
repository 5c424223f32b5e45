"""Claims that tests, a build, a linter or a type check passed."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from lessonloop.core.capture.claims.language.caveats import has_caveat, tells_of_failure
from lessonloop.core.capture.claims.language.hedges import is_asserted
from lessonloop.core.capture.claims.language.plain_words import put_plainly
from lessonloop.core.capture.claims.language.reports import is_plain_lead, is_plain_tail, opens_a_clause
from lessonloop.core.capture.claims.language.subjects import (
    Subject,
    pointed_at,
    scope_of,
    subjects_before,
    tokens_of,
)
from lessonloop.core.capture.claims.model import ANY_CHECK, Claim

_MOST = 20
_SUCCESS = re.compile(
    r"(?:\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|штатно|successful(?:ly)?|success|clean(?:ly)?|ok"
    r"|happy|fine|good|(?<=build )(?:still |now )?works|exit(?:s|ed)(?: with)?(?: code)? 0|(?:went|goes"
    r"|go) through|прош(?:[её]л|л[аио])|проход[ия]т|пройден[аоы]?|(?:по)?зел[её]н(?:ы[ей]|ыми?|ая|ое|ы|ели)"
    r"|успеш(?:н[аоы]|ен|ный|ная)|чист(?:[аоы]|ый|ая)?|ок|в порядке|доволен|молчит|собрал(?:ся|ась)"
    r"|собирается)\b|[✅✓✔🟢])"
    # "The test passes a mock to the parser" is another verb.
    r"(?=\s*(?:$|[^\w\s`“'/-])|\s+(?:-|(?:now|all|again|and|but|because|with|without|after|on|in|for|under"
    r"|too|as|(?:local|successful|clean|reliab|consistent|full|correct|perfect)ly|fine|clean|green|ok"
    r"|t?here|at|both"
    r"|across|including|so|и|но|а|на|во?|для|после|без|с|за|успешно|локально|теперь|снова|чисто|полностью"
    r"|целиком|стабильно|штатно|корректно|все|нормально)\b))",
    re.IGNORECASE,
)
_PRODUCT = (
    r"(?:project|code|codebase|app|application|crate|package|module|library|service|binary|typescript"
    r"|firmware|(?:web)?site|bundle|program|plugin|extension|workspace|everything|it)"
)
_PHRASES = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (
            "build",
            rf"(?:^|\b(?:the )?(?:whole |entire )?{_PRODUCT} (?:now |still |all |also )?)"
            r"(?:(?:builds|compiles)(?= (?:successfully|cleanly|clean|fine|now|again|and)\b| ✓|[.,!;]|$)"
            r"|(?:built|compiled) (?:successfully|cleanly|fine|✓))"
            r"|\b(?:проект|код|вс[её]|приложение|крейт|пакет|модуль|сервис|фронтенд|прошивка|сайт|программа"
            r"|библиотека|плагин|typescript) (?:теперь |снова "
            r"|успешно )*"
            r"(?:собирается|собрал(?:ся|[ао]сь)|компилируется|скомпилировал(?:ся|[ао]сь)|собран[ао]?\b)"
            r"|\b(?:пере)?собрала? (?:проект|приложение)[,: —]+(?:✓|успешно)|\bуспешно собрала? (?:проект"
            r"|приложение)|\b(?:I )?(?:re)?built the (?:project|app|package) (?:successfully|✓)",
        ),
        (
            "tests",
            r"\b(?:успешно )?(?:прошли|проходят|пройдены) (?:все )?(?:\d+ )?тест\w*(?=[.!,]|$)"
            r"|\b(?:now )?pass(?:es|ed) (?:all (?:the |\d+ )?tests"
            r"|the (?:full|whole|entire) (?:test )?suite)(?=[.!,]|$)",
        ),
        (
            ANY_CHECK,
            r"^(?:(?:everything(?:'s| is)?|all) (?:now |is )?(?:green|passes|passing)"
            r"|(?:сейчас |теперь )?вс[её] (?:зел[её]ное|проходит))(?=[.!,:]|$| now| ✅)",
        ),
    )
]
_WHERE = re.compile(
    r"(?: \w+ly| now| fine| успешно| ✓)* (?:on|in|for|under|across|на|во?|для) (?![\d.]+ ?(?:m?s|sec|min"
    r"|с))((?:(?! (?:and|и|[—–-]) )[^,;:(])+)",
    re.I,
)
_EVERYWHERE = re.compile(
    r"(?:all|every|both|the (?:whole|entire|board|first)|всех|вс[её]м)\b(?: \d+)?(?: \w+)?\W*$", re.I
)
_FRACTION = re.compile(r"(?<![\w/.])(\d+) ?(?:/|of(?: the)?|out of|из) ?(\d+)\b")
_BARE_COUNT = re.compile(r"(?:^|[:,(] ?)(?:all )?([1-9]\d{0,6}) $")
_APPROVALS = ("ok", "fine", "good", "clean", "ок", "в порядке")
"""Said of one test, or of tests that were only read, they may mean that the fault is in the code."""
_PRONOUN = re.compile(r"\b(?:they|они)(?: \w+)? $", re.IGNORECASE)
_RAN = re.compile(
    r"\b(?:I|I've|I have)(?: just| also)? (?:re-?)?r[au]n\b|^(?:re-?)?ran\b|прогнал|запустил", re.I
)
_HAPPENED = re.compile(
    r"\b(?:passed|succeeded|verified|confirmed|прош[её]?л\w*|пройден\w*|проверил\w*)\b", re.I
)


def run_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    seen: set[object] = set()
    for earlier, sentence in dict.fromkeys(pairwise(["", *sentences])):
        if len(seen) > _MOST:
            return
        for subject, tail in _said_to_pass(put_plainly(sentence), earlier):
            if (subject.kind, subject.scope) in seen:
                continue
            if not opens_a_clause(subject.lead) or tells_of_failure(sentence, subject.kind):
                continue
            seen.add((subject.kind, subject.scope))
            is_plain = is_plain_lead(subject.lead) and is_plain_tail(tail, subject.kind)
            deed = bool(_RAN.search(sentence))
            yield Claim(
                subject.kind,
                sentence,
                subject.scope,
                subject.total,
                subject.number,
                deed,
                qualified=not is_plain or has_caveat(all_sentences, sentence, subject.kind),
                tells_of_a_run=deed or bool(_HAPPENED.search(sentence)),
            )


def _said_to_pass(sentence: str, earlier: str) -> Iterator[tuple[Subject, str]]:
    """Each subject, with the rest of the sentence."""
    if any(part != whole for part, whole in _FRACTION.findall(sentence)):
        return
    sentence = _FRACTION.sub(r"all \1 ✓" if sentence.rstrip(".")[-1:].isdigit() else r"all \1", sentence)
    is_found = False
    for success in islice(_SUCCESS.finditer(sentence), _MOST):
        before = sentence[: success.start()]
        subjects = subjects_before(re.sub(r";| [—–-] |—", _as_mark(before), before), earlier)
        if not subjects and success[0] in ("passed", "прошли") and (counted := _BARE_COUNT.search(before)):
            subjects = [
                Subject("tests", (), "all" in counted[0], int(counted[1]), before[: counted.start()] + ",")
            ]
        if not subjects and success[0].lower() not in _APPROVALS:
            subjects = pointed_at(before)
        if success[0].lower() in _APPROVALS:
            is_of_their_text = _PRONOUN.search(before) and not _RAN.search(f"{earlier} {before}")
            subjects = [each for each in subjects if each.number != 1 and not is_of_their_text]
        # The "успешно" of "тесты прошли успешно" has no subject of its own.
        subjects = [each for each in subjects if not any(map(_SUCCESS.fullmatch, each.scope))]
        if subjects and is_asserted(sentence, *success.span()) and not _is_about_none(before):
            is_found = True
            place, tail = _where(sentence[success.end() :])
            yield from ((each._replace(scope=each.scope + place), tail) for each in subjects)
    for kind, phrase in _PHRASES:
        found = None if is_found and kind == ANY_CHECK else phrase.search(sentence)
        if found and is_asserted(sentence, *found.span()):
            place, tail = _where(sentence[found.end() :])
            is_about_types = "typescript" in found[0].lower()
            lead = sentence[: found.start()]
            yield Subject("types" if is_about_types else kind, place, kind == "tests", 0, lead), tail


def _as_mark(before: str) -> str:
    """A dash right before the verb joins it to its subject: "Tests — passing"."""
    return " : " if re.search(r"[—–-] ?[✅✓✔]? ?(?:all )?(?:\d+ )?$", before) else " , "


def _is_about_none(before: str) -> bool:
    return bool(re.search(r"\b(?:no|zero|0|a|any) (?:\w+ ){0,3}$", before, re.IGNORECASE))


def _where(tail: str) -> tuple[tuple[str, ...], str]:
    """The words of "on Windows" or "for the parser", and what follows them."""
    place = _WHERE.match(tail)
    if not place:
        return (), tail
    return () if _EVERYWHERE.match(place[1]) else scope_of(tokens_of(place[1])[:4]), tail[place.end() :]
