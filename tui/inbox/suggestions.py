"""The classes beside a lesson, advised or ranked by words: as many as fit, each under its digit."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rich.text import Text
from textual.timer import Timer

from lessonloop.tui.classes.views import match_line, named, why_line
from lessonloop.tui.widgets.canvas import lines_of
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, prose
from lessonloop.tui.widgets.lessons import ADVICE, KeyOf
from lessonloop.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from lessonloop.core.triage.advice.opinion import Advice
    from lessonloop.core.triage.insight import Insight
    from lessonloop.core.triage.suggestions import Match

FIRST_ADVISED = 6
"""Advice has the last three digits. It arrives at any moment, and must not change what a digit means."""
_MOST_WEAK = 3
_INDENT = ink("  ")
_MARK = ink((f"{ADVICE} advice", "code"), " ")
_WITHOUT_A_CLASS = {
    "inbox.trash": "trash it, if it will not matter again. Most lessons end here",
    "inbox.new_class": "found a class, if its cause could strike again",
    "inbox.local": "keep it as a note for this project",
    "inbox.doctrine": "make it doctrine: a rule for all projects",
}


def _fits_well(match: "Match") -> bool:
    return bool(match.suggestion.reason) or match.suggestion.strength in ("strong", "fair")


def _offered(insight: "Insight") -> list["Match"]:
    """Findings all share their wording, so only a strong match says anything about one."""
    if insight.lesson.is_finding:
        return [
            each for each in insight.matches if each.suggestion.reason or each.suggestion.strength == "strong"
        ]
    return [each for each in insight.matches if each.fits]


class Suggestions(Pane):
    def __init__(self, digit: Callable[[int], str]) -> None:
        super().__init__(title="Classes", id="suggestions", classes="framed")
        self._digit = digit
        self._offer: tuple[Insight, KeyOf] | None = None
        self._clearing: Timer | None = None
        self.expects_advice = False
        self.offered: dict[int, str] = {}
        """Class ids by digit. A digit never attaches a class that the operator cannot see."""

    def offer(self, insight: "Insight", key: KeyOf) -> None:
        if self._clearing:
            self._clearing.stop()
        self._offer, self._clearing = (insight, key), None
        self.on_resize()

    def outdate(self) -> None:
        """The next lesson's matches usually come within a blink, so clearing at once would only flicker."""
        if self._clearing is None and self._offer:
            self._clearing = self.set_timer(0.2, self._clear)

    def _clear(self) -> None:
        self._offer = self._clearing = None
        self.on_resize()

    def on_resize(self) -> None:
        self.offered = {}
        if self._offer is None:
            self.show(())
            return
        insight, key = self._offer
        blocks = self._advice_blocks(insight, insight.advice, key) if insight.advice else []
        lines = [line for block in blocks for line in lines_of(block, self.room, self.app.console)]
        matches = _offered(insight)
        if lines or any(map(_fits_well, matches)):
            self.show([*lines, *self._word_blocks(matches, self.size.height - len(lines), bool(lines))])
        else:
            self.show(self._none_fits(matches, bool(insight.matches), key))

    @property
    def has_classes(self) -> bool:
        return bool(self._offer and (self._offer[0].advice or _offered(self._offer[0])))

    @property
    def is_about_a_finding(self) -> bool:
        return bool(self._offer and self._offer[0].lesson.is_finding)

    def _none_fits(self, weak: list["Match"], has_catalog: bool, key: KeyOf) -> Iterator[Block]:
        opening = "No class fits well." if weak else "No class fits." if has_catalog else "No class yet."
        yield ink((opening, "strong"), (" A class is a cause that lessons share.", "muted"))
        spare = self.size.height - 1 - len(_WITHOUT_A_CLASS)
        for index, match in enumerate(weak[: max(1, min(_MOST_WEAK, spare))]):
            self.offered[index] = match.error_class.id
            yield match_line(match, ink(self._lead(index), " "))
        if spare > len(self.offered):
            yield BLANK
        for action, words in _WITHOUT_A_CLASS.items():
            yield field(key(action)[0], words, 3, "key")

    def _lead(self, index: int) -> Text:
        return ink((f"{self._digit(index):2}", "key"))

    def _advice_blocks(self, insight: "Insight", advice: "Advice", key: KeyOf) -> list[Block]:
        height = self.size.height
        choices: list[tuple[Text, str]] = []
        for index, identifier in enumerate(advice.classes[: max(1, height - 2)], FIRST_ADVISED):
            self.offered[index] = identifier
            advised = insight.book.classes[identifier]
            choices.append((ink(self._lead(index), named(advised)), advised.statement))
        if (new := advice.new_class) and len(choices) < max(1, height - 2):
            lead = ink((f"{key('inbox.new_class')[0]:2}", "key"), ("new class ", "name"))
            choices.append((ink(lead, new.title or new.statement), new.statement))
        spare = height - len(choices)
        reason = ink((advice.bucket, "strong"), ": " if advice.reason else "", prose(advice.reason))
        verdict = Hang(
            ink((f"{ADVICE} ", "code")), ink(("Advice ", "code"), reason), max(1, min(3, spare - 1))
        )
        blocks: list[Block] = [verdict]
        statement_lines = min(2, max(0, spare - 5) // max(1, len(choices)))
        for line, statement in choices:
            blocks.append(Spread(line, _MARK))
            if statement_lines > 0:
                blocks.append(Hang(_INDENT, prose(statement[:600], "muted"), statement_lines))
        return blocks + ([BLANK, ink(("By words", "muted"))] if height >= 19 else [])

    def _word_blocks(self, matches: list["Match"], height: int, after_advice: bool) -> list[Block]:
        lines = 5 if height >= 19 else 3 if height >= 9 else 2 if height >= 6 or not after_advice else 1
        most = max(not after_advice, (height + (lines == 5)) // lines)
        shown = matches[: min(most, FIRST_ADVISED) if self.expects_advice else most]
        self.offered |= {index: match.error_class.id for index, match in enumerate(shown)}
        blocks = [
            block for index, match in enumerate(shown) for block in self._blocks_of(index, match, lines)
        ]
        return blocks[lines == 5 :]

    def _blocks_of(self, index: int, match: "Match", lines: int) -> Iterator[Block]:
        statement = prose(match.error_class.statement[:600], "muted")
        yield from [BLANK] if lines == 5 else []
        yield match_line(match, self._lead(index))
        if lines == 2:
            why = why_line(match, most=3)
            yield Hang(_INDENT, ink(why, (" · " if why else "", "faint"), statement), 1)
        elif lines > 2:
            yield Hang(_INDENT, statement, 2 if lines == 5 else 1)
            yield Hang(_INDENT, why_line(match) or ink(("no words in common", "muted")), 1)
