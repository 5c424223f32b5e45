"""How a class is drawn: in a list, as a suggestion, and whole."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, counted, field, ink, markdown, meter, prose

if TYPE_CHECKING:
    from lessonloop.core.suggestions import Match

_STRENGTHS = {"strong": (1, "good"), "fair": (2 / 3, "warn"), "weak": (1 / 3, "muted"), "none": (0, "muted")}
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
    words = ink(" ").join(ink((word, "hit")) for word in found.words[:most])
    return ink((found.reason, "good"), " " * bool(found.reason and words), words)


def protection_mark(protection: Protection) -> Text:
    mark, tone = _PROTECTIONS[protection]
    return ink((f"{mark} {protection.name.lower():8}", tone))


def class_row(error_class: ErrorClass) -> list[Block]:
    count = (f"{len(error_class.incidents):3} ", "muted")
    return [Spread(named(error_class), ink(count, protection_mark(protection_of(error_class))))]


def class_blocks(error_class: ErrorClass) -> Iterator[Block]:
    protection = protection_of(error_class)
    yield ink((error_class.title, "strong"))
    yield markdown(error_class.value("statement"))
    yield BLANK
    yield field("Question", prose(error_class.question, "warn"))
    yield field("Protection", ink((protection.value, _PROTECTIONS[protection][1])))
    for label, name in (("Status", "status"), ("Signature", "signature"), ("Measure", "measure")):
        yield field(label, markdown(error_class.value(name)))
    yield BLANK
    yield ink((counted(len(error_class.incidents), "incident"), "strong"))
    for entry in error_class.manifestations:
        keys = ink(("+".join(map(str, entry.keys)), project_tone(entry.key.project)))
        role = (f" {entry.role}" * (entry.role != "incident" and entry.role not in entry.remark), "warn")
        yield Hang(ink("  "), ink(keys, role, "  ", prose(entry.remark, "muted")))
    if machine := error_class.value("machine"):
        yield BLANK
        yield ink((machine, "code"))
    for paragraph in error_class.other_paragraphs:
        yield BLANK
        yield markdown(paragraph)
