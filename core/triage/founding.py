"""What a lesson proposes, before the operator words it: a class, a doctrine's topic."""

import re
from collections.abc import Iterable

from lessonloop.catalog.language import fold, language_of
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.symptoms import with_symptoms
from lessonloop.catalog.triggers.editing import with_triggers
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.typed import outline
from lessonloop.catalog.validation import QUESTION_LIMIT, TITLE_LIMIT
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.doctrine.topics import topics
from lessonloop.core.store.finding_lessons import finding_of
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson, headline, parts_of
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.brought import with_brought_trigger
from lessonloop.core.triage.evidence import period_in_words, seen_in_words

_TITLE_WIDTH = 120


def draft_from(workspace: Workspace, lesson: Lesson | None = None) -> ErrorClass:
    """In the catalog's language. Only a finding brings its question: it has to ask about the cause."""
    if lesson and (finding := finding_of(workspace, lesson)):
        return class_of_finding(workspace, finding, lesson, finding.trigger)
    text = mask(lesson.text) if lesson else ""
    parts = parts_of(text)
    title = shorten(headline(text), _TITLE_WIDTH)
    draft = ErrorClass.draft(
        workspace.catalog().language(language_of(text)),
        title=title[:1].upper() + title[1:],
        statement=text,
        measure=parts.workaround if parts else "",
    )
    return with_brought_trigger(draft, text)


def class_of_finding(
    workspace: Workspace, finding: Finding, lesson: Lesson, trigger: Trigger | None
) -> ErrorClass:
    """Ready to save. `lesson` is the finding's, which the operator may have reworded."""
    question = finding.question
    if len(question) > QUESTION_LIMIT:
        question = shorten(question.rstrip("?."), QUESTION_LIMIT - 1) + "?"
    # What fails in one project may be just right in another.
    scope = {} if finding.projects[1:] else {"projects": finding.projects}
    triggers = [trigger | scope] if trigger else []
    parts = parts_of(lesson.text)
    seen = f"Seen {seen_in_words(finding)}, {period_in_words(finding)}".removesuffix(", ")
    if finding.language == "ru":
        seen = f"Разговоров с этой ошибкой: {finding.conversations}"
    new = ErrorClass.draft(
        workspace.catalog().language(finding.language),
        title=shorten(lesson.headline, TITLE_LIMIT),
        statement=f"{' '.join(parts) if parts else lesson.text} {seen}.",
        question=question,
        signature=signature_of(triggers),
    )
    # It is one incident, but no first case: it was seen in several conversations.
    new = with_triggers(new.with_value("machine", "recurring = true"), triggers)
    return with_symptoms(new, [finding.symptom] if finding.symptom else [])


def signature_of(triggers: Iterable[Trigger]) -> str:
    return "; ".join(f"`{outline(trigger)}`" for trigger in triggers)


def topics_for(workspace: Workspace, lesson_text: str) -> list[str]:
    """The existing topics, those first whose name the lesson uses."""
    words = {word[:6] for word in re.findall(r"\w+", fold(lesson_text))}
    return sorted(
        topics(workspace), key=lambda name: words.isdisjoint(w[:6] for w in re.findall(r"\w+", fold(name)))
    )
