"""Drops the state of conversations that ended long ago, and old call counts."""

import os
import time

from lessonloop.core.base import storage
from lessonloop.core.session.context import Context

DAY = 24 * 3600
CONVERSATION_DAYS = 30
"""As long as the client keeps a conversation to resume."""
COUNT_DAYS = 400
SECONDS = 1.0


def run(context: Context) -> None:
    places, now = context.places, time.time()
    for path in storage.files_in(places.calls):
        if _is_older(path, now - COUNT_DAYS * DAY):
            storage.discard(path)
    for folder in storage.files_in(places.conversations):
        if time.time() > now + SECONDS:
            break  # The next conversation goes on with it.
        if folder != context.conversation and _is_older(folder, now - CONVERSATION_DAYS * DAY):
            import shutil

            shutil.rmtree(folder, ignore_errors=True)


def _is_older(path: str, limit: float) -> bool:
    try:
        return os.stat(path).st_mtime < limit and all(
            _is_older(each, limit) for each in storage.files_in(path)
        )
    except OSError:
        return False
