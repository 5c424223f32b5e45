"""The local bucket's key, and the question that a platform fact gets in its place."""

from typing import TYPE_CHECKING

from lessonloop.core.inbox.lesson import Lesson
from lessonloop.core.triage.platform import platform_term
from lessonloop.core.triage.sorting import Sorting
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.widgets.ink import ink

if TYPE_CHECKING:
    from lessonloop.tui.app import Workbench
    from lessonloop.tui.inbox.buckets import Buckets


async def sort_local(bench: "Workbench", buckets: "Buckets", lessons: list[Lesson]) -> None:
    async def answered(choice: str | None) -> None:
        if choice == "incidental":
            buckets.send(lessons, Sorting("local", not_platform=True))
        elif choice:
            await bench.attempt((buckets.doctrine if choice == "doctrine" else buckets.choose_class)(lessons))

    config = bench.workspace.config()
    term = next(filter(None, (platform_term(lesson.text, config) for lesson in lessons)), None)
    if term is None:
        buckets.send(lessons, Sorting("local"))
        return
    why = ink(
        (f"“{term}”", "warn"),
        " marks a fact about a platform or a shared tool. "
        "Kept in one project, it is paid for again in the next.",
    )
    await bench.push_screen(Question("Not for local", [why], "platform"), answered)
