"""A journal's text as entries, checked against every id that stands in it."""

import re
from datetime import date
from pathlib import Path
from typing import get_args

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.keys import Key
from lessonloop.catalog.markdown import RULE, Line, is_short_comment
from lessonloop.core.base.files import with_lf
from lessonloop.core.store.journals import fields, openings, years
from lessonloop.core.store.journals.model import Entry, Missed, Reading, Why
from lessonloop.core.store.journals.openings import ID, SUFFIX
from lessonloop.core.store.journals.outline import TEMPLATE_HEADING, Outline, Section

_MENTION = re.compile(rf"(?<![^\W_])(?<![\w]-)(?:([^\W_][\w.-]{{0,63}}):)?(?=[WPР]){ID}{SUFFIX}(?![^\W_])")
_TEMPLATE_TITLE = re.compile(
    r"<[^<>]*>|\{.*\}|\[?(?:(?:short|кратк\w+|коротк\w+) )?"
    r"(?:title|template|заголовок|название|шаблон|…|\.\.\.)\]?",
    re.IGNORECASE,
)
_RANK = {why: rank for rank, why in enumerate(get_args(Why))}


def parse_journal(text: str, project: str, file: Path = Path()) -> Reading:
    """The entries of one journal of `project`. `file` only labels them."""
    text = with_lf(text.removeprefix("\ufeff"))
    reading = _Parser(text, project, file).read()
    reading.entries = years.with_years(reading.entries, text)
    return reading


class _Parser:
    def __init__(self, text: str, project: str, file: Path) -> None:
        self.outline = Outline(text, project)
        self.lines = self.outline.lines
        self.project = project
        self.file = file
        self.suspects: dict[Key, Missed] = {}
        self.templates: set[int] = set()

    def read(self) -> Reading:
        entries: list[Entry] = []
        places: dict[Key, int] = {}
        addenda: list[Section] = []
        for section in self.outline.sections():
            opening = section.opening
            if opening.is_addendum or (opening.key in places and opening.reads_as_addendum):
                addenda.append(section)
            elif entry := self._entry(section):
                places |= dict.fromkeys((entry.key, *entry.also), len(entries))
                entries.append(entry)
        for section in addenda:
            if (place := places.get(section.opening.key)) is None:
                self._suspect(section.opening.key, section.index, "addendum")
            else:
                more = _body([self.lines[section.index], *section.lines])
                entries[place] = entries[place]._replace(text=f"{entries[place].text}\n\n{more}".lstrip())
        self._cross_check({entry.line - 1 for entry in entries} | {each.index for each in addenda})
        read = {*places, *(key._replace(suffix="") for key in places)}
        return Reading(entries, [missed for key, missed in self.suspects.items() if key not in read])

    def _entry(self, section: Section) -> Entry | None:
        opening, lines = section.opening, section.lines
        title = opening.title
        if lines and openings.is_underline(lines[0].text):
            lines = lines[1:]
        while title and lines and lines[0].text[:1].islower() and not fields.starts_field(lines[0].text):
            title, lines = f"{title} {lines[0].text.strip()}", lines[1:]
            if len(title) > 300:
                break
        said = fields.date_field("\n".join(line.text for line in lines if not line.literal))
        day = fields.day_in(said) or opening.date or (None if said else _day_of_group(section.group))
        is_blank = not day and fields.has_placeholder(f"{said} {self.lines[section.index].text[:40]}")
        is_sample = TEMPLATE_HEADING.match(section.group) and not day
        if is_blank or is_sample or _TEMPLATE_TITLE.fullmatch(title) or (not opening.key.number and not day):
            self.templates.update(range(section.index, section.index + len(section.lines) + 1))
            if is_blank and not is_sample and opening.key.number and not _TEMPLATE_TITLE.fullmatch(title):
                self._suspect(opening.key, section.index, "template")
            return None
        for index, line in enumerate(section.lines, section.index + 1):
            is_heading = line.literal and line.text.startswith("#")
            if is_heading and (found := openings.leading_key(line.text)) and not found[1]:
                self._suspect(openings.key_of(found), index, "fenced")
        yearless = None if day else years.day_without_year(self.lines[section.index].text, said)
        return Entry(
            opening.key, title, day, _body(lines), self.file, section.index + 1, opening.also, yearless
        )

    def _cross_check(self, read: set[int]) -> None:
        for key, index in self.outline.foreign:
            self._suspect(key, index, "foreign")
        for index in self.outline.with_ids:
            line = self.lines[index]
            if line.literal or index in self.templates:
                continue
            first = None if index in read or line.text[:1].isspace() else openings.leading_key(line.text)
            if first and self.outline.is_ours(key := openings.key_of(first)):
                self._suspect(key, index, "unread")
            for key in map(openings.key_of, _MENTION.finditer(line.text)):
                if self.outline.is_ours(key):
                    why: Why = "unread" if line.text.startswith("#") and index not in read else "mention"
                    self._suspect(key._replace(suffix=""), index, why)

    def _suspect(self, key: Key, index: int, why: Why) -> None:
        key = key._replace(project=self.project)
        if key.number and (key not in self.suspects or _RANK[why] < _RANK[self.suspects[key].why]):
            self.suspects[key] = Missed(key, self.file, index + 1, why)


def _day_of_group(heading: str) -> date | None:
    return find_date(heading) if openings.is_only_a_date(heading) else None


def _body(lines: list[Line]) -> str:
    """Without the rules and comments that stand between entries."""
    end = len(lines)
    while end and (
        not (last := lines[end - 1]).text.strip() or RULE.match(last.text) or is_short_comment(last)
    ):
        end -= 1
    return "\n".join(line.text.rstrip() for line in lines[:end]).strip("\n")
