"""Steps tried out in memory, so that a decision is refused or shown before any file changes."""

import difflib
from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import CATALOG
from lessonloop.core.store.decision_details import Details
from lessonloop.core.store.steps import Append, ChangeClass, Step
from lessonloop.core.store.workspace import Workspace


class Draft:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.steps: list[Step] = []
        self.details: Details = {}
        """For the decision's record, from whichever rule has something to say."""
        self.originals: dict[Path, TextFile] = {}
        self.results: dict[Path, str | None] = {}

    def text(self, project: str, file: str) -> str:
        """A file as the steps so far leave it."""
        path = self.workspace.path(project, file)
        if path not in self.originals:
            self.originals[path] = TextFile.read(path)
        return self.results.get(path, self.originals[path].text) or ""

    def add(self, step: Step) -> None:
        text = self.text(step.project, step.file)
        self.results[self.workspace.path(step.project, step.file)] = step.applied_to(text)
        self.steps.append(step.fitted(text))

    def append(
        self, project: str, file: str, block: str, *, title: str, stand_in: str = "", heading: str = ""
    ) -> None:
        text = self.text(project, file)
        is_new = not text and self.originals[self.workspace.path(project, file)].data is None
        held = None if is_new else text
        self.add(
            Append.to(
                held, block, title=title, project=project, file=file, stand_in=stand_in, heading=heading
            )
        )

    @property
    def catalog(self) -> Catalog:
        current = self.workspace.catalog()
        text = self.text("", CATALOG)
        return current if text == current.text else Catalog(text)

    def save_class(self, new: ErrorClass) -> None:
        catalog = self.catalog
        if catalog.find(new.id) != new:
            self.add(ChangeClass.of(catalog, new))

    def remark(self, *sentences: str) -> None:
        self.details.setdefault("remarks", []).extend(sentences)

    @property
    def records(self) -> list[dict[str, object]]:
        return [step.record() for step in self.steps]

    def diff(self, context: int = 1, only: str | None = None) -> list[str]:
        """The lines of a unified diff, the references first. `only` names the one file to show."""
        lines: list[str] = []
        steps = sorted(
            (step for step in self.steps if only in (None, step.file)), key=lambda step: not step.is_committed
        )
        for project, file in dict.fromkeys((step.project, step.file) for step in steps):
            old = self.originals[self.workspace.path(project, file)].text
            changes = difflib.unified_diff(
                old.splitlines(), self.text(project, file).splitlines(), n=context, lineterm=""
            )
            lines += [f"=== {project}/{file}" if project else f"=== {file}", *list(changes)[2:]]
        return lines
