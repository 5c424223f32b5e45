"""Dates as people write them. One with no year, or that reads two ways, is no date."""

import re
from contextlib import suppress
from datetime import date, datetime

from lessonloop.catalog.markdown import DASH, SPACE

_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RUSSIAN = ("янв", "фев", "мар", "апр", "ма[йя]", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTHS = [f"{english}|{russian}" for english, russian in zip(_ENGLISH, _RUSSIAN, strict=True)]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[^\W\d]{{0,6}}"
_MARK = rf"[./]|{DASH}"
_GAP = rf"(?:{SPACE}{{1,3}}|{DASH})"
_ORDINAL = "(?:st|nd|rd|th|-?го)?"
_DATE = re.compile(
    r"(?<![\d.])(?:"
    rf"(?P<year>\d{{4}})(?P<mark>{_MARK})(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    rf"|(?P<first>\d\d?)(?P<separator>{_MARK})(?P<second>\d\d?)(?P=separator)(?P<last>\d{{4}})"
    rf"|(?P<day_before>\d\d?){_ORDINAL}(?: of)?{_GAP}(?P<name_after>{_MONTH})\.?,?{_GAP}(?P<year_a>\d{{4}})"
    rf"|\b(?P<name_before>{_MONTH})\.?{_GAP}(?P<day_after>\d\d?){_ORDINAL},?{_GAP}(?P<year_b>\d{{4}})"
    rf")(?!\d)(?:{SPACE}?г(?:ода)?\b\.?)?",
    re.IGNORECASE,
)
_LEADING = re.compile(rf"(?:{_DATE.pattern}|[\d./-]{{8,10}})\s*(?:{DASH}{{1,2}}|:)\s*", re.IGNORECASE)


def now() -> datetime:
    """Local time, to the second."""
    return datetime.now().astimezone().replace(microsecond=0)


def moment_of(text: str) -> datetime | None:
    """An ISO date with its time, as local time."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(text).astimezone() if "T" in text else None
    return None


def seconds_of(timestamp: str) -> float:
    """Since 1970; 0 for a time that cannot be read."""
    try:
        return datetime.fromisoformat(timestamp).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0


def find_date(text: str) -> date | None:
    """The first full date in `text`."""
    return next(filter(None, map(_date_of, _DATE.finditer(text))), None)


def is_a_date(text: str) -> bool:
    """Whether `text` has a date, and no word beside it."""
    return find_date(text) is not None and not re.search(r"[^\W\d_]", _DATE.sub("", text))


def after_date(text: str) -> str:
    """`text` without the date and the dash that it starts with, if it does."""
    leading = _LEADING.match(text)
    return text[leading.end() :] if leading else text


def _date_of(found: re.Match[str]) -> date | None:
    if found["year"]:
        year, month, day = int(found["year"]), int(found["month"]), int(found["day"])
    elif found["last"]:
        year, month, day = int(found["last"]), int(found["second"]), int(found["first"])
        # Dots always put the day first; 01/02/2026 depends on who wrote it.
        if found["separator"] != "." and day <= 12 and day != month:
            if month <= 12:
                return None
            day, month = month, day
    else:
        name = found["name_after"] or found["name_before"]
        month = next(number for number, stem in enumerate(_MONTHS, 1) if re.match(stem, name, re.IGNORECASE))
        year, day = int(found["year_a"] or found["year_b"]), int(found["day_before"] or found["day_after"])
    try:
        return date(year, month, day)
    except ValueError:
        return None
