"""Making the hook's cache anew. What is broken now goes on as it last worked; `doctor` names it."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.compiled import CompiledClass, TriggerId
from lessonloop.catalog.triggers.evaluate import FORMAT, MAX_QUESTIONS
from lessonloop.catalog.triggers.registry import as_pause, assemble, compile_class
from lessonloop.core.base import faults, storage
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import Places
from lessonloop.core.base.location import comparable
from lessonloop.core.store.config import Config, Setting
from lessonloop.core.store.workspace import CATALOG_LIMIT

QUESTIONS_PER_CALL = Setting(
    "questions_per_call", MAX_QUESTIONS, "How many questions one call may get. A `block` is never held back."
)


def rebuild(
    places: Places, version: tuple[Any, ...], catalog: bytes | None, config: bytes | None, held: bytes | None
) -> dict[str, Any]:
    """The fields of a `Snapshot`. `version` starts with that of our code."""
    last = storage.load(places.last_good)
    if not last or last["format"] != FORMAT:
        last = {"format": FORMAT, "code": "", "classes": {}, "projects": {}, "questions": MAX_QUESTIONS}
    if catalog is not None and len(catalog) <= CATALOG_LIMIT:
        with suppress(Refusal):
            classes = Catalog(TextFile(Path(places.catalog), catalog).text).classes
            last |= {"classes": _compiled(classes, last, version[0]), "code": version[0]}
    if config is not None:
        _take_config(places, config, last)
    if held is not None:
        last["held"] = held.decode(errors="replace").split()
    triggers = [
        as_pause(trigger) if trigger["fingerprint"] in last.get("held", ()) else trigger
        for compiled in last["classes"].values()
        for trigger in compiled["triggers"]
    ]
    snapshot = {
        "registry": assemble(triggers),
        "projects": last["projects"],
        "questions": last["questions"],
    }
    try:
        storage.save(places.last_good, last)
        storage.save(places.cache, (version, snapshot))
    except OSError as error:
        faults.record(places, "cache", error)
    return snapshot


def _take_config(places: Places, data: bytes, last: dict[str, Any]) -> None:
    with suppress(Refusal, ValueError):
        config = Config.parse(TextFile(Path(places.config), data))
        last["projects"] = {
            comparable(str(Path(places.home) / os.path.expanduser(folder))): name
            for name, folder in config.strings("projects").items()
        }
        last["questions"] = config.get(QUESTIONS_PER_CALL)


def _compiled(
    classes: list[ErrorClass], last: dict[str, Any], code: str
) -> dict[tuple[str, int], CompiledClass]:
    """By id and count among classes of that id. Only those that changed are compiled again."""
    compiled, seen = {}, Counter[str]()
    same_code = last["code"] == code
    for error_class in classes:
        seen[error_class.id] += 1
        key = (error_class.id, seen[error_class.id])
        previous = last["classes"].get(key, {"hash": "", "triggers": []})
        unchanged = same_code and previous["hash"] == error_class.hash
        compiled[key] = previous if unchanged else _with_last_good(error_class, previous)
    return compiled


def _with_last_good(error_class: ErrorClass, previous: CompiledClass) -> CompiledClass:
    """Its valid triggers, and in the place of each broken one the trigger that stood there before."""
    try:
        compiled = compile_class(error_class)
    except Exception as error:
        compiled = {"problems": [faults.describe(error)], "triggers": []}
    if compiled["problems"] or has_stray_trigger(error_class):
        taken = {mark for trigger in compiled["triggers"] for mark in _place_and_fingerprint(trigger)}
        compiled["triggers"] += [
            trigger for trigger in previous["triggers"] if taken.isdisjoint(_place_and_fingerprint(trigger))
        ]
    return {**compiled, "hash": error_class.hash}


def _place_and_fingerprint(trigger: TriggerId) -> tuple[int, str]:
    return trigger["index"], trigger["fingerprint"]


def has_stray_trigger(error_class: ErrorClass) -> bool:
    """Whether the fence around its triggers is damaged, so that they are read as prose."""
    prose = not error_class.value("machine") and error_class.status != "RETIRED"
    return prose and "\n[[trigger]]" in error_class.source and "<!--" not in error_class.source
