"""The catalog file: classes among the owner's other text, which we never touch."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import CLASS_ID, class_number, parse_class_id
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import HEADING, RULE, gap_after, headings, is_short_comment, scan
from lessonloop.catalog.model import UNNUMBERED, ErrorClass
from lessonloop.catalog.section import CLASS_HEADING
from lessonloop.catalog.summary import Summary

_TITLES: dict[Language, str] = {"en": "# Error classes\n", "ru": "# Классы ошибок\n"}
_TAKEN_BACK: dict[Language, str] = {
    "en": "<!-- {} was undone; the number is not given out again -->",
    "ru": "<!-- {} отменён; номер повторно не выдаётся -->",
}
_NUMBER_COMMENT = re.compile(rf"<!--\s*{CLASS_ID}.*-->\s*$")

# One edit leaves all other sections as they were, so what was parsed of them is kept.
_class_from = lru_cache(maxsize=4096)(ErrorClass)


def taken_back(number: str, language: Language) -> str:
    """The comment that stands in for an undone class or journal entry."""
    return _TAKEN_BACK[language].format(number)


def _at_level_of(model: ErrorClass, new: ErrorClass) -> str:
    """A heading of another depth would swallow its neighbours, or be swallowed."""
    marks = model.source[: len(model.source) - len(model.source.lstrip().lstrip("#"))]
    return marks + new.source.lstrip().lstrip("#")


# One decision looks at the same two texts several times.
@lru_cache(maxsize=4)
def _sections_in(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    level = 0
    for start, heading in headings(text):
        if len(heading[1]) <= level:
            level, spans[-1] = 0, (spans[-1][0], start)
        if not level and CLASS_HEADING.match(heading.string):
            level = len(heading[1])
            spans.append((start, len(text)))
    return [(start, _end_of_words(text, start, end)) for start, end in spans]


def _end_of_words(text: str, start: int, end: int) -> int:
    """Blank lines, rules and comments that keep a number stand between classes, and belong to none."""
    while True:
        first = max(start, text.rfind("\n", start, end) + 1)
        line = text[first:end]
        if line.strip() and not (RULE.match(line) or _NUMBER_COMMENT.match(line)):
            return first + len(line.rstrip())
        end = first - 1


@dataclass(frozen=True)
class Catalog:
    text: str = ""

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return _sections_in(self.text)

    @cached_property
    def classes(self) -> list[ErrorClass]:
        return [_class_from(self.text[start:end]) for start, end in self._spans]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for index, error_class in enumerate(self.classes):
            places.setdefault(error_class.id, []).append(index)
        return places

    @cached_property
    def summary(self) -> Summary | None:
        return Summary.find(self.text, self._spans)

    def language(self, default: Language = "en") -> Language:
        return self.classes[-1].language if self.classes else language_of(self.text, default)

    def find(self, identifier: str) -> ErrorClass | None:
        places = self._places.get(identifier)
        return self.classes[places[0]] if places else None

    def get(self, typed_id: str) -> ErrorClass:
        return self.classes[self._place(parse_class_id(typed_id))]

    def _place(self, identifier: str) -> int:
        places = self._places.get(identifier, [])
        if not places:
            raise Refusal(
                f"The catalog has no class {identifier}. `lessonloop class list` shows what it has."
            )
        if len(places) > 1:
            raise Refusal(
                f"The catalog has {len(places)} classes numbered {identifier}. Renumber all but one."
            )
        return places[0]

    @property
    def duplicate_ids(self) -> list[str]:
        return [identifier for identifier, places in self._places.items() if len(places) > 1]

    @property
    def duplicates_in_words(self) -> list[str]:
        return [f"The catalog has more than one {each}. Renumber all but one." for each in self.duplicate_ids]

    @property
    def highest_number(self) -> int:
        comments = (_NUMBER_COMMENT.match(line.text) for line in scan(self.text) if is_short_comment(line))
        undone = (int(found[1]) for found in comments if found)
        # A row outlives a class that was deleted by hand, or whose heading cannot be read.
        known = [*self._places, *(self.summary.listed if self.summary else ())]
        return max([0, *map(class_number, known), *undone])

    def replacing(self, new: ErrorClass) -> "Catalog":
        place = self._place(new.id)
        start, end = self._spans[place]
        changed = Catalog(self.text[:start] + _at_level_of(self.classes[place], new) + self.text[end:])
        row = changed.summary.in_step(self.classes[place], new) if changed.summary else None
        return changed if row is None else changed.with_row(new.id, row)

    def adding(self, new: ErrorClass) -> "Catalog":
        """With `new` after the last class, set off the way the others are."""
        if self._spans:
            end = self._spans[-1][1]
            section = _at_level_of(self.classes[-1], new)
            added = Catalog(self.text[:end] + self._separator + section + self.text[end:])
        else:
            text = self.text if self.text.strip() else _TITLES[new.language]
            if self.summary and (headings := self._headings_before(self.summary.header.start))[1:]:
                at = headings[-1]
                added = Catalog(f"{text[:at]}{new.source}\n\n{text[at:]}")
            else:
                added = Catalog(f"{text}{gap_after(text)}{new.source}\n")
        return added.with_row(new.id, added.summary.new_row(new)) if added.summary else added

    def _headings_before(self, end: int) -> list[int]:
        return [line.start for line in scan(self.text[:end]) if not line.literal and HEADING.match(line.text)]

    @property
    def _separator(self) -> str:
        above = self.text[: self._spans[-1][0]].rstrip().rpartition("\n")[2]
        return f"\n\n{above}\n\n" if RULE.match(above) else "\n\n"

    def withdrawing(self, identifier: str) -> "Catalog":
        """Without a class that was just added. A comment keeps its number taken."""
        place = self._place(identifier)
        start, end = self._spans[place]
        above = self.text[:start].rstrip()
        before_rule, _, last_line = above.rpartition("\n")
        above = before_rule.rstrip() if place and RULE.match(last_line) else above
        comment = taken_back(identifier, self.classes[place].language)
        return Catalog(above + ("\n" if above else "") + comment + self.text[end:]).with_row(identifier, None)

    def row(self, identifier: str) -> str | None:
        return self.summary.row(identifier) if self.summary else None

    def with_row(self, identifier: str, row: str | None) -> "Catalog":
        return Catalog(self.summary.with_row(identifier, row)) if self.summary else self


def read_section(markdown: str) -> ErrorClass:
    """One class as a person supplies it. A heading with no number makes a draft."""
    text = markdown.strip()
    first, _, rest = text.partition("\n")
    heading = HEADING.match(first)
    if heading is None:
        raise Refusal("A class starts with a heading, such as `## C-007 — Its title` or `## Its title`.")
    if not CLASS_HEADING.match(first):
        title = re.sub(r"^[CС]-(?:[NX?]+|new)(?!\w)[\s—–:.-]*", "", heading[2] or "", flags=re.IGNORECASE)
        text = f"## {UNNUMBERED} — {title}\n{rest}".strip()
    catalog = Catalog(text)
    if len(catalog.classes) != 1:
        raise Refusal(f"Expected one class, but found {len(catalog.classes)}.")
    leftover = text[len(catalog.classes[0].source) :]
    if any(HEADING.match(line) for line in leftover.split("\n")):
        raise Refusal("A class ends at the next heading of its own level. Use a deeper heading inside it.")
    return catalog.classes[0]
