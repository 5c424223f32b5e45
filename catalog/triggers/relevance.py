"""Which classes' triggers a lesson's text sets off: a hint for suggestions."""

import marshal
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.engine import Searcher
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.literals import required_literals
from lessonloop.catalog.triggers.registry import compile_class
from lessonloop.catalog.triggers.subject import Subject


@lru_cache(maxsize=4096)
def _entries(error_class: ErrorClass) -> list[Any]:
    entries = []
    for trigger in compile_class(error_class)["triggers"]:
        body = marshal.loads(trigger["body"])
        patterns = body.get("pattern", []) + body.get("call_pattern", []) + body.get("adds", [])
        # A pattern that any text satisfies, such as one for length, says nothing of the cause.
        if literals := required_literals(*(pattern[0] for pattern in patterns)):
            entries.append((literals, (error_class.id, patterns)))
    return entries


def classes_matching(classes: Iterable[ErrorClass], text: str) -> list[str]:
    """The ids of classes with a trigger whose patterns all match `text`, or one `code span` in it.

    A lesson quotes commands, so mentions count here, and conditions on earlier calls are not asked.
    """
    searcher = Searcher()
    texts = [text, *text.split("`")[1::2]]
    entries = [entry for error_class in classes for entry in _entries(error_class)]
    found = []
    for identifier, patterns in Subject(Event("prompt", text=text)).candidates(entries):
        with suppress(TimeoutError):
            if all(searcher.finds(pattern, texts) for pattern in patterns):
                found.append(identifier)
    return list(dict.fromkeys(found))
