"""How the `class` commands report a change."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

from lessonloop.core.classes import Unchanged
from lessonloop.core.decisions.log import Decision
from lessonloop.core.measures.recurrence import RECURRENCES, REMARKS
from lessonloop.core.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation

Given = ParamSpec("Given")


def report_class(call: Invocation, decision: Decision) -> None:
    saved = call.workspace.catalog().get(decision.classes[0])
    said = {name: decision.details.get(name, []) for name in (REMARKS, RECURRENCES)}
    call.report_decision(decision, id=saved.id, hash=saved.hash, status=saved.status or None, **said)
    if not call.as_json:
        call.report(None, said[REMARKS])


def change_class(
    call: Invocation,
    identifier: str,
    change: Callable[Concatenate[Workspace, Given], Decision],
    *given: Given.args,
    **named: Given.kwargs,
) -> None:
    """A change that is already there is a success, so that a script can be run twice."""
    try:
        report_class(call, change(call.workspace, *given, **named))
    except Unchanged as unchanged:
        current = call.workspace.catalog().get(identifier)
        described = {"id": current.id, "hash": current.hash, "status": current.status or None}
        call.report({**described, "commit": None, "pending": False}, [str(unchanged)])
