"""Starts a new conversation with the claims that were lately contradicted in its project."""

import os

from lessonloop.core.base.home import DISSONANCE
from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    if context.call.payload.get("source") == "resume":
        return
    # Unregistered folders share one ledger, and have nothing else in common.
    roots = (root for root, name in context.snapshot.projects.items() if name == context.location[0])
    if any(os.path.exists(os.path.join(root, DISSONANCE)) for root in roots):
        from lessonloop.core.capture.ledger.briefing import BRIEFING, briefing

        if context.setting(BRIEFING):
            context.answer.notes += briefing(context.project)
