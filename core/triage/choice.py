"""What the operator chose for a lesson. It is apart from the rules, which the first frame does not need."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from lessonloop.catalog.manifestations import Role
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.store.decision_details import Details

if TYPE_CHECKING:
    from lessonloop.core.spread.doctrine.rules import Layer

Bucket = Literal["trash", "local", "class", "doctrine"]
BUCKETS: tuple[Bucket, ...] = ("trash", "local", "class", "doctrine")
Way = Literal["instruction", "trigger", "rule", "watch"]
WAYS: tuple[Way, ...] = ("instruction", "trigger", "rule", "watch")
"""To fix a finding, cheapest first. `watch` only founds a class whose symptom is counted."""


class Correction(NamedTuple):
    """For an instruction file: `text` in place of the `line` that reads `old`, or else as a last line."""

    file: str
    text: str
    line: int | None = None
    old: str = ""


@dataclass(frozen=True)
class Sorting:
    """The operator's choice. All but the bucket is for some buckets only."""

    bucket: Bucket
    classes: tuple[str, ...] = ()
    new_class: ErrorClass | None = None
    """A draft, which the lessons found."""
    correction: Correction | None = None
    """It becomes the measure of `new_class`."""
    kind: str = "W"
    role: Role = "incident"
    new_key: bool = False
    """Take the next number even if the lesson cites a key."""
    topic: str = ""
    rule: str = ""
    layer: "Layer | None" = None
    """Where a local lesson or doctrine is to surface. If nobody says, it is found only on look-up."""
    to: tuple[str, ...] = ()
    """The projects that doctrine concerns."""
    not_platform: bool = False
    details: Details = field(default_factory=Details)
    """What the front end wants in the decision's record."""
