"""What a new conversation is told of its project's contradicted claims: one line at most."""

from datetime import datetime, timedelta

from lessonloop.core.capture.ledger.entries import Entry
from lessonloop.core.capture.ledger.patterns import Pattern, patterns_in, quoted, recent, subject_of
from lessonloop.core.capture.ledger.reading import Ledger, read_ledger
from lessonloop.core.store.config import Setting
from lessonloop.core.store.workspace import Project

BRIEFING = Setting(
    "briefing",
    True,
    "Start each conversation with one line on the claims that were lately contradicted in the project.",
)
SPAN = timedelta(days=30)
LAST_BYTES = 128 * 2**10
MOST_PATTERNS = 2


def briefing(project: Project) -> list[str]:
    """Only the end of each ledger is read, so its length costs nothing."""
    ledger, now = read_ledger(project, LAST_BYTES), datetime.now().astimezone()
    patterns = patterns_in(recent(open_dissonances(ledger), now, SPAN))
    told = [_told(pattern) for pattern in patterns[:MOST_PATTERNS]]
    if len(patterns) > MOST_PATTERNS:
        told.append(f"and {len(patterns) - MOST_PATTERNS} more")
    return [f"[lessonloop] Claimed here lately, but contradicted: {'; '.join(told)}"] if told else []


def open_dissonances(ledger: Ledger) -> list[Entry]:
    """No false alarms, and none that its own conversation went on to make true."""
    sessions = {entry.session for entry in ledger.dissonances if entry.session}
    made_true = {(win.session, subject_of(win)): win.at for win in ledger.wins if win.session in sessions}

    def is_settled(entry: Entry) -> bool:
        later = made_true.get((entry.session, subject_of(entry))) if made_true else None
        return bool(later and entry.at and later >= entry.at)

    return [entry for entry in ledger.standing if not is_settled(entry)]


def _told(pattern: Pattern) -> str:
    latest, count = pattern.latest, len(pattern.entries)
    times = f" ×{count}" if count > 1 else ""
    proof = f" ({quoted(latest.gist, 100)})" if latest.gist else ""
    return f"“{quoted(latest.claim, 80)}”{times}{proof}"
