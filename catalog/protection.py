"""How well a class is protected."""

import re
from contextlib import suppress
from enum import Enum

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.measures import measure_tables
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.schema import Trigger, as_list, block_problems, trigger_problems, triggers_in

_NO_SIGNATURE = re.compile(
    r"\W*(?:$|none\b|no (?:\S+ )?(?:signature|trigger)|(?:сигнатуры )?нет\b)", re.IGNORECASE
)


class Protection(Enum):
    ARMED = "a trigger asks its question at the moment of risk"
    EXTERNAL = "guarded by a hook of your own"
    UNARMED = "its signature is only prose, so nothing asks its question"
    WEAK = "weakly protected, expect a recurrence"
    BROKEN = "its machine block has a fault, so no trigger of it acts"
    RETIRED = "no longer in use"


def triggers_of(error_class: ErrorClass) -> list[Trigger]:
    """Valid or not, in their order. Refuses a block that is not TOML."""
    return triggers_in(error_class.machine())


def acting_triggers(error_class: ErrorClass) -> list[Trigger]:
    """Valid or not. A retired class has none, nor has one whose block cannot be read."""
    with suppress(Refusal):
        return [] if error_class.status == "RETIRED" else triggers_of(error_class)
    return []


def acts_in(trigger: Trigger, project: str) -> bool:
    only_in, off_in = (
        [str(name).casefold() for name in as_list(trigger.get(key))]
        for key in ("projects", "unless_projects")
    )
    return (not only_in or project.casefold() in only_in) and project.casefold() not in off_in


def has_signature(error_class: ErrorClass) -> bool:
    return "[[trigger]]" in error_class.value("machine") or not _NO_SIGNATURE.match(
        one_line(error_class.value("signature"))
    )


def protection_of(error_class: ErrorClass) -> Protection:
    if error_class.status == "RETIRED":
        return Protection.RETIRED
    try:
        machine = error_class.machine()
    except Refusal:
        return Protection.BROKEN
    triggers = triggers_in(machine)
    if any(not trigger_problems(trigger) for trigger in triggers):
        return Protection.ARMED
    if triggers or block_problems(machine):
        return Protection.BROKEN
    if any(table.get("external") for table in measure_tables(machine)):
        return Protection.EXTERNAL
    return Protection.UNARMED if has_signature(error_class) else Protection.WEAK
