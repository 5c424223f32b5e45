"""How the figures are drawn."""

from collections.abc import Iterator
from datetime import date, timedelta

from lessonloop.catalog.measures import SCOPES, STRENGTHS
from lessonloop.core.classes.history import History
from lessonloop.core.guard.backtest.report import NOISY_RATE
from lessonloop.core.health import answers, wording
from lessonloop.core.health.attention import Concern
from lessonloop.core.health.stats import Stats
from lessonloop.tui.classes.views import named
from lessonloop.tui.health import plots
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, meter, prose

_TONES = {
    "recurred": "bad",
    "occurred": "bad",
    "overridden": "warn",
    "noisy": "bad",
    "unarmed": "warn",
    "unverified": "warn",
    "silent": "muted",
}
_DELAYS = (("same day", 0), ("1–3 days", 3), ("4–14 days", 14), ("longer", date.max.toordinal()))
_MOST_ROWS = 8
_LABEL = 22


def concern_row(concern: Concern, history: History) -> list[Block]:
    reason = ink((f"{concern.reason:11}", _TONES[concern.reason]))
    return [ink(reason, named(history.error_class)), ink(" " * 11, (concern.detail, "muted"))]


def figure_blocks(stats: Stats, agreement: str, width: int, is_roomy: bool) -> Iterator[Block]:
    """Where room is short, all the figures come before the first plot."""
    sections = (
        ("Between recurrences", wording.mtbr_in_words(stats), _timelines(stats, width)),
        ("To the shared layer", wording.delay_in_words(stats), _delays(stats)),
        ("Firing rates", wording.calls_in_words(stats), _firings(stats, width)),
    )
    yield Hang(ink(), ink((answers.lead(stats), "strong" if answers.answers_of(stats) else "muted")), 2)
    yield from [BLANK] if is_roomy else []
    yield Spread(ink((wording.headline(stats), "strong")), plots.share_plot(stats.overall, 20))
    yield from [BLANK] if is_roomy else []
    yield from _grid(stats, width)
    for label, words, _ in () if is_roomy else sections:
        yield field(label, words, _LABEL, "strong")
    for label, words, plot in sections:
        if (lines := list(plot)) or is_roomy:
            yield from (BLANK, field(label, words if is_roomy else "", _LABEL, "strong"), *lines)
    if agreement:
        yield from (BLANK, ink(agreement))
    if caveats := list(wording.caveats(stats)):
        yield BLANK
        yield from (Hang(ink(("! ", "warn")), prose(each, "muted")) for each in caveats)


def _grid(stats: Stats, width: int) -> Iterator[Block]:
    column = min(22, (width - 13) // 3)
    bar = max(3, column - 13)
    yield ink(" " * 13, *((name.ljust(column), "muted") for name in (*SCOPES, "either scope")))
    for strength in (*STRENGTHS, ""):
        cells = (plots.share_cell(stats.among(strength, scope), bar, column) for scope in (*SCOPES, ""))
        if not strength:
            cells = (plots.share_cell(stats.among(scope=scope), bar, column) for scope in SCOPES)
        yield Spread(ink(((strength or "any strength").ljust(13), "muted"), *cells), ink())


def _timelines(stats: Stats, width: int) -> Iterator[Block]:
    """The classes that recur most often."""
    measured = sorted((each for each in stats.histories if each.measures), key=lambda h: -len(h.recurrences))
    if shown := measured[:_MOST_ROWS]:
        first, last = plots.span_of(shown, date.today())
        room = max(22, width - 17)
        for history in shown:
            # That nobody filed a recurrence does not show that the measure held.
            mtbr = "–" if history.mtbr_days is None else f"{history.mtbr_days:.0f} d"
            figure = ink(mtbr.rjust(7))
            plot = plots.timeline(history, first, last, room)
            yield Spread(ink((f"{history.error_class.id:8}", "name"), plot), figure)
        yield ink(" " * 8, plots.axis(first, last, room))
        more = len(measured) - len(shown)
        yield Spread(ink(" " * 8, plots.LEGEND), ink((f"and {more:,} more" if more else "", "muted")))


def _delays(stats: Stats) -> Iterator[Block]:
    days, below = stats.delays.days, -1
    for label, most in _DELAYS if days else ():
        count = sum(below < each <= most for each in days)
        yield ink((f"{label:13}", "muted"), meter(count / len(days), 24, "name", "■·"), f" {count:,}")
        below = most


def _firings(stats: Stats, width: int) -> Iterator[Block]:
    activity = stats.activity
    days = [activity.since + timedelta(step) for step in range((activity.today - activity.since).days + 1)]
    rates = [(activity.rate(each.error_class.id) or 0, each.error_class) for each in stats.histories]
    for rate, error_class in sorted(rates, key=lambda pair: -pair[0])[:_MOST_ROWS]:
        if rate:
            tone = "bad" if rate > NOISY_RATE else "name"
            spark = plots.sparkline([activity.of(error_class.id).by_day[day] for day in days], tone)
            # The title's line keeps each plot apart from the next.
            yield Spread(named(error_class), ink(f"{rate:7.1%}"))
            yield Spread(ink(" " * 6, spark), ink())


def history_blocks(history: History, stats: Stats) -> Iterator[Block]:
    """One class's incidents and measures, the latest first."""
    error_class, recurred = history.error_class, set(history.recurrences)
    yield ink((error_class.title, "strong"))
    yield field("Status", error_class.status or "?")
    if rate := stats.activity.rate(error_class.id):
        yield field("Fires", f"{rate:.1%}, last on {stats.activity.of(error_class.id).last}")
    observed = stats.observed[error_class.id]
    yield field("Observed", answers.verdict_in_words(observed))
    if pauses := answers.pauses_in_words(observed):
        yield field("Pauses", pauses)
    yield BLANK
    events = [
        (each.day, ink(plots.RECURRENCE if each in recurred else plots.INCIDENT, f" {each.key}"))
        for each in history.incidents
    ]
    events += [
        (day, ink(plots.MEASURE, f" measure: {measure.label}")) for day, measure, *_ in history.measures
    ]
    events.sort(key=lambda event: event[0])
    for day, what in reversed(events):
        yield field(str(day), what)
    yield from (field("undated", ink(plots.INCIDENT, f" {key}")) for key in history.undated)
