"""Finding the lessons in an agent's report."""

import re
from textwrap import dedent

from lessonloop.catalog.markdown import HEADING, RULE, Line, scan
from lessonloop.core.store.inbox.lesson import is_nothing, parts_of, tidy

_NAME = r"(?:lessons?(?: learn(?:ed|t))?|(?:извлеч[её]нные |выученные )?уроки?)"
_LABEL = re.compile(
    rf" {{0,3}}(?P<heading>#{{1,6}} +)?(?P<bullet>[-*+] +|\d+[.)] +)?(?:[^\w\s*_`>\"'«|(\[-]{{1,3}} *)?"
    rf"(?P<bold>[*_`]{{1,3}})?(?P<name>{_NAME})(?: *\([^()]{{0,40}}\))?[*_`]{{0,3}}"
    r"(?: *(?P<colon>[:：]|[—–] |- |\.(?=[*_]|$))(?(bold)[*_`]{0,3}) *(?P<rest>.*)| *#*)",
    re.IGNORECASE,
)
_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?]) +(?=\**(?:LESSONS|УРОКИ)\**:)")
_ITEM = re.compile(r"([ \t]*)(?:[-*+•–—]|\(?\d{1,2}[.)])(?:[ \t]+(?:\[[ xX]\](?:[ \t]+|$))?|$)")
_OTHER_LABEL = re.compile(r"(?:\*\*[^*]{1,40}(?::\*\*|\*\*:|\*\*$)|[A-ZА-ЯЁ][A-ZА-ЯЁ _]{2,30}:|</\w+>)")
_PART = re.compile(r"[*_]*(?:got|actual|workaround|fix|оказалось|получил\w*|обход|решение)\b", re.IGNORECASE)
_FIRST_PART = re.compile(r"[*_]*(?:expected|ожида\w+)\b", re.IGNORECASE)
_NONE = re.compile(
    r"[\W_]*(?:none|nothing(?: new| notable| unexpected| surprising)?|n/a|0(?: items| пунктов)?"
    r"|no(?: new| notable)? (?:lessons?|surprises)"
    r"|нет(?: новых)?(?: уроков)?|(?:новых )?уроков нет|ничего(?: нового)?|отсутствуют|пусто)"
    r"(?: (?:this time|today|here|learned|to (?:report|add|note)|for this task|worth \w+))*"
    r"[*_]*(?:\s*$|\s*[.;:!(—–)]|,(?!.*(?:→|->))| - )",
    re.IGNORECASE,
)
_TEMPLATE = re.compile(r"\W*\w+ X\W+\w+ Y\W+\w+ Z\W*")


def lessons_in(report: str) -> list[str]:
    """The items of every LESSONS section. One that is quoted or in a code fence is only an example."""
    lines = list(scan(_AFTER_A_SENTENCE.sub("\n", tidy(report))))
    labels = [(at, label) for at, line in enumerate(lines) if (label := _label(line))]
    ends = [*(at for at, _ in labels[1:]), len(lines)]
    items = (
        item
        for (at, label), end in zip(labels, ends, strict=False)
        for item in _items(label["rest"] or "", lines[at + 1 : end])
    )
    return list(dict.fromkeys(item for item in items if not _says_nothing(item)))


def _label(line: Line) -> re.Match[str] | None:
    label = None if line.literal else _LABEL.fullmatch(line.text.rstrip())
    if label is None or label["name"].isupper():
        return label
    # In lower case it may be a word of the answer: "- lessons: 12", "Lessons - a table of courses".
    is_marked = label["heading"] or label["bold"]
    if label["bullet"] and not label["heading"]:
        return label if label["bold"] and not label["rest"] else None
    return label if is_marked or label["colon"] in (":", "：") else None


def _items(on_label_line: str, lines: list[Line]) -> list[str]:
    items: list[list[str]] = []
    indent: int | None = None
    after_blank = False
    if on_label_line and _says_nothing(on_label_line):
        return []
    if on_label_line:
        items.append([_ITEM.sub("", on_label_line, count=1) if _ITEM.match(on_label_line) else on_label_line])
    for line in lines:
        text, literal = line.text, line.literal
        if not text.strip():
            after_blank = True
            continue
        if not literal and _ends_section(text):
            break
        bullet = None if literal else _ITEM.match(text)
        if bullet and (indent is None or len(bullet[1]) <= indent + 1):
            if indent is None and items and after_blank and on_label_line:
                break
            if indent is None and items and items[-1][-1].endswith(":"):
                items.pop()  # "Two things came up:" only leads in.
            indent = len(bullet[1])
            items.append([text[bullet.end() :]])
        elif items and (literal or text[0] in " \t" or _PART.match(text)):
            items[-1] += ([""] if after_blank else []) + [text]
        elif not items or (indent is None and _FIRST_PART.match(text)):
            items.append([text])
        elif after_blank:
            break
        else:
            items[-1].append(text)
        after_blank = False
    return ["\n".join([first, dedent("\n".join(rest))]).strip() for first, *rest in items]


def _ends_section(text: str) -> bool:
    is_label = _OTHER_LABEL.match(text) and not (_PART.match(text) or _FIRST_PART.match(text))
    return bool(is_label or HEADING.match(text) or RULE.match(text))


def _says_nothing(item: str) -> bool:
    return is_nothing(item) or bool(_TEMPLATE.fullmatch(item) or (_NONE.match(item) and not parts_of(item)))
