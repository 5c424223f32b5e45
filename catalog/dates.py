"""Dates as people write them. One with no year, or that reads two ways, is no date."""

import re
from datetime import date

_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RUSSIAN = ("янв", "фев", "мар", "апр", "ма[йя]", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTHS = [f"{english}|{russian}" for english, russian in zip(_ENGLISH, _RUSSIAN, strict=True)]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[^\W\d]{{0,6}}"
_DATE = re.compile(
    r"(?<![\d.])(?:"
    r"(?P<year>\d{4})(?P<mark>[-./])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    r"|(?P<first>\d\d?)(?P<separator>[-./])(?P<second>\d\d?)(?P=separator)(?P<last>\d{4})"
    rf"|(?P<day_before>\d\d?)(?:st|nd|rd|th)?[ -](?P<name_after>{_MONTH})\.?,?[ -](?P<year_a>\d{{4}})"
    rf"|\b(?P<name_before>{_MONTH})\.? (?P<day_after>\d\d?)(?:st|nd|rd|th)?,? (?P<year_b>\d{{4}})"
    r")(?!\d)",
    re.IGNORECASE,
)


def find_date(text: str) -> date | None:
    """The first full date in `text`."""
    return next(filter(None, map(_date_of, _DATE.finditer(text))), None)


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
        name = (found["name_after"] or found["name_before"]).lower()
        month = next(number for number, stem in enumerate(_MONTHS, 1) if re.match(stem, name))
        year, day = int(found["year_a"] or found["year_b"]), int(found["day_before"] or found["day_after"])
    try:
        return date(year, month, day)
    except ValueError:
        return None
