"""One class's Markdown, cut into parts that join back to exactly the same text."""

import re
from dataclasses import dataclass, replace

from lessonloop.catalog.keys import KEY
from lessonloop.catalog.language import LABELS, Language, field_named
from lessonloop.catalog.markdown import (
    BULLET,
    DASH,
    FENCE,
    HEADING,
    MACHINE_FENCE,
    SPACE,
    as_text,
    is_machine_fence,
    scan,
    starts_structure,
)

# Wider than an id's own spelling, since a class that is not read asks nothing: `## 7. Class C007: title`.
CLASS_HEADING = re.compile(
    rf"( {{0,3}}#{{1,4}}{SPACE}++(?:{BULLET})?[^\w\n]{{0,4}}(?:(?i:class|класс){SPACE})?)"
    rf"[CcСс](?:{DASH}|[_ ]?(?=0\d\d))(\d{{1,6}})(?!\d)(?:\*\*|[`\]])?{SPACE}*(?:{DASH}|[:.])*{SPACE}*"
)
ORDER = ("title", "statement", "manifestations", "signature", "machine", "question", "measure", "status")

_LABEL = re.compile(rf"{SPACE}{{0,3}}(?:{BULLET})?(\*\*|__)(.{{1,80}}?)\1[.:]?")
_BOLD = re.compile(r"\*\*|__")


@dataclass(frozen=True)
class Part:
    name: str
    """One of ORDER, or empty for a paragraph that we keep without knowing it."""
    opening: str
    value: str
    closing: str

    @property
    def text(self) -> str:
        return self.opening + self.value + self.closing


def split_parts(section: str) -> list[Part]:
    starts: list[tuple[int, str]] = [(0, "title")]
    after_blank = True
    for line in list(scan(section))[1:]:
        current, name = starts[-1][1], None
        if line.literal and not line.opens:
            pass
        elif line.opens and is_machine_fence(line.text):
            name = "machine"
        elif not line.literal and (label := _LABEL.match(line.text)) and field_named(label[2]):
            name = field_named(label[2])
        elif line.text.strip() and (
            current in ("title", "machine")
            or (not line.literal and _starts_paragraph(line.text, after_blank))
        ):
            name = ""
        if name is not None:
            starts.append((line.start, name))
        after_blank = not line.text.strip()
    ends = [start for start, _ in starts[1:]] + [len(section)]
    return [_part(name, section[start:end]) for (start, name), end in zip(starts, ends, strict=True)]


def as_field_text(text: str) -> str:
    """`text`, to be put after one of a class's labels."""
    return as_text(text, lambda line: (label := _LABEL.match(line)) and field_named(label[2]))


def _starts_paragraph(line: str, after_blank: bool) -> bool:
    # Bold at the start of a wrapped line is emphasis, and a bold key is a manifestation.
    is_label = after_blank and _BOLD.match(line) and not KEY.match(line.lstrip("*_`"))
    return bool(is_label or HEADING.match(line))


def _part(name: str, text: str) -> Part:
    start, end = 0, len(text.rstrip())
    if name == "machine":
        start = text.index("\n") + 1
        end = max(start, text.rfind("\n", 0, end))
    elif name and (opening := (CLASS_HEADING if name == "title" else _LABEL).match(text)):
        start = min(end, len(text) - len(text[opening.end() :].lstrip()))
    return Part(name, text[:start], text[start:end], text[end:])


def join_parts(parts: list[Part]) -> str:
    return "".join(part.text for part in parts)


def with_value(section: str, name: str, value: str, language: Language) -> str:
    """`section` with the Markdown of one part replaced. A missing part is put in its usual place."""
    parts = split_parts(section)
    index = next((index for index, part in enumerate(parts) if part.name == name), None)
    if index is not None and parts[index].value == value:
        return section
    if name == "machine" and not value:
        return join_parts([part for at, part in enumerate(parts) if at != index]).rstrip()
    if index is None:
        return _inserted(parts, _new_part(name, value, language))
    parts[index] = _revalued(parts[index], value)
    return join_parts(parts).rstrip()


def _revalued(part: Part, value: str) -> Part:
    if part.name == "machine":
        fence = part.opening.strip()[:3]
        if fence in value or not part.value:
            return _machine(value, part.closing[len(part.closing.rstrip()) :])
        return replace(part, value=value)
    if not value or value.startswith("\n"):
        return replace(part, opening=part.opening.rstrip(), value=value)
    opening, first_line = part.opening if part.value else part.opening + " ", value.partition("\n")[0]
    if first_line != part.value.partition("\n")[0] and part.name != "title":
        # A fence needs a line of its own; any other mark is harmless only after the label.
        if FENCE.match(first_line):
            opening = opening if "\n" in opening else opening.rstrip() + "\n"
        elif "\n" in opening and starts_structure(first_line):
            opening = opening.rstrip() + " "
    return replace(part, opening=opening, value=value)


def _machine(value: str, gap: str) -> Part:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", value))])
    return Part("machine", f"{fence}{MACHINE_FENCE}\n", value, f"\n{fence}{gap}")


def _new_part(name: str, value: str, language: Language) -> Part:
    if name == "machine":
        return _machine(value, "")
    return _revalued(Part(name, f"**{LABELS[name][language]}.**", "", ""), value)


def _inserted(parts: list[Part], new: Part) -> str:
    later = ORDER[ORDER.index(new.name) + 1 :]
    index = next((index for index, part in enumerate(parts) if part.name in later), None)
    if index is None:
        return f"{join_parts(parts)}\n\n{new.text}"
    return f"{join_parts(parts[:index])}{new.text}\n\n{join_parts(parts[index:])}"
