"""A written rule, read from its Markdown, and the files that hold rules."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple, cast

from lessonloop.catalog.dates import after_date, find_date
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import CLASS_ID, Key, class_id, find_keys
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import HEADING, one_line
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import LOCAL_LESSONS, REFERENCES
from lessonloop.core.spread.doctrine.topics import topic_named, topics
from lessonloop.core.store.rule_sections import Field, Span, fields_of, rule_spans, wording_span
from lessonloop.core.store.workspace import Workspace

Layer = Literal["L0", "L1", "L2"]
LAYERS: tuple[Layer, ...] = ("L0", "L1", "L2")
SHRUNK = "→ "
"""Starts the wording of a rule that only points at a class."""

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


def short_mark(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:8]


def marked(value: str, kind: str) -> tuple[str, str]:
    """A field's words, and the mark of that kind in its comment."""
    mark = re.search(rf"<!-- {kind} ([0-9a-f]{{8}}) -->", value)
    return one_line(_COMMENT.sub("", value)), mark[1] if mark else ""


class Place(NamedTuple):
    """A file of rules: a topic, or with `project` that project's local lessons."""

    topic: str = ""
    project: str = ""

    @property
    def name(self) -> str:
        return self.topic or f"{self.project} (local)"

    @property
    def file(self) -> str:
        return LOCAL_LESSONS if self.project else f"{REFERENCES}/{self.topic}.md"


@dataclass(frozen=True)
class Rule:
    place: Place
    source: str
    id: str = ""
    index: int = 0
    start: int = 0
    """Its offset in the file."""

    @cached_property
    def _fields(self) -> list[Field]:
        return fields_of(self.source)

    def values(self, name: str) -> list[str]:
        return [self.source[slice(*each.value)].strip() for each in self._fields if each.name == name]

    def value(self, name: str) -> str:
        return "\n\n".join(self.values(name))

    @property
    def first_line(self) -> str:
        return self.source.partition("\n")[0]

    @property
    def date(self) -> date | None:
        return find_date(self.first_line)

    @cached_property
    def title(self) -> str:
        heading = HEADING.match(self.first_line)
        return after_date(one_line(heading[2] or "")) if heading else one_line(self.text)

    @cached_property
    def wording(self) -> Span:
        return wording_span(self.source, self._fields)

    @cached_property
    def text(self) -> str:
        """The rule alone. Where a heading has nothing under it, the heading says it all."""
        words = self.source[slice(*self.wording)].strip()
        return after_date(words) if self.place.project else words or self.title

    @property
    def layer(self) -> Layer:
        """What is only written down is found only on look-up."""
        found = re.search(r"\bL[012]\b", self.value("layer").upper())
        return cast(Layer, found[0]) if found else "L2"

    @property
    def is_shrunk(self) -> bool:
        return re.match(SHRUNK + CLASS_ID, self.text) is not None

    @property
    def keys(self) -> list[Key]:
        return find_keys(self.value("source"))

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(class_id(int(each)) for each in re.findall(CLASS_ID, self.value("class"))))

    @property
    def projects_said(self) -> str:
        return marked(self.value("projects"), "notice")[0]

    @property
    def projects(self) -> list[str]:
        """Those that it concerns. A local lesson concerns no other."""
        listed = "" if self.place.project else self.projects_said
        names = (re.search(r"\w(?:[\w.-]*\w)?", each) for each in re.split(r"[,;]", listed))
        return list({name[0].casefold(): name[0] for name in names if name}.values())

    def concerns(self, project: str) -> bool:
        """It is kept there, is sent to it, or came from it."""
        names = [self.place.project, *self.projects, *(key.project for key in self.keys)]
        return project.casefold() in map(str.casefold, names)

    @property
    def notice_mark(self) -> str:
        """Names its notices. Once it is written into the rule, no rewording sends a second one."""
        return marked(self.value("projects"), "notice")[1] or short_mark(
            self.first_line.rstrip(), self.value("source")
        )

    @cached_property
    def language(self) -> Language:
        labels = (self.source[each.start : each.value[0]] for each in self._fields if each.name)
        return language_of(" ".join(labels) or self.source)


def rules_in(place: Place, text: str) -> list[Rule]:
    rules, seen = [], Counter[str]()
    for index, (start, end) in enumerate(rule_spans(text, local=bool(place.project))):
        first_line = text[start:end].partition("\n")[0].rstrip()
        seen[first_line] += 1
        identifier = short_mark(*place, first_line, str(seen[first_line]))
        rules.append(Rule(place, text[start:end], identifier, index, start))
    return rules


@dataclass(frozen=True)
class Shelf:
    """One file of rules, as it was read."""

    place: Place
    text: str = ""
    problem: str = ""

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_in(self.place, self.text)


def read_shelf(workspace: Workspace, place: Place) -> Shelf:
    try:
        return Shelf(place, TextFile.read(workspace.path(place.project, place.file)).text)
    except Refusal as refusal:
        return Shelf(place, problem=str(refusal))


def topic_place(workspace: Workspace, typed: str) -> Place:
    known = topics(workspace)
    if (topic := topic_named(workspace, typed)) not in known:
        raise Refusal(f"There is no topic {typed}. Topics: {', '.join(known) or 'none yet'}.")
    return Place(topic)


def topic_shelves(workspace: Workspace) -> list[Shelf]:
    return [read_shelf(workspace, Place(topic)) for topic in topics(workspace)]


def local_shelves(workspace: Workspace) -> list[Shelf]:
    keeping = (each for each in workspace.projects() if (each.folder / LOCAL_LESSONS).is_file())
    return [read_shelf(workspace, Place(project=each.name)) for each in keeping]


def find_rule(workspace: Workspace, typed: str) -> Rule:
    """By its id, the start of its id, or the key of the incident that it came from."""
    wanted = typed.strip().casefold()
    found = [
        rule
        for shelf in (*topic_shelves(workspace), *local_shelves(workspace))
        for rule in shelf.rules
        if (len(wanted) >= 4 and rule.id.startswith(wanted)) or wanted in (key.folded for key in rule.keys)
    ]
    if not found:
        raise Refusal(f"No rule is called {typed}. `lessonloop doctrine list` gives the ids.")
    if len(found) > 1:
        raise Refusal(f"{typed} fits more than one rule: {', '.join(rule.id for rule in found)}.")
    return found[0]
