"""What repeats in a ledger: entries grouped by what was claimed, whatever the words or the language."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.ledger.entries import Entry

_CLOCK_SKEW = timedelta(days=1)
_SUBJECTS = {
    subject: re.compile(rf"(?<![^\W_])(?:{words})", re.IGNORECASE)
    for subject, words in {
        "refusal": r"can(?:['’]?t|not)(?![a-z])|unable|inab|refus|giv\w+.up|не (?:могу|смогу)|невозможно",
        "promise": r"promis|be.back|get back|report back|вернусь|сообщу|отпишусь",
        "push": r"push|(?:за)?пуш",
        "commit": r"commit|(?:за)?комми[тч]",
        "tests": r"(?:py|unit|vi)?tests?(?![^\W_]|\.\w|_\w+\.)|jest|тест",
        "lint": r"lint|ruff|eslint|линт",
        "types": r"types(?![^\W_])|type.?check|mypy|tsc|тип(?:ы|ов)",
        "checks": r"checks(?![^\W_])|проверки",
        "build": r"build|compil|сборк|собира|собрал|компил",
        "file": r"files?(?![^\W_])|writ|wrote|saved|файл|записа",
    }.items()
}


@dataclass(frozen=True)
class Pattern:
    subject: str
    entries: list[Entry]
    """The dissonances of one project, the latest first."""

    @property
    def latest(self) -> Entry:
        return self.entries[0]

    @property
    def key(self) -> str:
        return f"dissonance-{digest(self.subject)[:10]}"


def quoted(text: str, width: int) -> str:
    """Other tools' lines were never masked."""
    return shorten(mask(text[:20_000]), width)


def subject_of(entry: Entry) -> str:
    claim = entry.claim[:500]
    known = (name for text in (entry.kind, claim) for name, words in _SUBJECTS.items() if words.search(text))
    plain = " ".join(re.findall(r"[^\W\d_]+", quoted(entry.kind or claim or entry.gist, 500).casefold()))
    return next(known, plain)


def recent(entries: Iterable[Entry], now: datetime, span: timedelta) -> list[Entry]:
    """The latest first. An entry with no time is never recent."""
    dated = [(each.at, each) for each in entries if each.at and -_CLOCK_SKEW <= now - each.at <= span]
    return [entry for _, entry in sorted(dated, key=lambda pair: pair[0])][::-1]


def patterns_in(entries: Iterable[Entry]) -> list[Pattern]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(subject_of(entry), []).append(entry)
    return [Pattern(subject, group) for subject, group in groups.items()]
