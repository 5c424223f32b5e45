"""How the `class` commands report a change."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

from lessonloop.core.classes.editing import Unchanged
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, describe

Given = ParamSpec("Given")


def _state(call: Invocation, identifier: str) -> dict[str, object]:
    saved = call.workspace.catalog().get(identifier)
    return {"id": saved.id, "hash": saved.hash, "status": saved.status or None}


def report_class(call: Invocation, decision: Decision) -> None:
    said = {name: decision.details.get(name, []) for name in ("remarks", "recurrences")}
    call.report_decision(
        decision, *decision.remarks, changed=True, **_state(call, decision.classes[0]), **said
    )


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
        no_decision = describe(Decision("", str(unchanged))) | dict.fromkeys(("decision", "at", "action"))
        said = {"changed": False, **_state(call, identifier), "remarks": [], "recurrences": []}
        call.report(no_decision | said, [str(unchanged)])
