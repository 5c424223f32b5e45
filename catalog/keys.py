"""Class ids (`C-007`) and incident keys (`shop:W-003`), in the spellings that people type."""

import re
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import DASH

# Russian С and Р look like C and P.
CLASS_ID = rf"[CcСс]{DASH}(\d{{1,6}})(?!\d)"
NUMBER = rf"([WwPpРр]){DASH}(\d{{1,6}})(?!\d)"
_SUFFIX = r"(-[^\W\d_]+|[a-zа-я](?!\w))?"

KEY = re.compile(rf"(?<![\w.-])(\w[\w.-]{{0,63}}):{NUMBER}{_SUFFIX}((?:\+{NUMBER})*)")
BARE_NUMBER = re.compile(rf"(?<![\w:+/-])([WPР]){DASH}(\d{{3,6}})(?!\d)")


class Key(NamedTuple):
    project: str
    kind: str
    number: int
    suffix: str = ""

    @property
    def label(self) -> str:
        """The key as its own project's journal spells it."""
        return f"{self.kind}-{self.number:03}{self.suffix}"

    def __str__(self) -> str:
        return f"{self.project}:{self.label}"

    @property
    def folded(self) -> str:
        """What all spellings of this key have in common."""
        return str(self).casefold()

    def same_as(self, other: "Key") -> bool:
        return self.folded == other.folded


def kind_of(letter: str) -> str:
    return "W" if letter in "Ww" else "P"


def keys_of(found: re.Match[str]) -> list[Key]:
    """The keys of one match of KEY: `sim:P-021+W-024` names one event in two journals."""
    first = Key(found[1], kind_of(found[2]), int(found[3]), found[4] or "")
    return [first, *(Key(found[1], kind_of(kind), int(n)) for kind, n in re.findall(NUMBER, found[5]))]


def find_keys(text: str) -> list[Key]:
    return [key for found in KEY.finditer(text) for key in keys_of(found)]


def readable(key: Key) -> Key:
    # A name typed into the config by hand may hold a space, and its keys could not be read back.
    if find_keys(str(key)) != [key]:
        raise Refusal(
            f"{key} cannot be a key. A project's name takes letters, digits, `.`, `_` and `-`, "
            "and a number up to six digits."
        )
    return key


def parse_key(text: str) -> Key:
    found = KEY.fullmatch(text.strip())
    if found is None:
        raise Refusal(f"{text!r} is not an incident key. A key looks like shop:W-003.")
    return keys_of(found)[0]


def class_id(number: int) -> str:
    return f"C-{number:03}"


def class_number(identifier: str) -> int:
    return int(identifier[2:])


def parse_class_id(text: str) -> str:
    found = re.fullmatch(rf"(?:[CcСс]{DASH}?)?(\d{{1,6}})", text.strip())
    if found is None:
        raise Refusal(f"{text!r} is not a class id. An id looks like C-007.")
    return class_id(int(found[1]))
