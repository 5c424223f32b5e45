"""What a decision does to one file. A step is plain data: it can be logged, repeated and inverted."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import HEADING, RULE, gap_after
from lessonloop.catalog.merge import Conflict, merge
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.home import CATALOG, REFERENCES

_KINDS: dict[str, type["Step"]] = {}


@dataclass(frozen=True, kw_only=True)
class Step(ABC):
    kind: ClassVar[str]
    project: str = ""
    """Empty for a file of home."""
    file: str

    def __init_subclass__(cls) -> None:
        _KINDS[cls.kind] = cls

    @abstractmethod
    def applied_to(self, text: str) -> str | None:
        """The file's new text, or None to remove it. Refuses if the step no longer fits."""

    @abstractmethod
    def is_applied(self, text: str) -> bool: ...

    @abstractmethod
    def inverse(self) -> "Step": ...

    def fitted(self, text: str) -> "Step":
        """This step, able to tell later whether it was applied to a file that now holds `text`."""
        return self

    @property
    def is_committed(self) -> bool:
        return not self.project and self.file.startswith(f"{REFERENCES}/")

    def record(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}


def read_step(record: dict[str, Any]) -> Step:
    fields = dict(record)
    kind = _KINDS.get(fields.pop("kind"))
    if kind is None:
        raise Refusal(f"A newer lessonloop made that decision ({record['kind']}). Upgrade to change it.")
    return kind(**fields)


def _ended(text: str) -> str:
    """Editors drop or add the last line end unasked."""
    return text if text.endswith("\n") else f"{text}\n"


@dataclass(frozen=True, kw_only=True)
class Append(Step):
    """Adds a block of lines at the end."""

    kind = "append"
    block: str
    lead: str = ""
    """What goes before the block: blank lines, or a new file's title."""
    twins: int = 0
    """How often the same block stood there before."""
    creates: bool = False
    stand_in: str = ""
    """The line that an undo leaves in the block's place."""
    heading: str = ""
    """Opens a section for the block. An undo leaves it if more has been added below."""

    @classmethod
    def to(
        cls,
        text: str | None,
        block: str,
        *,
        title: str,
        project: str = "",
        file: str,
        stand_in: str = "",
        heading: str = "",
    ) -> "Append":
        """Appends to a file that now holds `text`, if any. A bullet follows a bullet with no blank line."""
        creates, text = text is None, text or ""
        last_line = text.rstrip("\n").rpartition("\n")[2]
        in_list = not heading and block.startswith("- ") and last_line.startswith(("- ", "  "))
        lead = gap_after(text)[in_list:] if text else (f"{title}\n\n" if title else "")
        return cls(
            project=project,
            file=file,
            block=f"{block}\n",
            lead=lead,
            twins=_ended(text).count(f"{block}\n"),
            creates=creates,
            stand_in=stand_in,
            heading=heading and f"{heading}\n\n",
        )

    def applied_to(self, text: str) -> str:
        # The file may have changed between a kill and the next start.
        fits = bool(self.lead.strip()) != bool(text) and (text + self.lead).endswith("\n")
        return text + (self.lead if fits else gap_after(text)) + self.heading + self.block

    def is_applied(self, text: str) -> bool:
        return _ended(text).count(self.block) > self.twins

    def inverse(self) -> Step:
        return Remove(**asdict(self))


@dataclass(frozen=True, kw_only=True)
class Remove(Append):
    """Takes an appended block out again, if it is still as it was written."""

    kind = "remove"

    def applied_to(self, text: str) -> str | None:  # type: ignore[override]
        before, found, after = _ended(text).rpartition(self.block)
        if not found or before[-1:] not in ("", "\n") or self._continues(after):
            raise Refusal(f"What it added to {self.file} was edited since.")
        if self.stand_in:
            return f"{before}{self.stand_in}\n{after}"
        if after.strip():
            return before + (after.lstrip("\n") if before.endswith("\n\n") else after)
        rest = before.removesuffix(self.lead + self.heading) + after
        return None if self.creates and not rest.strip() else rest

    def fitted(self, text: str) -> Step:
        return replace(self, twins=_ended(text).count(self.block) - 1)

    def _continues(self, after: str) -> bool:
        """Whether someone has added lines of their own to the block."""
        line = after.lstrip("\n").partition("\n")[0]
        if self.block.startswith("- "):
            return line.startswith((" ", "\t"))
        return bool(line.strip()) and not (HEADING.match(line) or RULE.match(line) or line.startswith("<!--"))

    def is_applied(self, text: str) -> bool:
        return not super().is_applied(text)

    def inverse(self) -> Step:
        return Append(**asdict(self))


