"""Asking the advisor about the class in sight. Moving on calls the question off."""

import threading
from collections.abc import Callable

from lessonloop.core.advisor.advisor import Advisor
from lessonloop.core.guard.arming.advice import ask_advisor
from lessonloop.core.guard.arming.choices import TriggerChoices
from lessonloop.core.guard.arming.offers import Offer
from lessonloop.tui.bench import Bench
from lessonloop.tui.widgets.ink import Block, Hang, ink

# Long enough to pass over a class without paying for a prompt.
LINGER_SECONDS = 1.0


class Advising:
    def __init__(self, bench: Bench, redraw: Callable[[], object]) -> None:
        self.advisor: Advisor | None = None
        self._bench = bench
        self._redraw = redraw
        self._subject: TriggerChoices | None = None
        self._cancelled = threading.Event()
        self._state = ("", "")

    def follow(self, choices: TriggerChoices | None, *, again: bool = False) -> None:
        if choices is self._subject and not again:
            return
        self._cancelled.set()
        self._bench.background.cancel("arming advice")
        self._subject, self._state, advisor = choices, ("", ""), self.advisor
        if not (choices and advisor and choices.offers[0].prose):
            return
        if not again and any(each.source == "advisor" for each in choices.offers):
            return
        self._cancelled = cancelled = threading.Event()
        self._state = (f"Asking {advisor.name} about this class. {advisor.destination}", "muted")

        def answered(result: Offer | Exception) -> None:
            if isinstance(result, Offer):
                choices.add_offer(result)
                self._state = (
                    f"The advisor's draft is in: {self._bench.keymap.key('drafts.other_draft')} shows it.",
                    "good",
                )
            else:
                self._state = (f"{result} The other drafts stand.", "warn")
            self._redraw()

        def ask() -> Offer:
            return ask_advisor(self._bench.workspace, advisor, choices.task.error_class, cancelled)

        self._bench.background.read(
            "arming advice", ask, answered, answered, delay=0 if again else LINGER_SECONDS
        )

    def blocks(self) -> list[Block]:
        return [Hang(ink(), ink(self._state), 2)] if self._state[0] else []
