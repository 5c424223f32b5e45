"""Where the rules stand in a topic file or a project's lessons, and the labelled fields of one rule."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.language import Language, fold
from lessonloop.catalog.markdown import (
    BULLET,
    HEADING,
    RULE,
    SPACE,
    Line,
    as_text,
    indent_of,
    is_short_comment,
    scan,
)

LABELS: dict[str, dict[Language, str]] = {
    "observation": {"en": "Observation", "ru": "Наблюдение"},
    "rule": {"en": "Rule", "ru": "Правило"},
    "layer": {"en": "Layer", "ru": "Слой"},
    "projects": {"en": "Projects", "ru": "Проекты"},
    "review": {"en": "Review", "ru": "Рецензия"},
    "source": {"en": "Source", "ru": "Источник"},
    "class": {"en": "Class", "ru": "Класс"},
}
_NAMES = {fold(label): name for name, labels in LABELS.items() for label in labels.values()}
_PROSE = ("observation", "rule")
_LABEL = re.compile(rf"{SPACE}*(?:{BULLET})?(\*\*|__)([^*_\n]{{1,60}}?)(?:[.:]\1|\1[.:]){SPACE}*")
_BULLET = re.compile(rf"{BULLET}(?=\S)")

Span = tuple[int, int]


class Field(NamedTuple):
    name: str
    """Empty for a label that is not ours."""
    start: int
    value: Span


def rule_spans(text: str, *, local: bool) -> list[Span]:
    """A topic has a section a rule, and a project's lessons a bullet each."""
    lines = list(scan(text))
    return [_span(lines[first:last]) for first, last in (_bullets if local else _sections)(lines)]


def _span(lines: list[Line]) -> Span:
    """Blank lines, dividers and comments at the end belong to no rule."""
    last = next(
        line
        for line in reversed(lines)
        if line.text.strip() and not is_short_comment(line) and (line.literal or not RULE.match(line.text))
    )
    return lines[0].start, last.start + len(last.text)


def _bullets(lines: list[Line]) -> Iterator[Span]:
    tops = [at for at, line in enumerate(lines) if line.text[:1].strip() and (line.opens or not line.literal)]
    for first, last in zip(tops, [*tops[1:], len(lines)], strict=False):
        if _BULLET.match(lines[first].text) and not RULE.match(lines[first].text):
            yield first, last


def _sections(lines: list[Line]) -> Iterator[Span]:
    found = ((at, HEADING.match(line.text)) for at, line in enumerate(lines) if not line.literal)
    headings = [*((at, len(heading[1])) for at, heading in found if heading), (len(lines), 0)]
    index = 0
    while index < len(headings) - 1:
        first, depth = headings[index]
        index += 1
        own_end, next_depth = headings[index]
        if depth == 1 or (next_depth > depth == 2 and _is_group(lines[first:own_end])):
            continue
        while headings[index][1] > depth:
            index += 1
        yield first, headings[index][0]


def _is_group(own: list[Line]) -> bool:
    """A heading over subsections only groups them, unless it is dated or has fields like a rule."""
    return not find_date(own[0].text) and not any(map(_name_of, own))


def _name_of(line: Line) -> str:
    return "" if line.literal else _field_named(line.text)


def _field_named(line: str) -> str:
    label = _LABEL.match(line)
    return _NAMES.get(fold(label[2].strip()), "") if label else ""


def as_rule_text(text: str, indent: str = "") -> str:
    """`text`, to be put after one of a rule's labels, or after its bullet."""
    return as_text(text, _field_named, indent)


def fields_of(source: str) -> list[Field]:
    """Prose runs to the next label, but for an indented one that is not ours. Others end with a paragraph."""
    labelled: list[tuple[Line, re.Match[str]]] = []
    for line in list(scan(source))[1:]:
        if not line.literal and (label := _LABEL.match(line.text)):
            above = labelled[-1][0] if labelled else line
            is_nested = _name_of(above) in _PROSE and indent_of(line.text) > indent_of(above.text)
            if _name_of(line) or not is_nested:
                labelled.append((line, label))
    ends = [*(line.start for line, _ in labelled[1:]), len(source)]
    fields = []
    for (line, label), end in zip(labelled, ends, strict=False):
        name, start = _name_of(line), line.start + label.end()
        value = source[start:end] if name in _PROSE else re.split(rf"\n{SPACE}*\n", source[start:end])[0]
        fields.append(Field(name, line.start, (start, start + len(value.rstrip()))))
    return fields


def wording_span(source: str, fields: list[Field]) -> Span:
    """The Rule field or, in a rule written freely, all that stands before our other fields."""
    if worded := next((field for field in fields if field.name == "rule"), None):
        return worded.value
    bullet = _BULLET.match(source)
    first_line = source.partition("\n")[0]
    end = next((field.start for field in fields if field.name and field.name not in _PROSE), len(source))
    body = source[bullet.end() if bullet else len(first_line) : end]
    if not body.strip():
        return len(first_line), len(first_line)
    return end - len(body.lstrip()), end - (len(body) - len(body.rstrip()))


def with_field(source: str, name: str, value: str, language: Language) -> str:
    """Sets a field. A review is added to those before it."""
    fields = fields_of(source)
    old = next((field for field in fields if field.name == name != "review"), None)
    if old:
        start, end = old.value
        return f"{source[:start].rstrip(' ')} {value}{source[end:]}"
    line = f"**{LABELS[name][language]}.** {value}"
    if bullet := _BULLET.match(source):
        return f"{source}\n{' ' * bullet.end()}- {line}"
    # Above the source, so that it merges with a section that a teammate appends meanwhile.
    if (at := next((field.start for field in fields if field.name == "source"), None)) is not None:
        return f"{source[:at]}{line}\n\n{source[at:]}"
    return f"{source}\n\n{line}"
