"""A root-cause class, read from its section of the catalog. Its Markdown is all its state."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import CLASS_ID, Key, class_id
from lessonloop.catalog.language import LABELS, Language, language_of
from lessonloop.catalog.manifestations import (
    NONE_YET,
    Manifestation,
    Role,
    events_among,
    read_manifestations,
    with_entries,
    write_entry,
)
from lessonloop.catalog.markdown import DASH, SPACE, as_title, one_line, printable
from lessonloop.catalog.section import CLASS_HEADING, Part, as_field_text, split_parts, with_value

STATUSES = ("OPEN", "COVERED-narrow", "COVERED-class", "RETIRED")
STATUS = re.compile(
    rf"[`*_]{{0,6}}(open|covered(?:{DASH}|{SPACE})+(?:narrow|class)|retired)(?![^\W_])", re.IGNORECASE
)
MERGED = re.compile(rf"(?:merged (?:into|with)|объедин[её]н с|слит [вс])\s+[`*]*{CLASS_ID}", re.IGNORECASE)
UNNUMBERED = class_id(0)
"""The id of a draft, until the catalog gives it one."""

_QUOTED = re.compile(r'«(.*)»|"(.*)"|“(.*)”', re.DOTALL)
_HONEST_BLANKS: dict[str, dict[Language, str]] = {
    "manifestations": NONE_YET,
    "signature": {
        "en": "None: weakly protected, expect a recurrence.",
        "ru": "Нет: класс слабо защищён, ожидаем рецидив.",
    },
    "measure": NONE_YET,
}


def status_in(text: str) -> str:
    """The status that `text` starts with, in its usual spelling; empty if there is none."""
    found = STATUS.match(text)
    spelled = re.sub(r"\W+", "-", found[1]).lower() if found else ""
    return next((status for status in STATUSES if status.lower() == spelled), "")


@dataclass(frozen=True)
class ErrorClass:
    source: str
    """From the heading to the last character of the last paragraph."""

    @classmethod
    def draft(cls, language: Language, **fields: str) -> "ErrorClass":
        """A new class with every field present, from plain text by field name."""
        labels = "\n\n".join(f"**{label[language]}.**" for label in LABELS.values())
        blank = cls(f"## {UNNUMBERED} —\n\n{labels} OPEN")
        return blank.edited(**{**dict.fromkeys(_HONEST_BLANKS, ""), **fields})

    @cached_property
    def parts(self) -> list[Part]:
        return split_parts(self.source)

    def value(self, name: str) -> str:
        """The Markdown of a field, or of "title" or "machine"; empty if it is absent."""
        return next((part.value for part in self.parts if part.name == name), "")

    @cached_property
    def id(self) -> str:
        heading = CLASS_HEADING.match(self.source)
        return class_id(int(heading[2])) if heading else UNNUMBERED

    @property
    def title(self) -> str:
        return one_line(self.value("title"))

    @property
    def statement(self) -> str:
        return one_line(self.value("statement"))

    @property
    def question(self) -> str:
        """As the agent is to read it: on one line, without the quotes around it."""
        question = one_line(self.value("question"))
        quoted = _QUOTED.fullmatch(question)
        return quoted[quoted.lastindex or 0] if quoted else question

    @property
    def status(self) -> str:
        return status_in(self.value("status"))

    @property
    def heir(self) -> str:
        """The id of the class that this one was merged into; empty if it was not."""
        # The first test spares a large catalog the parsing of every class.
        is_retired = "retired" in self.source.lower() and self.status == "RETIRED"
        found = MERGED.search(self.value("status")) if is_retired else None
        return class_id(int(found[1])) if found else ""

    @cached_property
    def manifestations(self) -> tuple[Manifestation, ...]:
        return read_manifestations(self.value("manifestations"))

    @property
    def incidents(self) -> list[Manifestation]:
        """The manifestations that count, each event once, however often and under whichever key listed."""
        return list(self._events)

    @cached_property
    def _events(self) -> list[Manifestation]:
        return events_among([entry for entry in self.manifestations if entry.role == "incident"])

    @cached_property
    def _listed(self) -> set[str]:
        return {key.folded for entry in self.manifestations for key in entry.keys}

    def lists(self, key: Key) -> bool:
        return key.folded in self._listed

    @property
    def other_paragraphs(self) -> list[str]:
        return [part.value for part in self.parts if not part.name]

    @cached_property
    def language(self) -> Language:
        labels = [part.opening for part in self.parts if part.name in LABELS]
        return language_of(" ".join(labels) or self.source)

    @property
    def hash(self) -> str:
        return hashlib.sha256(f"{self.source}\n".encode()).hexdigest()[:16]

    def machine(self) -> dict[str, Any]:
        """The fenced machine form; empty for a class without one."""
        try:
            return tomllib.loads(self.value("machine"))
        except (ValueError, RecursionError) as error:
            raise Refusal(f"The `toml lessonloop` block is not valid TOML: {error}.") from None

    def cites(self, project: str) -> bool:
        return any(entry.key.project.casefold() == project.casefold() for entry in self.manifestations)

    def with_value(self, name: str, markdown: str) -> "ErrorClass":
        return ErrorClass(with_value(self.source, name, markdown, self.language))

    def edited(self, **fields: str) -> "ErrorClass":
        """With fields set from typed text, which stays text. An unchanged field keeps its bytes."""
        result = self
        for name, text in fields.items():
            if not text.strip() and name in _HONEST_BLANKS:
                text = _HONEST_BLANKS[name][self.language]
            if text != self.typed(name):
                result = result.with_value(name, self._as_markdown(name, text))
        return result

    def typed(self, name: str) -> str:
        """What an editor shows for a field: the counterpart of `edited`."""
        return getattr(self, name) if name in ("title", "question", "status") else self.value(name)

    def _as_markdown(self, name: str, text: str) -> str:
        if name == "title":
            return as_title(text, len(text))
        if name == "machine":
            return printable(text).strip()
        if name == "question":
            quoted = self.value(name).startswith("«") or (self.language == "ru" and not self.value(name))
            return f"«{one_line(text)}»" if quoted and text.strip() else one_line(text)
        if name == "status" and text in STATUSES and (found := STATUS.match(self.value(name))):
            return self.value(name)[: found.start(1)] + text + self.value(name)[found.end(1) :]
        return as_field_text(text)

    def numbered(self, identifier: str) -> "ErrorClass":
        heading = CLASS_HEADING.match(self.source)
        assert heading is not None
        if not re.fullmatch(CLASS_ID, identifier):
            raise Refusal(f"{identifier} cannot be an id: a class's number has up to six digits.")
        return ErrorClass(heading[1] + identifier + self.source[heading.end(2) :])

    def joined_by_all(
        self, dated_keys: Iterable[tuple[Key, date | None]], role: Role = "incident"
    ) -> "ErrorClass":
        new = {key: day for key, day in dated_keys if not self.lists(key)}
        if not new:
            return self
        entries = [write_entry(key, day, role, self.language) for key, day in new.items()]
        return self.listing(entries, new)

    def listing(self, entries: Sequence[str], keys: Iterable[Key]) -> "ErrorClass":
        """With `entries` after its manifestations. Refuses unless their `keys` read back."""
        joined = self.with_value("manifestations", with_entries(self.value("manifestations"), entries))
        if lost := next((key for key in keys if not joined.lists(key)), None):
            raise Refusal(
                f"{lost} cannot be added to the manifestations of {self.id}. Tidy that field's end."
            )
        return joined
