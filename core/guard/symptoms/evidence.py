"""The counts that scans have kept, by conversation. They outlive the transcripts."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from lessonloop.core.store.pauses import Pause, read_pauses
from lessonloop.core.store.scanned import Scanned, stored_parts
from lessonloop.core.store.workspace import Workspace

PART = "symptoms"
"""The name under which a scan stores them."""
FORMAT = 1
"""Counts in another format are passed over. Those of a deleted transcript can never be made again."""


@dataclass
class Hit:
    """One occurrence. The order of the fields is stored."""

    symptom: str
    record: str
    at: float
    """Seconds since 1970."""
    calls: int = 0
    """Those spent until the agent got past it, as `seconds` are."""
    seconds: int = 0
    person: bool = False
    """A person had to step in."""
    text: str = ""
    """Kept only for a symptom's first occurrence in a transcript."""
    output: str = ""


class Conversation(NamedTuple):
    """As one class sees it."""

    id: str
    project: str
    client: str
    times: list[float]
    """The first and the last moment of each day's work, in order."""
    hits: list[Hit]
    """In order."""


@dataclass
class _Counted:
    scanned: Scanned
    symptoms: set[str] = field(default_factory=set)
    times: list[float] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)


class Evidence:
    def __init__(self, parts: Iterable[tuple[Scanned, Any]], logged: Iterable[Pause] = ()) -> None:
        self._counted: dict[str, _Counted] = {}
        self._pauses = list(logged)
        by_the_hook = {pause.conversation for pause in self._pauses}
        seen: set[tuple[str, str]] = set()

        def is_new(name: str, record: str) -> bool:
            """A forked conversation repeats its past, which counts in the one that came first."""
            was_seen = bool(record) and (name, record) in seen
            seen.add((name, record))
            return not was_seen

        readable = (part for part in parts if part[1].get("format") == FORMAT)
        for scanned, stored in sorted(readable, key=lambda part: (part[0].first_at, part[0].last_at)):
            counted = self._counted.setdefault(scanned.conversation, _Counted(scanned))
            counted.symptoms.update(stored["counted"])
            counted.times = sorted(counted.times + list(stored["times"]))
            counted.hits += [hit for row in stored["hits"] if is_new((hit := Hit(*row)).symptom, hit.record)]
            for record, at, class_id, outcome, ended in stored["pauses"]:
                if is_new(class_id, record) and scanned.conversation not in by_the_hook:
                    place = (scanned.conversation, scanned.project, scanned.client)
                    self._pauses.append(Pause(local_time(at), class_id, *place, outcome, ended))

    @classmethod
    def read(cls, workspace: Workspace, project: str | None = None, client: str | None = None) -> "Evidence":
        """With `project` or `client`, only of those."""

        def is_wanted(each: Scanned | Pause) -> bool:
            return (project or each.project).casefold() == each.project.casefold() and client in (
                None,
                each.client,
            )

        parts = (part for part in stored_parts(workspace, PART) if is_wanted(part[0]))
        return cls(parts, filter(is_wanted, read_pauses(workspace)))

    @property
    def is_empty(self) -> bool:
        return not self._counted

    @property
    def clients(self) -> list[str]:
        return sorted({each.scanned.client for each in self._counted.values()})

    @property
    def projects(self) -> list[str]:
        return sorted({each.scanned.project for each in self._counted.values()})

    def conversations(self, symptoms: Collection[str]) -> list[Conversation]:
        """Those that were searched for one of `symptoms`. A record that shows two is one occurrence."""
        found = []
        for name, counted in self._counted.items() if symptoms else ():
            if counted.times and not counted.symptoms.isdisjoint(symptoms):
                hits = {hit.record or id(hit): hit for hit in counted.hits if hit.symptom in symptoms}
                in_order = sorted(hits.values(), key=lambda hit: hit.at)
                scanned = counted.scanned
                found.append(Conversation(name, scanned.project, scanned.client, counted.times, in_order))
        return found

    @cached_property
    def pauses(self) -> dict[str, list[Pause]]:
        """By class. Those of a conversation come from the hook's log, or else from its transcript."""
        by_class = defaultdict(list)
        for pause in self._pauses:
            by_class[pause.class_id].append(pause)
        return dict(by_class)


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()
