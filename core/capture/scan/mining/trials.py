"""Trying predictors on the shell calls of the history."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from lessonloop.core.capture.scan.mining.digest import PastStep
from lessonloop.core.capture.scan.mining.history import History, Tally
from lessonloop.core.capture.scan.mining.predictors import TWO_OPERANDS, Predictor, common_head, features_of
from lessonloop.core.clients.past.commands import Command

_LEAST_PRECISION = 0.8
_LEAST_MATCHES = 3
_MOST_FEATURES = 12


def calls_in(tallies: Iterable[Tally]) -> int:
    return sum(each.fine + each.wrong for each in tallies)


class Trials:
    def __init__(self, history: History) -> None:
        self._history = history
        self._by_head: dict[tuple[str, str], list[Tally]] = {}

    def near(self, head: Command, projects: Iterable[str]) -> list[Tally]:
        """The command lines that have the head's words in them."""
        text = " ".join(head)
        tallies = []
        for project in projects:
            if (project, text) not in self._by_head:
                wider = self.near(head[:-1], [project]) if head[1:] else self._history.shell[project].values()
                self._by_head[project, text] = [each for each in wider if text in each.text]
            tallies += self._by_head[project, text]
        return tallies

    def matched(self, predictor: Predictor, projects: Iterable[str], most_fine: float = inf) -> list[Tally]:
        """Gives up, with nothing, once more than `most_fine` of the matching calls went well."""
        literal = predictor.feature.literal if predictor.feature else ""
        tallies = []
        for each in self.near(predictor.head, projects):
            if literal in each.text and predictor.matches(each.text):
                tallies.append(each)
                most_fine -= each.fine
                if most_fine < 0:
                    return []
        return tallies

    def best(
        self,
        wrong: dict[PastStep, Command],
        projects: Sequence[str],
        blamed: Sequence[str],
        cures: Sequence[str],
    ) -> Predictor | None:
        """The simplest that matches most of the `wrong` calls, and few others.

        `blamed` are words that the error names or that the agent took out, `cures` those that it put in.
        """
        head = common_head(list(wrong.values()))
        if not head:
            return None
        counts = Counter(each for command in wrong.values() for each in features_of(command[len(head) :]))
        features = [each for each, count in counts.most_common(_MOST_FEATURES) if count >= len(wrong) / 2]
        texts = Counter(step.text for step in wrong)
        best, best_worth = None, 0.0
        for cure in ["", *(each for each in cures if "/" not in each)]:
            for feature in [None, *features, TWO_OPERANDS]:
                predictor = Predictor(head, feature, cure)
                tallies = self.matched(predictor, projects, most_fine=len(wrong) / 2)
                calls, fine = calls_in(tallies), sum(each.fine for each in tallies)
                own = sum(texts[each.text] for each in tallies)
                if (
                    own < max(_LEAST_MATCHES, len(wrong) / 2, calls / 2)
                    or calls - fine < _LEAST_PRECISION * calls
                ):
                    continue
                worth = own - 2 * fine - (0.5 if cure else 0)
                if feature:
                    worth += 0.2 if feature.literal in blamed or feature.raw else -0.2
                if worth > best_worth:
                    best, best_worth = predictor, worth
        return best
