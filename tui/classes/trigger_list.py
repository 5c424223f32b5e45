"""The editor's list of a class's triggers, ending in a row that adds one."""

from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.typed import outline
from lessonloop.tui.widgets.ink import Block, ink
from lessonloop.tui.widgets.rows import Rows


def _row(trigger: Trigger | None) -> list[Block]:
    return [ink(("+ add a trigger", "muted") if trigger is None else (outline(trigger), "code"))]


class TriggerList(Rows[Trigger | None], can_focus=True):
    def __init__(self) -> None:
        super().__init__(_row, title="Triggers", id="list", classes="field")

    def offer(self, triggers: list[Trigger]) -> None:
        self.styles.height = min(len(triggers), 5) + 3
        self.show([*triggers, None])

    @property
    def index(self) -> int | None:
        return None if self.current is None else self.cursor
