"""Switching off one side of a doubled job, in a way that can be taken back.

The record is written before each change and cleared after it is undone, so a killed run loses nothing.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import jsontext
from lessonloop.core.base.files import read_bytes, write_bytes, write_state
from lessonloop.core.clients.hook_settings import Settings, settings_file
from lessonloop.core.guard.install.user_hooks import JOBS, does_nothing_else, doubled_hooks, jobs_of
from lessonloop.core.store import config
from lessonloop.core.store.workspace import Workspace

Side = Literal["theirs", "ours", "neither"]
SIDES: tuple[Side, ...] = ("theirs", "ours", "neither")


class Cut(NamedTuple):
    """A hook of the user's, as it was taken out of a settings file."""

    file: str
    event: str
    group_at: int
    entry_at: int | None
    """None if it was alone in its group, which went with it."""
    text: str
    group: dict[str, Any]
    """Its group with no other hook in it."""


@dataclass
class _Record:
    path: Path
    cuts: list[Cut] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    """What each of ours was before it was switched off; None if it was not set."""

    @classmethod
    def read(cls, workspace: Workspace) -> "_Record":
        path = workspace.state / "handover.json"
        try:
            stored = json.loads(read_bytes(path) or b"{}")
            return cls(path, [Cut(**cut) for cut in stored.get("theirs", ())], dict(stored.get("ours", {})))
        except (ValueError, TypeError, AttributeError):
            raise Refusal(
                f"{path} is damaged. It holds your hooks that were switched off: "
                "copy them back into the client's settings, then delete it."
            ) from None

    def save(self) -> None:
        stored = {"theirs": [cut._asdict() for cut in self.cuts], "ours": self.settings}
        if not (self.cuts or self.settings):
            write_bytes(self.path, None)
        else:
            write_state(self.path, stored)


def removed_user_hooks(workspace: Workspace) -> list[Cut]:
    return _Record.read(workspace).cuts


def switched_off(workspace: Workspace) -> dict[str, list[str]]:
    """The user's scripts that were taken out, and our settings that gave way to them."""
    record = _Record.read(workspace)
    theirs = (job.script for cut in record.cuts for job in jobs_of(cut.group["hooks"][0]))
    return {"theirs": sorted(set(theirs)), "ours": sorted(record.settings)}


def hand_over(workspace: Workspace, side: Side) -> bool:
    """Switches `side` off and the other back on. Says whether anything changed."""
    record = _Record.read(workspace)
    if not (record.cuts or record.settings or (side != "neither" and doubled_hooks(workspace))):
        return False
    with workspace.locked():
        record = _Record.read(workspace)
        before = list(record.cuts), dict(record.settings)
        if side != "theirs":
            _restore_theirs(record)
        if side != "ours":
            _restore_ours(workspace, record)
        if side == "theirs":
            for path in dict.fromkeys(user_hook.file for user_hook in doubled_hooks(workspace)):
                _take_out(workspace, record, path)
        if side == "ours":
            for job in [
                job for job in JOBS if any(user_hook.job is job for user_hook in doubled_hooks(workspace))
            ]:
                record.settings[job.setting.name] = workspace.config().table("settings").get(job.setting.name)
                record.save()
                config.store(workspace.config_path, "settings", job.setting.name, job.off)
        return (record.cuts, record.settings) != before


def _restore_ours(workspace: Workspace, record: _Record) -> None:
    for job in JOBS:
        name = job.setting.name
        # A value that the user has set since then stands.
        if name in record.settings and workspace.config().table("settings").get(name) == job.off:
            config.store(workspace.config_path, "settings", name, record.settings[name])
    record.settings = {}
    record.save()


def _take_out(workspace: Workspace, record: _Record, path: Path) -> None:
    file = settings_file(path)
    settings = Settings.of(file)
    doubled = {user_hook.job.script for user_hook in doubled_hooks(workspace)}
    # A run that was killed before it wrote this file has recorded cuts that it never made.
    record.cuts = [cut for cut in record.cuts if not (cut.file == str(path) and _is_in(settings, cut))]
    for place, _, entry in reversed([each for each in settings.entries() if each.group is not each.fields]):
        scripts = {job.script for job in jobs_of(entry)}
        if scripts and scripts <= doubled and does_nothing_else(entry):
            _, event, group_at, _, entry_at = place
            group = settings.tables["hooks"][event][group_at]
            is_alone = len(group["hooks"]) == 1
            taken = place[:3] if is_alone else place
            cutting = jsontext.cutting(settings.text, taken)
            where = str(event), int(group_at), None if is_alone else int(entry_at)
            record.cuts.append(Cut(str(path), *where, cutting, {**group, "hooks": [entry]}))
            settings = Settings(jsontext.removed(settings.text, taken))
    record.save()
    file.save(settings.text)


def _restore_theirs(record: _Record) -> None:
    for name in dict.fromkeys(cut.file for cut in record.cuts):
        file = settings_file(Path(name))
        # A project that is gone gets no folder made for it.
        if file.path.parent.is_dir():
            settings = Settings.of(file)
            missing = [cut for cut in record.cuts if cut.file == name and not _is_in(settings, cut)]
            for cut in reversed(missing):
                settings = _with(settings, cut)
            file.save(settings.text)
        record.cuts = [cut for cut in record.cuts if cut.file != name]
        record.save()


def _is_in(settings: Settings, cut: Cut) -> bool:
    present = ((each.event, each.group.get("matcher"), each.fields) for each in settings.entries())
    return (cut.event, cut.group.get("matcher"), cut.group["hooks"][0]) in present


def _with(settings: Settings, cut: Cut) -> Settings:
    event = ("hooks", cut.event)
    groups = settings.tables.get("hooks", {}).get(cut.event)
    if groups is not None and cut.entry_at is None:
        return Settings(jsontext.put_back(settings.text, event, cut.group_at, cut.text))
    group: Any = groups[cut.group_at] if groups and cut.group_at < len(groups) else {}
    is_the_same = isinstance(group, dict) and {**group, "hooks": []} == {**cut.group, "hooks": []}
    if is_the_same and isinstance(group.get("hooks"), list) and cut.entry_at is not None:
        return Settings(
            jsontext.put_back(settings.text, (*event, cut.group_at, "hooks"), cut.entry_at, cut.text)
        )
    return settings.adding(cut.event, cut.group)
