"""Small plots, a line each. Their marks differ in shape, so they read without colour too."""

from collections.abc import Sequence
from datetime import date

from rich.text import Text

from lessonloop.core.classes.history import History
from lessonloop.core.health.bars import bar
from lessonloop.core.health.stats import Share
from lessonloop.core.health.wording import share_in_words
from lessonloop.tui.widgets.ink import ink

INCIDENT, MEASURE, RECURRENCE = ("○", "muted"), ("◆", "name"), ("✗", "bad")
LEGEND = ink(
    INCIDENT, (" incident  ", "muted"), MEASURE, (" measure  ", "muted"), RECURRENCE, (" recurrence", "muted")
)


def sparkline(values: Sequence[int], tone: str) -> Text:
    most = max(values, default=0)
    return ink(*((bar(each, most), tone if each else "faint") for each in values))


def share_plot(share: Share, width: int) -> Text:
    """What recurred, then what did not."""
    if share.rate is None:
        return ink(("·" * width, "faint"))
    recurred = min(max(round(share.rate * width), share.recurred > 0), width - (share.rate < 1))
    return ink(("■" * recurred, "bad"), ("□" * (width - recurred), "good"))


def share_cell(share: Share, plot_width: int, width: int) -> Text:
    words = f" {share_in_words(share)}" if share.measured else ""
    return ink(share_plot(share, plot_width), words.ljust(width - plot_width))


def timeline(history: History, first: date, last: date, width: int) -> Text:
    """A measure that shares a column with a recurrence is drawn just after it."""

    def column(day: date) -> int:
        return (day - first).days * (width - 2) // max(1, (last - first).days)

    start = column(history.measures[0].day) if history.measures else width
    cells = [(" " if at < start else "─", "faint") for at in range(width)]
    for incident in history.incidents:
        cells[column(incident.day)] = INCIDENT
    for incident in history.recurrences:
        cells[column(incident.day)] = RECURRENCE
    for placed in history.measures:
        at = column(placed.day)
        at += cells[at] in (INCIDENT, RECURRENCE)
        cells[at] = RECURRENCE if cells[at] == RECURRENCE else MEASURE
    return ink(*cells)


def span_of(histories: Sequence[History], today: date) -> tuple[date, date]:
    days = [today, *(each.day for history in histories for each in history.incidents)]
    days += [each.day for history in histories for each in history.measures]
    return min(days), max(days)


def axis(first: date, last: date, width: int) -> Text:
    return ink((str(first) + str(last).rjust(width - 10), "muted"))
