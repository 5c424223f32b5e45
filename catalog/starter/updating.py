"""Bringing the starter classes of earlier releases up to date. What their owner has changed stays."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import marked_as, starter_classes, starter_mark, starter_version
from lessonloop.catalog.triggers.editing import (
    has_editable_triggers,
    removing_trigger,
    replacing_trigger,
    with_triggers,
)
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.text import digest

# These do not change what a trigger matches, so the owner's choice carries over to its successors.
_CARRIED_OVER = ("mode", "projects", "hint")


@dataclass(frozen=True)
class Update:
    name: str
    old: ErrorClass
    new: ErrorClass
    notes: list[str]
    """What of the owner's is kept."""


@cache
def _released() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8"))


def updates_for(catalog: Catalog) -> list[Update]:
    in_use = (each for each in catalog.classes if each.status != "RETIRED" and catalog.find(each.id) is each)
    old = (each for each in in_use if starter_version(each) in _released().get(starter_mark(each), ()))
    updates = (_update_of(each) for each in old if has_editable_triggers(each))
    return [each for each in updates if each.new != marked_as(each.old, each.name)]


def _update_of(old: ErrorClass) -> Update:
    name = starter_mark(old)
    released, today = _released()[name][starter_version(old)], starter_classes(old.language).get(name)
    by_digest = {each["digest"]: each for each in released["triggers"]}
    origins = [by_digest.get(_digest_of(each)) for each in triggers_of(old)]
    own = [number for number, origin in enumerate(origins, 1) if origin is None]
    notes = [f"Your trigger {number} stays as it is." for number in own]
    if today is None and not own and not old.manifestations:
        note = "It is retired: in real conversations its questions were seldom wanted."
        return Update(name, old, marked_as(old, name).edited(status="RETIRED"), [note])
    successors = triggers_of(today) if today else []
    new = _with_successors(old, origins, successors)
    claimed = {number for each in released["triggers"] for number in each["successors"]}
    new = with_triggers(new, (each for number, each in enumerate(successors, 1) if number not in claimed))
    if any(each["successors"] and each not in origins for each in released["triggers"]):
        notes.append("A trigger that you changed or removed gets no new version.")
    for field in ("question", "signature"):
        if digest(one_line(old.value(field))) not in released["prose"]:
            notes.append(f"Your {field} stays as it is.")
        elif today:
            new = new.with_value(field, today.value(field))
    if not own:
        lines = new.value("machine").split("\n")
        kept = (line for line in lines if line not in released.get("comments", ()))
        new = new.with_value("machine", "\n".join(kept))
    return Update(name, old, marked_as(new, name), notes)


def _digest_of(trigger: Trigger) -> str:
    return fingerprint({key: value for key, value in trigger.items() if key not in _CARRIED_OVER})


def _with_successors(old: ErrorClass, origins: list[Any], successors: list[Trigger]) -> ErrorClass:
    """The first successor takes the trigger's own place, which keeps the owner's comments on it."""
    new, triggers = old, triggers_of(old)
    further: list[Trigger] = []
    for index in reversed(range(len(triggers))):
        if (origin := origins[index]) is None:
            continue
        chosen = {key: triggers[index][key] for key in _CARRIED_OVER if key in triggers[index]}
        if chosen.get("mode") == origin["mode"]:
            del chosen["mode"]
        heirs = [successors[number - 1] | chosen for number in origin["successors"]]
        new = replacing_trigger(new, index, heirs[0]) if heirs else removing_trigger(new, index)
        further = heirs[1:] + further
    return with_triggers(new, further)
