"""What every command shares: the workspace, `--json`, `--project`, and how results are printed."""

import json
import sys
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.core.decisions.log import Decision
from lessonloop.core.files import decode, with_lf
from lessonloop.core.workspace import Workspace
from lessonloop.tui.cli.completion import PROJECTS

INPUT_LIMIT = 2**20


class Invocation:
    def __init__(self) -> None:
        self.as_json = False
        self.project: str | None = None

    def open(self) -> Workspace:
        workspace = Workspace()
        if self.project is not None:
            self.project = workspace.project(self.project).name
        return workspace

    @cached_property
    def workspace(self) -> Workspace:
        """With whatever an earlier run left half done settled."""
        from lessonloop.core.decisions.engine import settle

        workspace = self.open()
        try:
            self.warn(*settle(workspace))
        except Refusal as refusal:
            self.warn(str(refusal))
        return workspace

    def report(self, data: object, lines: Iterable[str]) -> None:
        """Prints `data` for programs, or `lines` for people."""
        if self.as_json:
            click.echo(json.dumps(data, ensure_ascii=False))
        else:
            for line in lines:
                click.echo(printable(line))

    def report_decision(self, decision: Decision, **more: object) -> None:
        if decision.needs_commit and decision.commit is None:
            self.warn(
                f"Saved, but not committed yet: {decision.commit_note} `lessonloop commit` tries again."
            )
        elif decision.commit_note:
            self.warn(decision.commit_note)
        committed = f"  (commit {decision.commit[:7]})" if decision.commit else ""
        self.report({**describe(decision), **more}, [decision.summary + committed])

    def warn(self, *messages: str) -> None:
        for message in messages:
            click.echo(printable(message), err=True)


def describe(decision: Decision) -> dict[str, object]:
    return {
        "decision": decision.number,
        "at": decision.at,
        "action": decision.action,
        "summary": decision.summary,
        "lessons": [lesson.id for lesson in decision.lessons],
        "key": next(iter(decision.keys), None),
        "keys": decision.keys,
        "classes": decision.classes,
        "commit": decision.commit or None,
        "pending": decision.needs_commit and decision.commit is None,
        "undone": decision.undone,
    }


def common_options(function: Callable[..., None]) -> Callable[..., None]:
    """Passes an Invocation first. Its options count before the command's name as well as after it."""

    @click.option("--project", metavar="NAME", shell_complete=PROJECTS, help="Work on this project.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
    @wraps(function)
    def with_invocation(as_json: bool, project: str | None, **options: Any) -> None:
        call = click.get_current_context().ensure_object(Invocation)
        call.as_json |= as_json
        call.project = call.project if project is None else project
        function(call, **options)

    return with_invocation


def read_input() -> str:
    data = sys.stdin.buffer.read(INPUT_LIMIT + 1)
    if len(data) > INPUT_LIMIT:
        raise Refusal(f"Standard input is larger than the limit of {INPUT_LIMIT // 2**20} MB.")
    return with_lf(decode(data, "Standard input"))
