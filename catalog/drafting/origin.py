"""What a class said when it was armed. Comments in its machine block hold that: any release can read them."""

import re
from collections.abc import Iterable

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.text import digest

_MARK = "# armed from signature: "
_MARKED = re.compile(rf"^{_MARK}(\w+)([ \w]*).*\n?", re.MULTILINE)
_WAITING = "# earlier measure not recorded yet, status then: "
_MARKED_WAITING = re.compile(rf"^{_WAITING}(\S+).*\n?", re.MULTILINE)


def _signature_digest(error_class: ErrorClass) -> str:
    return digest(one_line(error_class.value("signature")))[:8]


def conditions_digest(trigger: Trigger) -> str:
    """Equal for triggers that match the same events."""
    others = ("mode", "hint", "fires", "quiet")
    return fingerprint({key: value for key, value in trigger.items() if key not in others})[:8]


def with_origin(error_class: ErrorClass, drafted: Iterable[Trigger]) -> ErrorClass:
    """Its triggers stand for its present signature. Those among `drafted` give way to a later draft."""
    present = set(map(conditions_digest, triggers_of(error_class)))
    digests = [each for each in map(conditions_digest, drafted) if each in present]
    mark = " ".join([_signature_digest(error_class), *digests])
    rest = _MARKED.sub("", error_class.value("machine"))
    return error_class.with_value("machine", f"{_MARK}{mark}\n{rest}")


def is_signature_edited(error_class: ErrorClass) -> bool:
    """Since the class was armed. False for one that was armed by hand."""
    found = _MARKED.search(error_class.value("machine"))
    return found is not None and found[1] != _signature_digest(error_class)


def outdated_triggers(error_class: ErrorClass) -> list[int]:
    """The places of the triggers that were drafted from an earlier signature, and not changed since."""
    found = _MARKED.search(error_class.value("machine"))
    drafted = found[2].split() if found and is_signature_edited(error_class) else []
    return [at for at, each in enumerate(triggers_of(error_class)) if conditions_digest(each) in drafted]


def with_measure_waiting(error_class: ErrorClass) -> ErrorClass:
    """Arming records a measure and raises the status. The measure in the prose must still be asked for."""
    if status_before_arming(error_class):
        return error_class
    mark = f"{_WAITING}{error_class.status or 'OPEN'}"
    return error_class.with_value("machine", f"{mark}\n{error_class.value('machine')}")


def without_measure_waiting(error_class: ErrorClass) -> ErrorClass:
    return error_class.with_value("machine", _MARKED_WAITING.sub("", error_class.value("machine")))


def status_before_arming(error_class: ErrorClass) -> str:
    """Empty unless an earlier measure waits to be recorded."""
    found = _MARKED_WAITING.search(error_class.value("machine"))
    return found[1] if found else ""
