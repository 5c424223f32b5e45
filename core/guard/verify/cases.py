"""One example of one trigger, tried as an agent or `tick` would meet it."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.triggers.checks import SCHEDULE, check_of
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.examples import Example, examples_of
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger, trigger_problems
from lessonloop.core.base.faults import recent_faults
from lessonloop.core.clients import client_named, known_tools
from lessonloop.core.guard.checks.hooked import fault_subject
from lessonloop.core.guard.checks.listing import Check
from lessonloop.core.guard.checks.programs import Program
from lessonloop.core.guard.install.stage import stage
from lessonloop.core.guard.rehearsal import SCRIPT
from lessonloop.core.guard.verify.checks import run_example, staged_files, to_try
from lessonloop.core.store.firings import read_log


@dataclass(frozen=True)
class Case:
    class_id: str
    index: int
    trigger: Trigger
    example: Example
    program: Program | None = None
    """Its trusted check."""

    @property
    def name(self) -> str:
        return f"`{'fires' if self.example.should_fire else 'quiet'}` example {self.example.number}"

    @property
    def labelled(self) -> str:
        return f"{self.name}: {shorten(self.example.label, 80)}"


def cases_of(class_id: str, index: int, trigger: Trigger, checks: list[Check]) -> list[Case]:
    if trigger_problems(trigger):
        return []
    if "check" not in trigger:
        return [Case(class_id, index, trigger, example) for example in examples_of(trigger, known_tools())]
    return [
        Case(class_id, index, trigger, example, program)
        for program in filter(None, (check.program for check in to_try(checks)))
        for example in examples_of(trigger, known_tools(), program.folder)
    ]


def try_case(command: list[str], case: Case) -> str:
    """What went wrong; empty if nothing did."""
    if not (case.program and case.trigger["on"] == SCHEDULE):
        return _through_hook(command, case)
    outcome = run_example(case.program, case.example, check_of(case.trigger)["seconds"])
    if outcome.failure:
        return f"Its check {outcome.failure} on {case.labelled}"
    return _mismatch(case, outcome.state == "red")


def _mismatch(case: Case, fired: bool) -> str:
    if fired == case.example.should_fire:
        return ""
    if case.program:
        return f"Its check {'went' if fired else 'did not go'} red on {case.labelled}"
    return f"It {'fired' if fired else 'stayed quiet'} on {case.labelled}"


def _through_hook(command: list[str], case: Case) -> str:
    example, program, client = case.example, case.program, client_named()
    tried = {"class_id": case.class_id, "index": case.index, "fingerprint": fingerprint(case.trigger)}
    with stage(command) as scratch, staged_files(program, example) if program else nullcontext("") as files:
        tried |= {"folder": program.folder, "scratch": files} if program else {}

        def send(event: Event) -> bytes:
            script = tried | {"project": event.project, "new_file": event.new_file}
            return scratch.send(client.payload_of(event) | {"cwd": files or event.cwd, SCRIPT: script})

        for step in example.earlier:
            send(step.event)
            if step.denied:
                scratch.send(client.denial_of(step.event))
        log = Path(scratch.places.firings)
        log.unlink(missing_ok=True)
        denied, text = client.effect_of(send(example.event))
        outcomes = {firing.outcome for firing in read_log(log) if firing.trigger == tried["fingerprint"]}
        faults = [
            each for each in recent_faults(scratch.places) if each.subject == fault_subject(case.class_id)
        ]
    if faults:
        return f"Its check {faults[-1].problem} on {case.labelled}"
    if "timed_out" in outcomes:
        return f"A regex timed out on {case.labelled}"
    should_deny = case.trigger.get("mode", "ask") != "ask"
    if example.should_fire and "asked" in outcomes and (case.class_id not in text or denied != should_deny):
        return f"It matched {case.name}, but the hook's answer would not reach the model as its mode says."
    return _mismatch(case, bool(outcomes))
