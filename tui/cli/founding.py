"""What `sort` needs to found a class, or to fix a finding."""

from collections.abc import Iterator
from dataclasses import replace

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.catalog.validation import check_save
from lessonloop.core.store.finding_lessons import finding_of
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting, Way
from lessonloop.core.triage.founding import draft_from
from lessonloop.core.triage.prevention import advised_way, prevention, preview, proposed_text
from lessonloop.core.workbench.setup import clients_without_hook
from lessonloop.tui.cli.invocation import Invocation


def with_new_class(
    workspace: Workspace,
    lesson: Lesson,
    sorting: Sorting,
    *,
    fixes: bool,
    by: Way | None = None,
    text: str | None = None,
    **fields: str,
) -> Sorting:
    if fixes:
        sorting = _fix(workspace, lesson, by, text)
    new = (sorting.new_class or draft_from(workspace, lesson)).edited(**fields)
    if not new.question:
        raise Refusal("Give --question: what the agent should ask itself at the moment of risk.")
    check_save(None, new)
    return replace(sorting, new_class=new)


def _fix(workspace: Workspace, lesson: Lesson, way: Way | None, text: str | None) -> Sorting:
    finding = finding_of(workspace, lesson)
    if finding is None:
        raise Refusal("`fix` is for a finding of the scan. For this lesson, use `class --new`.")
    way = way or advised_way(workspace, finding)
    proposed = proposed_text(finding, way)
    sorting = prevention(workspace, finding, lesson, way, proposed if text is None else text)
    if text is None and way == "rule":
        # It may quote a tool's output, which must not reach the agent's instructions unread.
        raise Refusal(f"Read the proposed rule, and give it or your own with --text:\n{proposed}")
    if text is None and finding.source and way == "instruction" and finding.source.corrected is None:
        place = f"{finding.source.file}:{finding.source.line}"
        raise Refusal(f"Give the corrected line with --text. {place} now reads:\n{proposed}")
    return sorting


def print_draft(call: Invocation, lesson: Lesson, sorting: Sorting) -> None:
    assert sorting.new_class is not None
    class_id, diff = preview(call.workspace, lesson, sorting)
    source = sorting.new_class.numbered(class_id).source
    call.report({"class": source, "diff": diff}, [source, *(["", *diff] if diff else [])])


def next_steps(workspace: Workspace, sorting: Sorting) -> Iterator[str]:
    assert sorting.new_class is not None
    if sorting.correction:
        yield f"{sorting.correction.file} is changed, and not committed. `lessonloop undo` takes it back."
    if triggers_of(sorting.new_class):
        for client in clients_without_hook(workspace):
            yield f"It acts in {client.title} after `lessonloop hooks install --client {client.name}`."
    if symptoms_of(sorting.new_class):
        yield "After later scans, `lessonloop stats` shows whether the mistake stopped."
