"""Whether a heading is one lesson or a group of them."""

from collections import Counter
from itertools import pairwise

from lessonloop.core.capture.importing import vocabulary
from lessonloop.core.capture.importing.outline import Section

LESSON, LIKELY_LESSON, UNKNOWN, LIKELY_GROUP, GROUP = 2, 1, 0, -1, -2


class Fields:
    """The labels and subheadings that are parts of a lesson: the usual ones, and those the file repeats.

    Repetition is what makes labels work in any language.
    """

    def __init__(self, root: Section) -> None:
        sections = list(root.walk())
        openings = Counter(pair for each in sections for pair in _openings(each.labels))
        self._labels = {
            label
            for labels in (each.labels for each in sections)
            if any(openings[pair] > 1 for pair in _openings(labels))
            for label in labels
        }
        self._headings = Counter(
            title for each in sections for title in {vocabulary.bare(child.title) for child in each.children}
        )

    def __contains__(self, label: object) -> bool:
        return (
            isinstance(label, str) and bool(label) and (label in self._labels or vocabulary.is_field(label))
        )

    def count_in(self, section: Section) -> int:
        return sum(label in self for label in section.labels)

    def is_part_of(self, parent: Section, child: Section) -> bool:
        repeated = self._headings[vocabulary.bare(child.title)] > 1 and not child.children
        has_a_title = vocabulary.is_marked(parent.title) or vocabulary.states_something(parent.title)
        is_learned = repeated and (has_a_title or len(parent.children) > 1) and not self.count_in(child)
        return vocabulary.is_field(child.title) or (
            is_learned and not vocabulary.is_only_a_date(parent.title)
        )


def _openings(labels: list[str]) -> list[tuple[str, str]]:
    """The first two labels of each entry, taking the first label as where entries start."""
    return [pair for pair in pairwise(labels) if pair[0] == labels[0] != pair[1]]


def lessons_among(siblings: list[Section], fields: Fields) -> list[bool]:
    """For each, whether it is one lesson. A doubtful one goes with the others, as people keep to a habit."""
    verdicts = [_verdict(section, fields) for section in siblings]
    habit = sum(
        verdict
        for section, verdict in zip(siblings, verdicts, strict=True)
        if not section.children and not vocabulary.is_guide(section.title)
    )
    # In a tie, the file's first sections show how it was meant.
    habit = habit or next((verdict for verdict in verdicts if abs(verdict) == LIKELY_LESSON), 0)
    return [(verdict if abs(verdict) == LESSON else habit or verdict) > 0 for verdict in verdicts]


def unlisted_among(siblings: list[Section], fields: Fields) -> list[bool]:
    """For each, whether it only accompanies numbered entries, as an overview or the file's own rules do."""
    numbered = sum(vocabulary.is_numbered(section.title) for section in siblings)
    return [
        numbered * 2 >= len(siblings)
        and not (section.children or fields.count_in(section))
        and not (vocabulary.is_marked(section.title) or vocabulary.states_something(section.title))
        and not vocabulary.mentions_lessons(section.title)
        for section in siblings
    ]


def is_one_lesson(title: Section, fields: Fields) -> bool:
    """For a file's title, which heads a list unless the file is plainly about one thing."""
    if vocabulary.mentions_lessons(title.title) and not vocabulary.is_marked(title.title):
        return False
    return (
        _verdict(title, fields) == LESSON and len(_openings(title.labels)) < 2 and _has_a_point(title, fields)
    )


def _has_a_point(section: Section, fields: Fields) -> bool:
    has_bullets = any(block.kind == "bullet" for block in section.blocks)
    return bool(section.children or fields.count_in(section) or vocabulary.is_marked(section.title)) or (
        vocabulary.states_something(section.title) and not has_bullets
    )


def _verdict(section: Section, fields: Fields) -> int:
    if section.children:
        return LESSON if _holds_its_parts(section, fields) else GROUP
    title, content = section.title, section.content
    if not content:
        return UNKNOWN
    if vocabulary.is_numbered(title):
        return LESSON
    repeats = len(_openings([label for label in section.labels if label in fields])) > 1
    is_a_name = not (vocabulary.is_marked(title) or vocabulary.states_something(title))
    if vocabulary.is_only_a_date(title) or (repeats and is_a_name):
        return GROUP
    if fields.count_in(section) and not repeats and content[0].label in fields:
        return LESSON
    listed = [block for block in content if block.kind in ("bullet", "table")]
    if sum(bool(vocabulary.leading_date(block.text)) for block in content) * 2 > len(content):
        return GROUP if len(content) > 1 or listed else LESSON
    if listed and vocabulary.names_a_collection(title) and len(listed) >= len(content) - 1:
        return LIKELY_GROUP if not is_a_name or len(listed) < len(content) else GROUP
    if is_a_name and len(listed) > 1 and content[1:] == listed:
        return LIKELY_LESSON
    if any(block.kind not in ("bullet", "table", "fence") for block in content) or content[0].kind == "fence":
        return LESSON
    if fields.count_in(section) * 2 >= len(content):
        return LESSON
    has_own_titles = len(listed) > 1 and all(block.text.startswith(("**", "[ ]", "[x]")) for block in listed)
    is_a_list = is_a_name or vocabulary.names_an_occasion(title) or (has_own_titles and not section.labels)
    return LIKELY_GROUP if is_a_list else LIKELY_LESSON


def _holds_its_parts(section: Section, fields: Fields) -> bool:
    children = section.children
    if vocabulary.names_a_collection(section.title) or any(
        vocabulary.is_marked(child.title) and not fields.is_part_of(section, child) for child in children[:1]
    ):
        return False
    if vocabulary.is_numbered(section.title):
        return True
    if sum(fields.is_part_of(section, child) for child in children) * 2 >= len(children):
        return True
    begins_as_one = fields.count_in(section) > 1 or (
        section.content
        and vocabulary.is_marked(section.title)
        and not vocabulary.is_only_a_date(section.title)
    )
    return bool(begins_as_one) and not any(
        fields.count_in(child) or vocabulary.is_marked(child.title) for child in children
    )
