"""How the Instructions page draws a file and a rule."""

from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from lessonloop.catalog.triggers.schema import NOT_CONDITIONS, as_list
from lessonloop.catalog.wording import counted
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.instructions import wording
from lessonloop.core.spread.instructions.audit import Audit
from lessonloop.core.spread.instructions.loading import InstructionFile, tokens_in
from lessonloop.core.spread.instructions.rules import Instruction
from lessonloop.tui.widgets.ink import (
    BLANK,
    Block,
    Hang,
    Spread,
    field,
    ink,
    markdown,
    meter,
    prose,
    short_path,
)
from lessonloop.tui.widgets.lessons import KeyOf

_LONGEST_ROW = 300
_MOST_SHOWN = 5000
_VERDICT_TONES = {"held": "good", "recurred": "bad", "too_early": "muted", "unobserved": "muted"}


def name_of(file: InstructionFile) -> str:
    return file.name if file.is_inside else short_path(Path(file.name))


def budget_line(audit: Audit) -> Text:
    tokens = audit.load.tokens(audit.load.heaviest)
    tone = "bad" if tokens > audit.budget else "good"
    return ink(meter(tokens / max(1, audit.budget), 10, tone), f" {tokens:,} of {audit.budget:,} tokens")


def file_row(file: InstructionFile) -> list[Block]:
    return [Spread(ink((name_of(file), "name")), ink((counted(tokens_in(file.text), "token"), "muted")))]


def rule_row(rule: Instruction) -> list[Block]:
    words = prose(rule.words[:_LONGEST_ROW].replace("**", ""))
    return [Spread(ink((f"{rule.passage.line:4} ", "muted"), words), ink(_state_of(rule)))]


def _state_of(rule: Instruction) -> tuple[str, str]:
    if rule.problems:
        return "✗ stale", "bad"
    if rule.can_shrink:
        return "✓ held: shrink?", "good"
    if rule.class_id:
        return f"● {rule.class_id}", "bad" if rule.verdict == "recurred" else "good"
    if rule.draft:
        broken = rule.breaches.total.occurrences if rule.breaches else 0
        return (f"◆ broken {broken:,}×", "warn") if broken else ("◆ checkable", "code")
    return "draft dropped" if rule.is_dropped else f"{rule.tokens:,}", "muted"


def file_blocks(file: InstructionFile, audit: Audit, key: KeyOf) -> Iterator[Block]:
    rules = [each for each in audit.rules if each.file is file]
    stale, drafted = sum(bool(each.problems) for each in rules), sum(bool(each.draft) for each in rules)
    yield field("Loaded by", wording.titles_of(list(file.loaded)))
    yield field("Rules", f"{len(rules):,}: {stale:,} stale, {drafted:,} that a trigger can check")
    yield field("Budget", wording.budget_sentence(audit))
    yield field(
        "", ink(key("instructions.advise"), (" has the advisor draft triggers for its other rules", "muted"))
    )
    yield from (field("!", ink((problem, "warn")), 2, "warn") for problem in audit.problems)
    yield BLANK
    for client in dict.fromkeys(name for each in audit.load.files for name in each.loaded):
        is_used = client in audit.load.in_use
        words = counted(audit.load.tokens(client), "token") + ("" if is_used else "; not on this machine")
        yield field(wording.titles_of([client]), ink((words, "" if is_used else "muted")), 20)


def rule_blocks(rule: Instruction, key: KeyOf, counting: Text | None) -> Iterator[Block]:
    """What to do comes first, as a small terminal shows only the first lines."""
    yield from (field("✗", prose(problem, "bad"), 2, "bad") for problem in rule.problems)
    yield from _standing(rule, counting)
    if (step := _next_step(rule, key)) is not None:
        yield field("→", step, 2, "name")
    if rule.problems or rule.draft or rule.class_id or rule.note:
        yield BLANK
    text = mask(rule.passage.text[:_MOST_SHOWN])
    yield prose(text.replace("**", "")) if rule.passage.code else markdown(text.strip())
    yield BLANK
    if rule.passage.heading:
        yield field("Under", markdown(mask(rule.passage.heading)))
    yield field("Loaded by", wording.titles_of(rule.clients))
    if rule.draft:
        yield from _draft_blocks(rule)


def _standing(rule: Instruction, counting: Text | None) -> Iterator[Block]:
    if rule.class_id:
        tone = _VERDICT_TONES[rule.verdict]
        yield field("●", prose(f"Armed as {rule.class_id}: {wording.VERDICTS[rule.verdict]}.", tone), 2, tone)
    if rule.note:
        yield field("·", prose(rule.note, "muted"), 2)
    if rule.draft is None:
        return
    for label, words in wording.breach_lines(rule):
        yield field("↺", ink((f"{label}: ", "muted"), f"{words}."), 2, "name")
    if rule.breaches is None:
        yield field("↺", counting or ink((wording.NO_HISTORY, "muted")), 2, "name")
    if rule.draft.is_wider:
        yield field("!", ink((wording.IS_WIDER, "warn")), 2, "warn")


def _next_step(rule: Instruction, key: KeyOf) -> Text | None:
    if rule.problems:
        return ink(key("instructions.edit"), " corrects the rule in its file.")
    if rule.can_shrink:
        return ink(key("instructions.shrink"), " leaves a pointer in its place, after showing the diff.")
    if rule.class_id:
        return ink(key("instructions.open_class"), " shows the class.")
    if rule.draft:
        effect = (
            "pauses such a call" if rule.draft.trigger["on"] == "before_tool" else "asks when the agent stops"
        )
        return ink(key("instructions.arm"), f" arms it: the hook then {effect}, and shows the rule.")
    return None


def _draft_blocks(rule: Instruction) -> Iterator[Block]:
    assert rule.draft
    yield BLANK
    yield ink(("The advisor's trigger" if rule.draft.shape == "advisor" else "The drafted trigger", "strong"))
    for name, value in rule.draft.trigger.items():
        if name not in NOT_CONDITIONS:
            yield field(name, ink(("\n".join(map(str, as_list(value))), "code")), 16)
    if rule.breaches and rule.breaches.samples:
        yield from (BLANK, ink(("The latest breaches", "strong")))
        yield from (Hang(ink("  "), ink((sample, "code")), 2) for sample in rule.breaches.samples)
