"""What is left of a rule once a class checks it."""

import re

from lessonloop.catalog.language import Language, language_of
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.instructions.reading import Passage
from lessonloop.core.spread.instructions.sentences import sentences_of
from lessonloop.core.spread.instructions.shapes import TriggerDraft

_POINTER: dict[Language, str] = {"en": "{}: see lessonloop {}.", "ru": "{}: см. lessonloop {}."}
_FINISHING: dict[Language, str] = {"en": "Before you finish", "ru": "Перед завершением"}


def listed(commands: list[str]) -> str:
    return mask(", ".join(f"`{each}`" for each in commands))


def pointer_for(passage: Passage, draft: TriggerDraft, class_id: str) -> str:
    """Whatever the trigger does not check stays."""
    language = language_of(passage.prose)
    # A sentence that only names the command to use is in the trigger's hint.
    kept = [
        each.written
        for each in sentences_of(passage.prose)
        if each.written not in draft.covered and not (each.quotes and set(each.quotes) <= set(draft.wanted))
    ]
    text = " ".join(
        [_POINTER[language].format(listed(draft.subjects) or _FINISHING[language], class_id), *kept]
    )
    lines = [marker_of(passage) + (text.replace("**", "") if text.count("**") % 2 else text)]
    is_checked = [any(each in line for each in draft.wanted) for _, line in passage.commands()]
    if passage.code and not (is_checked and all(is_checked)):
        lines += passage.text.split("\n")[-len(passage.code_lines()) - 2 :]
    return "\n".join(lines)


def marker_of(passage: Passage) -> str:
    """What stands before the rule's words on its first line: an indent, a bullet or a number."""
    found = re.match(r"[\s>]*(?:(?:[-*+]|\d+[.)]|#+)\s+)*", passage.text)
    return found[0] if found else ""
