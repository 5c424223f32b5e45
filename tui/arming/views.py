"""How the queue draws a class's prose, the draft beside it, and what the draft would cost."""

from collections.abc import Collection, Iterator, Sequence

from rich.text import Text

from lessonloop.catalog.measures import MEANINGS
from lessonloop.catalog.triggers.examples import missing_examples
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.arming.choices import Choices, MeasureChoices, TriggerChoices
from lessonloop.core.guard.arming.offers import Offer
from lessonloop.core.guard.arming.queue import Task
from lessonloop.core.guard.arming.wording import cautions_about, keys_in_words, symptom_in_words
from lessonloop.core.guard.backtest.report import TriggerResult, population_of
from lessonloop.tui.classes.views import named
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, prose

MARK = "▶"
_TABS = {"prose": "prose", "starter": "starter", "advisor": "advice"}


def task_row(task: Task) -> list[Block]:
    count = f"{len(task.error_class.incidents):2} "
    tone = "warn" if task.need == "trigger" else "muted"
    return [Spread(named(task.error_class), ink((count, "muted"), (task.need, tone)))]


def signature_blocks(offer: Offer) -> Iterator[Block]:
    """Brackets as well as colour, so that what was dropped shows on any terminal."""
    text, position = ink(), 0
    for dropped in offer.dropped:
        start, end = dropped.span
        tone = "bad" if dropped.widens else "muted"
        text = ink(
            text,
            prose(offer.prose[position:start]),
            (f"[{'✗ ' if dropped.widens else ''}{dropped.text}]", tone),
        )
        position = end
    yield ink(text, prose(offer.prose[position:])) if offer.prose else ink(("It is empty.", "muted"))


def dropped_caption(offer: Offer) -> Text:
    if offer.source == "starter" or not offer.triggers:
        return ink()
    if widening := sum(each.widens for each in offer.dropped):
        return ink((f"✗ {counted(widening, 'condition')} dropped", "bad"))
    return ink(("[in brackets: not drafted]", "muted") if offer.dropped else ("all of it is used", "good"))


def source_tabs(choices: TriggerChoices) -> Text:
    tabs = ((_TABS[each.source], "name" if each is choices.offer else "muted") for each in choices.offers)
    return ink("Draft from ", ink((" · ", "muted")).join(map(ink, tabs)))


def _heading(choices: Choices, index: int, words: str) -> Block:
    mark = (MARK if index == choices.cursor else " ", "name")
    if index in choices.left_out:
        return Hang(ink(mark, f"{index + 1} "), ink((f"{words}: left out", "muted")))
    return Hang(ink(mark, f"{index + 1} "), ink((words, "strong")))


def trigger_blocks(
    choices: TriggerChoices, results: Sequence[TriggerResult], seen_tools: Collection[str], roomy: bool
) -> Iterator[Block]:
    """Where room is short, only the marked trigger's long values are shown whole."""
    offer, tried = choices.offer, dict(zip(choices.numbers, results, strict=False))
    if not offer.triggers:
        yield ink(("No trigger can be drafted from it.", "warn"))
    for index, trigger in enumerate(offer.triggers):
        heading, keys = keys_in_words(trigger)
        is_marked = index == choices.cursor
        yield _heading(choices, index, heading)
        if index in choices.left_out:
            continue
        yield from (Hang(ink("   "), prose(each, "warn")) for each in cautions_about(trigger, seen_tools))
        if result := tried.get(index + 1):
            yield Hang(ink("   "), _rate(result))
        for key, value in keys:
            yield Hang(
                ink("   "), ink((f"{key} ", "muted"), (value, "code")), None if is_marked else 1 + roomy
            )
        if missing := missing_examples(trigger):
            yield Hang(ink("   "), ink((f"It has no `{missing[0]}` example to verify.", "warn")))
        elif roomy and isinstance(example := as_list(trigger["fires"])[0], str):
            yield Hang(ink("   "), ink(("invented example ", "muted"), example), 1)
        for sample in result.samples[:3] if result and is_marked else []:
            yield Hang(ink(("   ↺ ", "muted")), ink((sample, "muted")), 1)
    yield from _notes([*map(symptom_in_words, choices.symptoms(results)), *offer.notes])


def _rate(result: TriggerResult) -> Text:
    population = population_of(result.on)
    if not result.among_tool:
        return ink((f"no such {population} in your past", "muted"))
    rate = f"fires {result.fired:,}×, on {result.rate:.1%} of {population}"
    return ink((f"{rate}: too noisy", "bad") if result.noisy else (rate, "warn" if result.fired else "good"))


def measure_prose_blocks(choices: MeasureChoices) -> Iterator[Block]:
    text = prose(choices.draft.prose)
    for span in choices.draft.evidence:
        text.stylize("hit", *span)
    yield text


def measure_blocks(choices: MeasureChoices) -> Iterator[Block]:
    for index, measure in enumerate(choices.draft.measures):
        yield _heading(choices, index, measure.label)
        if index in choices.left_out:
            continue
        is_placed = measure.date or measure.after
        yield Hang(ink("   "), ink((measure.when, "good" if is_placed else "warn")))
        if measure.external:
            yield Hang(ink("   "), ink(("your hook ", "muted"), (measure.external, "code")))
        if index == choices.cursor:
            yield Hang(ink("   "), ink((f"{MEANINGS[measure.strength]}; {MEANINGS[measure.scope]}", "muted")))
    yield from _notes(choices.draft.notes)


def _notes(notes: list[str]) -> Iterator[Block]:
    yield from [BLANK] if notes else []
    yield from (field("·", prose(note, "muted"), 2) for note in notes)
