"""The local bucket's questions: whether it is a platform fact, and where in its project it will surface."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.model import UNNUMBERED, ErrorClass
from lessonloop.catalog.wording import counted
from lessonloop.core.spread.doctrine.layers import Budget, budget_of
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.platform_facts import platform_term
from lessonloop.core.triage.choice import Sorting
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.doctrine.fields import ALWAYS_LOADED, budget_line
from lessonloop.tui.inbox.buckets import Buckets
from lessonloop.tui.widgets.ink import BLANK, Hang, ink
from lessonloop.tui.widgets.lessons import gist
from lessonloop.tui.widgets.pane import Pane


class LocalQuestion(Question):
    def __init__(self, lessons: list[Lesson]) -> None:
        self._projects = list(dict.fromkeys(each.project for each in lessons))
        about = gist(lessons[0].text) if len(lessons) == 1 else ink(counted(len(lessons), "lesson"))
        where = self._projects[0] if len(self._projects) == 1 else "its project"
        super().__init__(f"How will the agent meet it in {where}?", [Hang(ink(), about, 2)], "local")
        self._threshold = ink((ALWAYS_LOADED, "muted"))
        self._budget = Pane([BLANK, self._threshold], id="budget")

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._budget

    def on_mount(self) -> None:
        def fullest() -> tuple[str, Budget]:
            budgets = ((name, budget_of(self.bench.workspace, name)) for name in self._projects)
            return max(budgets, key=lambda each: each[1].used)

        def show(found: tuple[str, Budget]) -> None:
            self._budget.show([ink(f"Always loaded in {found[0]} ", budget_line(found[1])), self._threshold])

        self.read("budget", fullest, show)


async def sort_local(bench: Bench, buckets: Buckets, lessons: list[Lesson]) -> None:
    async def answered(choice: str | None) -> None:
        if choice == "incidental":
            await _ask_where(bench, buckets, lessons, Sorting("local", not_platform=True))
        elif choice:
            await bench.attempt((buckets.doctrine if choice == "doctrine" else buckets.choose_class)(lessons))

    config = bench.workspace.config()
    term = next(filter(None, (platform_term(lesson.text, config) for lesson in lessons)), None)
    if term is None:
        await _ask_where(bench, buckets, lessons, Sorting("local"))
        return
    why = ink(
        (f"“{term}”", "warn"),
        " marks a fact about a platform or a shared tool. "
        "Kept in one project, it is paid for again in the next.",
    )
    await bench.push_screen(Question("Not for one project alone", [why], "platform"), answered)


async def _ask_where(bench: Bench, buckets: Buckets, lessons: list[Lesson], sorting: Sorting) -> None:
    async def answered(choice: str | None) -> None:
        if choice == "trigger":
            from lessonloop.tui.classes.picker import ClassPicker

            joining = replace(sorting, layer="L0", role=buckets.joining.role, kind=buckets.joining.kind)
            picker = ClassPicker(lessons[0], joining, heading="The class whose trigger will ask")
            await bench.push_screen(picker, partial(_through_class, bench, buckets, lessons))
        elif choice:
            buckets.send(lessons, replace(sorting, layer="L1" if choice == "pointer" else "L2"))

    await bench.push_screen(LocalQuestion(lessons), answered)


async def _through_class(
    bench: Bench, buckets: Buckets, lessons: list[Lesson], sorting: Sorting | None
) -> None:
    from lessonloop.core.triage.founding import draft_from
    from lessonloop.tui.classes.editor import ClassEditor

    if sorting is None:
        return
    if UNNUMBERED not in sorting.classes:
        buckets.send(lessons, sorting)
        return

    def saved(draft: ErrorClass | None) -> None:
        if draft:
            founding = replace(sorting, new_class=draft)
            known = tuple(each for each in sorting.classes if each != UNNUMBERED)
            again = partial(_through_class, bench, buckets, lessons, founding)
            buckets.send(lessons, replace(founding, classes=known), again)

    start = sorting.new_class or draft_from(bench.workspace, lessons[0])
    await bench.push_screen(ClassEditor(start, lessons, unsaved=sorting.new_class is not None), saved)
