"""The first start, and later: register a folder, and those of the projects that the catalog cites."""

from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widget import AwaitMount

from lessonloop.catalog.wording import counted
from lessonloop.core.store.projects import cited_but_unknown, free_name, guess_folder, register
from lessonloop.core.store.workspace import Project, Workspace
from lessonloop.core.workbench.setup import Registration, clients_with_history, registrations
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.importing.flow import offer_imports
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.fields import LineField
from lessonloop.tui.widgets.ink import BLANK, ink, short_path
from lessonloop.tui.widgets.pane import Pane

_NO_HISTORY = [
    BLANK,
    ink(("No past conversation of a coding agent was found on this machine.", "strong")),
    ink(
        "Once there are some, lessonloop finds the mistakes that repeat in them. Register a project to begin."
    ),
    ink("To look around first, quit and run ", ("lessonloop demo", "code")),
    BLANK,
]


class ProjectsForm(Form[list[Registration]]):
    def __init__(self, workspace: Workspace, here: Path) -> None:
        super().__init__("Add projects" if workspace.registered() else "Welcome to lessonloop")
        self._workspace = workspace
        self._here = here
        self._cited = cited_but_unknown(workspace)
        self.SIZE = "medium" if self._cited else "small"
        self._lacks_history = not (workspace.registered() or self._cited or clients_with_history())
        self.set_class(not workspace.registered(), "first")

    def body(self) -> ComposeResult:
        is_new = self._workspace.project_at(self._here) is None
        with VerticalScroll(id="fields", can_focus=False):
            if self._lacks_history:
                yield Pane(_NO_HISTORY, id="no-history")
            yield Pane(
                [ink("A project is a folder that agents work in. Its lessons are kept in audit/ there.")]
            )
            yield LineField(
                "Folder", short_path(self._here) if is_new else "", id="folder", hint="Empty: register none"
            )
            yield LineField("Name", id="name", hint=free_name(self._workspace, self._here) if is_new else "")
            if self._cited:
                yield Pane(
                    [ink("Your catalog cites these projects. Give a folder to those on this machine.")]
                )
            for index, (name, times) in enumerate(self._cited):
                guess = short_path(found) if (found := guess_folder(name, self._here)) else ""
                yield LineField(
                    f"{name} · {counted(times, 'key')}", guess, id=f"cited{index}", hint="Empty: not here"
                )

    def answer(self) -> list[Registration]:
        values = self.values
        cited = [(name, values[f"cited{index}"]) for index, (name, _) in enumerate(self._cited)]
        return registrations(self._workspace, [*cited, (values["name"], values["folder"])])


async def ask_for_projects(screen: Keyed[Any]) -> None:
    await open_projects_form(screen.bench, offers_scan=True)


def open_projects_form(bench: Bench, *, offers_scan: bool) -> AwaitMount:
    is_first = not bench.workspace.registered()

    def registered(projects: list[Project]) -> None:
        bench.say(("✓ ", "good"), f"Registered {', '.join(project.name for project in projects)}.")
        bench.reload()
        offer_imports(
            bench, projects, is_first=is_first, only_with_lessons=not is_first, offers_scan=offers_scan
        )

    def answered(wanted: list[Registration] | None) -> None:
        if wanted:
            bench.background.write(lambda: [register(bench.workspace, *each) for each in wanted], registered)

    return bench.push_screen(ProjectsForm(bench.workspace, Path.cwd()), answered)
