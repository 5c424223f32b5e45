"""A project's ledgers of confirmed and of contradicted claims: append-only JSON Lines in its `audit/`."""

from lessonloop.core.capture.ledger.entries import RECORDED, STOP_AND_REFLECT, Entry
from lessonloop.core.capture.ledger.reading import Ledger, read_ledger
from lessonloop.core.capture.ledger.writing import mark_false_alarm, record_dissonance, record_win

__all__ = [
    "RECORDED",
    "STOP_AND_REFLECT",
    "Entry",
    "Ledger",
    "mark_false_alarm",
    "read_ledger",
    "record_dissonance",
    "record_win",
]
