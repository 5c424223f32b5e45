"""Which entries are accounted for: listed by a class, sorted, or waiting in the inbox."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from lessonloop.catalog.keys import find_keys
from lessonloop.core.store.decisions.lost_undos import lost_undos
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.journals import Entry, openings
from lessonloop.core.store.journals.lessons import entry_key, file_mark, title_mark
from lessonloop.core.store.workspace import Workspace


class Trace(NamedTuple):
    """That an entry has been in the inbox. File and title tell apart entries that share a number."""

    label: str
    file: str
    title: str

    @classmethod
    def of_entry(cls, entry: Entry) -> "Trace":
        return cls(entry.key.label, file_mark(entry), title_mark(entry.title))

    @classmethod
    def of_lesson(cls, lesson: Lesson) -> "Trace | None":
        """Also for a lesson that an agent or a person began with the entry's key."""
        if key := entry_key(lesson):
            return cls(key.label, lesson.detail("file"), lesson.detail("title"))
        first_line = lesson.text.partition("\n")[0]
        found = openings.leading_key(first_line)
        if found is None or (found[1] or lesson.project).casefold() != lesson.project.casefold():
            return None
        opening = openings.opening_of(first_line, is_heading=True)
        return cls(openings.key_of(found).label, "", title_mark(opening.title if opening else first_line))


@dataclass
class Account:
    """What the catalog and the decision log know of one project's entries."""

    claimed: dict[str, set[date]] = field(default_factory=dict)
    """The numbers that a class lists or a decision gave, with the dates that stand beside them."""
    sorted_entries: set[str] = field(default_factory=set)
    """Those among them that came from a known entry."""
    traces: set[Trace] = field(default_factory=set)


def read_accounts(workspace: Workspace) -> dict[str, Account]:
    """By project name in lower case. A project that nothing cites gets an empty one."""
    accounts: dict[str, Account] = defaultdict(Account)
    for listed in (each for known in workspace.catalog().classes for each in known.manifestations):
        for key in listed.keys:
            dates = accounts[key.project.casefold()].claimed.setdefault(key.label, set())
            dates.update(filter(None, [listed.date]))
    for decision in list(workspace.log.refreshed().decisions.values()):
        # One that a kill left half done will be finished, and may have written its entry already.
        if decision.state == "dropped" or decision.undone or decision.undoes:
            continue
        for each in decision.lessons:
            account = accounts[each.project.casefold()]
            if trace := Trace.of_lesson(Lesson(each.id, each.project, each.text, each.stamp)):
                account.traces.add(trace)
            for key in find_keys(each.key):
                accounts[key.project.casefold()].claimed.setdefault(key.label, set())
                if trace and trace.label == key.label:
                    account.sorted_entries.add(key.label)
    # Git brought these entries back after an undo. Their lessons are in the inbox already.
    returned = (key for number in lost_undos(workspace) for key in workspace.log.decisions[number].keys)
    for key in find_keys(" ".join(returned)):
        accounts[key.project.casefold()].claimed.setdefault(key.label, set())
    return accounts


def unaccounted(entries: Sequence[Entry], account: Account, traces: Iterable[Trace]) -> list[Entry]:
    """In the journals' order."""
    by_label: dict[str, list[Entry]] = {}
    for entry in entries:
        by_label.setdefault(entry.key.label, []).append(entry)
    traced: dict[str, list[Trace]] = {}
    for trace in sorted({*traces, *account.traces}):
        traced.setdefault(trace.label, []).append(trace)
    fresh: set[int] = set()
    for label, alike in by_label.items():
        left = _untraced(alike, traced[label]) if label in traced else alike
        if label in account.claimed:
            dates = account.claimed[label]
            # Unless it is known which of them the class means, it may mean any.
            is_known = label in account.sorted_entries or any(entry.date in dates for entry in alike)
            left = [entry for entry in left if is_known and entry.date not in dates]
        fresh.update(
            id(entry) for entry in left if not any(key.label in account.claimed for key in entry.also)
        )
    return [entry for entry in entries if id(entry) in fresh]


def _untraced(entries: list[Entry], traces: list[Trace]) -> list[Entry]:
    """Each trace stands for one entry: of its title, else of its file, else any, as both can be edited."""
    titles = {title_mark(entry.title) for entry in entries}
    spare = {trace.title: trace.file for trace in traces if trace.title not in titles}
    traced = {trace.title for trace in traces}
    left = [entry for entry in entries if title_mark(entry.title) not in traced]
    for file in spare.values() if left else ():
        same_file = (place for place, entry in enumerate(left) if file_mark(entry) == file)
        place = next(same_file, 0)
        del left[place : place + 1]
    return left
