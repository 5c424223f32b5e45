"""Whether a trigger is proven: it fired on a real call, and stayed quiet on a real near miss.

A near miss is a call like one on which it fired: the same program and verb, the same type of file, or else
the same tool or event. Invented examples cannot show either.
"""

import os
from collections import Counter
from collections.abc import Iterable

from lessonloop.catalog.triggers.compiled import CompiledTrigger
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.registry import compile_trigger
from lessonloop.catalog.triggers.schema import NOT_CONDITIONS, Trigger
from lessonloop.catalog.triggers.shell_commands import simple_commands
from lessonloop.catalog.triggers.shell_programs import command_name
from lessonloop.catalog.triggers.subject import COMMAND_START
from lessonloop.catalog.triggers.text import case_blind
from lessonloop.catalog.triggers.verdict import Verdict

Likeness = tuple[str, str]
"""An event, and what calls that are alike share."""

_ANY_CALL = ""


class _Record:
    def __init__(self, trigger: Trigger, compiled: CompiledTrigger) -> None:
        self.literals = [literal for group in compiled["literals"][:1] for literal in group]
        self.is_only_a_tool = trigger.keys() <= NOT_CONDITIONS
        self.fired_on: Counter[Likeness] = Counter()
        self.to_compare: set[Likeness] = set()


class Proof:
    """Give it to a backtest as its `watch`."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        """Of valid triggers."""
        compiled = [(each, compile_trigger(each, "", "")) for each in triggers]
        self._records = {each["fingerprint"]: _Record(trigger, each) for trigger, each in compiled}
        self._events = {each["on"] for _, each in compiled}
        self._all: Counter[Likeness] = Counter()

    def __call__(self, event: Event, verdict: Verdict) -> None:
        if event.on not in self._events:
            return
        parts = _parts_of(event)
        likenesses = {(event.on, name) for name, _ in parts} | {(event.on, _ANY_CALL)}
        self._all.update(likenesses)
        fired = {
            each.fingerprint for each in verdict.firings if each.outcome not in ("timed_out", "unchecked")
        }
        for record in (self._records[each] for each in fired & self._records.keys()):
            record.fired_on.update(likenesses)
            # In `cd a && git push`, only the command that holds the trigger's words counts.
            telling = [name for name, text in parts if any(each in text for each in record.literals)]
            names = [_ANY_CALL] if record.is_only_a_tool else telling or [name for name, _ in parts]
            record.to_compare.update((event.on, name) for name in names)

    @property
    def proven(self) -> set[str]:
        """By fingerprint."""
        return {
            mark
            for mark, record in self._records.items()
            if any(self._all[each] > record.fired_on[each] for each in record.to_compare)
        }


def _parts_of(event: Event) -> list[tuple[str, str]]:
    """What the event is like, each with the text that says so."""
    if event.kind == "shell":
        texts = [each.text for each in simple_commands(event.call_text, event.powershell)]
        return [
            (f"shell {command_name(text.split(' '))}", COMMAND_START + case_blind(text)) for text in texts
        ]
    return [(f"{event.kind or event.tool} {os.path.splitext(event.path)[1].lower()}", "")]
