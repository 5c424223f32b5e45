"""One line of a ledger, ours or another tool's."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime, time
from typing import Any, NamedTuple

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.home import DISSONANCE, WINS

STOP_AND_REFLECT = "STOP_AND_REFLECT"
RECORDED = "RECORDED"
"""The action of a dissonance for which the agent was not sent back."""
FALSE_ALARM = "FALSE_ALARM"
REOPENED = "REOPENED"

OUR_ID = "[0-9a-f]{16}"
_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])m\b)?", re.IGNORECASE)
_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")


class Entry(NamedTuple):
    id: str
    project: str
    is_win: bool
    at: datetime | None
    claim: str
    evidence: dict[str, Any]
    kind: str = ""
    agent: str = ""
    session: str = ""
    severity: str = ""
    action: str = ""
    refers_to: str = ""
    """On a line that marks a false alarm or takes the mark back: the id of its dissonance."""
    false_alarm: bool = False

    @property
    def verdict(self) -> str:
        return "confirmed" if self.is_win else "false alarm" if self.false_alarm else "contradicted"

    @property
    def command(self) -> str:
        return as_words(self.evidence.get("command"))

    @property
    def file(self) -> str:
        return WINS if self.is_win else DISSONANCE

    @property
    def gist(self) -> str:
        """The evidence in one sentence, not yet masked or shortened."""
        pairs = (f"{name}: {as_words(value)}" for name, value in self.evidence.items() if value is not None)
        return as_words(self.evidence.get("summary")) or ", ".join(pairs)


def as_words(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def entry_of(line: str, project: str, is_win: bool) -> Entry | None:
    """None for a line that is not a JSON object, or has neither a claim nor evidence."""
    try:
        fields = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    mismatch = fields.get("mismatch")
    fields |= mismatch if isinstance(mismatch, dict) else {"claim": fields.get("claim") or mismatch}

    def words(name: str) -> str:
        return as_words(fields.get(name))

    evidence = fields.get("evidence") or {}
    if not (words("claim") or evidence):
        return None
    return Entry(
        words("id") if re.fullmatch(OUR_ID, words("id")) else f"line-{digest(line)}",
        project,
        is_win,
        moment_of(next(filter(None, map(words, ("ts", "timestamp", "time", "date"))), "")),
        words("claim"),
        evidence if isinstance(evidence, dict) else {"summary": as_words(evidence)},
        words("kind"),
        words("agent"),
        words("session"),
        words("severity"),
        words("action"),
        words("refers_to"),
    )


def moment_of(written: str) -> datetime | None:
    """ISO 8601, Unix time in seconds or finer, or a date as people write it. With no zone it is local."""
    with suppress(ValueError, OverflowError, OSError):
        if _EPOCH.fullmatch(written):
            seconds = float(written)
            while seconds > 1e11:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC).astimezone()
        return datetime.fromisoformat(re.sub(" ?(?:UTC|GMT)$", "Z", written.upper())).astimezone()
    with suppress(ValueError, OverflowError, OSError):
        if day := find_date(written[:100]):
            hour, minute, second, half = (_CLOCK.findall(written[:100]) or [("0", "0", "", "")])[0]
            hours = int(hour) % 12 + (12 if half in "pP" else 0) if half else int(hour)
            zone = UTC if written.upper().endswith(("UTC", "GMT", "Z")) else None
            return datetime.combine(day, time(hours, int(minute), int(second or 0)), zone).astimezone()
    return None
