"""The line that opens an entry, in the styles that journals drift through."""

import re
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from lessonloop.catalog.dates import find_date, is_a_date
from lessonloop.catalog.keys import Key, kind_of
from lessonloop.catalog.markdown import BULLET, DASH, HEADING

# Wider than a key's own spelling: `W007` and `W_007` are typed too, but `P95` is no id.
ID = rf"([WwPpРр])(?:{DASH}|[_ ]?(?=0\d\d))(\d{{1,6}})(?!\d)"
SUFFIX = r"(-[^\W\d_]{1,12}(?![\w-])|[a-zа-я](?!\w))?"
_KEY = re.compile(rf"(?<![^\W_])(?:([^\W_][\w.-]{{0,63}}):)?{ID}{SUFFIX}(?![^\W_])")
_JOINED = re.compile(rf" ?[+/&] ?{ID}")
_NOUN = r"(?:incident|entry|defect|bug|issue|инцидент|запись|дефект|ошибка|баг)"
_LEAD = re.compile(rf"(?:\[[^\]]{{1,20}}\]|:\w{{1,20}}:|[\W\d_]|{_NOUN}\b)*+", re.IGNORECASE)
_ASIDE = re.compile(r"[\s*_`\]]*+(?:[(\[]([^()\[\]]{0,120})[)\]]|,? ?(\d[\d./ :-]{3,20}\d))?[\s*_`]*+")
_SEPARATOR = re.compile(r"(?:[—–−:|·→]|-+(?=\s)|\.(?=[\s*_]|$))[\s*_]*")
_CLOSING_ASIDE = re.compile(r"[(\[]([^()\[\]]{6,60})[)\]]$")
_ADDENDUM = re.compile(
    r"[\W_]*(?:addend|amendment|update\b|follow[- ]?up|continu|cont\b|correction|acceptance|revisited"
    r"|доп\b|дополнен|при[её]мка|продолжен|уточнен|обновлени|поправка|апдейт)",
    re.IGNORECASE,
)
_UNDERLINE = re.compile(r"(?:(=){3,}|-{3,})\s*$")
_LONGEST = 2000
NO_LEVEL = 7


class Style(IntEnum):
    """The lower, the surer that the line opens an entry."""

    HEADING = 0
    LOOSE_HEADING = 1
    BOLD = 2
    PLAIN = 3
    BULLET = 4
    ROW = 5


class Opening(NamedTuple):
    key: Key
    """With the project that the line names, which is mostly none."""
    also: tuple[Key, ...]
    title: str
    date: date | None
    style: Style
    is_addendum: bool = False

    @property
    def reads_as_addendum(self) -> bool:
        """Not enough alone: "Update broke the build" is a fine title for a number's first entry."""
        return _ADDENDUM.match(self.title) is not None


def heading_of(line: str, following: str) -> tuple[int, str]:
    """A heading's level and words; NO_LEVEL for any other line."""
    if found := HEADING.match(line) or re.match(r"(#{2,6})(\w.*)", line):
        return len(found[1]), (found[2] or "").rstrip().rstrip("#").rstrip()
    if (underline := _UNDERLINE.match(following)) and _KEY.match(line):
        return 1 if underline[1] else 2, line
    return NO_LEVEL, line


def is_underline(line: str) -> bool:
    return _UNDERLINE.match(line) is not None


def leading_key(words: str) -> re.Match[str] | None:
    """The id that `words` start with, after any marks, a date or a word such as "Incident"."""
    found = _KEY.search(words, 0, 160)
    if found is None:
        return None
    lead = words[: found.start()]
    is_dated = len(lead) < 32 and find_date(lead) and len(re.findall(r"[^\W\d]{2,}", lead)) < 2
    return found if is_dated or _LEAD.fullmatch(lead) else None


def key_of(found: re.Match[str]) -> Key:
    return Key(found[1] or "", kind_of(found[2]), int(found[3]), found[4] or "")


