"""What went wrong inside the hook, kept for `doctor`: the latest fault of each subject."""

import json
import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.base.home import Places

KEPT_SECONDS = 7 * 24 * 3600


class Fault(NamedTuple):
    time: float
    subject: str
    """A job's name, or a class id."""
    problem: str
    trigger: str = ""
    """The fingerprint of the trigger at fault."""


def record(places: Places, subject: str, problem: Exception | str, trigger: str = "") -> None:
    problem = problem if isinstance(problem, str) else describe(problem)
    fault = Fault(time.time(), subject, problem, trigger)
    with suppress(OSError):
        path = os.path.join(places.faults, storage.file_name(subject + trigger))
        storage.replace(path, json.dumps(fault._asdict()).encode())
    with suppress(OSError):
        print(f"lessonloop: {subject}: {problem}", file=sys.stderr, flush=True)


def describe(error: Exception) -> str:
    if isinstance(error, Refusal | OSError | ImportError):
        return str(error)
    # Any other message might quote the agent's command, so only the place is given.
    trace, where = error.__traceback__, ""
    while trace:
        where = f" at {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
        trace = trace.tb_next
    return type(error).__name__ + where


def recent_faults(places: Places) -> list[Fault]:
    faults = []
    for path in storage.files_in(places.faults):
        with suppress(OSError, ValueError, TypeError):
            fault = Fault(**json.loads(storage.read(path)))
            is_whole = all(isinstance(text, str) for text in fault[1:])
            if is_whole and abs(time.time() - fault.time) < KEPT_SECONDS:
                faults.append(fault)
    return sorted(faults)


def clear_faults(places: Places) -> None:
    for path in storage.files_in(places.faults):
        storage.discard(path)
