"""How a check or a held block is drawn, with all that consent to it covers."""

from collections.abc import Iterator

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.triggers.editing import with_only
from lessonloop.catalog.triggers.typed import outline
from lessonloop.core.guard.checks.consent import ShownCheck
from lessonloop.core.guard.checks.holding import HeldBlock
from lessonloop.core.guard.checks.listing import OUTSIDE, facts_of
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, prose

Item = HeldBlock | ShownCheck
_STATES = {
    "trusted": ("● trusted", "good"),
    "untrusted": ("◐ untrusted", "warn"),
    "changed": ("◐ changed", "warn"),
    "missing": ("✗ missing", "bad"),
}
_TONES = {"Command": "code", "Warning": "warn"}
_LABELS = 10


def item_row(item: Item) -> list[Block]:
    if isinstance(item, HeldBlock):
        owner, words, (state, tone) = item.owner, outline(item.trigger), ("◐ pauses", "warn")
    else:
        check = item.checks[0]
        owner, words, (state, tone) = check.owner, check.command, _STATES[check.state]
    return [Spread(ink((owner.id, "name"), " ", (one_line(words), "code")), ink((f" {state:11}", tone)))]


def item_blocks(item: Item, key: tuple[str, str]) -> Iterator[Block]:
    return _held_blocks(item, key) if isinstance(item, HeldBlock) else _check_blocks(item, key)


def _held_blocks(held: HeldBlock, key: tuple[str, str]) -> Iterator[Block]:
    yield ink((held.owner.title, "strong"))
    yield ink(("It came by sync, and only pauses. ", "warn"), key, " lets it always deny the call.")
    yield field("Question", prose(held.owner.question), _LABELS)
    yield ink((with_only(held.owner, [held.trigger]).value("machine"), "code"))


def _check_blocks(shown: ShownCheck, key: tuple[str, str]) -> Iterator[Block]:
    check = shown.checks[0]
    yield ink((check.owner.title, "strong"))
    if check.waits:
        yield ink((f"It {check.why_idle}. ", "warn"), key, " lets exactly this run, as you.")
    for label, text in facts_of(shown.checks):
        yield field(label, ink((text, _TONES.get(label, ""))), _LABELS)
    for project, run in shown.runs.items():
        state = (run.state, "good" if run.state == "green" else "bad")
        when = (f" {run.at:%m-%d %H:%M} {project or OUTSIDE} ", "muted")
        yield field("Last run", ink(state, when, run.said), _LABELS)
    for name, text in shown.texts.items():
        yield from (BLANK, ink((name, "name")))
        for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
            yield Hang(ink((f"{number:3} ", "muted")), ink(line.removesuffix("\r")))
