"""One agent's memory in one conversation. Hooks of parallel calls take turns at it."""

import os
import time

from lessonloop.catalog.triggers.evaluate import FORMAT, Memory
from lessonloop.core.dispatch import storage

_ABANDONED_SECONDS = 2.0
"""No hook holds the lock this long, so its holder was killed."""
_PATIENCE_SECONDS = 4.0
_PAUSE_SECONDS = 0.003


class StoredMemory:
    """Inside `with`, `memory` is ours alone. Where no lock can be had we go on without one."""

    def __init__(self, conversation: str, agent: str) -> None:
        self._path = os.path.join(conversation, f"agent-{storage.file_name(agent)}")
        self._lock = f"{self._path}.lock"
        self._locked = False
        self.memory: Memory = {}

    def __enter__(self) -> "StoredMemory":
        self._locked = self._acquire()
        stored = storage.load(self._path)
        if stored and stored[0] == FORMAT:
            self.memory = stored[1]
        return self

    def __exit__(self, *_: object) -> None:
        if self._locked:
            storage.discard(self._lock)

    def save(self) -> None:
        storage.save(self._path, (FORMAT, self.memory))

    def _acquire(self) -> bool:
        give_up, refusals = time.monotonic() + _PATIENCE_SECONDS, 0
        # Windows refuses for a moment to create a file that is being deleted; a read-only disk always does.
        while time.monotonic() < give_up and refusals < 5:
            try:
                if storage.claim(self._lock):
                    return True
                if self._is_abandoned():
                    os.unlink(self._lock)
            except OSError:
                refusals += 1
            time.sleep(_PAUSE_SECONDS)
        return False

    def _is_abandoned(self) -> bool:
        try:
            return abs(time.time() - os.stat(self._lock).st_mtime) > _ABANDONED_SECONDS
        except FileNotFoundError:
            return False
