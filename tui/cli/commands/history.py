import click

from lessonloop.catalog.markdown import shorten
from lessonloop.core.store.decision_log import Decision
from lessonloop.tui.cli.invocation import Invocation, common_options, describe


@click.command("history")
@common_options
def command(call: Invocation) -> None:
    """List the decisions, oldest first."""
    decisions = [
        decision
        for decision in call.workspace.log.history()
        if call.project is None or any(lesson.project == call.project for lesson in decision.lessons)
    ]
    call.report(list(map(describe, decisions)), map(_line, decisions))


def _line(decision: Decision) -> str:
    commit = "pending" if decision.is_pending else (decision.commit or "")[:7]
    about = f": {shorten(decision.lessons[0].text, 60)}" if decision.lessons else ""
    undone = " (undone)" if decision.undone else ""
    when = decision.at[:16].replace("T", " ")
    return f"{decision.number:4}  {when}  {commit:7}  {decision.summary}{undone}{about}"
