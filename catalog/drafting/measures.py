"""Measures from the prose of "Current measure": strength, scope, and a date or an incident."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.drafting.cues import words
from lessonloop.catalog.drafting.origin import status_before_arming
from lessonloop.catalog.drafting.prose import PROSE_LIMIT, Clause, Prose, Span
from lessonloop.catalog.keys import KEY, Key, keys_of
from lessonloop.catalog.measures import Measure, measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.tools import ToolNames
from lessonloop.catalog.validation import has_second_case

_STRENGTHS = {
    "elimination": words(
        r"eliminat*|impossible|no longer|any ?more|by construction|patch(?:ed)?|remov(?:ed|al)"
        r"|устранен*|устран[её]н|невозможн*|физически не может|больше не|патч*"
    ),
    "hook": words(
        r"hooks?|gates?|triggers?|linter|pre-commit|CI|mechanical*|automatic*|pauses?|gets? the question"
        r"|question (?:is asked|follows)|хук*|гейт*|привод(?:а|ом)?|триггер(?:ом)?|линтер*|механическ*"
        r"|автоматическ*|проверка в сборке|сторож*"
    ),
    "rule": words(
        r"rules?|instructions?|checklist|polic(?:y|ies)|conventions?|guidelines?|(?:CLAUDE|AGENTS)\.md"
        r"|правил(?:о|а|ом|е|ами)?|стоп-правило|инструкци*|чек-лист*|доктрин*|стандарт*|инвариант*|требовани*"
        r"|текстов*|предписани*|§ ?\d+\w*"
    ),
    "note": words(r"journal entry|not(?:e|es|ed)|written down|logged|журнальн*|заметк*|записан*"),
}
_SCOPES = {
    "narrow": words(
        r"narrow*|only|(?:one|a single) (?:script|file|project|place|repo*)|others? \w+ (?:are|do) not"
        r"|узк*|точечн*|только|од(?:ин|на|ного|ному|ном) (?:скрипт|файл|контур|проект|точк|скилл)\w*"
    ),
    "class": words(
        r"class-wide|whole class|everywhere|global*|(?:all|every) (?:projects?|scripts?|repo*)"
        r"|shared instructions"
        r"|классов(?:ая|ое|ые|ой)|весь класс|везде|глобальн*|сквозн*|(?:во|для) всех (?:контур|проект)\w+"
    ),
}
_NOTHING = re.compile(r"\W*(?:$|none\b|nothing\b|n/a|no measure|(?:пока |меры )?нет\b)", re.IGNORECASE)
_DENIED = words(r"not?|never|without|\w+n['’]t|нет|не|ни|без")
_DENIED_AFTERWARDS = words(r"(?:is|are|was|does|has) not|\w+n['’]t|нет|не")
_NOT_TAKEN = words(r"planned|to ?do|postponed|deferred|proposed|candidate|планиру*|отложен*|долг*|кандидат*")
_RECURRED = words(r"recurr*|again|came back|caught|рецидив*|повторн*|снова|пойман*")
_OF_THE_CASES = words(r"manifestations|incidents|проявлени[яй]|инциденты")
_FOLLOWED = re.compile(r"\b(?:after|following|since|for|по|после)\s+\W?$", re.IGNORECASE)
_SCRIPT = re.compile(r"(?<![\w~.<>:%/\\-])[\w~.<>:%/\\-]+\.(?:py|sh|ps1|js|ts|mjs|cmd|bat)\b")
_OF_A_HOOK = words(r"hooks?|gates?|Pre-?Tool-?Use|Post-?Tool-?Use|хук*|гейт*|привод*")
_YEARLESS = re.compile(r"(?<![\w.§-])(?:[0-2]\d|3[01])\.(?:0[1-9]|1[0-2])(?!\w|\.\d)")
_PART = re.compile(r"[^,:;—()]+")


@dataclass(frozen=True)
class MeasureDraft:
    prose: str
    measures: list[Measure] = field(default_factory=list)
    evidence: list[Span] = field(default_factory=list)
    """The words in `prose` that the measures rest on."""
    notes: list[str] = field(default_factory=list)


def tells_of_a_measure(error_class: ErrorClass) -> bool:
    return not _NOTHING.match(error_class.value("measure"))


@lru_cache(maxsize=4096)
def rests_on_own_hook(error_class: ErrorClass) -> bool:
    """Its prose says that a hook of the user's guards the whole class, which only remains to be recorded."""
    if not _SCRIPT.search(error_class.value("measure")[:PROSE_LIMIT]) or measures_of(error_class):
        return False
    return any(each.external and each.scope == "class" for each in draft_measures(error_class).measures)


