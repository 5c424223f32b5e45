"""Writing a lesson of one's own, or rewording one."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.inbox.lesson import Lesson, as_item
from lessonloop.core.store.open_lessons import add_lesson
from lessonloop.core.triage.rewording import reword
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.fields import ChoiceField, TextField

_SHAPE = "expected X → got Y → workaround Z"


class AddForm(Form[tuple[str, str]]):
    def __init__(self, projects: list[str], project: str, text: str) -> None:
        super().__init__("Add a lesson", unsaved=bool(text))
        self._text = TextField("Lesson", text, id="text", hint=_SHAPE)
        self._project = ChoiceField("Project", projects, project, id="project")

    def body(self) -> ComposeResult:
        yield self._text
        yield self._project

    def answer(self) -> tuple[str, str]:
        as_item(self._text.value, "")
        return self._project.value, self._text.value

    async def action_advance(self) -> None:
        await self.action_save()


async def ask_for_lesson(bench: Bench, project: str = "", text: str = "") -> None:
    workspace, sitting = bench.workspace, bench.sitting
    names = [each.name for each in workspace.registered()]
    if not names:
        raise Refusal(f"A lesson belongs to a project. {bench.keymap.key('app.projects')} registers one.")
    here = workspace.project_at(Path.cwd())
    likely = (
        project,
        sitting.project,
        here and here.name,
        sitting.current and sitting.current.project,
        names[0],
    )

    def added(lesson: Lesson) -> None:
        bench.say(("✓ ", "good"), f"Added to {lesson.project}.")
        bench.just_added = True
        bench.reload(select=lesson.id)

    def answered(answer: tuple[str, str] | None) -> None:
        if answer is None:
            return
        name, words = answer

        def failed(error: Exception) -> None:
            bench.complain(error)
            bench.call_later(partial(ask_for_lesson, bench, name, words))

        bench.background.write(lambda: add_lesson(workspace, workspace.project(name), words), added, failed)

    await bench.push_screen(
        AddForm(names, next(name for name in likely if name and name in names), text), answered
    )


class EditForm(Form[str]):
    def __init__(self, text: str, *, unsaved: bool) -> None:
        super().__init__("Edit the lesson", unsaved=unsaved)
        self._text = TextField("Lesson", text, id="text", hint=_SHAPE)

    def body(self) -> ComposeResult:
        yield self._text

    def answer(self) -> str:
        as_item(self._text.value, "")
        return self._text.value


async def ask_to_edit(bench: Bench, lesson: Lesson, typed: str | None = None) -> None:
    def answered(text: str | None) -> None:
        if text is not None and text != lesson.text:
            again = partial(ask_to_edit, bench, lesson, text)
            bench.decide(
                partial(reword, bench.workspace, lesson, text), failed=lambda _: bench.call_later(again)
            )

    await bench.push_screen(EditForm(typed or lesson.text, unsaved=typed is not None), answered)
