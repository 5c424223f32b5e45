"""The result of a backtest."""

from collections import Counter
from dataclasses import dataclass, field

NOISY_RATE = 0.2
"""Rule 8: a trigger that fires more often than this must be narrowed."""


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


ENDINGS = ("failed", "refused", "blocked", "fine", "unknown")
"""How a past call ended. It was `refused` by the person, or `blocked` by a permission or a hook."""


def population_of(on: str) -> str:
    """What a trigger on this event is measured among."""
    return {"stop": "answers", "prompt": "prompts"}.get(on, "calls")


@dataclass
class TriggerResult:
    class_id: str
    index: int
    on: str
    mode: str
    tools: list[str]
    has_check: bool = False
    """A backtest runs none, so `fired` counts the calls on which it would have been run."""
    is_replayable: bool = True
    """Not with `new_file`: the hook asks the disk, and only some results say what it held then."""
    fired: int = 0
    """Matches, also those that stay silent because the question was just asked or the call was repeated."""
    spoke: int = 0
    interrupted: int = 0
    timed_out: int = 0
    among: int = 0
    """All calls; for `stop` all answers, and for `prompt` all prompts."""
    among_tool: int = 0
    """Those of `among` that used one of the trigger's tools."""
    samples: list[str] = field(default_factory=list)
    """A few different hits from all over the history, each on one line, with secrets masked."""
    endings: Counter[str] = field(default_factory=Counter)
    """How the calls that it matched ended, by the names in ENDINGS."""

    @property
    def ended(self) -> dict[str, int]:
        """Empty for a trigger that matches no calls."""
        if population_of(self.on) != "calls":
            return {}
        return {name: self.endings[name] for name in ENDINGS} | {"unknown": self.fired - self.endings.total()}

    @property
    def rate(self) -> float | None:
        return share(self.fired, self.among)

    @property
    def tool_rate(self) -> float | None:
        return share(self.fired, self.among_tool)

    @property
    def noisy(self) -> bool:
        return (self.rate or 0) > NOISY_RATE and not self.has_check


@dataclass
class ClassResult:
    id: str
    triggers: list[TriggerResult]
    fired: int = 0
    """The calls, prompts and answers on which any of its triggers matched."""
    spoke: int = 0
    """Those on which it asked its question."""

    @property
    def rate(self) -> float | None:
        populations = {population_of(trigger.on): trigger.among for trigger in self.triggers}
        return share(self.fired, sum(populations.values()))


@dataclass
class Report:
    classes: list[ClassResult] = field(default_factory=list)
    calls: int = 0
    prompts: int = 0
    answers: int = 0
    fired: int = 0
    """Calls on which any trigger matched. On some of them the hook `spoke`, and some it `interrupted`."""
    spoke: int = 0
    interrupted: int = 0
    sent_back: int = 0
    """Answers after which a `stop` trigger cost another turn."""
    interruptions: Counter[str] = field(default_factory=Counter)
    """By conversation, its subagents included; zero for one that had none."""
    tools: set[str] = field(default_factory=set)
    """The clients' names of the tools that were called."""
    skipped_lines: int = 0
    problems: list[str] = field(default_factory=list)
    cancelled: bool = False

    @property
    def triggers(self) -> list[TriggerResult]:
        return [trigger for result in self.classes for trigger in result.triggers]

    @property
    def conversations(self) -> int:
        return len(self.interruptions)

    @property
    def interruptions_per_conversation(self) -> float | None:
        return share(self.interrupted, self.conversations)

    @property
    def most_interruptions(self) -> int:
        return max(self.interruptions.values(), default=0)
