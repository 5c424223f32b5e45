"""Sends each trigger's examples through the installed hook command, each in its own conversation."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.examples import missing_examples
from lessonloop.catalog.triggers.registry import compile_class, fingerprint
from lessonloop.catalog.triggers.schema import Trigger, trigger_problems
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.guard.checks.listing import checks_of
from lessonloop.core.guard.install.installer import hook_command
from lessonloop.core.guard.install.stage import HookFailure, probe
from lessonloop.core.guard.install.status import InstallStatus, clients_in_use
from lessonloop.core.guard.verify.cases import Case, cases_of, try_case
from lessonloop.core.guard.verify.checks import obstacles
from lessonloop.core.guard.verify.proof import Proof
from lessonloop.core.guard.verify.records import (
    Records,
    Verification,
    fingerprints_of,
    proven_before,
    seals_of,
    store,
    verification_of,
)
from lessonloop.core.guard.verify.tool_names import unknown_tools
from lessonloop.core.store.workspace import Workspace

Progress = Callable[[int, int], object]
"""Gets the number of examples done, and of all, in the caller's thread. Raising in it cancels the run."""


@dataclass(frozen=True)
class Run:
    results: list[Verification]
    note: str = ""
    """What the operator must know besides: that the hook is not installed, is off, or is dead."""


def verify(
    workspace: Workspace,
    ids: Sequence[str] = (),
    progress: Progress | None = None,
    history: Sequence[Path] = (),
) -> Run:
    """Those classes, or all that have triggers. The results are stored, unless the hook is dead.

    The proof is looked for in `history`, or else in all of the user's transcripts.
    """
    classes = _chosen(workspace, ids)
    statuses = clients_in_use(workspace)
    commands = [list(each.command) or hook_command(workspace, each.client) for each in statuses]
    problems = {fingerprint(each): _untestable(each) for known in classes for each in acting_triggers(known)}
    checks, cases = checks_of(workspace, classes), []
    for known in classes:
        for index, trigger in enumerate(acting_triggers(known)):
            own = [check for check in checks if check.owner is known and check.index == index]
            problems[fingerprint(trigger)] += obstacles(own)
            cases += cases_of(known.id, index, trigger, own)
    try:
        for status, command in zip(statuses, commands, strict=True):
            if failure := probe(workspace, command):
                return _dead(classes, status, failure)
        for case, problem in zip(cases, _try_all(commands, cases, progress), strict=True):
            found = problems[fingerprint(case.trigger)]
            found += [problem] if problem and problem not in found else []
    except HookFailure as dead:
        return _dead(classes, statuses[0], str(dead))
    results = _with_proof(workspace, classes, problems, history)
    for mark, seals in seals_of(checks).items():
        results[mark]["seals"] = seals
    records = store(workspace, results) if classes else {}
    note = " ".join(dict.fromkeys(filter(None, map(_note, statuses))))
    return Run([_broken(known) or verification_of(known, records) for known in classes], note)


def _dead(classes: list[ErrorClass], status: InstallStatus, failure: str) -> Run:
    failed = [Verification(known.id, "failed", ("The hook is dead.",)) for known in classes]
    return Run(failed, f"The hook is dead: {failure}. Run `{status.install_command}`.")


def _note(status: InstallStatus) -> str:
    if not status.obstacle:
        return ""
    if status.installed:
        return f"{status.obstacle} The examples went through its command all the same."
    command = f"the command that `{status.install_command}` would write"
    return f"{status.obstacle} The examples went through {command}."


def _with_proof(
    workspace: Workspace, classes: list[ErrorClass], problems: dict[str, list[str]], history: Sequence[Path]
) -> Records:
    triggers = {fingerprint(each): each for known in classes for each in acting_triggers(known)}
    proven, seen_tools = proven_before(workspace), set[str]()
    unproven = {
        mark: each for mark, each in triggers.items() if mark not in proven and not trigger_problems(each)
    }
    if unproven:
        proof = Proof(unproven.values())
        tried = [known for known in classes if unproven.keys() & fingerprints_of(known)]
        seen_tools = backtest(workspace, tried, history, watch=proof).tools
        proven |= proof.proven
    results: Records = {}
    for mark, trigger in triggers.items():
        unknown = list(unknown_tools(trigger, known_tools(), seen_tools)) if mark in unproven else []
        results[mark] = {
            "problems": problems[mark] + [each.message for each in unknown if each.meant],
            "warnings": [each.message for each in unknown if not each.meant],
            "proven": mark in proven and not any(each.meant for each in unknown),
        }
    return results


def _chosen(workspace: Workspace, ids: Sequence[str]) -> list[ErrorClass]:
    catalog = workspace.catalog()
    named = [catalog.get(typed) for typed in ids]
    chosen = [known for known in named or catalog.classes if acting_triggers(known) or _broken(known)]
    if unarmed := [known.id for known in named if known not in chosen]:
        raise Refusal(f"{', '.join(unarmed)} has no trigger to verify.")
    return chosen


def _broken(error_class: ErrorClass) -> Verification | None:
    """For a class whose triggers cannot even be read."""
    problems = [] if acting_triggers(error_class) else compile_class(error_class)["problems"]
    return Verification(error_class.id, "failed", tuple(problems)) if problems else None


def _untestable(trigger: Trigger) -> list[str]:
    return trigger_problems(trigger) or [f"It has no `{key}` example." for key in missing_examples(trigger)]


def _try_all(commands: list[list[str]], cases: list[Case], progress: Progress | None) -> list[str]:
    problems: list[str] = []
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        for problem in pool.map(partial(try_case, commands), cases):
            problems.append(problem)
            if progress:
                progress(len(problems), len(cases))
    finally:
        pool.shutdown(cancel_futures=True)
    return problems
