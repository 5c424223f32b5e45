"""What an action is."""

from importlib import import_module
from typing import Any, NamedTuple


class Action(NamedTuple):
    id: str
    """`scope.name`. It runs the method `action_name`, and users remap it by this id."""
    keys: str
    """Textual's key names or single characters, set apart by spaces. The first is the one shown."""
    label: str
    help: str
    footer: int = 0
    """0 keeps it out of the footer; when room is short, the highest numbers go first."""
    runs: str = ""
    """In place of the method: `module:function` under `tui`, loaded when first used and given the screen.

    In the scope "page" it names the page's class.
    """

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]

    def load(self) -> Any:
        module, _, name = self.runs.partition(":")
        return getattr(import_module(f"lessonloop.tui.{module}"), name)


class Scope(NamedTuple):
    name: str
    title: str
    actions: list[Action]


Row = tuple[str, str, str, str] | tuple[str, str, str, str, int] | tuple[str, str, str, str, int, str]


def scope(name: str, title: str, *rows: Row) -> Scope:
    """With an empty title, the rows join a scope that another area declares."""
    return Scope(name, title, [Action(f"{name}.{row[0]}", *row[1:]) for row in rows])
