"""The whole catalog, ranked for one lesson, to choose one class from or several."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import parse_key
from lessonloop.catalog.model import UNNUMBERED
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.editing import add_second_class
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.advice.book import read_book
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.suggestions import Match
from lessonloop.tui.actions.action import Action
from lessonloop.tui.bench import Bench
from lessonloop.tui.classes.joining import USUAL, joining_caption, next_kind, next_role
from lessonloop.tui.classes.views import class_blocks, match_line, why_line
from lessonloop.tui.dialogs.picker import Picking
from lessonloop.tui.widgets.ink import Block, Hang, ink, prose
from lessonloop.tui.widgets.lessons import ADVICE
from lessonloop.tui.widgets.pane import Pane


def _words_of(match: Match) -> str:
    return f"{match.error_class.id} {match.error_class.title} {match.error_class.statement}"


class ClassPicker(Picking[Match, Sorting]):
    """Answers `joining` with the chosen classes. UNNUMBERED among them asks for a new one."""

    SCOPES = ("picker", "classes", "list", "detail", "dialog")
    SIZE = "large"

    def __init__(
        self,
        about: Lesson | str,
        joining: Sorting,
        lessons: int = 1,
        *,
        can_found: bool = True,
        heading: str = "",
    ) -> None:
        heading = heading or f"Class for {counted(lessons, 'lesson') if lessons > 1 else 'this lesson'}"
        super().__init__(heading, [], self._row, _words_of, row_height=2)
        self._text, self._words = (about, about) if isinstance(about, str) else (about.text, about.own_words)
        self._joining = joining
        self._can_found = can_found
        self._suggester, self._workspace = self.bench.suggester, self.bench.workspace
        self._advised: tuple[str, ...] = ()
        self.marked = list(joining.classes)
        self.detail = Pane(id="detail", classes="framed")

    def body(self) -> ComposeResult:
        yield Pane([Hang(ink(" "), prose(" ".join(self._text[:600].split()), "muted"), 2)])
        yield self.box
        with Container(id="columns"):
            yield self.rows
            yield self.detail

    def on_mount(self) -> None:
        self.read("ranking", self._rank, self._ranked)

    def _rank(self) -> list[Match]:
        """The advised classes, then the rest by words."""
        matches = self._suggester.rank(self._words)
        advice = read_book(self._workspace).on(self._text)
        self._advised = advised = advice.classes if advice else ()
        return sorted(matches, key=lambda match: (*advised, match.error_class.id).index(match.error_class.id))

    def _ranked(self, matches: list[Match]) -> None:
        if not matches:
            self.rows.when_empty = "The catalog has no classes yet."
        self.offer(matches)

    def _row(self, match: Match) -> list[Block]:
        mark = ink(("● " if match.error_class.id in self.marked else "  ", "key"))
        advised = ink((f"{ADVICE} advice" if match.error_class.id in self._advised else "", "code"))
        why = ink(" ").join(filter(None, [advised, why_line(match, most=3)]))
        statement = prose(match.error_class.statement[:300], "muted")
        return [
            match_line(match, mark),
            Hang(ink("  "), ink(why, (" · " if why else "", "faint"), statement), 1),
        ]

    def moved(self) -> None:
        match = self.rows.current
        self.detail.caption(ink(match.error_class.id if match else ""))
        self.detail.show(class_blocks(match.error_class) if match else ())
        marked = ink((f"{' + '.join(self.marked)}  " if self.marked else "", "name"))
        self.box.border_subtitle = ink(marked, joining_caption(self._joining, self.key, "classes"))

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope != "dialog":
            await self.bench.background.finished("ranking")
        await super().perform(action, key_index)
        self.moved()

    def action_choose(self) -> None:
        current = [self.rows.current.error_class.id] if self.rows.current else []
        if chosen := tuple(dict.fromkeys(self.marked + current)):
            self.dismiss(replace(self._joining, classes=chosen))

    def action_mark(self) -> None:
        if self.rows.current:
            identifier = self.rows.current.error_class.id
            (self.marked.remove if identifier in self.marked else self.marked.append)(identifier)
            self.box.value = ""
            self.catch_up()
            self.rows.show(self.items, [match.error_class.id for match in self.items].index(identifier))

    def action_role(self) -> None:
        self._joining = next_role(self._joining)

    def action_kind(self) -> None:
        self._joining = next_kind(self._joining)

    def action_new_key(self) -> None:
        self._joining = replace(self._joining, new_key=not self._joining.new_key)

    def action_new_class(self) -> None:
        if not self._can_found:
            raise Refusal("Only an existing class can be chosen here. Found a new one on the Catalog page.")
        self.dismiss(replace(self._joining, classes=(*self.marked, UNNUMBERED)))


async def ask_second_class(bench: Bench, decision: Decision) -> None:
    """Offers to list the incidents of `decision` in one more class."""
    if not (decision.keys and decision.can_be_undone):
        raise Refusal("That decision has no incident to list in another class.")
    keys = list(map(parse_key, decision.keys))

    def chosen(sorting: Sorting | None) -> None:
        for identifier in sorting.classes if sorting else ():
            assert sorting is not None
            bench.decide(partial(add_second_class, bench.workspace, identifier, keys, sorting.role))

    heading = f"One more class for {', '.join(decision.keys[:3])}"
    await bench.push_screen(
        ClassPicker(decision.lessons[0].text, USUAL, can_found=False, heading=heading), chosen
    )
