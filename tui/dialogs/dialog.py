"""The frame of every dialog, and the two simplest: a text to read, and a question answered by a key."""

from collections.abc import Callable, Iterable
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import ACTIONS, SCOPES
from lessonloop.tui.background import Failed, Result
from lessonloop.tui.keyed import Answer, Keyed
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink
from lessonloop.tui.widgets.pane import Pane


class Dialog(Keyed[Answer | None], ModalScreen[Answer | None]):
    """Answers None when it is closed without a result."""

    CSS_PATH = Path(__file__).with_name("dialogs.tcss")
    SIZE = "small"
    """Or "medium" or "large"; the style sheet says what those are."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="frame", classes=self.SIZE) as frame:
            frame.border_title = ink(self.heading)
            yield from self.body()
            yield self.footer()

    @property
    def is_open(self) -> bool:
        """False from the moment of closing, while its widgets are still being taken down one by one."""
        return self.bench.is_running and self in self.bench.screen_stack

    def read(
        self,
        lane: str,
        job: Callable[[], Result],
        show: Callable[[Result], object],
        failed: Failed | None = None,
        delay: float = 0,
    ) -> None:
        """Background work for this dialog to show. If it has closed meanwhile, the outcome is dropped."""
        self.bench.background.read(
            lane,
            job,
            lambda result: self.is_open and show(result),
            lambda error: self.is_open and (failed or self.bench.complain)(error),
            delay,
        )

    async def action_cancel(self) -> None:
        self.dismiss(None)

    async def action_help(self) -> None:
        await self.perform(ACTIONS["app.help"])


class Reader(Dialog[None]):
    SCOPES = ("list", "dialog")
    SIZE = "medium"

    def __init__(self, heading: str, blocks: Iterable[Block]) -> None:
        super().__init__(heading)
        self.pane = Pane(blocks, id="list", classes="framed bare")

    def body(self) -> ComposeResult:
        yield self.pane

    @property
    def actions(self) -> list[Action]:
        return [action._replace(label="scroll", footer=1) if action.id == "list.down" else action
                for action in super().actions if action.name != "help"]  # fmt: skip

    async def action_help(self) -> None:
        self.dismiss(None)


class Question(Dialog[str]):
    """Offers the actions of one scope, and answers with the name of the one chosen."""

    def __init__(self, heading: str, blocks: Iterable[Block], scope: str) -> None:
        super().__init__(heading)
        self._blocks = blocks
        self._scope = scope

    @property
    def scopes(self) -> tuple[str, ...]:
        return self._scope, "dialog"

    def body(self) -> ComposeResult:
        choices = (field(self.key(each.id)[0], each.help, 3, "key") for each in SCOPES[self._scope].actions)
        yield Pane([*self._blocks, BLANK, *choices], id="choices")

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope == self._scope:
            self.dismiss(action.name)
        else:
            await super().perform(action, key_index)
