"""The hook's side of checks. It loads only once the conditions of a trigger with `check` hold."""

from threading import Thread

from lessonloop.catalog.triggers.compiled import Body
from lessonloop.catalog.triggers.evaluate import CheckOutputs
from lessonloop.catalog.triggers.event import Event
from lessonloop.core.guard.checks.running import run_check
from lessonloop.core.guard.checks.trust import Trust
from lessonloop.core.guard.rehearsal import SCRIPT
from lessonloop.core.session.context import Context


def fault_subject(class_id: str) -> str:
    return f"check of {class_id}"


def check_outputs(context: Context, event: Event, triggers: dict[str, Body]) -> CheckOutputs:
    """They run side by side, so that all together take no longer than the slowest."""
    outputs: CheckOutputs = {}
    example = context.call.payload.get(SCRIPT, {}) if context.places.rehearsal else {}
    folder, trust = example.get("folder", context.location[1]), Trust(context.places)

    def find(mark: str, trigger: Body) -> None:
        try:
            program = trust.program(trigger["check"], folder)
            if program is None:
                return
            program = program._replace(folder=example.get("scratch") or program.folder)
            outcome = run_check(program, event, trigger["check"]["seconds"])
        except Exception as error:
            context.fault("checks", error)
            return
        outputs[mark] = outcome.output if outcome.state == "red" else None
        if outcome.failure:
            context.fault(fault_subject(trigger["class_id"]), outcome.failure, mark)

    threads = [Thread(target=find, args=each) for each in triggers.items()]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return outputs
