"""Classes and events for trigger tests, and an agent that talks to the evaluator as the hook does."""

import marshal

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.editing import adding_trigger
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.registry import assemble, compile_class


def class_with(*triggers, number=1, **fields):
    fields = {"title": "A cause", "statement": "It happens.", "question": f"Question {number}?", **fields}
    error_class = ErrorClass.draft("en", **fields).numbered(f"C-{number:03}")
    for trigger in triggers:
        error_class = adding_trigger(error_class, trigger)
    return error_class


def before(pattern=None, mode="pause", **keys):
    return {"on": "before_tool", "mode": mode, **({"pattern": pattern} if pattern else {}), **keys}


def shell(command, **fields):
    return Event("before_tool", **{"kind": "shell", "tool": "Bash", "text": command, "cwd": "/p", **fields})


def stored(data):
    return marshal.loads(marshal.dumps(data))


class Agent:
    """Each trigger is in a class of its own. The memory is stored only when the verdict says so."""

    def __init__(self, *triggers):
        self.memory = {}
        self.arm(*triggers)

    def arm(self, *triggers):
        classes = [compile_class(class_with(each, number=n)) for n, each in enumerate(triggers, 1)]
        assert not [problem for compiled in classes for problem in compiled["problems"]]
        self.registry = stored(assemble(trigger for each in classes for trigger in each["triggers"]))

    def send(self, event, **options):
        memory = stored(self.memory)
        verdict = evaluate(self.registry, event, memory, **options)
        if verdict.changed:
            self.memory = memory
        return verdict

    def run(self, command, **fields):
        return self.send(shell(command, **fields))

    def idle(self, calls):
        for _ in range(calls):
            self.run("true")


def outcomes(verdict):
    return [(firing.class_id, firing.outcome) for firing in verdict.firings]
