"""A list of things to import or set up, each with a preview. Nothing is written until it is confirmed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.importing.batch import preview
from lessonloop.core.guard.starters import with_costs
from lessonloop.core.store.workspace import Project, Workspace
from lessonloop.core.workbench.setup import (
    clients_with_history,
    latest_transcripts,
    project_to_import,
    typed_path,
)
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.rehearsing import LiveBacktest
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.importing.steps import SetupItem, import_step, show_starters
from lessonloop.tui.widgets.fields import ChoiceField, LineField
from lessonloop.tui.widgets.ink import Block, Spread, ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

LANE = "import"
_MOST_ROWS = 10
_FORMATS = (
    "Any Markdown file of lessons, an incident journal, a `.learnings` or auto memory folder, "
    "or claude-reflect's `learnings-queue.json`."
)


class PathForm(Form[tuple[Path, Project]]):
    def __init__(self, workspace: Workspace, usual: Project) -> None:
        super().__init__("Import from")
        self._workspace = workspace
        self._usual = usual

    def body(self) -> ComposeResult:
        names = [project.name for project in self._workspace.registered()]
        yield Pane([prose(f"{_FORMATS} You see a preview first.", "muted")])
        yield LineField("File or folder", id="path", hint="tasks/lessons.md")
        if names[1:]:
            yield ChoiceField("Into the inbox of", names, self._usual.name, id="project")

    def answer(self) -> tuple[Path, Project]:
        if not (typed := self.values["path"].strip()):
            raise Refusal("Type the path of a file or folder.")
        project = self._workspace.project(self.values.get("project", self._usual.name))
        return typed_path(typed, project), project


class Offer(Dialog[list[SetupItem]]):
    SCOPES = ("offer", "list", "detail", "dialog")
    SIZE = "large"

    def __init__(self, heading: str, find: Callable[[], list[SetupItem]]) -> None:
        super().__init__(heading)
        self._find = find
        self.rows = Rows(self._row, self._moved, id="list", classes="framed")
        self.rows.when_empty = "Looking for lessons …"
        self.detail = Pane(title="Preview", id="detail", classes="framed")
        self.backtest = LiveBacktest(self.bench, self._show_costs, latest_transcripts)

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self.rows
            yield self.detail

    def on_mount(self) -> None:
        self.read(LANE, self._find, self._show)

    def _show(self, steps: list[SetupItem], cursor: int = 0) -> None:
        self.rows.when_empty = "No new lessons were found in the projects."
        self.rows.show(steps, cursor)
        if not self.is_roomy:
            self.rows.styles.height = min(_MOST_ROWS, max(1, len(steps))) + 2
        if self._starters and clients_with_history():
            self.backtest.follow([row.new for row in self._starters.starters])
        self._show_costs()

    def on_unmount(self) -> None:
        self.backtest.follow(())

    @property
    def _starters(self) -> SetupItem | None:
        return next((step for step in self.rows.items if step.starters), None)

    def _show_costs(self) -> None:
        if step := self._starters:
            report = self.backtest.report
            show_starters(
                step, with_costs(step.starters, report) if report else step.starters, self.backtest.blocks()
            )
        self.rows.refresh()
        self._moved()

    def _row(self, step: SetupItem) -> list[Block]:
        mark = ("[x] ", "good") if step.is_chosen else ("[ ] ", "muted")
        return [Spread(ink(mark, step.title), ink((step.note, "muted")))]

    def _moved(self) -> None:
        step = self.rows.current
        hint = [ink(self.key("offer.path"), " takes the path of a file or folder."), prose(_FORMATS, "muted")]
        self.detail.show(step.preview if step else hint)

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope != "dialog":
            await self.bench.background.finished(LANE)
        await super().perform(action, key_index)

    def action_toggle_step(self) -> None:
        if step := self.rows.current:
            step.is_chosen = not step.is_chosen
            self.rows.refresh()

    def action_confirm(self) -> None:
        starters = self._starters
        if starters and starters.is_chosen and self.bench.background.is_busy("backtest"):
            # Which of them are noisy is not known yet, so the progress is shown until it is.
            self.rows.move_to(self.rows.items.index(starters))
            self.detail.caption(ink("Preview"), ink(("going ahead once the replay is done", "warn")))
            self.run_worker(self._confirm_once_costed(), exclusive=True)
        else:
            self.dismiss([step for step in self.rows.items if step.is_chosen])

    async def _confirm_once_costed(self) -> None:
        await self.bench.background.finished("backtest")
        if self.is_active:
            self.call_later(self.action_confirm)

    async def action_path(self) -> None:
        workspace = self.bench.workspace

        def read(path: Path, project: Project) -> SetupItem:
            return import_step(workspace, preview(workspace, project, path))

        def add(new: SetupItem) -> None:
            self._show([new, *(step for step in self.rows.items if step.preview != new.preview)])

        def answered(wanted: tuple[Path, Project] | None) -> None:
            if wanted:
                self.read(LANE, partial(read, *wanted), add)

        usual = project_to_import(workspace, self.bench.sitting.project)
        await self.app.push_screen(PathForm(workspace, usual), answered)
