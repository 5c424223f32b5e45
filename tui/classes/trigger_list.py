"""The editor's list of a class's triggers and symptoms. Each kind ends in a row that adds one."""

from typing import Literal, NamedTuple

from lessonloop.catalog.symptom_fields import symptom_outline
from lessonloop.catalog.symptoms import Symptom
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.typed import outline
from lessonloop.tui.widgets.ink import Block, ink
from lessonloop.tui.widgets.rows import Rows

_MOST_SHOWN = 7


class Row(NamedTuple):
    kind: Literal["trigger", "symptom"]
    place: int | None = None
    """Among those of its kind, from 0. None for the row that adds one."""
    outline: str = ""


def _row(row: Row) -> list[Block]:
    return [ink((f"+ add a {row.kind}", "muted") if row.place is None else (row.outline, "code"))]


class TriggerList(Rows[Row], can_focus=True):
    def __init__(self) -> None:
        super().__init__(_row, title="Triggers and symptoms", id="list", classes="field")

    def offer(self, triggers: list[Trigger], symptoms: list[Symptom]) -> None:
        rows = [Row("trigger", place, outline(each)) for place, each in enumerate(triggers)]
        rows.append(Row("trigger"))
        rows += [Row("symptom", place, symptom_outline(each)) for place, each in enumerate(symptoms)]
        rows.append(Row("symptom"))
        self.styles.height = min(len(rows), _MOST_SHOWN) + 2
        self.show(rows)