@dataclass(frozen=True, kw_only=True)
class ChangeRule(Step):
    """Rewrites one rule of a topic or of a project's lessons, if it still reads as it did."""

    kind = "rule"
    before: str
    after: str
    index: int = 0
    """Its place among the file's rules, which tells identical ones apart."""
    twins: int = 0
    twins_after: int = 0
    """How many other rules read as `before`, and as `after`."""

    def _spans(self, text: str, source: str) -> dict[int, tuple[int, int]]:
        from lessonloop.core.store.rule_sections import rule_spans

        spans = enumerate(rule_spans(text, local=bool(self.project)))
        return {index: span for index, span in spans if text[slice(*span)] == source}

    def applied_to(self, text: str) -> str:
        spans = self._spans(text, self.before)
        if not spans:
            raise Refusal(f"That rule in {self.file} was edited since.")
        start, end = spans[min(spans, key=lambda index: abs(index - self.index))]
        return text[:start] + self.after + text[end:]

    def fitted(self, text: str) -> Step:
        befores, afters = (len(self._spans(text, each)) for each in (self.before, self.after))
        return replace(self, twins=befores - 1, twins_after=afters)

    def is_applied(self, text: str) -> bool:
        return len(self._spans(text, self.after)) > self.twins_after

    def inverse(self) -> Step:
        return replace(
            self, before=self.after, after=self.before, twins=self.twins_after, twins_after=self.twins
        )


def _without_common_entries(old: ErrorClass, new: ErrorClass) -> tuple[str, str]:
    """Where only entries were added, the two sections cut down to the heading and the last entries.

    A step is applied as a merge, so these do the same, and the log does not grow with the class.
    """
    listed, last = old.value("manifestations"), old.manifestations[-1:]
    if last and new.value("manifestations").startswith(listed):
        heading = ErrorClass(old.source.partition("\n")[0])
        kept = listed[slice(*last[0].span)]
        added = new.value("manifestations")[len(listed) :]
        before, after = (heading.with_value("manifestations", text) for text in (kept, kept + added))
        with suppress(Conflict):
            if merge(before, after, old) == new and merge(after, before, new) == old:
                return before.source, after.source
    return old.source, new.source


