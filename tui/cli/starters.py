"""What `starters` does. It is loaded only when that command runs."""

from collections.abc import Iterator
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.classes.starter import add_starter, decline_updates, similar_class_notes
from lessonloop.core.guard.starters import UP_TO_DATE, StarterRow, offered_starters, starter_rows
from lessonloop.tui.cli.invocation import Invocation


def run(
    call: Invocation, names: tuple[str, ...], accept: bool, decline: bool, history: tuple[Path, ...]
) -> None:
    workspace = call.workspace
    offered = [row.name for row in offered_starters(workspace.catalog())]
    if unknown := [name for name in names if name not in offered]:
        raise Refusal(f"{unknown[0]} is not on offer. These are: {', '.join(offered) or 'none'}.")
    if decline:
        call.report_decision(decline_updates(workspace, names or offered))
    elif accept:
        _accept(call, names, history)
    else:
        rows = [row for row in starter_rows(workspace, history) if row.name in (names or offered)]
        lines = [line for row in rows for line in _as_lines(row)]
        lines.append("`lessonloop starters --accept [NAME...]` takes them." if rows else UP_TO_DATE)
        call.report(list(map(_as_json, rows)), lines)


def _accept(call: Invocation, names: tuple[str, ...], history: tuple[Path, ...]) -> None:
    rows = [] if names else starter_rows(call.workspace, history)
    left_out = [row for row in rows if not row.is_recommended]
    call.warn(*(f"{row.name} is left out: it would have spoken {row.cost}." for row in left_out))
    decision = add_starter(call.workspace, names or [row.name for row in rows if row.is_recommended])
    if decision is None:
        raise Refusal("Name a noisy one to add it all the same." if left_out else UP_TO_DATE)
    call.report_decision(decision, *similar_class_notes(decision))


def _as_json(row: StarterRow) -> dict[str, object]:
    plain = ("name", "change", "title", "questions", "conversations", "samples", "notes", "diff")
    return {"id": row.old and row.old.id, "noisy": row.is_noisy} | {key: getattr(row, key) for key in plain}


def _as_lines(row: StarterRow) -> Iterator[str]:
    yield f"{row.name}  {row.change}{f' {row.old.id}' if row.old else ''}: {row.title}"
    if row.change != "retire" and row.conversations:
        yield f"  It would have spoken: {row.cost}.{' That is noisy.' if row.is_noisy else ''}"
    yield from (f"    {sample}" for sample in row.samples[:3])
    yield from (f"  {line}" for line in [*row.notes, *row.diff])
    yield ""
