"""A `block` that came by `sync` only pauses until the operator accepts it on this machine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.base.files import read_bytes, write_bytes
from lessonloop.core.base.home import Places
from lessonloop.core.store.workspace import Workspace

HELD = "came by sync, and only pauses until it is accepted"


@dataclass(frozen=True)
class HeldBlock:
    owner: ErrorClass
    index: int
    trigger: Trigger


def hold_blocks(workspace: Workspace, fingerprints: Iterable[str]) -> None:
    with workspace.locked():
        _store(workspace, held_fingerprints(workspace) | set(fingerprints))


def held_blocks(workspace: Workspace, ids: Sequence[str] = ()) -> list[HeldBlock]:
    """Of those classes, or of all."""
    held, catalog = held_fingerprints(workspace), workspace.catalog()
    classes = [catalog.get(typed) for typed in ids] or catalog.classes
    return [
        HeldBlock(owner, index, trigger)
        for owner in (classes if held else ())
        for index, trigger in enumerate(acting_triggers(owner))
        if fingerprint(trigger) in held
    ]


def accept_blocks(workspace: Workspace, blocks: Sequence[HeldBlock]) -> None:
    """Exactly these, as the operator was shown them."""
    if not blocks:
        raise Refusal("No block waits to be accepted.")
    with workspace.locked():
        _store(workspace, held_fingerprints(workspace) - {fingerprint(each.trigger) for each in blocks})


def held_fingerprints(workspace: Workspace) -> set[str]:
    return set((read_bytes(_path(workspace)) or b"").decode(errors="replace").split())


def _path(workspace: Workspace) -> Path:
    return Path(Places(str(workspace.home)).held)


def _store(workspace: Workspace, fingerprints: set[str]) -> None:
    write_bytes(_path(workspace), "".join(f"{each}\n" for each in sorted(fingerprints)).encode() or None)
