"""A journal's text as entries, checked against every id that stands in it."""

import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import get_args

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.keys import Key
from lessonloop.catalog.markdown import RULE, Line, is_short_comment, scan
from lessonloop.core.files import with_lf
from lessonloop.core.journals import fields, openings
from lessonloop.core.journals.model import Entry, Missed, Reading, Why
from lessonloop.core.journals.openings import ID, NO_LEVEL, SUFFIX, Opening, Style

_ANY_ID = re.compile(ID)
_MENTION = re.compile(rf"(?<![^\W_])(?<![\w]-)(?:([^\W_][\w.-]{{0,63}}):)?(?=[WPР]){ID}{SUFFIX}(?![^\W_])")
_TEMPLATE_SECTION = re.compile(
    r"\W*(?:entry )?(?:template|example|format|шаблон|пример|формат|образец)", re.I
)
_TEMPLATE_TITLE = re.compile(
    r"<[^<>]*>|\{.*\}|\[?(?:(?:short|кратк\w+|коротк\w+) )?"
    r"(?:title|template|заголовок|название|шаблон|…|\.\.\.)\]?",
    re.IGNORECASE,
)
_RANK = {why: rank for rank, why in enumerate(get_args(Why))}


@dataclass
class _Section:
    opening: Opening
    index: int
    level: int
    group: str
    """The heading that it stands under."""
    lines: list[Line] = field(default_factory=list)


def parse_journal(text: str, project: str, file: Path = Path()) -> Reading:
    """The entries of one journal of `project`. `file` only labels them."""
    return _Parser(with_lf(text.removeprefix("\ufeff")), project, file).read()


class _Parser:
    def __init__(self, text: str, project: str, file: Path) -> None:
        self.lines = list(scan(text))
        self.project = project
        self.file = file
        self.with_ids = [index for index, line in enumerate(self.lines) if _ANY_ID.search(line.text)]
        self.suspects: dict[Key, Missed] = {}
        self.templates: set[int] = set()

    def read(self) -> Reading:
        entries: list[Entry] = []
        places: dict[Key, int] = {}
        addenda: list[_Section] = []
        for section in self._sections():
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
        return Reading(entries, [missed for key, missed in self.suspects.items() if key not in places])

    def _heading(self, index: int) -> tuple[int, str]:
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        return openings.heading_of(self.lines[index].text, following)

    def _is_ours(self, key: Key) -> bool:
        return key.project.casefold() in ("", self.project.casefold())

    def _candidates(self) -> dict[int, Opening]:
        """An id's lines in its surest style. The others are a table of contents, or talk about it."""
        found: dict[int, Opening] = {}
        surest: dict[Key, Style] = {}
        for index in self.with_ids:
            line = self.lines[index]
            level, words = self._heading(index)
            if line.literal or (level == NO_LEVEL and line.text.startswith((" ", "\t", ">"))):
                continue
            if (opening := openings.opening_of(words, level < NO_LEVEL)) is None:
                continue
            key = opening.key._replace(project=self.project)
            if self._is_ours(opening.key):
                also = tuple(each._replace(project=self.project) for each in opening.also)
                found[index] = opening._replace(key=key, also=also)
                if not opening.is_addendum:
                    surest[key] = min(opening.style, surest.get(key, opening.style))
            elif level < NO_LEVEL:
                self._suspect(key, index, "foreign")
        return {
            index: each
            for index, each in found.items()
            if each.is_addendum or each.style == surest[each.key] or self._has_fields(index, each)
        }

    def _has_fields(self, index: int, opening: Opening) -> bool:
        below = next((line.text for line in self.lines[index + 1 : index + 3] if line.text.strip()), "")
        return opening.style < Style.BULLET and fields.starts_field(below)

    def _sections(self) -> list[_Section]:
        candidates = self._candidates()
        sections: list[_Section] = []
        current: _Section | None = None
        group = ""
        for index, line in enumerate(self.lines):
            opening = candidates.get(index)
            is_marked = opening or (not line.literal and line.text[:4].lstrip().startswith("#"))
            level, words = self._heading(index) if is_marked else (NO_LEVEL, "")
            if opening and self._opens(index, opening, level, current):
                sections.append(current := _Section(opening, index, level, group))
                group = "" if _TEMPLATE_SECTION.match(group) else group
            elif level < NO_LEVEL and (not current or level <= current.level or find_date(words[:12])):
                current, group = None, words
            elif current and current.opening.style is not Style.ROW:
                current.lines.append(line)
                if not line.literal and RULE.match(line.text) and current.opening.is_addendum:
                    current = None
            elif line.opens and _TEMPLATE_SECTION.match(group):
                # The template was in this fence, so what follows is real.
                group = ""
        return sections

    def _opens(self, index: int, opening: Opening, level: int, current: _Section | None) -> bool:
        if level < NO_LEVEL:
            return not (current and level > current.level and opening.key == current.opening.key)
        above = self.lines[index - 1].text if index else ""
        starts_paragraph = not above.strip() or above.startswith("#") or RULE.match(above) is not None
        if opening.is_addendum:
            return starts_paragraph and opening.style <= Style.PLAIN
        if current is None or current.opening.style >= opening.style:
            return starts_paragraph or opening.style is not Style.PLAIN or current is not None
        if opening.style is Style.BOLD:
            return starts_paragraph or self._has_fields(index, opening)
        # Within an entry, a list of earlier numbers names related ones. A later one carries the journal on.
        is_later = opening.key.kind == current.opening.key.kind and opening.key > current.opening.key
        return starts_paragraph and (is_later or self._has_fields(index, opening))

    def _entry(self, section: _Section) -> Entry | None:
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
        is_sample = _TEMPLATE_SECTION.match(section.group) and not day
        if is_blank or is_sample or _TEMPLATE_TITLE.fullmatch(title) or (not opening.key.number and not day):
            self.templates.update(range(section.index, section.index + len(section.lines) + 1))
            if is_blank and not is_sample and opening.key.number and not _TEMPLATE_TITLE.fullmatch(title):
                self._suspect(opening.key, section.index, "template")
            return None
        for index, line in enumerate(section.lines, section.index + 1):
            is_heading = line.literal and line.text.startswith("#")
            if is_heading and (found := openings.leading_key(line.text)) and not found[1]:
                self._suspect(openings.key_of(found), index, "fenced")
        return Entry(opening.key, title, day, _body(lines), self.file, section.index + 1, opening.also)

    def _cross_check(self, read: set[int]) -> None:
        for index in self.with_ids:
            line = self.lines[index]
            if line.literal or index in self.templates:
                continue
            first = None if index in read or line.text[:1].isspace() else openings.leading_key(line.text)
            if first and self._is_ours(key := openings.key_of(first)):
                self._suspect(key, index, "unread")
            for key in map(openings.key_of, _MENTION.finditer(line.text)):
                if self._is_ours(key):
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
