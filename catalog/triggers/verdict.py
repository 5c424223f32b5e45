"""What the evaluator makes of one event. On the hook path: imports nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Body, TriggerId


class Firing:
    """A trigger that matched or ran out of time. `index` is its place in its class, from 0.

    `outcome` is one of:
    asked      its class's question is in the verdict's text
    held_back  over the cap on questions
    repeated   silent, as the question was asked a short while ago
    passed     a pause that lets the repeat of its call through
    timed_out  one of its regexes was too slow, so it did not act
    unchecked  its conditions hold, and its `check`, which has not been run, would decide
    """

    __slots__ = ("class_id", "fingerprint", "index", "mode", "outcome")

    def __init__(self, class_id: str, index: int, fingerprint: str, mode: str, outcome: str) -> None:
        self.class_id = class_id
        self.index = index
        self.fingerprint = fingerprint
        self.mode = mode
        self.outcome = outcome

    def __repr__(self) -> str:
        return f"Firing({self.class_id}, trigger {self.index}, {self.mode}, {self.outcome})"


class Verdict:
    """
    deny     the call must not run, and `text` is the reason
    questions, effect  a line for each class that asks, and the one that says what became of the call
    firings  in the order block, pause, ask, then class id
    changed  the memory must be stored
    checks   those of the `unchecked` firings, by fingerprint
    """

    __slots__ = ("changed", "checks", "deny", "effect", "firings", "questions")

    def __init__(self) -> None:
        self.deny = False
        self.questions: list[str] = []
        self.effect = ""
        self.firings: list[Firing] = []
        self.changed = False
        self.checks: dict[str, Body] = {}

    @property
    def text(self) -> str:
        """For the model, exactly; empty when there is nothing to say."""
        return "\n".join(filter(None, [*self.questions[:1], self.effect, *self.questions[1:]]))

    @property
    def blocked(self) -> bool:
        """Denied for good, and not only paused."""
        return any(firing.mode == "block" and firing.outcome == "asked" for firing in self.firings)

    def record(self, trigger: "TriggerId", outcome: str) -> None:
        firing = Firing(
            trigger["class_id"], trigger["index"], trigger["fingerprint"], trigger["mode"], outcome
        )
        self.firings.append(firing)
