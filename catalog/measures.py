"""A class's measures: the `[[measure]]` tables of its machine block, on a grid of strength by scope."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key, find_keys
from lessonloop.catalog.manifestations import is_empty
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.section import as_field_text
from lessonloop.catalog.triggers.schema import as_list

STRENGTHS = ("note", "rule", "hook", "elimination")
"""Weakest first."""
SCOPES = ("narrow", "class")
Cell = tuple[str, str]
"""A strength and a scope."""
CELLS: tuple[Cell, ...] = tuple((strength, scope) for strength in STRENGTHS for scope in SCOPES)

MEANINGS = {
    "note": "written down; found only by search",
    "rule": "a text that the agent must recall",
    "hook": "acts at the moment of risk",
    "elimination": "the mistake can no longer be made",
    "narrow": "one script, file or place",
    "class": "every place where this cause can act",
}


@dataclass(frozen=True)
class Measure:
    """As read from a file, `strength` or `scope` is empty where it is missing or misspelt."""

    strength: str
    scope: str
    date: datetime.date | None = None
    after: Key | None = None
    """The incident that it answered, in place of a date."""
    external: str = ""
    """The path of a hook of the user's own."""
    before: Key | None = None
    """The first incident known to have come after it, where dates alone cannot tell."""

    @property
    def cell(self) -> Cell:
        return self.strength, self.scope

    @property
    def label(self) -> str:
        return f"{self.strength or 'strength not recorded'}, {self.scope or 'scope not recorded'}"

    @property
    def when(self) -> str:
        if self.date:
            return str(self.date)
        if self.after:
            return f"after {self.after}"
        return f"before {self.before}" if self.before else "undated"

    @property
    def is_strong(self) -> bool:
        return self.strength in STRENGTHS[2:]

    @property
    def status(self) -> str:
        """What it makes of its class. A note protects nothing."""
        return f"COVERED-{self.scope}" if self.strength in STRENGTHS[1:] and self.scope else "OPEN"

    def table(self) -> dict[str, Any]:
        values = {"date": self.date, "after": self.after and str(self.after), "strength": self.strength}
        values |= {"scope": self.scope, "external": self.external, "before": self.before and str(self.before)}
        return {name: value for name, value in values.items() if value}


def measures_of(error_class: ErrorClass) -> list[Measure]:
    """In the order of the file. Never refuses: what is wrong with them is a defect of the class."""
    with suppress(Refusal):
        return list(map(_read, measure_tables(error_class.machine())))
    return []


def measure_tables(machine: dict[str, Any]) -> list[dict[str, Any]]:
    return [table for table in as_list(machine.get("measure")) if isinstance(table, dict)]


def _read(table: dict[str, Any]) -> Measure:
    strength, scope = (str(table.get(name, "")).strip().lower() for name in ("strength", "scope"))
    return Measure(
        strength if strength in STRENGTHS else "",
        scope if scope in SCOPES else "",
        find_date(str(table.get("date", ""))),
        next(iter(find_keys(str(table.get("after", "")))), None),
        str(table.get("external", "")),
        next(iter(find_keys(str(table.get("before", "")))), None),
    )


def measure_problems(table: dict[str, Any]) -> Iterator[str]:
    """A key that is left out is no fault: the measure is then counted as undated, or off the grid."""
    measure = _read(table)
    for name in sorted(table.keys() - {"date", "after", "before", "strength", "scope", "external"}):
        yield f"`{name}` is not a known key. A measure has date, after, before, strength, scope, external."
    for name, choices in (("strength", STRENGTHS), ("scope", SCOPES)):
        if name in table and not getattr(measure, name):
            yield f"`{name}` must be one of {', '.join(choices)}."
    if "date" in table and not measure.date:
        yield "`date` must be a full date, such as 2026-03-03."
    for name in ("after", "before"):
        if name in table and not getattr(measure, name):
            yield f'`{name}` must be an incident\'s key, such as "shop:W-003".'


def with_measure(error_class: ErrorClass, measure: Measure) -> ErrorClass:
    """With one more measure, and the status that follows from it. `check_save` applies rule 6."""
    if problem := next(measure_problems({"strength": "", "scope": "", **measure.table()}), ""):
        raise Refusal(f"In the measure, {problem}")
    added = with_measure_table(error_class, measure.table())
    return added if added.status == "RETIRED" else added.edited(status=measure.status)


def with_measure_text(error_class: ErrorClass, text: str, when: str) -> ErrorClass:
    """What was done, on a line of its own below all that "Current measure" already says."""
    written, new = error_class.value("measure"), as_field_text(text)
    if is_empty(written):
        return error_class.with_value("measure", new)
    return error_class if new == written else error_class.with_value("measure", f"{written}\n{when}: {new}")


def with_measure_table(error_class: ErrorClass, table: dict[str, Any]) -> ErrorClass:
    import tomlkit

    block, present = error_class.value("machine"), error_class.machine().get("measure", [])
    written = tomlkit.dumps({"measure": [table]}).strip()
    # Added as text, so that every byte and comment above it stays.
    added = error_class.with_value("machine", f"{block}\n\n{written}".strip())
    with suppress(Refusal):
        if added.machine()["measure"][:-1] == present:
            return added
    raise Refusal(f"Write the measures of {error_class.id} as [[measure]] tables; then one can be added.")
