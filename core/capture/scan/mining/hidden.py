"""Failures behind a pipe that no one call shows, and that the history as a whole does."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lessonloop.core.capture.scan.mining.digest import Digest, PastStep, mark
from lessonloop.core.capture.scan.mining.messages import read_message
from lessonloop.core.clients.past.commands import commands_of, only_views, program

_LEAST_WORDS_ALONE = 3
_STEPS_TO_REACT = 4


class HiddenFailures:
    """`harmless` has the marks of lines that commands also print when they are sure to have succeeded."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        self._errors: dict[int, tuple[str, set[str]]] = {}
        failed: Counter[int] = Counter()
        unsure: Counter[int] = Counter()
        fine: Counter[int] = Counter()
        doubts: dict[int, dict[str, bool]] = defaultdict(dict)
        for digest in digests:
            for index, step in enumerate(digest.steps):
                if step.marks:
                    (unsure if step.unsure else fine).update(step.marks)
                if step.kind != "shell" or not step.errors:
                    continue
                if step.how == "failed":
                    failed[mark(step.errors[0])] += self._note_error(step)
                elif step.how == "fine":
                    reactions, name = doubts[mark(step.errors[0])], digest.conversation
                    later = digest.steps[index + 1 : index + 1 + _STEPS_TO_REACT]
                    reactions[name] = reactions.get(name) or _was_tried_again(step, later)
        self.harmless = {key for key, count in fine.items() if count > max(1, failed[key] / 10)}
        for key in list(self._errors):
            if key in self.harmless or failed[key] < max(2, unsure[key] / 2):
                del self._errors[key]
        self._heeded = {
            key
            for key, reactions in doubts.items()
            if sum(reactions.values()) >= max(2, 0.6 * len(reactions)) or failed[key] >= len(reactions)
        } - self.harmless

    def _note_error(self, step: PastStep) -> int:
        """Gives how much the first line of the call's error counts as a sign of failure."""
        message = read_message(step.errors[0])
        if not message.words or message.is_missing or message.is_located:
            return 0
        if len(step.errors) > 1:
            return 1
        self._errors.setdefault(mark(message.line), (message.template, set()))[1].update(_programs(step))
        return 1 if len(message.words) < _LEAST_WORDS_ALONE else 2

    def judged(self, step: PastStep) -> PastStep:
        """It failed if it printed what the same program fails with elsewhere, or what agents act upon."""
        if step.errors and mark(step.errors[0]) in self._heeded:
            return step._replace(how="failed")
        for each in step.marks:
            # Its own line was not kept, so it gets the words that all such lines have.
            line, programs = self._errors.get(each, ("", set()))
            if line and programs & _programs(step):
                return step._replace(how="failed", errors=(line,))
        return step


def _programs(step: PastStep) -> set[str]:
    commands = commands_of(step.text)
    return set(map(program, [each for each in commands if not only_views(each)] or commands[:1]))


def _was_tried_again(step: PastStep, later: list[PastStep]) -> bool:
    """Whether the same program ran again at once, and no longer said that."""
    for other in later:
        if other.kind == "shell" and _programs(other) & _programs(step):
            return mark(step.errors[0]) not in map(mark, other.errors)
    return False
