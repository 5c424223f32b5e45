"""One agent's memory in one conversation. Hooks of parallel calls take turns at it."""

import os
import time

from lessonloop.catalog.triggers.evaluate import FORMAT
from lessonloop.catalog.triggers.memory import Memory
from lessonloop.core.base import storage

_ABANDONED_SECONDS = 2.0
"""No hook holds the lock this long, so its holder was killed."""
_PATIENCE_SECONDS = 4.0
_PAUSE_SECONDS = 0.003


class Lock:
    """Inside `with`, the file at `path` is ours alone. Where no lock can be had we go on without one."""

    def __init__(self, path: str) -> None:
        self._path = f"{path}.lock"
        self._held = False

    def __enter__(self) -> None:
        self._held = self._acquire()

    def __exit__(self, *_: object) -> None:
        if self._held:
            storage.discard(self._path)

    def _acquire(self) -> bool:
        give_up, refusals = time.monotonic() + _PATIENCE_SECONDS, 0
        # Windows refuses for a moment to create a file that is being deleted; a read-only disk always does.
        while time.monotonic() < give_up and refusals < 5:
            try:
                if storage.claim(self._path):
                    return True
                if self._is_abandoned():
                    os.unlink(self._path)
            except OSError:
                refusals += 1
            time.sleep(_PAUSE_SECONDS)
        return False

    def _is_abandoned(self) -> bool:
        try:
            return abs(time.time() - os.stat(self._path).st_mtime) > _ABANDONED_SECONDS
        except FileNotFoundError:
            return False


class StoredMemory:
    """Inside `with`, `memory` is ours alone."""

    def __init__(self, conversation: str, agent: str) -> None:
        self._path = os.path.join(conversation, f"agent-{storage.file_name(agent)}")
        self._lock = Lock(self._path)
        self.memory: Memory = {}

    def __enter__(self) -> "StoredMemory":
        self._lock.__enter__()
        stored = storage.load(self._path)
        if stored and stored[0] == FORMAT:
            self.memory = stored[1]
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    def save(self) -> None:
        storage.save(self._path, (FORMAT, self.memory))
