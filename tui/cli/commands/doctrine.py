from collections.abc import Iterator

import click

from lessonloop.core.spread.doctrine import changes
from lessonloop.core.spread.doctrine import review as reviewing
from lessonloop.core.spread.doctrine.history import history_of
from lessonloop.core.spread.doctrine.layers import L1_THRESHOLD, MEANINGS, budget_of, what_could_move
from lessonloop.core.spread.doctrine.pointers import pointer_file
from lessonloop.core.spread.doctrine.rules import LAYERS, Layer, find_rule, topic_place
from lessonloop.core.spread.doctrine.survey import NOTICE_STATES, not_yet_told, take_survey
from lessonloop.core.store.decision_log import Decision
from lessonloop.tui.cli.completion import PROJECTS
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import classes_option, one_of
from lessonloop.tui.cli.rules import describe_rule, open_points, rule_lines

rule_argument = click.argument("typed", metavar="RULE")


@click.group("doctrine")
@common_options
def command(call: Invocation) -> None:
    """Browse the written rules, place them and spread them.

    RULE is an id from `doctrine list`, or the key of the incident that the rule came from.
    """


@command.command("list")
@click.argument("topic", required=False)
@click.option("--local", is_flag=True, help="The projects' local lessons, in place of doctrine.")
@click.option("--unreviewed", is_flag=True, help="Only the rules that wait for a review.")
@common_options
def list_(call: Invocation, topic: str | None, local: bool, unreviewed: bool) -> None:
    """List the rules with their layer, review and notices."""
    if topic and local:
        raise click.UsageError("Local lessons have no topic. Choose a project with --project.")
    survey, wanted = take_survey(call.workspace), topic and topic_place(call.workspace, topic)
    standings = [
        each
        for each in survey.standings.values()
        if bool(each.rule.place.project) == local
        and (not wanted or each.rule.place == wanted)
        and (not unreviewed or each.review == "unreviewed")
        and (call.project is None or each.rule.concerns(call.project))
    ]

    def lines() -> Iterator[str]:
        place = None
        for each in standings:
            if each.rule.place != place:
                place = each.rule.place
                yield place.name
            yield from rule_lines(each)

    call.report(list(map(describe_rule, standings)), lines() if standings else ["No rules."])
    call.warn(*survey.problems)


@command.command()
@rule_argument
@common_options
def show(call: Invocation, typed: str) -> None:
    """Show one rule, how it stands, and whom it may also concern."""
    rule = find_rule(call.workspace, typed)
    standing = take_survey(call.workspace).standings[rule.id]
    likely = [each for each in not_yet_told(call.workspace, rule) if each.is_suggested]
    lines = [
        rule.source,
        "",
        f"{rule.id} in {rule.place.name}: {rule.layer}, {MEANINGS[rule.layer]['en']}; {standing.review}.",
        *([f"{standing.shrinks_to} covers it: it could shrink to a pointer."] if standing.shrinks_to else []),
        *(f"{each.project}: {NOTICE_STATES[each.state]}" for each in standing.notices),
        *(f"{each.name}: not told; {each.reason}" for each in likely),
    ]
    suggested = [{"project": each.name, "reason": each.reason} for each in likely]
    call.report({**describe_rule(standing), "markdown": rule.source, "suggested": suggested}, lines)


@command.command()
@common_options
def budget(call: Invocation) -> None:
    """Show how full the always-loaded rules file is.

    That is the global one, or with --project that project's.
    """
    project = call.project or ""
    found, path = budget_of(call.workspace, project), pointer_file(call.workspace, project)
    lines = [f"{path}: {found}", L1_THRESHOLD, what_could_move(call.workspace, project)]
    if found.tokens:
        lines.append("`lessonloop instructions` audits your own files.")
    rules = [rule.id for rule in found.rules]
    call.report(
        {"file": str(path), "used": found.used, "limit": found.limit, "tokens": found.tokens, "rules": rules},
        filter(None, lines),
    )


@command.command()
@click.argument("topic")
@common_options
def history(call: Invocation, topic: str) -> None:
    """List a topic's commits, newest first."""
    commits = history_of(call.workspace, topic_place(call.workspace, topic))
    call.report(
        [
            {"commit": each.id, "date": each.date, "author": each.author, "subject": each.subject}
            for each in commits
        ],
        [f"{each.id[:7]}  {each.date}  {each.author}  {each.subject}" for each in commits]
        or ["No commits yet."],
    )


def _report(call: Invocation, decision: Decision, *lines: str, **more: object) -> None:
    call.report_decision(decision, *lines, rule_id=decision.details["rule"], **more)
    call.warn(*open_points(call.workspace, decision))


@command.command()
@rule_argument
@click.argument("layer", metavar="L0|L1|L2", type=one_of(LAYERS))
@classes_option("A class for the rule to name.")
@common_options
def move(call: Invocation, typed: str, layer: Layer, classes: tuple[str, ...]) -> None:
    """Change where a rule surfaces.

    L0 is through a trigger, L1 in the always-loaded rules, and L2 only on look-up.
    """
    _report(call, changes.move(call.workspace, find_rule(call.workspace, typed), layer, classes), layer=layer)


@command.command()
@rule_argument
@common_options
def shrink(call: Invocation, typed: str) -> None:
    """Shrink a rule that a verified trigger covers to a pointer."""
    _report(call, changes.shrink(call.workspace, find_rule(call.workspace, typed)))


@command.command()
@rule_argument
@click.argument("projects", metavar="PROJECT...", nargs=-1, required=True, shell_complete=PROJECTS)
@common_options
def tell(call: Invocation, typed: str, projects: tuple[str, ...]) -> None:
    """Send further projects one notice each."""
    _report(call, changes.tell(call.workspace, find_rule(call.workspace, typed), projects))


@command.command()
@rule_argument
@click.argument(
    "verdict",
    metavar="[L0|L1|L2|nowhere]",
    type=one_of(reviewing.VERDICTS),
    required=False,
)
@click.option(
    "--where", metavar="TEXT", default="", help="At which command, file or moment it would surface."
)
@click.option("--advise", is_flag=True, help="Ask the advisor, which is shown the rule's wording alone.")
@common_options
def review(call: Invocation, typed: str, verdict: str | None, where: str, advise: bool) -> None:
    """Say where someone else's rule would surface."""
    if advise == bool(verdict) or (advise and where):
        raise click.UsageError("Give a verdict with --where, or --advise alone.")
    rule = find_rule(call.workspace, typed)
    if verdict:
        decision = reviewing.review(call.workspace, rule, verdict, where)
    else:
        verdict, where = reviewing.ask_advisor(call.workspace, rule)
        decision = reviewing.record_review(call.workspace, rule, verdict, where, by_advisor=True)
    _report(call, decision, *([where] if advise else []), layer=verdict, where=where)
