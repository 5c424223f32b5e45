"""The `class` commands for measures, recurrences and the life of a class."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import parse_key
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.measures import SCOPES, STRENGTHS, Measure
from lessonloop.catalog.moves import MOVES, QUESTION, cells_in_words
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.classes import lifecycle
from lessonloop.core.classes.measures import Recording, read_day, record_measure
from lessonloop.core.store.workspace import Project
from lessonloop.tui.cli.classes import change_class
from lessonloop.tui.cli.completion import CLASSES
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import class_argument, one_of

if TYPE_CHECKING:
    from lessonloop.core.classes.missed import MissedCall
    from lessonloop.core.classes.review import Review

_CALLS_SHOWN = 5
_trigger_option = click.option(
    "--trigger", "number", type=click.IntRange(1), default=1, metavar="N", help="Which one. Default: 1."
)


@click.command()
@class_argument
@click.option("--strength", required=True, type=one_of(STRENGTHS), help="Weakest first.")
@click.option("--scope", required=True, type=one_of(SCOPES), help="One place, or all.")
@click.option("--date", "day", metavar="DATE", help="When it was taken. Default: today.")
@click.option("--after", metavar="KEY", help="The incident that it answered, in place of a date.")
@click.option("--external", metavar="PATH", default="", help="A hook of your own that enforces it.")
@click.option("--text", default="", help="What was done. It is added to the class's current measure.")
@common_options
def measure(
    call: Invocation,
    identifier: str,
    strength: str,
    scope: str,
    day: str | None,
    after: str | None,
    external: str,
    text: str,
) -> None:
    """Record a dated measure. The class's status follows."""
    if day is not None and after is not None:
        raise click.UsageError("Give --date or --after, not both.")
    if after is None:
        taken = Measure(strength, scope, date.today() if day is None else read_day(day), external=external)
    else:
        taken = Measure(strength, scope, after=parse_key(after), external=external)
    change_class(call, identifier, record_measure, identifier, Recording(taken, text))


@click.command()
@class_argument
@click.option("--add-example", type=click.IntRange(1), metavar="N", help="Keep call N as a `fires` example.")
@common_options
def recurrence(call: Invocation, identifier: str, add_example: int | None) -> None:
    """Show a class's open recurrence.

    Says whether its question was asked, and which moves remain.
    """
    from lessonloop.core.classes.missed import add_missed_call, candidates
    from lessonloop.core.classes.review import review_of

    review = review_of(call.workspace, identifier)
    calls = candidates(review.error_class, review.lesson) if review.lesson and review.may_have_missed else []
    if add_example is None:
        call.report(_described(review, calls), _lines(review, calls))
    elif add_example > len(calls):
        raise Refusal(f"There is no call {add_example}: {len(calls)} that the trigger missed were found.")
    else:
        change_class(call, identifier, add_missed_call, identifier, calls[add_example - 1])


def _described(review: "Review", calls: "list[MissedCall]") -> dict[str, object]:
    day, failed = review.failed.day, review.failed.measure
    return {
        "id": review.error_class.id,
        "key": str(review.incident.key),
        "date": str(review.incident.day),
        "measure": {"date": str(day), "strength": failed.strength, "scope": failed.scope},
        "asking": review.asking.verdict,
        "moves": {
            name: [{"strength": strength, "scope": scope} for strength, scope in cells]
            for name, cells in review.moves.items()
        },
        "calls": [{"tool": each.tool, "path": each.path, "text": each.text} for each in calls],
    }


def _lines(review: "Review", calls: "list[MissedCall]") -> Iterator[str]:
    identifier, incident = review.error_class.id, review.incident
    yield f"{identifier} recurred: {incident.key} ({incident.day}) got past the measure of {review.failed}."
    yield review.asking.words
    yield from ("", QUESTION)
    yield from (f"  {MOVES[name]} → {cells_in_words(cells)}" for name, cells in review.moves.items())
    yield f"Record the answer with `lessonloop class measure {identifier}`."
    if calls:
        yield from (
            "",
            "The call that was missed may be one of these; --add-example N keeps it as an example.",
        )
        numbered = enumerate(calls[:_CALLS_SHOWN], 1)
        yield from (f"  {number}  {each.tool:6} {shorten(each.label, 90)}" for number, each in numbered)


@click.command()
@class_argument
@click.argument("heir", shell_complete=CLASSES)
@common_options
def merge(call: Invocation, identifier: str, heir: str) -> None:
    """Merge a class into HEIR.

    HEIR gets its incidents, triggers, symptoms and measures.
    """
    change_class(call, heir, lifecycle.merge_classes, identifier, heir)


@click.command()
@class_argument
@click.option("--reason", default="", help="Why. It is written after the status.")
@common_options
def retire(call: Invocation, identifier: str, reason: str) -> None:
    """Retire a class. Its triggers stop; its text and its number stay."""
    change_class(call, identifier, lifecycle.retire_class, identifier, reason)


@click.command()
@class_argument
@common_options
def reopen(call: Invocation, identifier: str) -> None:
    """Make a retired or covered class open again."""
    change_class(call, identifier, lifecycle.reopen_class, identifier)


@click.command()
@click.argument("key")
@class_argument
@click.option(
    "--from",
    "source",
    metavar="ID",
    shell_complete=CLASSES,
    help="The class that it leaves, if several list it.",
)
@common_options
def move(call: Invocation, key: str, identifier: str, source: str | None) -> None:
    """Move the incident KEY into the class ID."""
    change_class(call, identifier, lifecycle.move_incident, parse_key(key), identifier, source)


@click.command()
@click.argument("year")
@common_options
def year(call: Invocation, year: str) -> None:
    """Give the year that journal dates such as 19.08 lack.

    YEAR is that of the latest such entry; the earlier ones follow from it. A comment in the journal keeps it.
    """
    from lessonloop.core.classes.years import read_year, record_year

    call.report_decision(record_year(call.workspace, _project_of(call), read_year(year)))


@click.command()
@class_argument
@_trigger_option
@common_options
def lower(call: Invocation, identifier: str, number: int) -> None:
    """Lower a trigger from block to pause, or from pause to ask."""
    from lessonloop.core.classes import tuning

    change_class(call, identifier, tuning.lower_trigger, identifier, _trigger_of(call, identifier, number))


@click.command()
@class_argument
@_trigger_option
@common_options
def off(call: Invocation, identifier: str, number: int) -> None:
    """Switch a trigger off for the current project, or --project."""
    from lessonloop.core.classes import tuning

    trigger, project = _trigger_of(call, identifier, number), _project_of(call)
    change_class(call, identifier, tuning.switch_off, identifier, trigger, project.name)


def _project_of(call: Invocation) -> Project:
    workspace = call.workspace
    project = workspace.project(call.project) if call.project else workspace.project_at(Path.cwd())
    if project is None:
        raise Refusal("This folder is in no registered project. Name one with --project.")
    return project


def _trigger_of(call: Invocation, identifier: str, number: int) -> str:
    owner = call.workspace.catalog().get(identifier)
    if number > len(triggers := triggers_of(owner)):
        raise Refusal(f"{owner.id} has no trigger {number}.")
    return fingerprint(triggers[number - 1])


COMMANDS = [measure, recurrence, year, lower, off, merge, retire, reopen, move]