@dataclass(frozen=True, kw_only=True)
class ChangeLines(Step):
    """Rewrites whole lines of a user's own file, wherever they have moved to. It is never committed.

    For a file outside the registered projects, `project` is empty and `file` is absolute.
    """

    kind = "lines"
    before: list[str]
    after: list[str]
    line: int
    """Where they began, from 1. Of several identical places, the nearest is meant."""
    counts: tuple[int, int] = (0, 0)
    counts_after: tuple[int, int] = (0, 0)
    """How many places read as `before`, and how many as `after`: until the step is applied, and then."""

    @classmethod
    def of(
        cls, text: str, first: int, last: int, new: list[str], *, project: str = "", file: str
    ) -> "ChangeLines":
        """Puts `new` in place of lines `first` to `last` of `text`. With none, it removes them."""
        from lessonloop.core.base.secrets import find_secrets

        lines = text.split("\n")
        if not 1 <= first <= last <= len(lines):
            raise Refusal(f"{file} has no line {last}.")
        start, end = first - 1, last
        if not new:
            # A line of text beside them tells an undo where they stood.
            above = next((at for at in reversed(range(start)) if lines[at].strip()), None)
            below = next((at for at in range(end, len(lines)) if lines[at].strip()), len(lines) - 1)
            start, end = (start, below + 1) if above is None else (above, end)
        before, after = lines[start:end], [*lines[start : first - 1], *new, *lines[last:end]]
        if before == after:
            raise Refusal(f"Line {first} of {file} already reads that way.")
        # The log keeps both wordings as they are.
        if find_secrets("\n".join(before + after)):
            raise Refusal(f"Line {first} of {file} is at what looks like a secret. Change it by hand.")
        return cls(project=project, file=file, before=before, after=after, line=start + 1)

    @staticmethod
    def _places(lines: list[str], wanted: list[str]) -> list[int]:
        return [at for at in range(len(lines)) if lines[at : at + len(wanted)] == wanted]

    def _counts(self, text: str) -> tuple[int, int]:
        lines = text.split("\n")
        return len(self._places(lines, self.before)), len(self._places(lines, self.after))

    def applied_to(self, text: str) -> str:
        lines = text.split("\n")
        places = self._places(lines, self.before)
        if not places:
            raise Refusal(f"Line {self.line} of {self.file} was edited since.")
        start = min(places, key=lambda at: abs(at + 1 - self.line))
        return "\n".join([*lines[:start], *self.after, *lines[start + len(self.before) :]])

    def fitted(self, text: str) -> Step:
        return replace(self, counts=self._counts(text), counts_after=self._counts(self.applied_to(text)))

    def is_applied(self, text: str) -> bool:
        befores, afters = self._counts(text)
        return befores < self.counts[0] or afters > self.counts[1]

    def inverse(self) -> Step:
        counts, counts_after = self.counts_after[::-1], self.counts[::-1]
        return replace(self, before=self.after, after=self.before, counts=counts, counts_after=counts_after)


@dataclass(frozen=True, kw_only=True)
class ChangeClass(Step):
    """Adds a class (no `before`), changes it, or withdraws it (no `after`), with its summary row."""

    kind = "class"
    file: str = CATALOG
    before: str
    after: str
    row_before: str | None = None
    row_after: str | None = None

    @classmethod
    def of(cls, catalog: Catalog, new: ErrorClass) -> "ChangeClass":
        old = catalog.find(new.id)
        changed = catalog.replacing(new) if old else catalog.adding(new)
        written = changed.find(new.id)
        if written is None or len(changed.classes) != len(catalog.classes) + (old is None):
            raise Refusal(f"{new.id} would not read back as one class. Check its headings and code fences.")
        before, after = _without_common_entries(old, written) if old else ("", written.source)
        return cls(before=before, after=after, row_before=catalog.row(new.id), row_after=changed.row(new.id))

    @property
    def class_id(self) -> str:
        return ErrorClass(self.before or self.after).id

    def applied_to(self, text: str) -> str:
        catalog, identifier = Catalog(text), self.class_id
        if not self.before:
            if catalog.find(identifier):
                raise Refusal(f"The catalog already has a {identifier}.")
            return catalog.adding(ErrorClass(self.after)).text
        current = catalog.get(identifier)
        if not self.after:
            if current.source != self.before:
                raise Conflict(current, "text")
            return catalog.withdrawing(identifier).text
        changed = catalog.replacing(merge(ErrorClass(self.before), ErrorClass(self.after), current))
        if self.row_after and catalog.row(identifier) == self.row_before:
            return changed.with_row(identifier, self.row_after).text
        return changed.text

    def is_applied(self, text: str) -> bool:
        current = Catalog(text).find(self.class_id)
        if current is None or not self.after:
            return current is None and not self.after
        if not self.before:
            # Someone may have given that number to a class of their own meanwhile.
            ours = ErrorClass(self.after)
            return current.title == ours.title or current.statement == ours.statement
        try:
            return merge(ErrorClass(self.before), ErrorClass(self.after), current) == current
        except Conflict:
            return False

    def inverse(self) -> Step:
        return replace(
            self, before=self.after, after=self.before, row_before=self.row_after, row_after=self.row_before
        )
