"""All that the operator may be asked to consent to, read at one moment with the text of each script."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from lessonloop.catalog.triggers.text import cut
from lessonloop.core.base.files import read_bytes
from lessonloop.core.guard.checks.holding import HeldBlock, held_blocks
from lessonloop.core.guard.checks.listing import Check, alike, checks_in
from lessonloop.core.guard.checks.programs import SCRIPT_LIMIT
from lessonloop.core.guard.checks.results import LastRun, key_of, last_runs
from lessonloop.core.store.workspace import Workspace

LONGEST_SHOWN = 40_000


@dataclass(frozen=True)
class ShownCheck:
    checks: list[Check]
    """They are `alike`."""
    texts: dict[str, str] = field(default_factory=dict)
    runs: dict[str, LastRun] = field(default_factory=dict)
    """By project."""


def consents(workspace: Workspace) -> list[HeldBlock | ShownCheck]:
    runs = last_runs(workspace)
    shown = [
        ShownCheck(same, _texts(same[0]), {c.project: runs[key_of(c)] for c in same if key_of(c) in runs})
        for same in alike(checks_in(workspace))
    ]
    return [*held_blocks(workspace), *shown]


def _texts(check: Check) -> dict[str, str]:
    if check.program is None:
        return {}
    texts = {}
    for name, mark in check.program.scripts.items():
        data = read_bytes(Path(check.program.folder, name), SCRIPT_LIMIT) or b""
        if sha256(data).hexdigest() != mark:
            texts[name] = "(It is being changed. Open this dialog again.)"
        elif b"\0" in data[:1024] and not data.startswith(b"#!"):
            texts[name] = f"(Not UTF-8 text: {len(data):,} bytes.)"
        else:
            texts[name] = cut(data.decode("utf-8-sig", "replace"), LONGEST_SHOWN)
    return texts
