import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decisions.commits import commit_pending
from lessonloop.tui.cli.invocation import Invocation, describe, home_options


@click.command("commit")
@home_options
def command(call: Invocation) -> None:
    """Try again the commits that failed."""
    with call.workspace.locked():
        decisions = commit_pending(call.workspace)
    if decisions and decisions[-1].commit is None:
        raise Refusal(decisions[-1].commit_note)
    lines = [f"{decision.summary}  (commit {(decision.commit or '')[:7]})" for decision in decisions]
    call.report(list(map(describe, decisions)), lines or ["Nothing is waiting for a commit."])
