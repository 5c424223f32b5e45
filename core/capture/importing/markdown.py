"""Lessons in Markdown of no fixed form. Every part of the file becomes a lesson or is named as skipped."""

from dataclasses import replace
from datetime import date

from lessonloop.catalog.markdown import RULE
from lessonloop.core.capture.importing import vocabulary
from lessonloop.core.capture.importing.folds import unfolded
from lessonloop.core.capture.importing.items import Item, items_in
from lessonloop.core.capture.importing.outline import Block, Section, outline
from lessonloop.core.capture.importing.reading import Candidate, Reading
from lessonloop.core.capture.importing.shapes import Fields, is_one_lesson, lessons_among, unlisted_among
from lessonloop.core.store.inbox.lesson import is_nothing

TEMPLATE = "a template"
GUIDE = "a guide to the file"
LINKS = "only links"
PREAMBLE = "above the first entry"
_LOOSE = {"fence": "a fenced example", "comment": "a comment"}
_MOST_POLICY_BULLETS = 10


def read_markdown(reading: Reading, text: str, day: date | None = None) -> Reading:
    text, numbers = unfolded(text)
    _Reader(reading, text).read(day)
    reading.lessons = [each._replace(line=numbers[each.line - 1]) for each in reading.lessons]
    reading.skipped = sorted(each._replace(line=numbers[each.line - 1]) for each in reading.skipped)
    return reading


class _Reader:
    def __init__(self, reading: Reading, text: str) -> None:
        self.reading = reading
        self.lines = text.split("\n")
        self.root = outline(text)
        self.fields = Fields(self.root)
        entries = (each for each in self.root.walk() if vocabulary.is_marked(each.title))
        self.first_entry, self.first_title = next(((each.first, each.title) for each in entries), (-1, ""))

    def read(self, day: date | None) -> None:
        root = self.root
        title = root.children[0] if root.children and root.children[0].level == 1 else None
        if title and (len(root.children) == 1 or vocabulary.names_a_collection(title.title)):
            self._own_items(root, day, is_top=True)
            if is_one_lesson(title, self.fields):
                self._section(title, day, "", is_lesson=True)
            else:
                self._group(title, vocabulary.date_in_title(title.title) or day, is_top=True)
            self._sections(root.children[1:], day, "")
        else:
            self._group(root, day, is_top=True)

    def _group(self, section: Section, day: date | None, *, is_top: bool = False) -> None:
        self._own_items(section, day, is_top=is_top)
        self._sections(section.children, day, "" if is_top else section.title)

    def _sections(self, siblings: list[Section], day: date | None, topic: str) -> None:
        kinds = lessons_among(siblings, self.fields), unlisted_among(siblings, self.fields)
        for section, is_lesson, is_unlisted in zip(siblings, *kinds, strict=True):
            if is_unlisted and not self._why_not(section):
                self.reading.skip(
                    section.first + 1, "not one of the numbered entries around it", section.title
                )
            else:
                self._section(section, day, topic, is_lesson=is_lesson)

    def _section(self, section: Section, day: date | None, topic: str, *, is_lesson: bool) -> None:
        title, line = section.title, section.first + 1
        dated = vocabulary.date_in_title(title)
        if reason := self._why_not(section):
            self.reading.skip(line, reason, title)
            self._appended_to(section, day, topic)
        elif not section.content and not section.children:
            if vocabulary.states_something(title):
                self.reading.lessons.append(Candidate(title, line, dated or day, topic))
            else:
                self.reading.skip(line, "a heading with nothing under it", title)
        elif is_lesson:
            self._lesson(section, dated, day, topic)
        else:
            self._group(section, dated or day)

    def _appended_to(self, template: Section, day: date | None, topic: str) -> None:
        """Entries land under whichever heading came last. A rule or their own mark sets them apart."""
        rules = (block.first for each in template.walk() for block in each.blocks if block.kind == "rule")
        rule = next(rules, template.end)
        below = [block for block in template.blocks if block.first > rule]
        self._own_items(replace(template, title=topic, blocks=below), day, is_top=False)
        kept = [each for each in template.children if each.first > rule or vocabulary.is_marked(each.title)]
        self._sections(kept, day, topic)

    def _why_not(self, section: Section) -> str:
        title = section.title
        values = [vocabulary.label_of(block.text)[1] for block in section.content]
        if vocabulary.has_a_blank(title) or (
            section.labels and not section.children and all(map(vocabulary.is_blank, values))
        ):
            return TEMPLATE
        if vocabulary.is_an_example(title):
            return TEMPLATE
        if vocabulary.id_kind(title) == "FEAT":
            return "a feature request"
        if _only_points_elsewhere(section):
            return LINKS
        if self.fields.count_in(section) and self.reading.lessons:
            return ""
        is_about_the_file = any(map(vocabulary.is_about_the_file, values))
        is_policy = vocabulary.is_policy(title) and not self.reading.lessons
        if vocabulary.is_guide(title) or (
            is_policy and (section.first < self.first_entry or is_about_the_file)
        ):
            return GUIDE
        return ""

    def _lesson(self, section: Section, dated: date | None, day: date | None, topic: str) -> None:
        title, lines = section.title, self.lines[section.body : section.end]
        while lines and (not lines[-1].strip() or RULE.match(lines[-1])):
            lines.pop()
        body = "\n".join(lines).strip("\n")
        if vocabulary.is_blank(body) or is_nothing(body):
            self.reading.skip(section.first + 1, "a heading with nothing under it", title)
            return
        own_day = vocabulary.date_of(body)
        is_logged = bool(vocabulary.id_kind(title))
        text = f"{title}\n\n{body}".lstrip("\n")
        if is_logged and (summary := _summary_of(section)):
            # The heading of such an entry is only an id and a label, so its summary goes first.
            part, block = summary
            start = block.first if part.content[1:] else part.first
            rest = lines[: start - section.body] + lines[block.end - section.body :]
            title = f"{block.text}\n\n{title}"
            text = f"{title}\n\n" + "\n".join(rest).strip("\n")
        found = Candidate(text, section.first + 1, dated or own_day or day, topic, title if is_logged else "")
        self.reading.lessons.append(found)

    def _own_items(self, section: Section, day: date | None, *, is_top: bool) -> None:
        found = items_in(section.blocks, self.lines, self.fields)
        later = (each for each in self.root.walk() if each is not section and each.first >= section.body)
        more_follows = is_top and any(each.content for each in later)
        heads_entries = any(vocabulary.is_marked(child.title) for child in section.children)
        prose = [block for block in found.loose if block.kind == "paragraph" and not _is_aside(block)]
        if (
            not found.runs
            and not section.children
            and self._prose_counts(section, prose, is_top, more_follows)
        ):
            found.runs = [self._paragraphs(section, prose, is_top)]
            found.loose = [block for block in found.loose if block.first < prose[0].first or _is_aside(block)]
        for block in found.loose:
            self.reading.skip(block.first + 1, _LOOSE.get(block.kind, "an introduction"), block.text)
        for at, run in enumerate(found.runs):
            is_first = not self.reading.lessons
            above_headings = is_first and (
                more_follows or heads_entries or (is_top and bool(section.children))
            )
            preamble = _preamble(run, above_headings, at + 1 < len(found.runs)) if is_first else []
            if is_first and section.children and vocabulary.is_numbered(self.first_title):
                # Above numbered entries, a date alone does not make a lesson.
                preamble = _preamble([replace(item, day=None) for item in run], above_headings, False)
            for index, item in enumerate(run):
                is_preamble = index < len(preamble) and (is_top or heads_entries)
                self._item(item, day, "" if is_top else section.title, is_preamble=is_preamble)

    def _prose_counts(self, section: Section, prose: list[Block], is_top: bool, more_follows: bool) -> bool:
        """Under a file's title, one paragraph is its introduction, and several are its lessons."""
        return not more_follows and len(prose) > (is_top and bool(section.title))

    def _paragraphs(self, section: Section, prose: list[Block], is_top: bool) -> list[Item]:
        starts = prose if is_top else prose[:1]
        stops = [block.first for block in starts[1:]] + [section.end]
        items = []
        ends = {block.first: block.end for block in section.content if not _is_aside(block)}
        for start, stop in zip(starts, stops, strict=True):
            end = max(ends.get(line, 0) for line in range(start.first, stop))
            text = "\n".join(self.lines[start.first : end])
            items.append(Item(start.first + 1, text, vocabulary.date_of(text)))
        return items

    def _item(self, item: Item, day: date | None, topic: str, *, is_preamble: bool) -> None:
        first_line = item.text.partition("\n")[0]
        values = [vocabulary.label_of(line)[1] or line for line in item.text.split("\n")]
        reasons = (
            (item.is_ticked, "ticked as done"),
            (is_nothing(item.text), "says nothing"),
            (vocabulary.has_a_blank(first_line) or all(map(vocabulary.is_blank, values)), TEMPLATE),
            (vocabulary.is_only_links(item.text), LINKS),
            (is_preamble, PREAMBLE),
        )
        if reason := next((reason for holds, reason in reasons if holds), ""):
            self.reading.skip(item.line, reason, item.text)
        else:
            self.reading.lessons.append(
                Candidate(item.text, item.line, item.day or day, topic, item.identity)
            )


