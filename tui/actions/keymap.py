"""Which key does what: the table's keys, the user's own over them, and the same keys on a Russian layout."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from textual.events import Key
from textual.keys import Keys, key_to_character

from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import ACTIONS, SCOPES

_RUSSIAN = "йцукенгшщзхъфывапролджэячсмитьбюёЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮЁ.,№"
_LATIN = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>~/?#"
_TO_LATIN = dict(zip(_RUSSIAN, _LATIN, strict=True))
_NAMED = {key.value for key in Keys} | {"space"}
_SHOWN = {"escape": "esc", "down": "↓", "up": "↑", "pagedown": "pgdn", "pageup": "pgup", "delete": "del"}


def _split(key: str) -> tuple[str, str]:
    """The modifiers, with their plus, and the key itself: a character where it is one."""
    cut = key.rfind("+", 0, len(key) - 1) + 1
    modifiers, name = key[:cut], key[cut:]
    character = key_to_character(name)
    if character and character.isprintable() and character != " ":
        name = character
    if modifiers == "shift+" and len(name) == 1:
        return "", name.upper()
    return modifiers, name


class Keymap:
    def __init__(self, remapped: Mapping[str, str] | None = None) -> None:
        self.problems: list[str] = []
        self._keys = {action.id: action.keys.split() for action in ACTIONS.values()}
        self._own: set[str] = set()
        for identifier, keys in (remapped or {}).items():
            self._remap(identifier, keys.split())

    def _remap(self, identifier: str, keys: list[str]) -> None:
        keys = [key if len(key) == 1 else key.lower().removesuffix(",") for key in keys]
        unknown = [key for key in keys if len(_split(key)[1]) != 1 and _split(key)[1] not in _NAMED]
        if identifier not in ACTIONS:
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(identifier, ACTIONS, 1))
            self.problems.append(f"[keys] in the config names no action {identifier}.{hint}")
        elif unknown:
            self.problems.append(f"[keys] in the config gives {identifier} the unknown key {unknown[0]}.")
        else:
            self._keys[identifier] = keys = ["".join(_split(key)) for key in keys]
            self._own.add(identifier)
            for other in SCOPES[ACTIONS[identifier].scope].actions:
                if other.id not in self._own:
                    self._keys[other.id] = [key for key in self._keys[other.id] if key not in keys]

    def find(self, scopes: Iterable[str], press: Key) -> tuple[Action, int] | None:
        """The action that a key press means, and which of its keys that was."""
        is_character = press.is_printable and press.key != "space" and "+" not in press.key
        modifiers, name = _split((is_character and press.character) or press.key)
        actions = [action for scope in scopes for action in SCOPES[scope].actions]
        actions.sort(key=lambda action: action.id not in self._own)
        for spelling in (modifiers + name, modifiers + _TO_LATIN.get(name, name)):
            for action in actions:
                if spelling in self._keys[action.id]:
                    return action, self._keys[action.id].index(spelling)
        return None

    def keys(self, identifier: str) -> list[str]:
        """As they are shown."""
        shown = [_SHOWN.get(key, key.replace("ctrl+", "^")) for key in self._keys[identifier]]
        return [f"{shown[0]}-{shown[-1]}"] if len(shown) > 3 else shown

    def key(self, identifier: str) -> str:
        return next(iter(self.keys(identifier)), "")

    def nth_key(self, identifier: str, index: int) -> str:
        return "".join(self._keys[identifier][index : index + 1])
