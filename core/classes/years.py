"""Giving a project's journals the year that their dates lack. It is asked once, and kept in each journal."""

from datetime import date

from lessonloop.catalog.errors import Refusal
from lessonloop.core.classes.editing import Unchanged
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.journals import Entry, read_entries
from lessonloop.core.store.journals.years import year_mark
from lessonloop.core.store.workspace import Project, Workspace

_EARLIEST_YEAR = 1990


def latest_yearless(project: Project) -> list[Entry]:
    """Of each journal and kind of key, the last entry whose date has no year."""
    entries = sorted(read_entries(project).entries, key=lambda each: each.key.number)
    return list({(each.file, each.key.kind): each for each in entries if each.yearless}.values())


def read_year(text: str) -> int:
    if not (text.strip().isdecimal() and _EARLIEST_YEAR <= int(text.strip()[:9]) <= date.today().year):
        raise Refusal(f"Give a year of four digits that is not in the future, such as {date.today().year}.")
    return int(text)


def record_year(workspace: Workspace, project: Project, year: int) -> Decision:
    """`year` is that of the latest such entries."""

    def plan(draft: Draft) -> Plan:
        if not (entries := latest_yearless(project)):
            raise Unchanged(f"No date in the journals of {project.name} lacks a year.")
        today = date.today()
        for entry in entries:
            assert entry.yearless is not None
            if (year, entry.yearless.month, entry.yearless.day) > (today.year, today.month, today.day):
                raise Refusal(f"{entry.key} ({entry.yearless:%d.%m}) would be in the future in {year}.")
            file = entry.file.relative_to(project.folder).as_posix()
            draft.append(project.name, file, year_mark(entry.key, year), title="")
        return Plan("year", f"the dates with no year in {project.name} end in {year}")

    return decide(workspace, plan)
