"""How the next lesson joins a class: in which role, and under which kind of number."""

from dataclasses import replace

from rich.text import Text

from lessonloop.catalog.manifestations import ROLES
from lessonloop.core.triage.choice import Sorting
from lessonloop.tui.widgets.ink import ink
from lessonloop.tui.widgets.lessons import KeyOf

USUAL = Sorting("class")
_KINDS = {"W": "W: agent's work", "P": "P: product defect"}


def next_role(joining: Sorting) -> Sorting:
    return replace(joining, role=ROLES[(ROLES.index(joining.role) + 1) % len(ROLES)])


def next_kind(joining: Sorting) -> Sorting:
    return replace(joining, kind="P" if joining.kind == "W" else "W")


def joining_caption(joining: Sorting, key: KeyOf, scope: str) -> Text:
    """What differs from the usual stands out."""
    return ink(
        key(f"{scope}.role"),
        (f" as {joining.role}  ", "" if joining.role == USUAL.role else "name"),
        key(f"{scope}.kind"),
        (f" {_KINDS[joining.kind]}", "" if joining.kind == USUAL.kind else "name"),
        ("  own key" if joining.new_key else "", "name"),
    )
