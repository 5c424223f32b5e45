"""One example of one trigger, tried as an agent or `tick` would meet it."""

from collections.abc import Iterator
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
from lessonloop.core.clients import all_clients, known_tools
from lessonloop.core.clients.client import MODULE, Client
from lessonloop.core.guard.checks.hooked import fault_subject
from lessonloop.core.guard.checks.listing import Check
from lessonloop.core.guard.checks.programs import Program
from lessonloop.core.guard.install.stage import client_of, stage
from lessonloop.core.guard.rehearsal import SCRIPT
from lessonloop.core.guard.verify.checks import run_example, staged_files, to_try
from lessonloop.core.store.firings import read_log

_SEEN_BY_TRIGGERS = ("on", "kind", "aliases", "text", "call_text", "old_text", "path", "powershell")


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


def try_case(commands: list[list[str]], case: Case) -> str:
    """What went wrong; empty if nothing did. `commands` has the hook's command for each client in use."""
    if not (case.program and case.trigger["on"] == SCHEDULE):
        return _through_clients(commands, case)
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


def _through_clients(commands: list[list[str]], case: Case) -> str:
    """A client that lacks the example's tool is passed over. If all do, one that has it is tried."""
    able = [command for command in commands if _can_send(client_of(command), case.example)]
    for client in [] if able else [each for each in all_clients() if _can_send(each, case.example)][:1]:
        able = [[*commands[0][: commands[0].index(MODULE) + 3], "--client", client.name]]
    if not able:
        return f"No client has all the tools of {case.labelled}"
    # One firing shows that a client's answer is delivered. After that, only another reading can tell more.
    is_first = case.example.should_fire and case.example.number == 1
    readings: list[object] = []
    for command in able:
        client = client_of(command)
        reading = _reading(client, case.example) if able[1:] else None
        if (is_first or reading not in readings) and (problem := _through_hook(command, case)):
            return f"In {client.title}: {problem}" if readings else problem
        readings.append(reading)
    return ""


def _reading(client: Client, example: Example) -> list[object]:
    """What triggers would see of the example in this client."""
    calls = (client.read_call(payload or {}) for _, payload in _payloads(client, example))
    events = (call.event if call else None for call in calls)
    return [event and [getattr(event, name) for name in _SEEN_BY_TRIGGERS] for event in events]


def _payloads(client: Client, example: Example) -> Iterator[tuple[Event, dict[str, object] | None]]:
    """What the client would send, each with the event that it tells of. The judged one is last."""
    for step in example.earlier:
        yield step.event, client.payload_of(step.event)
        if step.denied:
            yield step.event, client.denial_of(step.event)
    yield example.event, client.payload_of(example.event)


def _can_send(client: Client, example: Example) -> bool:
    return all(payload for _, payload in _payloads(client, example))


def _through_hook(command: list[str], case: Case) -> str:
    example, program, client = case.example, case.program, client_of(command)
    tried = {"class_id": case.class_id, "index": case.index, "fingerprint": fingerprint(case.trigger)}
    with stage(command) as scratch, staged_files(program, example) if program else nullcontext("") as files:
        tried |= {"folder": program.folder, "scratch": files} if program else {}

        def send(event: Event, payload: dict[str, object] | None) -> bytes:
            script = tried | {"project": event.project, "new_file": event.new_file}
            return scratch.send({**(payload or {}), "cwd": files or event.cwd, SCRIPT: script})

        *earlier, judged = _payloads(client, example)
        for each in earlier:
            send(*each)
        log = Path(scratch.places.firings)
        log.unlink(missing_ok=True)
        denied, text = client.effect_of(send(*judged))
        outcomes = {firing.outcome for firing in read_log(log) if firing.trigger == tried["fingerprint"]}
        if outcomes and not text and (release := client.release_of(example.event)):
            _, text = client.effect_of(send(example.event, release))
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
