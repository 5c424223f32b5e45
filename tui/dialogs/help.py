"""The help and the command palette of whichever screen is in sight."""

from collections.abc import Iterator
from typing import Any

from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import SCOPES
from lessonloop.tui.dialogs.dialog import Reader
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, ink


def help_for(screen: Keyed[Any]) -> Reader:
    keymap = screen.bench.keymap

    def blocks() -> Iterator[Block]:
        for scope in map(SCOPES.__getitem__, screen.scopes):
            yield ink((scope.title, "name"))
            for action in scope.actions:
                yield Hang(ink((f"{' '.join(keymap.keys(action.id)):9} ", "key")), ink(action.help))
            yield BLANK
        yield ink(("Keys also work under a Russian layout. Remap them under [keys] in config.toml.", "muted"))

    return Reader("Keys", list(blocks()))


def palette_for(screen: Keyed[Any]) -> Picker[Action]:
    keymap = screen.bench.keymap

    def draw(action: Action) -> list[Block]:
        words = ink((f"{action.label:17} ", "strong"), (action.help, "muted"))
        return [Spread(words, ink((keymap.key(action.id), "key")))]

    offered = [
        each for each in screen.actions if each.scope not in ("list", "detail") and each.name != "palette"
    ]
    return Picker("Commands", offered, draw, lambda action: f"{action.label} {action.help}")
