"""What `arm` does. It is loaded only when that command runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lessonloop.catalog.drafting.measures import draft_measures
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import parse_key
from lessonloop.catalog.measures import Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.advisor.advisor import require_advisor
from lessonloop.core.classes.measures import read_day
from lessonloop.core.guard.arming.advice import ask_advisor, offers_for
from lessonloop.core.guard.arming.answers import (
    accept_triggers,
    confirm_measures,
    declare_no_signature,
    keep_triggers,
)
from lessonloop.core.guard.arming.offers import Offer, first_usable, in_mode, symptoms_for
from lessonloop.core.guard.arming.queue import needs_of, tasks_of
from lessonloop.core.guard.arming.trial import classes_to_replay, require_quiet, results_of
from lessonloop.core.guard.arming.wording import (
    NO_HISTORY,
    cautions_about,
    cost_of,
    dropped_in_words,
    symptom_in_words,
)
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.tui.cli.arming import Entry, as_json, as_lines
from lessonloop.tui.cli.invocation import Invocation

Item = TypeVar("Item")


def show(
    call: Invocation,
    chosen: ErrorClass | None,
    source: str = "",
    mode: str = "",
    history: Sequence[Path] = (),
    advise: bool = False,
) -> None:
    queued = [task.error_class for task in tasks_of(call.workspace.catalog())]
    classes = [chosen] if chosen else list(dict.fromkeys(queued))
    to_arm = [each for each in classes if chosen or "trigger" in needs_of(each)]
    if advise:
        _consult(call, to_arm)
    entries = []
    for each in classes:
        offers = offers_for(call.workspace, each) if each in to_arm else []
        shown = _offer(
            each, offers, source or ("advisor" if advise else ""), mode, insist=bool(chosen and source)
        )
        entries.append(
            Entry(each, offers, shown, draft_measures(each) if "measure" in needs_of(each) else None)
        )
    drafts = {
        each.error_class.id: each.shown.triggers for each in entries if each.shown and each.shown.triggers
    }
    report = _replayed(call, drafts, history) if drafts else Report()
    results = [
        results_of(report, name) if report.conversations and name in drafts else []
        for name in (each.id for each in classes)
    ]
    total = f"With these drafts, the catalog would have cost {cost_of(report)}."
    ending = [total if report.conversations else NO_HISTORY] if drafts else []
    lines = [
        line
        for entry, tried in zip(entries, results, strict=True)
        for line in as_lines(entry, tried, report.tools)
    ]
    ending.append("Answer with `lessonloop arm ID` and --accept, --no-signature or --measure.")
    call.report(
        [as_json(entry, tried, report.tools) for entry, tried in zip(entries, results, strict=True)],
        [*lines, *ending] if entries else ["No class is waiting for a trigger or for a measure."],
    )


def accept(
    call: Invocation,
    chosen: ErrorClass,
    only: Sequence[int] = (),
    source: str = "",
    mode: str = "",
    history: Sequence[Path] = (),
) -> None:
    offer = _offer(chosen, offers_for(call.workspace, chosen), source, mode, insist=True)
    assert offer is not None
    kept = _numbered(offer.triggers, only, "trigger")
    triggers = list(kept.values())
    report = _replayed(call, {chosen.id: triggers}, history) if triggers else Report()
    require_quiet(results_of(report, chosen.id), kept)
    symptoms = symptoms_for(chosen, offer, triggers, results_of(report, chosen.id))
    decision = accept_triggers(call.workspace, chosen, triggers, offer.starter, symptoms)
    call.warn(*(f"{dropped_in_words(each)}: {each.text}" for each in offer.dropped), *offer.notes)
    for number, trigger in kept.items():
        call.warn(*(f"Trigger {number}: {each}" for each in cautions_about(trigger, report.tools)))
    call.warn(f"The catalog would now have cost {cost_of(report)}." if report.conversations else NO_HISTORY)
    call.report_decision(
        decision, *map(symptom_in_words, symptoms), source=offer.source, triggers=triggers, symptoms=symptoms
    )


def keep(call: Invocation, chosen: ErrorClass) -> None:
    call.report_decision(keep_triggers(call.workspace, chosen))


def no_signature(call: Invocation, chosen: ErrorClass) -> None:
    call.report_decision(declare_no_signature(call.workspace, chosen))


def measure(
    call: Invocation,
    chosen: ErrorClass,
    only: Sequence[int] = (),
    date: str = "",
    after: str = "",
    **changes: Any,
) -> None:
    measures = list(_numbered(draft_measures(chosen).measures, only, "measure").values())
    if changes.keys() & {"strength", "scope", "external"} and measures[1:]:
        raise Refusal(
            f"{chosen.id} has {len(measures)} drafted measures. Say with --only which one to change."
        )
    if "external" in changes:
        changes.setdefault("strength", "hook")
    if not measures and "strength" in changes:
        measures = [Measure("", "narrow")]
    if date or after:
        changes["date"], changes["after"] = (read_day(date), None) if date else (None, parse_key(after))
    call.report_decision(
        confirm_measures(call.workspace, chosen, [replace(each, **changes) for each in measures])
    )


def _numbered(items: Sequence[Item], only: Sequence[int], noun: str) -> dict[int, Item]:
    if only and max(only) > len(items):
        raise Refusal(f"The draft has no {noun} {max(only)}.")
    return {number: item for number, item in enumerate(items, 1) if number in only or not only}


def _offer(
    error_class: ErrorClass, offers: list[Offer], source: str, mode: str, insist: bool
) -> Offer | None:
    offer = next((each for each in offers if each.source == source), None)
    if source and insist and offer is None:
        why = "Ask for one with --advise." if source == "advisor" else "No starter class reads like it."
        raise Refusal(f"{error_class.id} has no draft from the {source}. {why}")
    offer = offer or (first_usable(offers) if offers else None)
    return replace(offer, triggers=in_mode(offer.triggers, mode)) if offer and mode else offer


def _consult(call: Invocation, classes: list[ErrorClass]) -> None:
    advisor = require_advisor(call.workspace)
    call.warn(advisor.destination)
    for each in classes:
        try:
            ask_advisor(call.workspace, advisor, each)
        except Refusal as refusal:
            call.warn(f"{each.id}: {refusal} The other drafts stand.")


def _replayed(call: Invocation, drafts: dict[str, list[Trigger]], history: Sequence[Path]) -> Report:
    classes = classes_to_replay(call.workspace.catalog(), drafts)
    report = backtest(call.workspace, classes, history, project=call.project)
    call.warn(*report.problems)
    return report
