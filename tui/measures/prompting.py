"""Opening the dialog of a recurrence by itself: only in a pause, so that it takes no key meant for a page."""

from functools import partial

from lessonloop.core.classes.review import NothingToAnswer, Review, review_of
from lessonloop.core.store.decision_log import Decision
from lessonloop.tui.bench import Bench
from lessonloop.tui.measures.recurrence import RecurrenceDialog

PAUSE_SECONDS = 0.4


def ask_about_recurrences(bench: Bench, decision: Decision) -> None:
    waiting = dict.fromkeys(each["class"] for each in decision.details["recurrences"] if not each["answered"])
    for identifier in waiting:
        _await_pause(bench, identifier, decision)


def _await_pause(bench: Bench, identifier: str, decision: Decision) -> None:
    """The review is read at the end of the pause: by then the decision may have been undone or answered."""
    again, keys_seen = partial(_await_pause, bench, identifier, decision), bench.keys_seen

    def is_busy() -> bool:
        return len(bench.screen_stack) > 1 or bench.focused is not None

    def reviewed(review: Review) -> None:
        if decision.undone:
            return
        if bench.keys_seen != keys_seen or is_busy():
            again()
        else:
            bench.push_screen(RecurrenceDialog(review, decision.number))

    def failed(error: Exception) -> None:
        if not isinstance(error, NothingToAnswer):
            bench.complain(error)

    if is_busy():
        bench.set_timer(PAUSE_SECONDS, again)
    else:
        read = partial(review_of, bench.workspace, identifier)
        bench.background.read(f"recurrence of {identifier}", read, reviewed, failed, PAUSE_SECONDS)
