"""Where a journal's entries start and end."""

import re
from dataclasses import dataclass, field

from lessonloop.catalog.keys import Key
from lessonloop.catalog.markdown import RULE, Line, scan
from lessonloop.core.store.journals import fields, openings
from lessonloop.core.store.journals.openings import ID, NO_LEVEL, Opening, Style

TEMPLATE_HEADING = re.compile(
    r"\W*(?:entry )?(?:template|example|format|шаблон|пример|формат|образец)(?: entry| записи)?\W*(?:\(|$)",
    re.IGNORECASE,
)
_ANY_ID = re.compile(ID)


@dataclass
class Section:
    opening: Opening
    index: int
    level: int
    group: str
    """The heading that it stands under."""
    lines: list[Line] = field(default_factory=list)


class Outline:
    def __init__(self, text: str, project: str) -> None:
        self.lines = list(scan(text))
        self.project = project
        self.with_ids = [index for index, line in enumerate(self.lines) if _ANY_ID.search(line.text)]
        self.foreign: list[tuple[Key, int]] = []
        """The headings that `sections` passed over for naming another project."""

    def _heading(self, index: int) -> tuple[int, str]:
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        return openings.heading_of(self.lines[index].text, following)

    def is_ours(self, key: Key) -> bool:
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
            if self.is_ours(opening.key):
                also = tuple(each._replace(project=self.project) for each in opening.also)
                found[index] = opening._replace(key=key, also=also)
                if not opening.is_addendum:
                    surest[key] = min(opening.style, surest.get(key, opening.style))
            elif level < NO_LEVEL:
                self.foreign.append((key, index))
        # Below headings of one kind, a list of the other kind points into the other journal.
        kinds = {key.kind for key, style in surest.items() if style is Style.HEADING} or {"W", "P"}
        return {
            index: each
            for index, each in found.items()
            if each.is_addendum
            or (each.style == surest[each.key] and (each.style <= Style.BOLD or each.key.kind in kinds))
            or self._has_fields(index, each)
        }

    def _has_fields(self, index: int, opening: Opening) -> bool:
        below = next((line.text for line in self.lines[index + 1 : index + 3] if line.text.strip()), "")
        return opening.style < Style.BULLET and fields.starts_field(below)

    def sections(self) -> list[Section]:
        candidates = self._candidates()
        sections: list[Section] = []
        current: Section | None = None
        group = ""
        for index, line in enumerate(self.lines):
            opening = candidates.get(index)
            is_marked = opening or (not line.literal and line.text[:4].lstrip().startswith("#"))
            level, words = self._heading(index) if is_marked else (NO_LEVEL, "")
            if opening and self._opens(index, opening, level, current):
                sections.append(current := Section(opening, index, level, group))
                group = "" if TEMPLATE_HEADING.match(group) else group
            elif level < NO_LEVEL and (not current or level <= current.level):
                current, group = None, words
            elif current and current.opening.style is not Style.ROW:
                current.lines.append(line)
                if not line.literal and RULE.match(line.text) and current.opening.is_addendum:
                    current = None
            elif line.opens and TEMPLATE_HEADING.match(group):
                # The template was in this fence, so what follows is real.
                group = ""
        return sections

    def _opens(self, index: int, opening: Opening, level: int, current: Section | None) -> bool:
        if level < NO_LEVEL:
            return not (current and level > current.level and opening.key == current.opening.key)
        above = self.lines[index - 1].text if index else ""
        starts_paragraph = not above.strip() or above.startswith("#") or RULE.match(above) is not None
        if opening.is_addendum:
            return starts_paragraph and opening.style <= Style.PLAIN
        if current is None or current.opening.style >= opening.style:
            return starts_paragraph or opening.style is not Style.PLAIN or current is not None
        # Within an entry, a list of earlier numbers names related ones. A later one carries the journal on.
        is_later = opening.key.kind == current.opening.key.kind and opening.key > current.opening.key
        return (starts_paragraph and is_later) or self._has_fields(index, opening)
