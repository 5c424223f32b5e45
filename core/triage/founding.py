"""What a lesson proposes, before the operator words it: a class, a doctrine's topic."""

import re

from lessonloop.catalog.language import fold, language_of
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.doctrine.topics import topics
from lessonloop.core.store.inbox.lesson import parts_of
from lessonloop.core.store.workspace import Workspace


def draft_from(workspace: Workspace, lesson_text: str = "") -> ErrorClass:
    """In the catalog's language. The question is left to the operator: it has to ask about the cause."""
    text = mask(lesson_text)
    parts = parts_of(text)
    title = shorten(parts.got if parts else text.partition("\n")[0], 90)
    return ErrorClass.draft(
        workspace.catalog().language(language_of(text)),
        title=title[:1].upper() + title[1:],
        statement=text,
        measure=parts.workaround if parts else "",
    )


def topics_for(workspace: Workspace, lesson_text: str) -> list[str]:
    """The existing topics, those first whose name the lesson uses."""
    words = {word[:6] for word in re.findall(r"\w+", fold(lesson_text))}
    return sorted(
        topics(workspace), key=lambda name: words.isdisjoint(w[:6] for w in re.findall(r"\w+", fold(name)))
    )