def draft_measures(error_class: ErrorClass) -> MeasureDraft:
    """One for each strength that the prose claims, and one for each hook of the user's that it names."""
    written = error_class.value("measure")
    if len(written) > PROSE_LIMIT:
        return MeasureDraft("", notes=[f"The measure is over the limit of {PROSE_LIMIT:,} characters."])
    prose = Prose(written, ToolNames())
    draft = MeasureDraft(prose.text)
    if not tells_of_a_measure(error_class):
        return draft
    for strength, statements in _statements_by_strength(prose, draft).items():
        measure = _placed(error_class, prose, statements, Measure(strength, ""), draft)
        hooks = _own_hooks(prose, statements, draft) if strength == "hook" else []
        draft.measures.extend([replace(measure, external=hook) for hook in hooks] or [measure])
    if yearless := _YEARLESS.search(prose.masked):
        draft.notes.append(f"{yearless[0]} has no year, so it is no date.")
    return draft


def _claims(prose: Prose, statement: Clause, cue: re.Pattern[str]) -> list[re.Match[str]]:
    """Where `cue` stands in a part of the statement that does not deny it."""
    parts = (Clause(*part.span()) for part in prose.find(_PART, statement))
    return [
        found
        for part in parts
        for found in prose.find(cue, part)
        if not prose.find(_DENIED, Clause(part.start, found.start()))
        and not prose.find(_DENIED_AFTERWARDS, Clause(found.end(), part.end))
    ]


def _statements_by_strength(prose: Prose, draft: MeasureDraft) -> dict[str, list[Clause]]:
    """A statement that names no strength goes on about the one before it."""
    grouped: dict[str, list[Clause]] = {}
    waiting: list[Clause] = []
    current = ""
    for statement in prose.statements():
        if prose.find(_NOT_TAKEN, statement):
            continue
        claims = ((strength, _claims(prose, statement, cue)) for strength, cue in _STRENGTHS.items())
        strength, found = next((claim for claim in claims if claim[1]), ("", []))
        if (
            strength
            and not (current and prose.find(_RECURRED, statement))
            and not (current and strength == "note")
        ):
            current = strength
            draft.evidence.append(found[0].span())
        waiting.append(statement)
        if current:
            grouped.setdefault(current, []).extend(waiting)
            waiting = []
    if not grouped:
        draft.notes.append("The prose names no strength, so the weakest is proposed.")
    return grouped or {"note": waiting}


def _placed(
    error_class: ErrorClass, prose: Prose, statements: list[Clause], measure: Measure, draft: MeasureDraft
) -> Measure:
    if measure.strength == "rule" and not has_second_case(error_class):
        draft.notes.append("A text rule needs a second incident, so it is proposed as a note.")
        measure = replace(measure, strength="note")
    measure = replace(measure, scope=_scope(error_class, prose, statements, draft))
    about_it = [each for each in statements if not prose.find(_RECURRED, each)]
    for statement in about_it:
        if day := find_date(prose.masked[statement.start : statement.end]):
            return replace(measure, date=day)
    if key := _followed_incident(error_class, prose, about_it, draft):
        return replace(measure, after=key)
    remark = next((part for part in _PART.findall(error_class.value("status")) if find_date(part)), "")
    return replace(measure, date=None if _RECURRED.search(remark) else find_date(remark))


def _scope(error_class: ErrorClass, prose: Prose, statements: list[Clause], draft: MeasureDraft) -> str:
    claims = [
        (found, scope)
        for statement in statements
        for scope, cue in _SCOPES.items()
        for found in _claims(prose, statement, cue)
    ]
    if not claims:
        status = status_before_arming(error_class) or error_class.status
        return "class" if status == "COVERED-class" else "narrow"
    # A word in capitals is the writer's own verdict.
    found, scope = min(claims, key=lambda claim: (not claim[0][0].isupper(), claim[0].start()))
    draft.evidence.append(found.span())
    return scope


def _followed_incident(
    error_class: ErrorClass, prose: Prose, statements: list[Clause], draft: MeasureDraft
) -> Key | None:
    cited = [
        found
        for statement in statements
        for found in KEY.finditer(prose.text, statement.start, statement.end)
        if error_class.lists(keys_of(found)[0]) and not prose.find(_OF_THE_CASES, statement)
    ]
    if not cited:
        return None
    found = next((each for each in cited if _FOLLOWED.search(prose.text, 0, each.start())), cited[0])
    draft.evidence.append(found.span())
    return keys_of(found)[0]


def _own_hooks(prose: Prose, statements: list[Clause], draft: MeasureDraft) -> list[str]:
    scripts = [
        script
        for statement in statements
        for script in _SCRIPT.finditer(prose.text, statement.start, statement.end)
        if _claims(prose, statement, _OF_A_HOOK) or re.search(r"hooks[/\\]", script[0])
    ]
    draft.evidence.extend(script.span() for script in scripts)
    return list(dict.fromkeys(script[0] for script in scripts))
