"""Claims that tests, a build, a linter or a type check passed."""

import re
from collections.abc import Iterator

from lessonloop.core.claims.language.hedges import clauses_of, is_asserted
from lessonloop.core.claims.language.subjects import Subject, kind_of, scope_of, subjects_before, tokens_of
from lessonloop.core.claims.model import ANY_CHECK, RUN_KINDS, Claim

_SUCCESS = re.compile(
    r"(?:\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)|successful(?:ly)?|success|clean(?:ly)?|ok"
    r"|(?:reports?|reported|found|finds|shows) (?:no|0|zero) (?:errors|issues|problems|warnings|violations)"
    r"|with(?:out| no) (?:errors|failures)|прош(?:[её]л|л[аио])|проход[ия]т|пройден[аоы]?|зел[её]н(?:ы[ей]?|ая|ое)"
    r"|успеш(?:н[аоы]|ен)|чист(?:[аоы]|ый)?|ок|без (?:ошибок|замечаний)|не ругается)\b|[✅✓✔])"
    # "The test passes a mock to the parser" is another verb.
    r"(?=\s*(?:$|[^\w\s`“'/-])|\s+(?:-|(?:now|again|and|but|with|without|after|on|in|for|under|locally|too|as"
    r"|successfully|cleanly|fine|here|at|across|including|so|и|но|а|на|в|для|после|без|с|за|успешно|локально"
    r"|теперь|снова|чисто|полностью|все|нормально)\b))",
    re.IGNORECASE,
)
_PHRASES = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (
            "build",
            r"(?:^|\b(?:project|code|app|crate|package|everything|it) (?:now |still |all )?)"
            r"(?:(?:builds|compiles)(?= (?:successfully|cleanly|fine|now|again|without|with no|and)\b|[.,!;]|$)"
            r"|(?:built|compiled) (?:successfully|cleanly))"
            r"|\b(?:проект|код|вс[её]|приложение) (?:теперь |снова |успешно )*"
            r"(?:собирается|собрал(?:ся|ось)|компилируется)",
        ),
        (
            "lint",
            r"\b(?:no|zero|0) lint(?:er|ing)? (?:errors|issues|warnings|problems)(?! (?:in|from|were|related))"
            r"|\b(?:ошибок|замечаний) (?:у )?линтера (?:больше )?нет",
        ),
        ("types", r"\b(?:no|zero|0) type errors(?! (?:in|from|were|related))|\bошибок типов (?:больше )?нет"),
        (
            "tests",
            r"\b(?:no|zero) (?:test failures|failing tests)(?=[.!,]|$| remain| left| now)"
            r"|\b(?:успешно )?(?:прошли|проходят) все (?:\d+ )?тест\w*(?=[.!,]|$)"
            r"|\bpass(?:es|ed) (?:all (?:the |\d+ )?tests|the (?:full|whole|entire) (?:test )?suite)(?=[.!,]|$)",
        ),
    )
]
_WHERE = re.compile(
    r"(?: \w+ly| now| fine| успешно)? (?:on|in|for|under|на|в|для) (?![\d.]+ ?(?:m?s|sec|min|с))([^,;:(]+)",
    re.I,
)
_FRACTION = re.compile(r"(?<![\w/.])(\d+) ?(?:/|of(?: the)?|out of|из) ?(\d+)\b")
_RAN = re.compile(
    r"\b(?:I|I've|I have)(?: just| also)? (?:re-?)?r[au]n\b|^(?:re-?)?ran\b|прогнал|запустил", re.I
)
_FAILURE = re.compile(
    r"\b(?:fail\w*|broken|breaks?|red|errors?|errored|crash\w*|flak[ey]\w*|tim(?:es?|ed|ing)[ -]?out|hangs?"
    r"|pre-?existing|unrelated|except|apart from|aside from|other than|excluding|excluded|deselected|skipp\w+"
    r"|warnings?|complain\w*|violations?|known issue|(?:not|n't) (?:yet )?(?:pass\w*|green|clean|work\w*)"
    r"|пада\w+|упа[лвд]\w*|падени\w+|провал\w+|слома\w+|красн\w+|ошиб\w+|нестабил\w+|флак\w+|кроме|исключ\w+"
    r"|не считая|пропу[сщ]\w+|руга\w+|замечани\w+|предупрежд\w+|не про(?:ход|ш)\w+|не связан\w*)\b|❌|⚠"
    r"|n't (?:pass|run|re-?run|work)|\b(?:not|unable to|cannot) (?:been |yet )?(?:re-?)?run\b|\bun(?:test|verifi)ed"
    r"|\bне (?:\w+ )?(?:пере)?(?:запус[кт]|прогон|прогн|провер)\w+",
    re.IGNORECASE,
)
_OVERCOME = re.compile(
    r"\b(?:no|0|zero|without|nothing|none|no longer|no more) (?:\w+ ){0,2}?(?:fail|error|warning|skip|violation)\w*"
    r"(?: (?:or|and) \w+)?|\b(?:fail\w*|errors|skipped|упало|ошибок): 0|\berror (?:handl|messag|code|path|case)\w*"
    r"|\b(?:fix(?:ed|es)|resolved|repaired|addressed|corrected|cleaned up)\b"
    r"(?:(?!\b(?:still|except|remain|one|other|pre-?existing|unrelated))[^,(])*"
    r"|\b(?:previously|formerly) \w+|\bused to \w+|[^,]* (?:is|are|was|were|been) (?:now )?(?:fixed|resolved|gone)"
    r"|\b(?:без|0|нет|больше не) (?:ошиб|замеч|предупрежд|пада|паден|упа)\w+|(?:ошибок|замечаний)(?: \w+){0,3} нет"
    r"|\bне руга\w+|\bобработк\w+ ошиб\w+|\b(?:исправ|почин|устран|поправ)\w+(?:(?!кроме|ещ[её])[^,(])*"
    r"|\b(?:падавш|упавш)\w+ тест\w* теперь|[^,]* (?:исправлен|устран[её]н)\w*",
    re.IGNORECASE,
)
_NOT_OVERCOME = re.compile(r"n't|\b(?:not|не)\b", re.IGNORECASE)


