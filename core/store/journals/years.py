"""Dates such as `19.08`. They have no year until the operator gives one, which a comment then keeps."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from lessonloop.catalog.dates import find_date, is_a_date
from lessonloop.catalog.keys import Key
from lessonloop.core.store.journals.model import Entry
from lessonloop.core.store.journals.openings import leading_key

_MARK = re.compile(r"^<!-- lessonloop: (\S+) was in (\d{4})\.", re.MULTILINE)
_BESIDE_THE_KEY = re.compile(r"[\s*_`\]]*(?:[(\[]([^()\[\]]{1,120})[)\]]|, ?([\d./]{4,5})\b)")
_NUMERIC = re.compile(r"\d\d?([./])\d\d(?![\d./-]*\d)")
_LEAP_YEAR = 2000
_WRITTEN_LATE = timedelta(60)
"""An entry may tell of something a little older than the entry before it does."""


def year_mark(key: Key, year: int) -> str:
    return f"<!-- lessonloop: {key.label} was in {year}. Other dates with no year follow from it. -->"


def day_without_year(heading: str, date_field: str) -> date | None:
    """The day and month that an entry gives, in a year that means nothing."""
    key = leading_key(words := heading.lstrip("# "))
    beside = _BESIDE_THE_KEY.match(words, key.end()) if key else None
    for text in (date_field, (beside[1] or beside[2]) if beside else ""):
        said = re.split(r"[,;(]| / ", text.strip(" *_`"), maxsplit=1)[0].strip()
        numeric = _NUMERIC.match(said)
        whole = f"{numeric[0]}{numeric[1]}{_LEAP_YEAR}" if numeric else f"{said} {_LEAP_YEAR}"
        if is_a_date(whole):
            return find_date(whole)
    return None


def with_years(entries: list[Entry], journal: str) -> list[Entry]:
    """From the entry that a comment dates, along the numbers. Where the months start again, a year does."""
    dated: dict[int, date] = {}
    waiting = sorted((each for each in entries if each.yearless), key=lambda each: each.key.number)
    for label, year in _MARK.findall(journal) if waiting else ():
        for anchor in (each for each in waiting if each.key.label == label):
            series = [each for each in waiting if each.key.kind == anchor.key.kind]
            at = series.index(anchor)
            if day := _in_year(anchor, int(year)):
                dated[anchor.line] = day
                dated.update(_following(series[at + 1 :], day, 1))
                dated.update(_following(series[:at][::-1], day, -1))
    return [
        each._replace(date=dated[each.line], yearless=None) if each.line in dated else each
        for each in entries
    ]


def _following(entries: Sequence[Entry], day: date, direction: int) -> Iterator[tuple[int, date]]:
    for entry in entries:
        candidates = (_in_year(entry, day.year + step * direction) for step in (-1, 0, 1))
        if found := next(
            (each for each in candidates if each and (each - day) * direction >= -_WRITTEN_LATE), None
        ):
            day = found
            yield entry.line, day


def _in_year(entry: Entry, year: int) -> date | None:
    with suppress(ValueError):
        return entry.yearless and entry.yearless.replace(year=year)
    return None
