from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH
from lessonloop.tui.cli.prompts import print_unsent

if TYPE_CHECKING:
    from lessonloop.core.spread.instructions.audit import Audit

rule_argument = click.argument("place", metavar="FILE:LINE")
history_option = click.option(
    "--history",
    metavar="PATH",
    type=PATH,
    multiple=True,
    help="Count breaches in this transcript or folder, not in the project's own. Repeatable.",
)


def _audit(call: Invocation) -> "Audit":
    from lessonloop.core.spread.instructions.audit import take_audit
    from lessonloop.core.spread.instructions.projects import project_to_audit

    # A project that a scan has seen need not be registered.
    name, call.project = call.project, None
    workspace, call.project = call.workspace, name
    return take_audit(workspace, project_to_audit(workspace, name))


def _with_breaches(call: Invocation, history: tuple[Path, ...] = ()) -> "Audit":
    from lessonloop.core.spread.instructions.breaches import count_breaches

    audit = _audit(call)
    count_breaches(call.workspace, audit, history)
    call.warn(*audit.problems)
    return audit


@click.group("instructions", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="List every rule, not only those to act on.")
@history_option
@common_options
def command(call: Invocation, everything: bool, history: tuple[Path, ...]) -> None:
    """Audit the rules that this project's agents always load.

    Lists what they cost, the paths and tasks in them that do not exist, and the rules that a trigger can
    check, with how often each was broken before and after it was written. --json has every rule.
    """
    if click.get_current_context().invoked_subcommand is None:
        from lessonloop.core.spread.instructions.wording import as_json
        from lessonloop.tui.cli.instructions import audit_lines

        audit = _with_breaches(call, history)
        call.report(list(map(as_json, audit.rules)), audit_lines(audit, everything))


@command.command()
@common_options
def budget(call: Invocation) -> None:
    """Show the files that each client loads, and their tokens."""
    from lessonloop.core.spread.instructions.loading import tokens_in
    from lessonloop.tui.cli.instructions import file_lines

    audit = _audit(call)
    load = audit.load
    files = [
        {"file": each.name, "tokens": tokens_in(each.text), "clients": list(each.loaded)}
        for each in load.files
    ]
    clients = {name: load.tokens(name) for each in load.files for name in each.loaded}
    totals = {"tokens": load.tokens(load.heaviest), "limit": audit.budget, "client": load.heaviest}
    call.report({**totals, "clients": clients, "files": files}, file_lines(audit))
    call.warn(*audit.problems)


@command.command()
@rule_argument
@click.option("--dry-run", is_flag=True, help="Print the class, and change nothing.")
@common_options
def arm(call: Invocation, place: str, dry_run: bool) -> None:
    """Turn a rule into a class with its drafted trigger."""
    from lessonloop.core.spread.instructions import arming
    from lessonloop.tui.cli.instructions import rule_lines

    audit = _with_breaches(call)
    rule = audit.rule_at(place)
    if dry_run:
        source = arming.class_of(call.workspace, audit.project, rule).source
        call.report({"markdown": source}, [*rule_lines(rule), "", source])
    else:
        decision = arming.arm(call.workspace, audit.project, rule)
        call.report_decision(decision)
        call.warn(*filter(None, [arming.hook_warning(call.workspace)]))


@command.command()
@rule_argument
@click.option("--to", "pointer", metavar="TEXT", default="", help="Your own words for the pointer.")
@click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
@common_options
def shrink(call: Invocation, place: str, pointer: str, dry_run: bool) -> None:
    """Shrink a rule whose class has held to a pointer.

    The file is changed but not committed. `lessonloop undo` brings the rule back.
    """
    from lessonloop.core.spread.instructions import rewriting
    from lessonloop.core.store.decisions.draft import Draft

    audit = _audit(call)
    rule, draft = audit.rule_at(place), Draft(call.workspace)
    rewriting.draft_shrinking(draft, audit.project, rule, pointer)
    diff = draft.diff()
    if dry_run:
        call.report({"diff": diff}, [*diff, rewriting.WHO_LOSES_THE_RULE])
    else:
        decision = rewriting.shrink(call.workspace, audit.project, rule, pointer)
        call.report_decision(decision, *diff, rewriting.WHO_LOSES_THE_RULE, diff=diff)


@command.command()
@click.argument("places", metavar="[FILE:LINE]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Print the prompts, and send nothing.")
@history_option
@common_options
def advise(call: Invocation, places: tuple[str, ...], dry_run: bool, history: tuple[Path, ...]) -> None:
    """Have the advisor draft triggers for rules in other wording.

    With no FILE:LINE, for every rule that reads like an order and was not sent before. A draft is kept only
    if its examples pass and it is not noisy in your past conversations.
    """
    from lessonloop.core.advisor.advisor import require_advisor
    from lessonloop.core.spread.instructions import advice
    from lessonloop.core.spread.instructions.wording import as_json
    from lessonloop.tui.cli.instructions import rule_lines

    advisor, audit = require_advisor(call.workspace), _audit(call)
    rules = list(map(audit.rule_at, places)) or advice.unasked(call.workspace, audit.rules)
    if places:
        advice.require_open(rules)
    batches = list(advice.batches(advisor, rules))
    if dry_run:
        print_unsent(call, advisor, [advisor.as_sent(advice.prompt_for(batch)) for batch in batches])
        return
    if batches:
        call.warn(f"Asking {advisor.name}. {advice.WHAT_IS_SENT} {advisor.destination}")
    for number, batch in enumerate(batches, 1):
        advice.ask_advisor(call.workspace, advisor, batch)
        call.warn(f"{number:,} of {len(batches):,} prompts answered")
    asked = {each.id for each in rules}
    answered = [each for each in _with_breaches(call, history).rules if each.id in asked]
    drafted = [each for each in answered if each.draft]
    lines = [line for each in (answered if places else drafted) for line in rule_lines(each)]
    call.report(
        list(map(as_json, answered)), [*lines, f"Asked about: {len(asked):,}. Drafts: {len(drafted):,}."]
    )
