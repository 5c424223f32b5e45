"""Starts a new conversation with what the project's ledgers last showed."""

import os

from lessonloop.core.base.home import DISSONANCE, WINS
from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    if context.call.payload.get("source") == "resume":
        return
    # Unregistered folders share one ledger, and have nothing else in common.
    roots = (root for root, name in context.snapshot.projects.items() if name == context.location[0])
    if any(os.path.exists(os.path.join(root, name)) for root in roots for name in (WINS, DISSONANCE)):
        from lessonloop.core.capture.ledger.briefing import BRIEFING, briefing

        if context.setting(BRIEFING):
            context.answer.notes += briefing(context.project)
