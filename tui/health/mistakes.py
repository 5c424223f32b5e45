"""How a mistake and its verdict are drawn."""

from collections.abc import Iterator

from rich.text import Text

from lessonloop.catalog.manifestations import is_empty
from lessonloop.core.guard.symptoms.rates import Rate
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.health import answers
from lessonloop.core.health.answers import Answer
from lessonloop.core.health.bars import bar
from lessonloop.core.health.series import LEGEND, MEASURE, Series, series_of
from lessonloop.core.health.stats import Stats
from lessonloop.tui.classes.views import named
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, markdown
from lessonloop.tui.widgets.lessons import KeyOf

_MARKS = {
    "recurred": ("✗", "bad"),
    "held": ("✓", "good"),
    "too_early": ("…", "muted"),
    "unobserved": ("?", "warn"),
}
_VERDICT_WIDTH = 13
_LABEL, _COLUMN = 17, 26
_PLOT_HEIGHT = 5


def lead_blocks(stats: Stats) -> Iterator[Block]:
    yield ink((answers.lead(stats), "strong"))
    if cost := answers.total_cost(stats):
        yield ink(cost)


def nothing_fixed_blocks(key: KeyOf) -> Iterator[Block]:
    yield ink(("Here you will see whether each mistake stopped.", "strong"))
    yield BLANK
    yield ink("Nothing is fixed yet. After a fix, later conversations are compared with the earlier ones.")
    yield BLANK
    yield field(key("page.inbox")[0], "go to the Inbox, and fix a mistake there", 3, "key")


def answer_row(answer: Answer, width: int) -> list[Block]:
    """The title's line keeps each plot apart from the next."""
    observed = answer.observed
    mark, tone = _MARKS[observed.verdict]
    sides = (observed.before, observed.after) if observed.after.conversations else (observed.before,)
    rates = " → ".join(f"{rate.affected:,} of {rate.conversations:,}" for rate in sides)
    series = series_of(observed, max(8, width - _VERDICT_WIDTH - len(rates) - 2))
    return [
        ink((f"{mark} {answer.label}".ljust(_VERDICT_WIDTH), tone), named(answer.error_class)),
        Spread(ink(" " * _VERDICT_WIDTH, _plot_line(series, observed)), ink(rates)),
    ]


def _plot_line(series: Series, observed: Observed, level: int = 0, height: int = 1, stretch: int = 1) -> Text:
    """One line of a plot that is `height` lines high. Level 0 is the lowest."""

    def cell(affected: int, tone: str, clean_tone: str) -> tuple[str, str]:
        return bar(affected, series.most, level, height).ljust(stretch), tone if affected else clean_tone

    before = [cell(each, "warn", "muted") for each in series.before]
    if series.after is None:
        return ink(*before)
    after = [cell(each, "bad", "good" if observed.verdict == "held" else "muted") for each in series.after]
    return ink(*before, (("│" if level else MEASURE).ljust(stretch), "name"), *after)


def answer_blocks(answer: Answer, width: int, is_roomy: bool) -> Iterator[Block]:
    observed, gap = answer.observed, [BLANK] if is_roomy else []
    if is_roomy:
        yield from (ink((answer.error_class.title, "strong")), BLANK)
    yield ink(
        (
            answers.verdict_in_words(observed),
            _MARKS[observed.verdict][1] if observed.verdict == "recurred" else "",
        )
    )
    yield from (BLANK, *_plot(observed, width), BLANK) if is_roomy else [ink((LEGEND, "muted"))]
    yield from _table(observed, is_roomy)
    if observed.measure:
        yield field("The fix", answers.fix_in_words(observed.measure), _LABEL)
        if is_roomy and not is_empty(done := answer.error_class.value("measure")):
            yield field("", markdown(done), _LABEL)
    if pauses := answers.pauses_in_words(observed):
        yield from (*gap, ink(pauses))
    affected = sorted(
        (each for each in observed.conversations if each.hits), key=lambda each: each.hits[-1].at
    )
    if example := next((hit for each in affected[-1:] for hit in each.hits if hit.text), None):
        yield from gap
        yield Hang(ink(("Last seen".ljust(_LABEL), "muted")), ink((example.text, "code")), 2)
        if example.output:
            yield Hang(ink(" " * _LABEL), ink((example.output, "muted")), 2)


def _plot(observed: Observed, width: int) -> Iterator[Block]:
    series = series_of(observed, width)
    stretch = 2 if 2 * len(str(series)) <= width else 1
    height = _PLOT_HEIGHT if series.most > 1 else 1
    for level in reversed(range(height)):
        yield Spread(_plot_line(series, observed, level, height, stretch), ink())
    first, last = answers.span_of(observed)
    yield ink((f"{first} " + str(last).rjust(stretch * len(str(series)) - 11), "muted"))
    yield ink((LEGEND, "muted"))


def _table(observed: Observed, is_roomy: bool) -> Iterator[Block]:
    measure = observed.measure

    def line(label: str, before: str, after: str, tone: str = "") -> Block:
        cells = f"{before} ".ljust(_COLUMN) + (after if measure else "")
        fitting = label if len(label) < _LABEL else label[: _LABEL - 2] + "…"
        return field(fitting, ink((cells, tone)), _LABEL)

    def rates(label: str, before: Rate, after: Rate) -> Block:
        return line(label, answers.rate_in_words(before), answers.rate_in_words(after))

    before, after, has_work = observed.before, observed.after, bool(observed.after.conversations)
    yield line("", "before the fix" if measure else "so far", f"since {measure and measure.when}", "muted")
    yield rates("Conversations", before, after)
    if is_roomy:
        yield line("Occurrences", f"{before.occurrences:,}", f"{after.occurrences:,}" if has_work else "")
    yield line("Cost", answers.cost_in_words(before), answers.cost_in_words(after) if has_work else "")
    by_project = list(answers.split_by(observed, lambda each: each.project))
    by_client = list(answers.split_by(observed, lambda each: each.client))
    for word, split in (("in", by_project), ("with", by_client)):
        if len(split) > 1:
            yield from (rates(f"{word} {name}", *sides) for name, *sides in split)
