"""How a class is drawn: in a list, as a suggestion, and whole."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from lessonloop.catalog.manifestations import Manifestation
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.wording import counted
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, markdown, meter, prose

if TYPE_CHECKING:
    from lessonloop.core.guard.verify.records import Verification
    from lessonloop.core.triage.suggestions import Match

_STRENGTHS = {"strong": (1, "good"), "fair": (2 / 3, "warn"), "weak": (1 / 3, "muted"), "none": (0, "muted")}
_VERIFICATIONS = {"proven": "good", "examples only": "muted", "unverified": "warn", "failed": "bad"}
_PROTECTIONS = {
    Protection.ARMED: ("●", "good"),
    Protection.EXTERNAL: ("●", "good"),
    Protection.UNARMED: ("◐", "warn"),
    Protection.WEAK: ("○", "bad"),
    Protection.BROKEN: ("✗", "bad"),
    Protection.RETIRED: ("·", "muted"),
}


def named(error_class: ErrorClass) -> Text:
    return ink((error_class.id, "name"), " ", error_class.title)


def match_line(match: "Match", lead: Text) -> Block:
    strength = match.suggestion.strength
    share, tone = _STRENGTHS[strength]
    return Spread(
        ink(lead, named(match.error_class)), ink(meter(share, 3, tone, "■□"), (f" {strength:6}", tone))
    )


def why_line(match: "Match", most: int = 8) -> Text:
    found = match.suggestion
    words = ink(" ").join(ink((word, "hit")) for word in match.words[:most])
    return ink((found.reason, "good"), " " if found.reason and words else "", words)


def _standing(error_class: ErrorClass, verification: "Verification | None") -> tuple[str, str]:
    """Rule 9: an armed class counts only once its triggers have been shown to work."""
    protection = protection_of(error_class)
    mark, tone = _PROTECTIONS[protection]
    if error_class.heir:
        return f"→ {error_class.heir}", tone
    if protection is Protection.ARMED and verification:
        return f"{mark} {verification.label.removesuffix(' only')}", _VERIFICATIONS[verification.label]
    return f"{mark} {protection.name.lower()}", tone


def class_row(error_class: ErrorClass, verification: "Verification | None") -> list[Block]:
    count = (f"{len(error_class.incidents):3} ", "muted")
    standing, tone = _standing(error_class, verification)
    return [Spread(named(error_class), ink(count, (f"{standing:12}", tone)))]


def entry_line(entry: Manifestation) -> Text:
    keys = ink(("+".join(map(str, entry.keys)), project_tone(entry.key.project)))
    role = (f" {entry.role}" if entry.role != "incident" and entry.role not in entry.remark else "", "warn")
    return ink(keys, role, "  ", prose(entry.remark, "muted"))


def class_blocks(error_class: ErrorClass, verification: "Verification | None" = None) -> Iterator[Block]:
    protection = protection_of(error_class)
    yield ink((error_class.title, "strong"))
    yield markdown(error_class.value("statement"))
    yield BLANK
    yield field("Question", prose(error_class.question, "warn"))
    yield field("Protection", ink((protection.value, _PROTECTIONS[protection][1])))
    if verification:
        said = "\n".join(verification.problems) or f"{verification.label}: {verification.meaning}"
        yield field("Verified", prose(said, _VERIFICATIONS[verification.label]))
        yield from (field("", prose(warning, "warn")) for warning in verification.warnings)
    for label, name in (("Status", "status"), ("Signature", "signature"), ("Measure", "measure")):
        yield field(label, markdown(error_class.value(name)))
    for measure in measures_of(error_class):
        yield field(
            "",
            ink(("◆ ", "name"), measure.label, (f"  {measure.when}  {measure.external}".rstrip(), "muted")),
        )
    yield BLANK
    yield ink((counted(len(error_class.incidents), "incident"), "strong"))
    for entry in error_class.manifestations:
        yield Hang(ink("  "), entry_line(entry))
    if machine := error_class.value("machine"):
        yield BLANK
        yield ink((machine, "code"))
    for paragraph in error_class.other_paragraphs:
        yield BLANK
        yield markdown(paragraph)
