"""The real calls around each occurrence of a finding."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line, shorten
from lessonloop.catalog.wording import counted
from lessonloop.core.store.findings import Finding, Occurrence
from lessonloop.core.triage.evidence import Moment, moments_around
from lessonloop.tui.actions.action import Action
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

_LANE = "occurrence"
_MARKS = {"fine": ("✓", "good"), "failed": ("✗", "bad"), "refused": ("⊘", "bad"), "cancelled": ("·", "muted")}
_SPEAKERS = {"person": ("You", "name"), "agent": ("Agent", "muted")}
_LABELS = {"list.down": "another occurrence", "detail.down": "read on"}


class Occurrences(Dialog[None]):
    SCOPES = ("list", "detail", "dialog")
    SIZE = "large"

    def __init__(self, finding: Finding) -> None:
        super().__init__(shorten(finding.title, 140 if self.is_roomy else 70))
        self._finding = finding
        self.rows: Rows[Occurrence] = Rows(_row, self._moved, id="list", classes="framed")
        self.detail = Pane(title="What happened", id="detail", classes="framed")

    @property
    def actions(self) -> list[Action]:
        return [
            each._replace(label=_LABELS[each.id], footer=1) if each.id in _LABELS else each
            for each in super().actions
        ]

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self.rows
            yield self.detail

    def on_mount(self) -> None:
        self.rows.show(self._finding.occurrences[::-1])
        self._moved()

    def on_unmount(self) -> None:
        self.bench.background.cancel(_LANE)

    def _moved(self) -> None:
        count = counted(len(self.rows.items), "occurrence")
        self.rows.caption(ink(f"{count}, newest first"), ink(f"{self.rows.cursor + 1:,}"))
        if occurrence := self.rows.current:
            self.detail.show([ink(("Reading the conversation …", "muted"))])
            read = partial(moments_around, occurrence)
            self.read(_LANE, read, self._show, self._show_examples, delay=0.03)

    def _show(self, moments: Sequence[Moment]) -> None:
        self.detail.show(block for moment in moments for block in _blocks(moment, roomy=self.is_roomy))

    def _show_examples(self, error: Exception) -> None:
        if not isinstance(error, Refusal):
            self.bench.complain(error)
        blocks: list[Block] = [
            ink(("This conversation cannot be read any more. These examples were kept:", "warn"))
        ]
        for each in self._finding.examples:
            if self._finding.kind == "correction":
                kept = [Moment("person", each.text)]
            else:
                kept = [Moment("tool", each.text, how="failed", output=each.output)]
            if each.fix:
                kept.append(Moment("tool", each.fix, how="fine"))
            blocks += [BLANK, *(block for moment in kept for block in _blocks(moment, roomy=False))]
        self.detail.show([*blocks, BLANK, ink((str(error), "muted"))])


def _row(occurrence: Occurrence) -> list[Block]:
    moment = moment_of(occurrence.at)
    when = f"{moment:%Y-%m-%d %H:%M}" if moment else "undated".ljust(16)
    who = "subagent " if occurrence.agent else ""
    left = ink(when, "  ", (occurrence.project, project_tone(occurrence.project)))
    return [Spread(left, ink((f"{who}{occurrence.conversation[:8]}", "muted")))]


def _blocks(moment: Moment, *, roomy: bool) -> Iterator[Block]:
    """What surrounds the occurrence is cut short, so that the occurrence itself is in sight."""
    is_it = moment.is_the_occurrence
    margin = ink(("▶ ", "key") if is_it else "  ")
    most_lines = (8 if roomy else 3) if is_it else (2 if roomy else 1)
    if moment.who != "tool":
        name, tone = _SPEAKERS[moment.who]
        words = prose(one_line(moment.text), "strong" if is_it else "muted" if moment.who == "agent" else "")
        yield Hang(ink(margin, (f"{name}: ", tone)), words, most_lines)
    else:
        tool = (f"{moment.tool} " if moment.tool else "", "muted")
        call = ink(tool, (one_line(moment.text), "strong" if is_it else ""))
        yield Hang(ink(margin, _MARKS[moment.how], " "), call, most_lines)
        went_wrong = moment.how in ("failed", "refused")
        if moment.output and (is_it or went_wrong or roomy):
            yield Hang(ink("    "), ink((moment.output, "bad" if went_wrong else "muted")), most_lines)
    if roomy:
        yield BLANK
