"""One rule that agents always load, with all that is known of it."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from lessonloop.catalog.markdown import one_line, shorten
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.guard.symptoms.rates import Rate, Verdict
from lessonloop.core.spread.instructions.loading import InstructionFile, tokens_in
from lessonloop.core.spread.instructions.pointers import pointer_for
from lessonloop.core.spread.instructions.reading import Passage
from lessonloop.core.spread.instructions.shapes import TriggerDraft

POINTER = re.compile(r"\blessonloop (C-\d+)")
"""What is left of a rule once it has shrunk."""


@dataclass
class Breaches:
    """In the project's past conversations."""

    total: Rate
    split: tuple[Rate, Rate] | None
    """Before and after the rule was written. None if git cannot say when that was."""
    chances: tuple[int, ...]
    """For "X before Y": how often Y was run, in all, before and after. Else empty."""
    samples: list[str]


@dataclass
class Instruction:
    file: InstructionFile
    passage: Passage
    problems: list[str] = field(default_factory=list)
    draft: TriggerDraft | None = None
    written: datetime | None = None
    """Looked up only for a rule with a draft."""
    breaches: Breaches | None = None
    note: str = ""
    """Why there is no draft of the advisor's."""
    is_dropped: bool = False
    """The advisor gave a draft, and it failed a test."""
    class_id: str = ""
    """The class that it was turned into."""
    verdict: Verdict = "unobserved"
    """Of that class."""

    def drop_draft(self, reason: str) -> None:
        self.draft, self.is_dropped = None, True
        self.note = shorten(f"The advisor's draft was dropped: {reason}", 240)

    @property
    def place(self) -> str:
        return f"{self.file.name}:{self.passage.line}"

    @cached_property
    def id(self) -> str:
        """It stays when the rule moves, or is wrapped in another way."""
        return digest(one_line(self.passage.prose), one_line(self.passage.code))[:8]

    @cached_property
    def words(self) -> str:
        """On one line, and masked."""
        commands = [f"`{command}`" for _, command in self.passage.commands()]
        code = ", ".join(commands) if self.draft or self.problems or not self.passage.prose else ""
        return mask(one_line(f"{self.passage.prose} {code}") or one_line(self.passage.code))

    @property
    def in_context(self) -> str:
        """Its words, after the heading or lead-in that its draft was read from."""
        return f"{mask(one_line(self.draft.context)) if self.draft else ''} {self.words}".strip()

    @property
    def tokens(self) -> int:
        return tokens_in(self.passage.text)

    @property
    def clients(self) -> list[str]:
        return self.file.clients_at(self.passage.line)

    @property
    def is_pointer(self) -> bool:
        return bool(POINTER.search(self.passage.prose))

    @property
    def usual_pointer(self) -> str:
        """Empty for the advisor's draft: nobody can tell how much of the rule that checks."""
        if self.draft is None or self.draft.shape == "advisor":
            return ""
        return pointer_for(self.passage, self.draft, self.class_id)

    @property
    def can_shrink(self) -> bool:
        return not self.obstacle_to_shrinking

    @property
    def obstacle_to_shrinking(self) -> str:
        if self.is_pointer:
            return f"{self.place} is already a pointer."
        if not (self.class_id and self.draft):
            return f"No class checks {self.place}, so the rule is still needed. Arm it first."
        if self.draft.is_wider:
            return "The rule has a condition that its trigger cannot check, so its words are still needed."
        if self.passage.text.lstrip().startswith("|"):
            return "The rule is a row of a table. Shorten it by hand."
        if tokens_in(self.usual_pointer) >= self.tokens:
            return "The rule is no longer than a pointer would be, so it may as well stay."
        if self.verdict == "recurred":
            return f"{self.class_id} has not held: the rule was broken again since it was armed."
        if self.verdict != "held":
            return (
                f"It is too early to tell whether {self.class_id} holds. `lessonloop scan` counts new work."
            )
        return ""
