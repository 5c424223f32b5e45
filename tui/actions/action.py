"""What an action is."""

from typing import NamedTuple


class Action(NamedTuple):
    id: str
    """`scope.name`. It runs the method `action_name`, and users remap it by this id."""
    keys: str
    """Textual's key names or single characters, set apart by spaces. The first is the one shown."""
    label: str
    help: str
    footer: int = 0
    """0 keeps it out of the footer; when room is short, the highest numbers go first."""

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]


class Scope(NamedTuple):
    name: str
    title: str
    actions: list[Action]


def scope(name: str, title: str, *rows: tuple[str, str, str, str] | tuple[str, str, str, str, int]) -> Scope:
    return Scope(name, title, [Action(f"{name}.{row[0]}", *row[1:]) for row in rows])