def _only_points_elsewhere(section: Section) -> bool:
    """A title that is a lesson in itself stays one."""
    title = section.title
    if (
        section.children
        or not section.content
        or vocabulary.is_marked(title)
        or vocabulary.states_something(title)
    ):
        return False
    points = (
        vocabulary.has_a_link if vocabulary.is_metadata(vocabulary.bare(title)) else vocabulary.is_only_links
    )
    return not vocabulary.is_guide(title) and all(points(block.text) for block in section.content)


def _is_aside(block: Block) -> bool:
    text = block.text
    return block.kind == "paragraph" and (vocabulary.is_about_the_file(text) or vocabulary.is_blank(text))


def _preamble(run: list[Item], above_headings: bool, above_items: bool) -> list[Item]:
    """The items at the start of a file that say how to keep it."""
    leading = run[: next((at for at, item in enumerate(run) if item.is_surely_a_lesson), len(run))]
    if len(leading) > _MOST_POLICY_BULLETS:
        return []
    says_so = any(vocabulary.is_about_the_file(item.text) for item in leading)
    return leading if above_headings or (says_so and (above_items or len(leading) < len(run))) else []


def _summary_of(section: Section) -> tuple[Section, Block] | None:
    part = next((child for child in section.children if vocabulary.bare(child.title) == "summary"), None)
    return (part, part.content[0]) if part and part.content and part.content[0].kind == "paragraph" else None
