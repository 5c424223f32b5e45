"""Reading many transcripts, in several processes where that is quicker."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path

from lessonloop.core.capture.scan.collectors import Collecting, Job, Kept
from lessonloop.core.store.scanned import Scanned
from lessonloop.core.store.workspace import Workspace

BYTES_FOR_A_WORKER = 32 * 2**20
"""With less to read, a worker costs about as much time to start as it saves."""
_JOBS_AT_ONCE = 4

_collecting: Collecting
"""In a worker, its own."""


def read_all(
    workspace: Workspace,
    jobs: Sequence[Job],
    known: Sequence[Scanned],
    most_workers: int,
    step: Callable[[int], None],
) -> Generator[tuple[Scanned, Kept], None, None]:
    """In the order of `jobs`. If the system allows no workers, or ends one, the rest is read here."""
    done = 0
    workers = min(most_workers, len(jobs), sum(job.source.size for job in jobs) // BYTES_FOR_A_WORKER)
    if workers > 1:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        with suppress(BrokenExecutor, OSError, NotImplementedError):
            given = (workspace.home, known, gc.get_threshold()[0])
            pool = ProcessPoolExecutor(workers, initializer=_start, initargs=given)
            try:
                for result in pool.map(_read, jobs, chunksize=_JOBS_AT_ONCE):
                    done += 1
                    yield result
            finally:
                pool.shutdown(cancel_futures=True)
    if rest := jobs[done:]:
        yield from map(Collecting(workspace, known, step).read, rest)


def _start(home: Path, known: Sequence[Scanned], objects_per_collection: int) -> None:
    global _collecting
    # On Windows and macOS a worker inherits nothing.
    gc.set_threshold(objects_per_collection)
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _collecting = Collecting(Workspace(home), known, lambda done: None)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _read(job: Job) -> tuple[Scanned, Kept]:
    return _collecting.read(job)
