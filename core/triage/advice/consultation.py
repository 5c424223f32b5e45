"""Asking the advisor about open lessons, batch by batch. Whatever goes wrong costs only that advice."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.advisor.advisor import Advisor
from lessonloop.core.advisor.process import Cancelled
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.book import drop_outdated, keep, key_of, read_book
from lessonloop.core.triage.advice.opinion import Advice, read_answer
from lessonloop.core.triage.advice.prompts import Prompts, label_of
from lessonloop.core.triage.suggestions import Suggester

MOST_PARTS = 6
FAILURES_IN_A_ROW = 2
_MOST_PROBLEMS = 5


def unadvised(workspace: Workspace, lessons: Iterable[Lesson]) -> list[Lesson]:
    book = read_book(workspace)
    return [lesson for lesson in lessons if book.on(lesson.text) is None]


def _alternating(rankings: Iterable[Sequence[str]]) -> list[str]:
    """Everyone's first choice, then everyone's second, and so on."""
    return list(dict.fromkeys(each for turn in zip_longest(*rankings) for each in turn if each))


class Consultation:
    """One thread takes the steps. Another may read the counts, and cancel."""

    def __init__(
        self, workspace: Workspace, advisor: Advisor, lessons: Sequence[Lesson], suggester: Suggester
    ) -> None:
        self.advisor = advisor
        self.total = len(lessons)
        self.done = self.advised = 0
        self.problems: list[str] = []
        self.note = ""
        """Says so if the advisor was not shown every class."""
        self.cancelled = threading.Event()
        self._workspace = workspace
        self._suggester = suggester
        self._waiting: dict[str, list[Lesson]] = {}
        for lesson in lessons:
            self._waiting.setdefault(lesson.text, []).append(lesson)
        self._failures = 0
        self._is_prepared = False

    def step(self) -> bool:
        """Asks about one batch, keeps the advice, and says whether there is more to do."""
        try:
            self._prepare()
            self._skip_sorted()
            if self._waiting:
                self._ask_about_next()
        except Cancelled:
            return False
        except Refusal as refusal:
            self._complain(str(refusal))
            return False
        if self._waiting and self._failures >= FAILURES_IN_A_ROW:
            self.problems.append(
                f"The rest was not sent, as {FAILURES_IN_A_ROW} batches in a row had failed."
            )
            return False
        return bool(self._waiting)

    def first_prompts(self) -> Iterator[str]:
        """All that would be sent. A closing round for a split catalog only repeats some of it."""
        prompts = Prompts(self._workspace.catalog(), self.advisor.prompt_size)
        for batch in prompts.batches(self._waiting):
            for part in self._parts(prompts, batch):
                yield self.advisor.as_sent(prompts.prompt(batch, part))

    def _prepare(self) -> None:
        if self._waiting and not self._is_prepared:
            self.advisor.require_program()
            drop_outdated(self._workspace)
            self._is_prepared = True

    def _skip_sorted(self) -> None:
        """The operator keeps working meanwhile, and a lesson that is sorted need not leave the machine."""
        gone = self._workspace.log.refreshed().sorted
        for text in [text for text, twins in self._waiting.items() if all(each.id in gone for each in twins)]:
            self.total -= len(self._waiting.pop(text))

    def _ask_about_next(self) -> None:
        catalog = self._workspace.catalog()
        prompts = Prompts(catalog, self.advisor.prompt_size)
        batch = next(prompts.batches(self._waiting))
        advice = self._advice_on(prompts, batch)
        keep(self._workspace, {key_of(text): each for text, each in advice.items()}, catalog)
        self._failures = 0 if advice else self._failures + 1
        self.advised += sum(len(self._waiting[text]) for text in advice)
        self.done += sum(len(self._waiting.pop(text)) for text in batch)

    def _parts(self, prompts: Prompts, batch: list[str]) -> list[list[str]]:
        """Splitting comes before shortlisting: a shortlist has the blind spots of word matching."""
        parts = prompts.parts(batch, prompts.classes)
        if len(parts) <= MOST_PARTS:
            return parts
        ranked = _alternating([each.error_class.id for each in self._suggester.rank(text)] for text in batch)
        parts = prompts.parts(batch, (each for each in ranked if each in prompts.classes))[:MOST_PARTS]
        self.note = (
            f"The catalog is too large for {MOST_PARTS} prompts: the advisor saw about "
            f"{sum(map(len, parts)):,} of its {len(prompts.classes):,} classes, shortlisted by words."
        )
        return parts

    def _advice_on(self, prompts: Prompts, batch: list[str]) -> dict[str, Advice]:
        parts = self._parts(prompts, batch)
        rounds = []
        for part in parts:
            rounds.append(self._round(prompts, batch, part))
            # Advice that missed a part could say "no class fits" of classes that it never saw.
            if not (batch := list(rounds[-1])):
                return {}
        # Each part's favourites meet in a closing round, for those lessons that have them in several.
        named = {text: [each[text] for each in rounds if each[text].classes] for text in batch}
        advice = {text: (named[text] or [rounds[0][text]])[0] for text in batch if len(named[text]) < 2}
        if disputed := [text for text in batch if text not in advice]:
            finalists = _alternating(each.classes for text in disputed for each in named[text])
            advice |= self._round(prompts, disputed, prompts.parts(disputed, finalists)[0])
        return advice

    def _round(self, prompts: Prompts, batch: list[str], classes: list[str]) -> dict[str, Advice]:
        texts = {label_of(text): text for text in batch}
        try:
            answer = self.advisor.ask(prompts.prompt(batch, classes), self.cancelled)
            advice, problems = read_answer(answer, texts, classes)
        except Cancelled:
            raise
        except Refusal as refusal:
            advice, problems = {}, [str(refusal)]
        for problem in problems:
            self._complain(problem)
        return {text: advice[label] for label, text in texts.items() if label in advice}

    def _complain(self, problem: str) -> None:
        if problem not in self.problems and len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(problem)

    @property
    def shortfall(self) -> str:
        """What went wrong and what that means; empty if nothing did."""
        left = self.total - self.advised
        kept = f"{counted(left, 'lesson keeps', 'lessons keep')} the ranking by words."
        return " ".join([*self.problems, *([kept] if left else [])]) if self.problems else ""
