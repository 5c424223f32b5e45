"""Opening the class editor on a class of the catalog, and saving what it answers."""

from functools import partial

from lessonloop.catalog.merge import Conflict, carried_over, overwritten
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.editing import create_class, edit_class
from lessonloop.core.triage.founding import draft_from
from lessonloop.tui.bench import Bench
from lessonloop.tui.classes.editor import ClassEditor


async def open_editor(
    bench: Bench,
    saved: ErrorClass | None,
    typed: ErrorClass | None = None,
    theirs: dict[str, str] | None = None,
) -> None:
    """Edits `saved`, or founds a class. If the save is refused, the editor returns with what was `typed`."""
    workspace = bench.workspace

    def answered(edited: ErrorClass | None) -> None:
        if edited is None or edited == saved:
            return

        def failed(error: Exception) -> None:
            current = workspace.catalog().find(edited.id) if isinstance(error, Conflict) else None
            if saved and current:
                both = saved, edited, current
                bench.call_later(open_editor, bench, current, carried_over(*both), overwritten(*both))
            else:
                bench.call_later(open_editor, bench, saved, edited)

        save = (
            partial(edit_class, workspace, saved, edited)
            if saved
            else partial(create_class, workspace, edited)
        )
        bench.decide(save, failed=failed)

    start = typed or saved or draft_from(workspace)
    editor = ClassEditor(start, saved=saved, unsaved=typed is not None, theirs=theirs)
    await bench.push_screen(editor, answered)
