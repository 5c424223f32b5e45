"""Editing an open lesson. Agents append to an inbox at any moment, so the new text is kept in the log."""

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.inbox.lesson import Lesson, as_item, headline, tidy
from lessonloop.core.store.open_lessons import EDIT_LESSON, require_open
from lessonloop.core.store.workspace import Workspace


def reword(workspace: Workspace, lesson: Lesson, typed: str) -> Decision:
    def plan(draft: Draft) -> Plan:
        as_item(typed, "")
        require_open(workspace, [lesson])
        if (text := mask(tidy(typed))) == lesson.text:
            raise Refusal("The lesson already reads that way.")
        summary = f"edit a lesson: {shorten(headline(text), 60)}"
        return Plan(EDIT_LESSON, summary, details={"reworded": {lesson.id: text}})

    return decide(workspace, plan)
