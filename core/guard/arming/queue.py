"""What is left to ask about a catalog's classes."""

from dataclasses import dataclass
from typing import Literal

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.drafting.measures import rests_on_own_hook, tells_of_a_measure
from lessonloop.catalog.drafting.origin import is_signature_edited, status_before_arming
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of

Need = Literal["trigger", "measure"]


@dataclass(frozen=True)
class Task:
    error_class: ErrorClass
    need: Need

    @property
    def key(self) -> tuple[str, Need]:
        return self.error_class.id, self.need


def needs_of(error_class: ErrorClass) -> list[Need]:
    protection = protection_of(error_class)
    if protection in (Protection.RETIRED, Protection.BROKEN):
        return []
    # An empty field was never filled in, while "None" is a decision.
    is_blank = protection is Protection.WEAK and not error_class.value("signature")
    if rests_on_own_hook(error_class):
        return ["measure"]
    is_outdated = protection is Protection.ARMED and is_signature_edited(error_class)
    needs: list[Need] = ["trigger"] if protection is Protection.UNARMED or is_blank or is_outdated else []
    is_unrecorded = status_before_arming(error_class) or not measures_of(error_class)
    if error_class.incidents and tells_of_a_measure(error_class) and is_unrecorded:
        needs.append("measure")
    return needs


def tasks_of(catalog: Catalog) -> list[Task]:
    """Most incidents first. A class whose number is taken twice cannot be saved, so it waits."""
    doubled = catalog.duplicate_ids
    ordered = sorted(catalog.classes, key=lambda each: -len(each.incidents))
    return [Task(each, need) for each in ordered if each.id not in doubled for need in needs_of(each)]
