"""An entry's labelled fields, whatever they are called and however many share a line."""

import re
from collections.abc import Iterator
from datetime import date

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.markdown import BULLET, DASH, SPACE
from lessonloop.core.store.journals.openings import is_bare_date

_LABEL = re.compile(
    r"(?:\*\*|__)(?P<bold>[^\W\d_][^*\n]{0,50}?)"
    rf"(?:[:.](?:\*\*|__)|(?:\*\*|__){SPACE}?(?::|{DASH}{SPACE}))"
    rf"|^{SPACE}{{0,8}}(?:{BULLET})?(?P<plain>[^\W\d_][\w /]{{0,30}}):(?=\s)"
    r"|^\| ?\**(?P<cell>[^\W\d_][\w /]{0,30})\**\s{0,30}\|"
    r"|^#{2,6} (?P<heading>[^\W\d_][\w /]{0,30})\n\s*",
    re.MULTILINE,
)
_WHEN = re.compile(r"\b(?:date|when|day|logged|occurred|дата|когда|день)\b", re.IGNORECASE)
_ANOTHER_DAY = re.compile(
    r"fix|clos|resol|due|dead|review|verif|updat|measure|status|check"
    r"|исправ|закры|срок|провер|обнов|мер[аы]|статус|устран|решен",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"YYYY|ГГГГ|\d{4}-(?:MM|ММ|XX)", re.IGNORECASE)


def starts_field(line: str) -> bool:
    return _LABEL.match(re.sub(f"^{BULLET}", "", line)) is not None


def fields_in(text: str) -> Iterator[tuple[str, str]]:
    """Each label, with its value up to the next label or the line's end."""
    found = _LABEL.search(text)
    while found:
        following = _LABEL.search(text, found.end())
        value = text[found.end() : following.start() if following else None]
        yield found[found.lastgroup or 0], value.partition("\n")[0].strip()
        found = following


def date_field(text: str) -> str:
    """What the entry says about the day that it happened; empty if it says nothing."""
    unlabelled = ""
    for label, value in fields_in(text):
        if not _ANOTHER_DAY.search(label):
            if _WHEN.search(label):
                return value
            # Under a label of the author's own, a value that is only a date is still the date.
            first = re.split(r"[,;(]|\. | / ", value, maxsplit=1)[0]
            unlabelled = unlabelled or next(filter(is_bare_date, (value, first)), "")
    first_line = text.lstrip().partition("\n")[0]
    return unlabelled or (first_line if is_bare_date(first_line) else "")


def day_in(value: str) -> date | None:
    """In "20.08, found on 2026-09-01" the day of the incident has no year, and so is no date."""
    return None if re.match(r"\W*\d\d?[./]\d\d?(?![\d./-]*\d)", value) else find_date(value)


def has_placeholder(value: str) -> bool:
    return _PLACEHOLDER.search(value) is not None
