"""The starter classes on offer, each with what it would have cost in the user's past conversations."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.keys import class_id
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.starter.classes import missing_from
from lessonloop.catalog.starter.updating import updates_for
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.store.workspace import Workspace

UP_TO_DATE = "The catalog has every starter class, and all are up to date."
NOISY_PER_CONVERSATION = 0.1
"""Half of what all the starter classes together may ask."""
_FEWEST_TO_JUDGE = 3


@dataclass(frozen=True)
class StarterRow:
    name: str
    new: ErrorClass
    """As it would be in the catalog."""
    old: ErrorClass | None = None
    notes: list[str] = field(default_factory=list)
    questions: int = 0
    """How often it would have spoken, in so many `conversations`."""
    conversations: int = 0
    samples: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.new.title

    @property
    def question(self) -> str:
        return self.new.question

    @property
    def change(self) -> Literal["add", "update", "retire"]:
        return "add" if self.old is None else "retire" if self.new.status == "RETIRED" else "update"

    @property
    def is_noisy(self) -> bool:
        return (
            self.questions >= _FEWEST_TO_JUDGE
            and self.questions > NOISY_PER_CONVERSATION * self.conversations
        )

    @property
    def is_recommended(self) -> bool:
        """An update is, even if it is noisy: the class that it replaces is in use already."""
        return self.old is not None or not self.is_noisy

    @property
    def cost(self) -> str:
        if not self.conversations:
            return "no history to try it on"
        times = counted(self.questions, "time") if self.questions else "never"
        return f"{times} in {counted(self.conversations, 'conversation')}"

    @property
    def diff(self) -> list[str]:
        if self.old is None:
            return []
        old, new = self.old.source.splitlines(), self.new.source.splitlines()
        return list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]


def offered_starters(catalog: Catalog) -> list[StarterRow]:
    """The updates, then the classes that are missing. None has a cost yet."""
    rows = [StarterRow(each.name, each.new, each.old, each.notes) for each in updates_for(catalog)]
    for number, (name, new) in enumerate(missing_from(catalog).items(), catalog.highest_number + 1):
        rows.append(StarterRow(name, new.numbered(class_id(number))))
    return rows


def with_costs(rows: Sequence[StarterRow], report: Report) -> list[StarterRow]:
    """`report` is the backtest of the rows' `new` classes."""
    results = {each.id: each for each in report.classes}
    costed = []
    for row in rows:
        result = results.get(row.new.id)
        samples = [each for trigger in result.triggers for each in trigger.samples] if result else []
        costed.append(
            replace(
                row,
                questions=result.spoke if result else 0,
                conversations=report.conversations,
                samples=list(dict.fromkeys(samples)),
            )
        )
    return costed


def starter_rows(
    workspace: Workspace,
    files: Sequence[Path] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[StarterRow]:
    """Slow: it replays `files`, or else all of the user's transcripts."""
    rows = offered_starters(workspace.catalog())
    if not rows:
        return []
    classes = [row.new for row in rows]
    return with_costs(rows, backtest(workspace, classes, files, progress=progress, cancelled=cancelled))
