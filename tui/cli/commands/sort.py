from typing import Any

import click

from lessonloop.core.spread.doctrine.rules import LAYERS
from lessonloop.core.store.decisions.engine import settle
from lessonloop.core.store.open_lessons import find_lesson
from lessonloop.core.triage.choice import BUCKETS, WAYS, Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.tui.cli.completion import LESSONS, PROJECTS
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import classes_option, one_of, role_option

_KEYED = ("class", "doctrine")
_FIX = "fix"
_FOUNDING = ("new", "title", "question", "dry_run", "by", "text")
_ONLY_FOR = {
    "new": ("--new", ("class",)),
    "title": ("--title", ("class", _FIX)),
    "question": ("--question", ("class", _FIX)),
    "dry_run": ("--dry-run", ("class", _FIX)),
    "by": ("--by", (_FIX,)),
    "text": ("--text", (_FIX,)),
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
@click.argument("bucket", type=one_of([*BUCKETS, _FIX]))
@classes_option("A class to join.")
@click.option(
    "--new", is_flag=True, help="Found a class on the lesson. A finding brings its trigger and symptom."
)
@click.option("--title", metavar="TEXT", help="Of the new class.")
@click.option("--question", metavar="TEXT", help="Of the new class. A finding brings its own.")
@click.option("--by", type=one_of(WAYS), help="How to fix a finding. Default: the cheapest way that is open.")
@click.option(
    "--text", help="The corrected line, the trigger's hint or the rule, in place of the proposed one."
)
@click.option("--dry-run", is_flag=True, help="Print the new class and any diff, and write nothing.")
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
def command(call: Invocation, lesson_id: str, bucket: Any, **options: Any) -> None:
    """Sort one lesson into a bucket, without prompting.

    `fix` is for a finding of the scan. It founds a class, and corrects the instruction that causes the
    mistake, arms a trigger, adds a rule or only watches for it.
    """
    given = {name: value for name, value in options.items() if value or (name, value) == ("text", "")}
    for flag, buckets in map(_ONLY_FOR.__getitem__, given):
        # A local lesson that surfaces through a trigger joins that trigger's class.
        joins = (bucket, given.get("layer"), buckets) == ("local", "L0", _KEYED)
        if bucket not in buckets and not joins:
            raise click.UsageError(f"{flag} goes with {' or '.join(buckets)}, not with {bucket}.")
    needed = {"class": "classes", "doctrine": "topic"}.get(bucket)
    founding = {name: given.pop(name) for name in _FOUNDING if name in given}
    founds = bucket == _FIX or founding.pop("new", False)
    if founding and not founds:
        raise click.UsageError(f"{_ONLY_FOR[next(iter(founding))][0]} goes with --new.")
    if needed and needed not in given and not founds:
        raise click.UsageError(
            f"{bucket} needs {_ONLY_FOR[needed][0]}{' or --new' if bucket == 'class' else ''}."
        )
    lessons = [find_lesson(call.workspace, lesson_id, call.project)]
    sorting = Sorting("class" if bucket == _FIX else bucket, **given)
    if founds:
        from lessonloop.tui.cli.founding import next_steps, print_draft, with_new_class

        is_dry_run = founding.pop("dry_run", False)
        sorting = with_new_class(call.workspace, lessons[0], sorting, fixes=bucket == _FIX, **founding)
        if is_dry_run:
            print_draft(call, lessons[0], sorting)
            return
    if bucket == "class":
        from lessonloop.core.triage.advice.agreement import with_suggested

        sorting = with_suggested(call.workspace, None, lessons, sorting)
    decision = sort(call.workspace, lessons, sorting)
    if not decision.needs_commit:
        call.warn(*settle(call.workspace, retry=True))
    remarks = decision.remarks
    if founds and not call.as_json:
        call.warn(*next_steps(call.workspace, sorting))
    more = {"layer": given.get("layer", "L2")} if bucket in ("local", "doctrine") else {}
    if bucket == "doctrine":
        more |= {"rule_id": decision.details["rule"], "to": decision.details["to"]}
    call.report_decision(decision, *remarks, bucket=sorting.bucket, remarks=remarks, **more)
    if bucket == "doctrine":
        from lessonloop.tui.cli.rules import open_points

        call.warn(*open_points(call.workspace, decision, hints=not call.as_json))
