"""The decision log: JSON Lines, only ever appended to. It has the last word on what was sorted."""

import json
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.base.files import append_lines, explain_os_errors
from lessonloop.core.base.home import REFERENCES
from lessonloop.core.store.decision_details import Details
from lessonloop.core.store.logged_steps import LoggedSteps, renumbered_in

if TYPE_CHECKING:
    from lessonloop.core.store.steps import Step

UNDO = "undo"
RESTORE = "restore"
FORMAT = 1
_CHECKPOINT_EVERY = 256 * 2**10
"""Bytes of the log. A start reads only what follows the checkpoint."""


class Sorted(NamedTuple):
    """A lesson as a decision recorded it: with secrets masked."""

    id: str
    project: str
    text: str
    key: str = ""
    stamp: str = ""
    twins: int = 0
    """How many other items of its inbox were identical to it."""


@dataclass
class Plan:
    """What a decision means to do, written down before any of it is done."""

    action: str
    """A bucket, UNDO, or another verb such as "edit class"."""
    summary: str
    lessons: list[Sorted] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    steps: list[dict[str, Any]] | LoggedSteps = field(default_factory=list)
    message: str = ""
    """For the commit."""
    undoes: int = 0
    details: Details = field(default_factory=Details)


@dataclass
class Decision(Plan):
    number: int = 0
    at: str = ""
    state: Literal["begun", "done", "dropped"] = "begun"
    undone: bool = False
    commit: str | None = None
    """None while one is pending, and for a decision that needs none."""
    commit_note: str = ""
    """Why the commit is pending, or what the user should know about it."""
    shared_entries: dict[str, list[str]] = field(default_factory=dict)
    """By class, the manifestations that a teammate added too, word for word."""
    is_shared: bool = False
    """A teammate made the same change, and a merge kept it once."""
    is_given_up: bool = False
    """The files no longer show it, and the operator or a teammate meant that."""

    @cached_property
    def file_steps(self) -> "list[Step]":
        from lessonloop.core.store.steps import read_step

        return [read_step(record) for record in self.steps]

    @property
    def files(self) -> list[tuple[str, str]]:
        """The project and the file of each step."""
        return self.steps.files if isinstance(self.steps, LoggedSteps) else []

    @property
    def keys(self) -> list[str]:
        return [lesson.key for lesson in self.lessons if lesson.key]

    @property
    def needs_commit(self) -> bool:
        return any(not project and file.startswith(f"{REFERENCES}/") for project, file in self.files)

    @property
    def is_pending(self) -> bool:
        """It still has to be committed."""
        return self.needs_commit and self.commit is None

    @property
    def remarks(self) -> list[str]:
        return list(self.details.get("remarks", ()))

    @property
    def can_be_undone(self) -> bool:
        return self.state == "done" and not self.undone and self.action not in (UNDO, RESTORE)

    def renumber(self, new_ids: Mapping[str, str]) -> None:
        """As `sync` did in the files: all over the references, and in projects' text on these classes."""
        in_projects = not new_ids.keys().isdisjoint(self.classes)
        if isinstance(self.steps, LoggedSteps):
            self.steps.renumberings += ((dict(new_ids), in_projects),)
        vars(self).pop("file_steps", None)
        for name in ("summary", "message", "classes", "details"):
            setattr(self, name, renumbered_in(getattr(self, name), new_ids))


_FIELDS = [each.name for each in fields(Decision)]


@cache
def _place(project: str, file: str) -> tuple[str, str]:
    """One object for all the steps in a file: a long log has thousands."""
    return project, file


def _as_row(decision: Decision) -> tuple[Any, ...]:
    action, summary, lessons, classes, steps, *rest = (getattr(decision, name) for name in _FIELDS)
    logged = (steps.number, steps.offset, steps.files, steps.renumberings)
    return (action, summary, list(map(tuple, lessons)), classes, logged, *rest)


