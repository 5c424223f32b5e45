"""The catalog's checks, each as it stands in every project that it acts in, and trusting them."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.checks import SCHEDULE, check_of, interval_of
from lessonloop.catalog.triggers.compiled import CheckCommand
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger, as_list, trigger_problems
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.guard.checks.programs import Missing, Program, within
from lessonloop.core.guard.checks.trust import Grant, Trust
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

OUTSIDE = "outside projects"
NO_SCRIPT = "No script was found to pin: code that this command runs can change without new trust."
State = Literal["trusted", "untrusted", "changed", "missing"]


@dataclass(frozen=True)
class Check:
    owner: ErrorClass
    index: int
    trigger: Trigger
    project: str
    """Empty for outside all projects."""
    state: State
    program: Program | None = None
    absence: str = ""
    """Why it has no program."""

    @property
    def compiled(self) -> CheckCommand:
        return check_of(self.trigger)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.trigger)

    @property
    def command(self) -> str:
        return shlex.join(self.trigger["check"])

    @property
    def seal(self) -> str:
        return self.program.seal(self.compiled["files"]) if self.program else ""

    @property
    def waits(self) -> bool:
        return self.state in ("untrusted", "changed")

    @property
    def why_idle(self) -> str:
        """To follow "its check"; empty for one that may run."""
        return {
            "untrusted": "is not trusted on this machine",
            "changed": "has changed since it was trusted",
            "missing": f"cannot start: {self.absence}",
        }.get(self.state, "")


def checks_in(workspace: Workspace, ids: Sequence[str] = (), only: str | None = None) -> list[Check]:
    """Of those classes, or of all. It reads scripts, and runs nothing."""
    catalog = workspace.catalog()
    named = [catalog.get(typed) for typed in ids]
    found = checks_of(workspace, named or catalog.classes)
    return [check for check in found if only is None or check.project == workspace.project(only).name]


def checks_of(workspace: Workspace, classes: Iterable[ErrorClass]) -> list[Check]:
    triggers = [
        (owner, index, trigger)
        for owner in classes
        if "check" in owner.value("machine")
        for index, trigger in enumerate(acting_triggers(owner))
        if "check" in trigger and not trigger_problems(trigger)
    ]
    if not triggers:
        return []
    trust = Trust(places_of(workspace))
    folders = {each.name: str(each.folder) for each in workspace.registered() if os.path.isdir(each.folder)}
    return [check for each in triggers for check in _everywhere(trust, folders, *each)]


def _everywhere(
    trust: Trust, folders: dict[str, str], owner: ErrorClass, index: int, trigger: Trigger
) -> Iterator[Check]:
    wanted = [name.casefold() for name in as_list(trigger.get("projects"))]
    sites = {name: folder for name, folder in folders.items() if not wanted or name.casefold() in wanted}
    if not wanted and (trigger["on"] != SCHEDULE or not sites):
        sites[""] = ""
    compiled = check_of(trigger)
    known = {grant.project for grant in trust.grants if grant.argv == compiled["argv"]}
    checks = []
    for name, folder in sites.items():
        try:
            program = trust.program(compiled, folder)
            state: State = "trusted" if program else "changed" if name in known else "untrusted"
            program = program or trust.resolve(compiled["argv"], folder, os.environ.get("PATH", os.defpath))
            checks.append(Check(owner, index, trigger, name, state, program))
        except Missing as missing:
            checks.append(Check(owner, index, trigger, name, "missing", absence=str(missing)))
    # A check for everywhere does not concern the projects that never had its script.
    concerned = [check for check in checks if check.program or wanted or check.project in known]
    nowhere = Check(owner, index, trigger, "", "missing", absence="none of its projects is registered here")
    yield from concerned or checks[:1] or [nowhere]


def alike(checks: Iterable[Check]) -> list[list[Check]]:
    """Together, the projects in which one trigger runs the same scripts, so that each is shown once."""
    groups: dict[object, list[Check]] = {}
    for check in checks:
        groups.setdefault((check.owner.id, check.index, check.state, check.seal), []).append(check)
    return list(groups.values())


def where(checks: Iterable[Check]) -> str:
    return ", ".join(check.project or OUTSIDE for check in checks)


def facts_of(same: Sequence[Check]) -> list[tuple[str, str]]:
    """Labelled lines with all that trusting these checks, which are `alike`, would cover."""
    check, trigger = same[0], same[0].trigger
    every = f", every {trigger.get('every', '1d')}" if interval_of(trigger) else ""
    when = "on schedule" if trigger["on"] == SCHEDULE else f"{trigger.get('mode', 'ask')} on {trigger['on']}"
    lines = [("Command", check.command), ("When", when + every), ("Where", where(same))]
    if check.program is None:
        return [*lines, ("Missing", check.absence)]
    start = within(check.program.argv[0], check.program.folder)
    if start not in check.program.scripts:
        lines.append(("Program", start))
    lines += [("Script", f"{name}  sha256:{mark[:12]}") for name, mark in check.program.scripts.items()]
    if not check.program.pins_a_script:
        lines.append(("Warning", NO_SCRIPT))
    return lines + ([("Files", check.compiled["files"])] if check.compiled["files"] else [])


def trust_checks(workspace: Workspace, checks: Sequence[Check]) -> None:
    """As they were when listed: a script that has changed since it was shown stays untrusted."""
    at = now().isoformat()
    grants = [
        Grant(check.compiled["argv"], check.project, check.seal, check.program.search_path, at)
        for check in checks
        if check.program
    ]
    if not grants:
        raise Refusal("No check waits to be trusted.")
    with workspace.locked():
        # Two triggers may share a command, and differ in their examples' files.
        in_use = {check.seal for check in checks_in(workspace) if check.state == "trusted"}
        renewed = [(grant.argv, grant.project) for grant in grants]
        trust = Trust(places_of(workspace))
        kept = [old for old in trust.grants if old.seal in in_use or (old.argv, old.project) not in renewed]
        _save(trust, kept + grants)


def distrust_checks(workspace: Workspace, checks: Sequence[Check]) -> None:
    """Wherever the same command runs the same scripts."""
    with workspace.locked():
        trust = Trust(places_of(workspace))
        seals = {check.seal for check in checks}
        sites = [(check.compiled["argv"], check.project) for check in checks]
        kept = [old for old in trust.grants if old.seal not in seals and (old.argv, old.project) not in sites]
        _save(trust, kept)


def _save(trust: Trust, grants: list[Grant]) -> None:
    with explain_os_errors("write", Path(trust.outside).parent):
        trust.save(grants)
