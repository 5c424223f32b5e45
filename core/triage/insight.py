"""Everything that helps to sort one lesson, gathered in one go."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.platform_facts import platform_term
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.book import NO_ADVICE, Book, read_book
from lessonloop.core.triage.advice.opinion import Advice
from lessonloop.core.triage.incidents import cited_key
from lessonloop.core.triage.suggestions import Match, Suggester, duplicates_of, matches_for, seen_before


@dataclass
class Insight:
    lesson: Lesson
    marked: Sequence[Lesson] = ()
    """When there are any, the matches are for these."""
    log_version: int = 0
    matches: list[Match] = field(default_factory=list)
    twins: list[Lesson] = field(default_factory=list)
    seen: Decision | None = None
    platform: str | None = None
    cited: Key | None = None
    book: Book = NO_ADVICE
    advice: Advice | None = None
    """For marked lessons, only if it is the same for all."""


def insight_into(
    workspace: Workspace,
    suggester: Suggester,
    lesson: Lesson,
    marked: Sequence[Lesson],
    others: Sequence[Lesson],
) -> Insight:
    insight = Insight(
        lesson,
        marked,
        workspace.log.refreshed().version,
        twins=duplicates_of(lesson, others),
        seen=seen_before(workspace, lesson),
    )
    # A file that cannot be read is reported elsewhere, and must not hide what is known without it.
    with suppress(Refusal):
        insight.matches = matches_for(workspace, suggester, marked or [lesson])
    with suppress(Refusal):
        insight.book = read_book(workspace)
        insight.advice = insight.book.on_all([each.text for each in marked or [lesson]])
    with suppress(Refusal):
        insight.platform = platform_term(lesson.text, workspace.config())
        insight.cited = cited_key(workspace, lesson)
    return insight
