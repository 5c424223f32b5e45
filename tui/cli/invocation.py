"""What every command shares: the workspace, `--json`, `--project`, and how results are printed."""

import errno
import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, BinaryIO

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.core.base.files import decode, with_lf
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.completion import PROJECTS

INPUT_LIMIT = 2**20
# JSON allows these bare, but terminals obey them, or readers of JSON Lines end a line at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Invocation:
    def __init__(self) -> None:
        self.as_json = False
        self.project: str | None = None

    def open(self) -> Workspace:
        workspace = Workspace()
        if self.project is not None:
            if not workspace.find_project(self.project):
                from lessonloop.core.triage.seen_projects import register_seen

                # `scan` prints the names of projects that it does not register.
                register_seen(workspace, [self.project])
            self.project = workspace.project(self.project).name
        return workspace

    @cached_property
    def workspace(self) -> Workspace:
        """In a format that we know, and with whatever an earlier run left half done settled."""
        workspace = self.open()
        workspace.require_known_formats()
        self.settle(workspace)
        return workspace

    def settle(self, workspace: Workspace) -> None:
        from lessonloop.core.workbench.settling import settle_all

        try:
            self.warn(*settle_all(workspace))
        except Refusal as refusal:
            self.warn(str(refusal))

    def report(self, data: object, lines: Iterable[str]) -> None:
        """Prints `data` for programs, or `lines` for people."""
        if self.as_json:
            text = json.dumps(data, ensure_ascii=False)
            click.echo(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
        else:
            for line in lines:
                click.echo(printable(line))

    def report_decision(self, decision: Decision, *lines: str, **more: object) -> None:
        if decision.is_pending:
            self.warn(
                f"Saved, but not committed yet: {decision.commit_note} `lessonloop commit` tries again."
            )
        elif decision.commit_note:
            self.warn(decision.commit_note)
        committed = f"  (commit {decision.commit[:7]})" if decision.commit else ""
        self.report({**describe(decision), **more}, [decision.summary + committed, *lines])

    @property
    def may_ask(self) -> bool:
        """Whether a person is there to answer a question."""
        return not self.as_json and sys.stdin is not None and sys.stdin.isatty()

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
        "pending": decision.is_pending,
        "undone": decision.undone,
    }


def common_options(function: Callable[..., None], *, takes_project: bool = True) -> Callable[..., None]:
    """Passes an Invocation first. Its options count before the command's name as well as after it."""

    @click.option(
        "--project",
        metavar="NAME",
        hidden=not takes_project,
        shell_complete=PROJECTS,
        help="Work on this project.",
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
    @wraps(function)
    def with_invocation(as_json: bool, project: str | None, **options: Any) -> None:
        context = click.get_current_context()
        call = context.ensure_object(Invocation)
        call.as_json |= as_json
        call.project = call.project if project is None else project
        if call.project is not None and not takes_project:
            call.warn(f"`{context.command_path}` covers all projects, so --project has no effect.")
            call.project = None
        try:
            function(call, **options)
        except OSError as error:
            # click ends quietly when the reader of a pipe has gone.
            if error.errno == errno.EPIPE:
                raise
            raise Refusal(_in_words(error)) from error

    return with_invocation


def home_options(function: Callable[..., None]) -> Callable[..., None]:
    """For a command about the whole home. A script may still give every command the same options."""
    return common_options(function, takes_project=False)


def _in_words(error: OSError) -> str:
    if isinstance(error, FileNotFoundError) and not error.filename:
        return "The current folder no longer exists. Change to another."
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise Refusal("Standard input is closed.")
    return sys.stdin.buffer


def read_input() -> str:
    data = standard_input().read(INPUT_LIMIT + 1)
    if len(data) > INPUT_LIMIT:
        raise Refusal(f"Standard input is larger than the limit of {INPUT_LIMIT // 2**20} MB.")
    return with_lf(decode(data, "Standard input"))
