"""The weekly digest of the ledgers. A contradicted claim that repeats becomes one lesson."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import read_bytes, write_state
from lessonloop.core.base.storage import file_name
from lessonloop.core.capture.ledger import proposals
from lessonloop.core.capture.ledger.patterns import Pattern, patterns_in, quoted, recent
from lessonloop.core.capture.ledger.reading import read_ledger
from lessonloop.core.store.inbox.lesson import stamp
from lessonloop.core.store.open_lessons import open_in
from lessonloop.core.store.workspace import Project, Workspace
from lessonloop.core.triage.suggestions import Suggester

WEEK = timedelta(days=7)
REPEATED_DISSONANCES = 2

Raised = dict[str, date]
"""By pattern, the day of its latest lesson."""


@dataclass(frozen=True)
class Repeat:
    pattern: Pattern
    proposal: str
    added: bool
    """Whether this run put its lesson into the inbox."""


@dataclass
class Digest:
    wins: int = 0
    dissonances: int = 0
    patterns: list[Repeat] = field(default_factory=list)
    skipped_lines: int = 0
    problems: list[str] = field(default_factory=list)
    """Files that could not be read or written. The other projects are done all the same."""

    @property
    def added(self) -> int:
        return sum(each.added for each in self.patterns)

    @property
    def summary(self) -> str:
        return (
            f"Last 7 days: {self.wins:,} confirmed, {self.dissonances:,} contradicted. "
            f"Repeated patterns: {len(self.patterns)}. New lessons: {self.added}."
            + (f" Unreadable lines: {self.skipped_lines:,}." if self.skipped_lines else "")
        )

    def __str__(self) -> str:
        return self.summary

    def lines(self) -> list[str]:
        row = "{project}  {count}× {verdict}  “{claim}”{new}\n  {proposal}"
        rows = (
            row.format(**each, new="  (new lesson)" if each["added"] else "")
            for each in self.as_json()["patterns"]
        )
        return [self.summary, *rows]

    def as_json(self) -> dict[str, Any]:
        patterns = [
            {
                "project": each.pattern.latest.project,
                "verdict": each.pattern.latest.verdict,
                "kind": each.pattern.subject,
                "count": len(each.pattern.entries),
                "claim": quoted(each.pattern.latest.claim, 200),
                "evidence": quoted(each.pattern.latest.gist, 400),
                "proposal": each.proposal,
                "added": each.added,
            }
            for each in self.patterns
        ]
        totals = ("wins", "dissonances", "added", "skipped_lines", "problems")
        return {**{name: getattr(self, name) for name in totals}, "patterns": patterns}


def condense(workspace: Workspace, only: str | None = None) -> Digest:
    digest, now, suggester = Digest(), datetime.now().astimezone(), Suggester(workspace)
    for project in workspace.projects(only):
        ledger = read_ledger(project)
        wins, dissonances = recent(ledger.wins, now, WEEK), recent(ledger.standing, now, WEEK)
        digest.wins += len(wins)
        digest.dissonances += len(dissonances)
        digest.skipped_lines += sum(ledger.skipped.values())
        digest.problems += ledger.problems
        repeated = [each for each in patterns_in(dissonances) if len(each.entries) >= REPEATED_DISSONANCES]
        proposed = [(each, proposals.proposal(each, _known_class(suggester, each))) for each in repeated]
        try:
            digest.patterns += _raise(workspace, project, proposed) if proposed else []
        except Refusal as refusal:
            digest.problems.append(str(refusal))
    return digest


def _known_class(suggester: Suggester, pattern: Pattern) -> ErrorClass | None:
    text = " ".join(
        [*proposals.new_class(pattern.subject, proposals.language(pattern)), pattern.latest.claim[:500]]
    )
    with suppress(Refusal):
        strong = (each for each in suggester.rank(text, 1) if each.suggestion.strength == "strong")
        return next((each.error_class for each in strong), None)
    return None


def _raise(workspace: Workspace, project: Project, proposed: list[tuple[Pattern, str]]) -> list[Repeat]:
    """The inbox knows what another machine raised; our own record, what was since cleared out of it."""
    record, inbox = (
        workspace.state / "condensed" / f"{file_name(project.name)}.json",
        workspace.inbox(project),
    )
    with workspace.locked():
        raised: Raised = {}
        with suppress(ValueError, TypeError, AttributeError):
            raised = {
                key: date.fromisoformat(day) for key, day in json.loads(read_bytes(record) or b"{}").items()
            }
        for lesson in inbox.read().lessons.values():
            if (key := lesson.detail("pattern")) and (day := lesson.date):
                raised[key] = max(day, raised.get(key, day))
        waiting = {lesson.detail("pattern") for lesson in open_in(workspace, project)}
        repeats = [
            Repeat(pattern, words, pattern.key not in waiting and _is_news(pattern, raised.get(pattern.key)))
            for pattern, words in proposed
        ]
        if new := [each for each in repeats if each.added]:
            inbox.append(
                (
                    proposals.lesson_text(each.pattern, each.proposal),
                    stamp("condense", None, pattern=each.pattern.key),
                )
                for each in new
            )
            raised |= {each.pattern.key: date.today() for each in new}
            write_state(record, raised)
    return repeats


def _is_news(pattern: Pattern, raised: date | None) -> bool:
    """A mistake comes up again if it still repeats a week after its lesson."""
    if raised is None:
        return True
    later = [entry for entry in pattern.entries if entry.at and entry.at.date() > raised]
    return date.today() - raised > WEEK and len(later) >= REPEATED_DISSONANCES
