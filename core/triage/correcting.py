"""Changing a project's instruction file as the measure of a new class. The file is never committed."""

import os
from datetime import date

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import headings, one_line
from lessonloop.catalog.measures import Measure
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.measures import Recording, draft_measure
from lessonloop.core.spread.doctrine.pointers import without_imports
from lessonloop.core.spread.rules_block import require_users_line
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.steps import ChangeLines
from lessonloop.core.triage.choice import Correction

_CHANGES: dict[str, dict[Language, str]] = {
    "added": {"en": "added a line to", "ru": "добавлена строка в"},
    "corrected": {"en": "corrected", "ru": "исправлена строка"},
    "removed": {"en": "removed", "ru": "удалена строка"},
}
_HEADINGS: dict[Language, str] = {"en": "General rules", "ru": "Общие правила"}


def _heading_for_a_rule(text: str) -> str:
    """Under a last heading such as "Only on Windows", the agent would take the rule as limited to that."""
    found = [heading for _, heading in headings(text)]
    if len(found) < 2 or (found[-1][2] or "").strip() in _HEADINGS.values():
        return ""
    return f"{min(heading[1] for heading in found[1:])} {_HEADINGS[language_of(text)]}"


def draft_correction(draft: Draft, project: str, correction: Correction, class_id: str) -> str:
    """Says what it did, for the decision's summary."""
    file, line = correction.file, correction.line
    owner = "" if os.path.isabs(file) else project
    if line is None:
        rule = f"- {without_imports(mask(one_line(correction.text)))}"
        draft.append(owner, file, rule, title="", heading=_heading_for_a_rule(draft.text(owner, file)))
        strength, change, place = "rule", "added", file
    else:
        text = draft.text(owner, file)
        if text.split("\n")[line - 1 : line] != [correction.old]:
            raise Refusal(f"Line {line} of {file} has changed meanwhile. Look at it again.")
        require_users_line(text, line)
        new = correction.text.split("\n") if correction.text.strip() else []
        draft.add(ChangeLines.of(text, line, line, new, project=owner, file=file))
        strength, change, place = "elimination", "corrected" if new else "removed", f"{file}:{line}"
    words = f"{project}: {_CHANGES[change][draft.catalog.get(class_id).language]} {place}."
    draft_measure(draft, class_id, Recording(Measure(strength, "narrow", date.today()), words))
    return f"{_CHANGES[change]['en']} {place}"