def _from_row(log: Path, row: tuple[Any, ...]) -> Decision:
    action, summary, lessons, classes, logged, *rest = row
    return Decision(
        action, summary, list(map(Sorted._make, lessons)), classes, LoggedSteps(log, *logged), *rest
    )


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._checkpoint = str(path.parent / "cache" / "decisions")
        self._guard = threading.RLock()
        self._reset()

    def _reset(self) -> None:
        self._read_to = self._records = self._checkpoint_at = 0
        self.decisions: dict[int, Decision] = {}
        self.sorted: dict[str, Decision] = {}
        """By lesson id."""
        self.reopened: set[str] = set()
        self.unfinished: dict[int, Decision] = {}
        self.uncommitted: dict[int, Decision] = {}
        self.renumberings: list[tuple[datetime, dict[str, str]]] = []

    @property
    def version(self) -> int:
        """Changes whenever the log does."""
        return self._read_to

    def refreshed(self) -> "DecisionLog":
        """Takes in what was appended since the last call."""
        with self._guard, explain_os_errors("read", self.path):
            size = self.path.stat().st_size if self.path.exists() else 0
            if size < self._read_to:
                self._reset()
            if size > _CHECKPOINT_EVERY and not self._read_to:
                self._restore()
            if size > self._read_to:
                with self.path.open("rb") as file:
                    file.seek(self._read_to)
                    for line in file:
                        if self._take(line) or line.endswith(b"\n"):
                            self._read_to += len(line)
                        else:
                            break
                if self._read_to - self._checkpoint_at > _CHECKPOINT_EVERY:
                    self._save_checkpoint()
        return self

    def _signature(self, size: int) -> tuple[int, bytes]:
        """Changes when the log is replaced, or we are upgraded."""
        return os.stat(__file__).st_mtime_ns, storage.ends_of(self.path, size)

    def _save_checkpoint(self) -> None:
        self._checkpoint_at = self._read_to
        state = {
            "read_to": self._read_to,
            "signature": self._signature(self._read_to),
            "decisions": list(map(_as_row, self.decisions.values())),
            "sorted": {lesson: decision.number for lesson, decision in self.sorted.items()},
            "reopened": self.reopened,
            "unfinished": list(self.unfinished),
            "uncommitted": list(self.uncommitted),
            "renumberings": [(at.isoformat(), new_ids) for at, new_ids in self.renumberings],
        }
        with suppress(OSError):
            storage.save(self._checkpoint, state)

    def _restore(self) -> None:
        state = storage.load(self._checkpoint)
        if not state or state["signature"] != self._signature(state["read_to"]):
            return
        decisions = {each.number: each for each in (_from_row(self.path, row) for row in state["decisions"])}
        self.decisions, self.reopened = decisions, state["reopened"]
        self.sorted = {lesson: decisions[number] for lesson, number in state["sorted"].items()}
        self.unfinished = {number: decisions[number] for number in state["unfinished"]}
        self.uncommitted = {number: decisions[number] for number in state["uncommitted"]}
        self.renumberings = [(datetime.fromisoformat(at), new_ids) for at, new_ids in state["renumberings"]]
        self._read_to = self._checkpoint_at = state["read_to"]

    def _take(self, line: bytes) -> bool:
        # A full disk or a kill can tear a line. What it began to say never happened.
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            self._note(json.loads(line))
            self._records += 1
            return True
        return False

    def _note(self, record: dict[str, Any]) -> None:
        if record.get("format", FORMAT) != FORMAT:
            raise Refusal(f"{self.path} has format {record['format']!r}, not {FORMAT}. Upgrade lessonloop.")
        event, number = record["event"], record["number"]
        if event == "begun":
            known = {name: record[name] for name in _FIELDS if name in record}
            known["lessons"] = [
                Sorted(**each | {"project": intern(each["project"])}) for each in record.get("lessons", ())
            ]
            known["action"] = intern(record["action"])
            files = [_place(step["project"], step["file"]) for step in record.get("steps", ())]
            known["steps"] = LoggedSteps(self.path, number, self._read_to, files)
            self.decisions[number] = self.unfinished[number] = Decision(**known)
            return
        if event == "renumbered":
            self.renumberings.append((datetime.fromisoformat(record["at"]), record["classes"]))
            for earlier in self.decisions.values():
                earlier.renumber(record["classes"])
            return
        decision = self.decisions[number]
        if event in ("done", "dropped"):
            del self.unfinished[number]
            decision.state = event
            if event == "done":
                self._take_effect(decision)
            elif not decision.undoes:
                # Its tick may have been out of reach when it was rolled back.
                self.reopened.update(lesson.id for lesson in decision.lessons)
        elif event == "commit":
            decision.commit, decision.commit_note = record["commit"], record["note"]
            if decision.commit is not None:
                self.uncommitted.pop(number, None)
        elif event == "given up":
            decision.is_given_up = True
        elif event == "shared":
            decision.shared_entries |= record["entries"]
            decision.is_shared |= record["whole"]

    def _take_effect(self, decision: Decision) -> None:
        if decision.needs_commit:
            self.uncommitted[decision.number] = decision
        for lesson in decision.lessons:
            if decision.undoes:
                self.sorted.pop(lesson.id, None)
                self.reopened.add(lesson.id)
            else:
                self.sorted[lesson.id] = decision
        if decision.undoes:
            self.decisions[decision.undoes].undone = True

    def history(self) -> list[Decision]:
        """The decisions that were carried out, oldest first."""
        with self._guard:
            return [decision for decision in self.refreshed().decisions.values() if decision.state == "done"]

    def standing(self) -> list[Decision]:
        """Those that are in force, oldest first: no undo, and nothing that was undone."""
        return [decision for decision in self.history() if decision.can_be_undone]

    def begin(self, plan: Plan) -> Decision:
        """The caller holds the workspace's lock, as for every write."""
        number = next(reversed(self.refreshed().decisions), 0) + 1
        planned = vars(plan) | {"lessons": [lesson._asdict() for lesson in plan.lessons]}
        said = {name: value for name, value in planned.items() if value or name == "summary"}
        self.write("begun", number, format=FORMAT, at=now().isoformat(), **said)
        return self.decisions[number]

    def renumber(self, new_ids: Mapping[str, str]) -> None:
        """From now on the decisions so far read with the new ids: the old ones are a teammate's classes."""
        last = next(reversed(self.refreshed().decisions), 0)
        self.write("renumbered", last, at=now().isoformat(), classes=dict(new_ids))

    def current_id(self, identifier: str, when: datetime) -> str:
        """Of the class that had this id at that time."""
        for at, new_ids in self.renumberings:
            if when.replace(microsecond=0) <= at:
                identifier = new_ids.get(identifier, identifier)
        return identifier

    def write(self, event: str, number: int, **said: object) -> None:
        if not self.path.exists():
            with explain_os_errors("write", self.path):
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        line = json.dumps({"event": event, "number": number, **said}, ensure_ascii=False)
        records = self.refreshed()._records
        try:
            append_lines(self.path, line.encode(errors="replace").decode(), durable=True)
        except Refusal:
            # With all but its line end written, a record counts for every reader, and so for us.
            if self.refreshed()._records == records:
                raise
        self.refreshed()
