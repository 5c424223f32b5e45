"""Sends each trigger's examples through the installed hook command, each in its own conversation."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.examples import Example, examples_of, missing_examples
from lessonloop.catalog.triggers.registry import compile_class, fingerprint
from lessonloop.catalog.triggers.schema import Trigger, trigger_problems
from lessonloop.core.clients.claude_examples import denial_of, effect_of, payload_of
from lessonloop.core.dispatch.rehearsal import SCRIPT
from lessonloop.core.firings import read_log
from lessonloop.core.install.installer import hook_command
from lessonloop.core.install.stage import Dead, probe, stage
from lessonloop.core.install.status import install_status
from lessonloop.core.verify.records import Verification, store, triggers_of, verification_of
from lessonloop.core.workspace import Workspace

Progress = Callable[[int, int], object]
"""Gets the number of examples done, and of all, in the caller's thread. Raising in it cancels the run."""


@dataclass(frozen=True)
class Run:
    results: list[Verification]
    note: str = ""
    """What the operator must know besides: that the hook is not installed, is off, or is dead."""


@dataclass(frozen=True)
class _Case:
    class_id: str
    index: int
    trigger: Trigger
    example: Example


def verify(workspace: Workspace, ids: Sequence[str] = (), progress: Progress | None = None) -> Run:
    """Those classes, or all that have triggers. The results are stored, unless the hook is dead."""
    classes = _chosen(workspace, ids)
    status = install_status(workspace)
    command = list(status.command) or hook_command(workspace)
    problems = {fingerprint(each): _untestable(each) for known in classes for each in triggers_of(known)}
    cases = [
        _Case(known.id, index, trigger, example)
        for known in classes
        for index, trigger in enumerate(triggers_of(known))
        if not trigger_problems(trigger) and "check" not in trigger
        for example in examples_of(trigger)
    ]
    try:
        if death := probe(workspace, command):
            raise Dead(death)
        for case, problem in zip(cases, _try_all(command, cases, progress), strict=True):
            found = problems[fingerprint(case.trigger)]
            found += [problem] if problem and problem not in found else []
    except Dead as dead:
        failed = [Verification(known.id, "failed", ("The hook is dead.",)) for known in classes]
        return Run(failed, f"The hook is dead: {dead}. Run `lessonloop hooks install`.")
    records = store(workspace, problems) if classes else {}
    note = status.obstacle
    if note and not status.installed:
        note += " The examples went through the command that `lessonloop hooks install` would write."
    elif note:
        note += " The examples went through its command all the same."
    return Run([_broken(known) or verification_of(known, records) for known in classes], note)


def _chosen(workspace: Workspace, ids: Sequence[str]) -> list[ErrorClass]:
    catalog = workspace.catalog()
    named = [catalog.get(typed) for typed in ids]
    chosen = [known for known in named or catalog.classes if triggers_of(known) or _broken(known)]
    if unarmed := [known.id for known in named if known not in chosen]:
        raise Refusal(f"{', '.join(unarmed)} has no trigger to verify.")
    return chosen


def _broken(error_class: ErrorClass) -> Verification | None:
    """For a class whose triggers cannot even be read."""
    problems = [] if triggers_of(error_class) else compile_class(error_class)["problems"]
    return Verification(error_class.id, "failed", tuple(problems)) if problems else None


def _untestable(trigger: Trigger) -> list[str]:
    if "check" in trigger:
        return ["`check` is not run by this version, so the trigger does not act."]
    return trigger_problems(trigger) or [f"It has no `{key}` example." for key in missing_examples(trigger)]


def _try_all(command: list[str], cases: list[_Case], progress: Progress | None) -> list[str]:
    problems: list[str] = []
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        for problem in pool.map(partial(_try, command), cases):
            problems.append(problem)
            if progress:
                progress(len(problems), len(cases))
    finally:
        pool.shutdown(cancel_futures=True)
    return problems


def _try(command: list[str], case: _Case) -> str:
    """What went wrong with one example; empty if nothing did."""
    example = case.example
    tried = {"class": case.class_id, "index": case.index, "fingerprint": fingerprint(case.trigger)}
    with stage(command) as scratch:

        def send(event: Event) -> bytes:
            script = tried | {"project": event.project, "new_file": event.new_file}
            return scratch.send(payload_of(event) | {SCRIPT: script})

        for step in example.earlier:
            send(step.event)
            if step.denied:
                scratch.send(denial_of(step.event))
        log = Path(scratch.places.firings)
        log.unlink(missing_ok=True)
        denied, text = effect_of(send(example.event))
        outcomes = {firing.outcome for firing in read_log(log) if firing.trigger == tried["fingerprint"]}
    name = f"`{'fires' if example.should_fire else 'quiet'}` example {example.number}"
    label = shorten(example.label, 80)
    if "timed_out" in outcomes:
        return f"A regex timed out on {name}: {label}"
    if bool(outcomes) != example.should_fire:
        return f"It {'fired' if outcomes else 'stayed quiet'} on {name}: {label}"
    should_deny = case.trigger.get("mode", "ask") != "ask"
    if "asked" in outcomes and (case.class_id not in text or denied != should_deny):
        return f"It matched {name}, but the hook's answer would not reach the model as its mode says."
    return ""
