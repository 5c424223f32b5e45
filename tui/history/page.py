"""The History: decisions with their commits, newest first."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.triage.undo import undo
from lessonloop.tui.dialogs.picker import matching
from lessonloop.tui.page import Page
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, field, ink
from lessonloop.tui.widgets.lessons import gist, lesson_blocks
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

MOST_LESSONS = 50
_TONES = {"trash": "muted", "local": "", "doctrine": "code"}


def _when(decision: Decision) -> str:
    return decision.at[:16].replace("T", " ")


def _commit(decision: Decision, length: int = 7) -> Text:
    if decision.is_pending:
        return ink(("pending", "bad"))
    return ink(((decision.commit or "")[:length], "code"))


def _row(decision: Decision) -> list[Block]:
    tone = "strike" if decision.undone else _TONES.get(decision.action, "name")
    about = gist(decision.lessons[0].text, "muted") if decision.lessons else ink()
    left = ink((f"{_when(decision)[5:]} ", "muted"), (decision.summary, tone), "  ", about)
    return [Spread(left, ink(("undone", "warn")) if decision.undone else _commit(decision))]


def _words_of(decision: Decision) -> str:
    return " ".join([decision.summary, decision.commit or "", *(lesson.text for lesson in decision.lessons)])


def _details(decision: Decision, undoing: Decision | None) -> Iterator[Block]:
    yield ink((decision.summary, "strong"))
    yield field("When", _when(decision))
    if decision.needs_commit:
        yield field("Commit", ink(_commit(decision, 12), (f"  {decision.commit_note}", "warn")))
    if files := dict.fromkeys(f"{project}/{file}".lstrip("/") for project, file in decision.files):
        yield field("Files", "\n".join(files))
    if undoing:
        yield field("Undone", ink(f"{_when(undoing)}  ", _commit(undoing, 12)), tone="warn")
    for lesson in decision.lessons[:MOST_LESSONS]:
        yield from (BLANK, ink((lesson.key or lesson.project, project_tone(lesson.project))))
        yield from lesson_blocks(lesson.text)
    if more := decision.lessons[MOST_LESSONS:]:
        yield from (BLANK, ink((f"… and {counted(len(more), 'more lesson')}", "muted")))


class HistoryPage(Page):
    NAME = "history"
    SCOPES = ("history", "list", "detail")

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Decision] = Rows(_row, self._show_decision, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")
        self._undoings: dict[int, Decision] = {}

    def body(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    @property
    def is_empty(self) -> bool:
        return not self.bench.overview.history

    def redraw(self) -> None:
        history = self.bench.overview.history
        self._undoings = {each.undoes: each for each in history if each.undoes}
        shown = matching(self.query_text, [each for each in reversed(history) if not each.undoes], _words_of)
        # At the top the cursor stays with the newest; further down it stays on its decision.
        kept = self.rows.current if self.rows.cursor else None
        self.rows.show(shown, next((at for at, each in enumerate(shown) if each is kept), 0))
        self.rows.when_empty = "Nothing fits these words." if history else ""
        self.rows.caption(ink(counted(len(shown), "decision")))
        self.query("#keys").refresh()
        self._show_decision()

    def _show_decision(self) -> None:
        decision = self.rows.current
        self.detail.caption(ink(f"Decision {decision.number}" if decision else ""))
        nothing = [ink("Each lesson that you sort is listed here with its commit, and can be taken back.")]
        self.detail.show(_details(decision, self._undoings.get(decision.number)) if decision else nothing)

    @property
    def current(self) -> Decision:
        if self.rows.current is None:
            raise Refusal("There is no decision here.")
        return self.rows.current

    def action_undo_this(self) -> None:
        self.bench.decide(partial(undo, self.bench.workspace, self.current.number))

    async def action_second_class(self) -> None:
        from lessonloop.tui.classes.picker import ask_second_class

        await ask_second_class(self.bench, self.current)
