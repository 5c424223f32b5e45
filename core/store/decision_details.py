"""What a decision records beside its steps. The keys are stored in the log, so none is ever renamed."""

from typing import TypedDict


class PassedMeasure(TypedDict):
    date: str
    strength: str
    scope: str


# `class` is a keyword.
Recurrence = TypedDict(
    "Recurrence",
    {"class": str, "key": str, "date": str, "measure": PassedMeasure, "answered": bool, "reopened": bool},
)


class Suggested(TypedDict, total=False):
    """What came first in the suggestions when a class was chosen."""

    founded: bool
    words: str
    unranked: bool
    """No ranking by words was at hand."""
    advice: str | None
    bucket: str


class Details(TypedDict, total=False):
    remarks: list[str]
    """Sentences for the operator."""
    keys: list[str]
    role: str
    recurrences: list[Recurrence]
    measure: dict[str, str]
    topic: str
    rule: str
    to: list[str]
    spreads: bool
    """Notices or L1 pointers follow from it, and so from its undo."""
    not_platform: list[str]
    """The platform terms that the operator called incidental."""
    suggested: Suggested
    advised: bool
    twins: dict[str, str]
    """For each class of the user's that reads like a new starter class, the id of that one."""
    reworded: dict[str, str]
    """By lesson id, the text that takes the place of the one in the inbox."""
