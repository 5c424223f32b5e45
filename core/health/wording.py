"""The figures in words, the same on the command line and on the Health page."""

from collections.abc import Iterator, Sequence

from lessonloop.catalog.wording import counted
from lessonloop.core.health.stats import Share, Stats

_MOST_NAMED = 5


def share_in_words(share: Share) -> str:
    return f"{share.recurred} of {share.measured}" if share.measured else "–"


def days_in_words(days: float) -> str:
    figure = f"{days:.1f}".removesuffix(".0")
    return f"{figure} {'day' if figure == '1' else 'days'}"


def headline(stats: Stats) -> str:
    overall = stats.overall
    if overall.rate is None:
        return "No class has a dated measure yet"
    classes = "class" if overall.measured == 1 else "classes"
    return f"{share_in_words(overall)} measured {classes} recurred ({overall.rate:.0%})"


def mtbr_in_words(stats: Stats) -> str:
    if stats.mtbr_days is None:
        return "not known yet" if stats.overall.recurred else "no recurrence yet"
    return f"{days_in_words(stats.mtbr_days)} on average, over {counted(len(stats.gaps), 'gap')}"


def delay_in_words(stats: Stats) -> str:
    delays = stats.delays
    if delays.median is None:
        return "known for no incident yet"
    known = len(delays.days)
    return f"{days_in_words(delays.median)}, the median of {counted(known, 'incident')}" + (
        f"; unknown for {delays.unknown:,}" if delays.unknown else ""
    )


def calls_in_words(stats: Stats) -> str:
    activity = stats.activity
    if not any(activity.among.values()):
        return f"no call reached the hook in the last {(activity.today - activity.since).days + 1} days"
    fired = sum(activity.fired(each.error_class.id) for each in stats.histories)
    return f"{counted(fired, 'firing')} in {counted(activity.among['calls'], 'call')} since {activity.since}"


def caveats(stats: Stats) -> Iterator[str]:
    """What the figures leave out."""
    if undated := stats.undated:
        yield f"Undated, and so left out: {_some(list(map(str, undated)))}."
    for project in stats.yearless:
        command = f"lessonloop class year YEAR --project {project}"
        yield f"The journals of {project} have dates with no year. Give it once: `{command}`."
    if unplaced := stats.unplaced:
        yield f"No measure with a date, and so not measured: {_some(unplaced)}."
    for key, places in list(stats.ambiguous.items())[:_MOST_NAMED]:
        yield f"{key} fits {len(places)} journal entries: {_some(places)}. Renumber all but one."
    if len(stats.ambiguous) > _MOST_NAMED:
        yield f"{len(stats.ambiguous) - _MOST_NAMED} more keys fit two entries; `stats --json` lists them."
    yield from stats.problems


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
