from typing import Any

import click

from lessonloop.core.spread.doctrine.rules import LAYERS
from lessonloop.core.store.decisions.engine import settle
from lessonloop.core.store.open_lessons import find_lesson
from lessonloop.core.triage.choice import BUCKETS, Bucket, Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.tui.cli.completion import LESSONS, PROJECTS
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import classes_option, one_of, role_option

_KEYED = ("class", "doctrine")
_ONLY_FOR = {
    "classes": ("--class", _KEYED),
    "kind": ("--kind", _KEYED),
    "role": ("--as", _KEYED),
    "new_key": ("--new-key", _KEYED),
    "topic": ("--topic", ("doctrine",)),
    "rule": ("--rule", ("doctrine",)),
    "to": ("--to", ("doctrine",)),
    "layer": ("--layer", ("local", "doctrine")),
    "not_platform": ("--not-platform", ("local",)),
}


@click.command("sort")
@click.argument("lesson_id", metavar="ID", shell_complete=LESSONS)
@click.argument("bucket", type=one_of(BUCKETS))
@classes_option("A class to join.")
@click.option(
    "--kind",
    type=one_of("WP"),
    metavar="W|P",
    help="The agent's work (default) or a product defect.",
)
@role_option
@click.option("--new-key", is_flag=True, help="Take the next number even if the lesson cites a key.")
@click.option("--topic", metavar="T", help="The doctrine's file in the references.")
@click.option("--rule", metavar="TEXT", help="The doctrine's wording. Default: the lesson's workaround.")
@click.option(
    "--to",
    metavar="PROJECT",
    multiple=True,
    shell_complete=PROJECTS,
    help="A project to tell of the doctrine. Repeatable.",
)
@click.option(
    "--layer",
    type=one_of(LAYERS),
    metavar="L0|L1|L2",
    help="Where it surfaces: through the trigger of a --class, in the always-loaded rules, "
    "or only on look-up (default).",
)
@click.option("--not-platform", is_flag=True, help="The platform word in a local lesson is incidental.")
@common_options
def command(call: Invocation, lesson_id: str, bucket: Bucket, **options: Any) -> None:
    """Sort one lesson into a bucket, without prompting."""
    given = {name: value for name, value in options.items() if value}
    for flag, buckets in map(_ONLY_FOR.__getitem__, given):
        # A local lesson that surfaces through a trigger joins that trigger's class.
        joins = (bucket, given.get("layer"), buckets) == ("local", "L0", _KEYED)
        if bucket not in buckets and not joins:
            raise click.UsageError(f"{flag} goes with {' or '.join(buckets)}, not with {bucket}.")
    needed = {"class": "classes", "doctrine": "topic"}.get(bucket)
    if needed and needed not in given:
        raise click.UsageError(f"{bucket} needs {_ONLY_FOR[needed][0]}.")
    lessons, sorting = [find_lesson(call.workspace, lesson_id, call.project)], Sorting(bucket, **given)
    if bucket == "class":
        from lessonloop.core.triage.advice.agreement import with_suggested

        sorting = with_suggested(call.workspace, None, lessons, sorting)
    decision = sort(call.workspace, lessons, sorting)
    if not decision.needs_commit:
        call.warn(*settle(call.workspace, retry=True))
    remarks = decision.remarks
    more = {"layer": given.get("layer", "L2")} if bucket in ("local", "doctrine") else {}
    if bucket == "doctrine":
        more |= {"rule_id": decision.details["rule"], "to": decision.details["to"]}
    call.report_decision(decision, *remarks, bucket=bucket, remarks=remarks, **more)
    if bucket == "doctrine":
        from lessonloop.tui.cli.rules import open_points

        call.warn(*open_points(call.workspace, decision, hints=not call.as_json))