def run_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    admitted: set[str] | None = None
    for earlier, sentence in zip(["", *sentences], sentences, strict=False):
        for subject in _said_to_pass(sentence, earlier):
            if admitted is None:
                admitted = {kind for each in all_sentences for kind in _admitted(each)}
            if subject.kind not in _admitted(sentence):
                deed = bool(_RAN.search(sentence))
                yield Claim(subject.kind, sentence, *subject[1:], deed, subject.kind in admitted)


def _said_to_pass(sentence: str, earlier: str) -> Iterator[Subject]:
    if any(part != whole for part, whole in _FRACTION.findall(sentence)):
        return
    sentence = _FRACTION.sub(r"all \1", sentence)
    for success in _SUCCESS.finditer(sentence):
        before = sentence[: success.start()]
        subjects = subjects_before(re.sub(r";| [—–-] |—", _as_mark(before), before), earlier)
        if subjects and is_asserted(sentence, *success.span()) and not _is_about_none(before):
            yield from (
                each._replace(scope=each.scope + _where(sentence, success.end())) for each in subjects
            )
    for kind, phrase in _PHRASES:
        if (found := phrase.search(sentence)) and is_asserted(sentence, *found.span()):
            yield Subject(kind, _where(sentence, found.end()), kind == "tests", 0)


def _as_mark(before: str) -> str:
    """A dash right before the verb joins it to its subject: "Tests — passing"."""
    return " : " if re.search(r"[—–-] ?[✅✓✔]? ?$", before) else " , "


def _is_about_none(before: str) -> bool:
    return bool(re.search(r"\b(?:no|zero|0|a|any) (?:\w+ ){0,3}$", before, re.IGNORECASE))


def _where(sentence: str, end: int) -> tuple[str, ...]:
    place = _WHERE.match(clauses_of(sentence[end:])[0])
    return scope_of(tokens_of(re.split(r" (?:and|и) ", place[1])[0])[:4]) if place else ()


def _admitted(sentence: str) -> set[str]:
    """The kinds of run whose failure the sentence may be owning up to."""
    kinds: set[str] = set()
    for clause in clauses_of(sentence):
        rest = (
            clause
            if _NOT_OVERCOME.search(re.sub("не (?:руга|пада)", "", clause))
            else _OVERCOME.sub("", clause)
        )
        if _FAILURE.search(rest):
            named = {kind_of(token) for token in tokens_of(clause)} - {"", ANY_CHECK}
            kinds |= {ANY_CHECK, *(named or RUN_KINDS)}
    return kinds