def opening_of(words: str, is_heading: bool) -> Opening | None:
    words = words[:_LONGEST]
    found = leading_key(words)
    if found is None:
        return _closing_key(words) if is_heading else None
    key, lead, end, also = key_of(found), words[: found.start()], found.end(), []
    while joined := _JOINED.match(words, end):
        also.append(Key(key.project, kind_of(joined[1]), int(joined[2])))
        end = joined.end()
    aside = _ASIDE.match(words, end)
    assert aside is not None
    remark, rest = aside[1] or aside[2] or "", words[aside.end() :]
    separator = _SEPARATOR.match(rest)
    title = _tidy(rest[separator.end() if separator else 0 :])
    if _KEY.fullmatch(title.lstrip(".… ")):
        # `W-001 – W-010` heads a group.
        return None
    style = _style(lead, is_heading)
    is_addendum = bool(_ADDENDUM.match(remark) or (not separator and _is_afterword(rest, style)))
    is_set_off = separator or not title or (style is Style.BOLD and re.search(r"\*\*|__", aside[0]))
    if not (is_set_off or is_addendum):
        if not is_heading:
            return None
        style = Style.LOOSE_HEADING
    day, title = _dated(title, style)
    return Opening(key, tuple(also), title, find_date(f"{lead} ; {remark}") or day, style, is_addendum)


def _is_afterword(rest: str, style: Style) -> bool:
    """`P-008, acceptance on 17.08` goes on about an entry; `P-008, P-009 share a cause` is prose."""
    if rest.startswith(","):
        return bool(_ADDENDUM.match(rest) or (style <= Style.BOLD and re.search(r"\d\d[.:-]\d\d", rest[:40])))
    found = _ADDENDUM.match(rest)
    return found is not None and re.match(r"\w*[\s*_]*(?:[^\w\s]|\d|$)", rest[found.end() :]) is not None


def _style(lead: str, is_heading: bool) -> Style:
    if is_heading:
        return Style.HEADING
    if lead.startswith("|"):
        return Style.ROW
    if re.match(BULLET, lead):
        return Style.BULLET
    return Style.BOLD if "**" in lead or "__" in lead else Style.PLAIN


def _closing_key(words: str) -> Opening | None:
    """`### The feed went out empty (W-003)`."""
    aside = re.search(r"[(\[]([^()\[\]]{3,60})[)\]]$", words)
    if aside is None or not (found := _KEY.match(aside[1])):
        return None
    title = _tidy(words[: aside.start()])
    day, title = _dated(title, Style.LOOSE_HEADING)
    return Opening(key_of(found), (), title, find_date(aside[1]) or day, Style.LOOSE_HEADING)


def is_only_a_date(words: str) -> bool:
    if len(words) >= 32 or find_date(words) is None:
        return False
    return is_a_date(words) or len(re.findall(r"[^\W\d]{3,}", words)) < 2


def is_bare_date(words: str) -> bool:
    """Not even "Release 2026-03-02"."""
    return is_only_a_date(words) and not re.match(r"\W*[^\W\d]+\W+\d{4}", words)


def _dated(title: str, style: Style) -> tuple[date | None, str]:
    """A date that is set apart from the title's words. One among them may be any day."""
    pieces = re.split(r"\s*\|\s*" if style is Style.ROW else r"(\s[—–|·-]\s|:\s)", title)
    for place in range(len(pieces)) if style is Style.ROW else (0, len(pieces) - 1):
        if is_bare_date(pieces[place]):
            day = find_date(pieces.pop(place))
            return day, (" | " if style is Style.ROW else "").join(pieces).strip(" —–|·:-")
    aside = _CLOSING_ASIDE.search(title)
    if aside and is_only_a_date(aside[1]):
        return find_date(aside[1]), title[: aside.start()].rstrip()
    return None, title


def _tidy(title: str) -> str:
    title = " ".join(title.split()).strip("| ")
    for mark in ("**", "__"):
        # The bold that opened before the id closes somewhere in the title.
        if title.count(mark) % 2:
            title = title.replace(mark, "", 1)
    return title.strip()
