"""A lesson can bring its trigger in a fenced machine block, as an imported hookify rule does."""

import re
import tomllib
from contextlib import suppress

from lessonloop.catalog.drafting.examples import with_examples
from lessonloop.catalog.markdown import MACHINE_FENCE
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.editing import adding_trigger
from lessonloop.catalog.triggers.schema import trigger_problems, triggers_in
from lessonloop.core.clients import known_tools

_BLOCK = re.compile(rf"(?s)\n```{MACHINE_FENCE}\n(.*?)\n```\s*\Z")


def with_brought_trigger(draft: ErrorClass, lesson_text: str) -> ErrorClass:
    """Anyone can write a lesson, so it brings no script to run and no `block`."""
    if found := _BLOCK.search(lesson_text):
        with suppress(ValueError, RecursionError):
            for trigger in triggers_in(tomllib.loads(found[1])):
                if not (trigger_problems(trigger) or "check" in trigger or trigger.get("mode") == "block"):
                    plain = draft.edited(statement=lesson_text[: found.start()].strip())
                    return adding_trigger(plain, with_examples(trigger, known_tools()))
    return draft
