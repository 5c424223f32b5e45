"""What a batch skipped, in a few lines."""

from collections.abc import Iterator
from pathlib import Path

from lessonloop.core.capture.importing.batch import KNOWN, Batch
from lessonloop.core.capture.importing.reading import Skipped

MOST_NAMED = 5


def skips(batch: Batch, *, every: bool = False) -> Iterator[tuple[str, list[str]]]:
    """Each reason with its count, and the places that it holds for: the first few, or `every` one."""
    by_reason: dict[str, list[str]] = {}
    for reading in batch.readings:
        for skipped in reading.skipped:
            by_reason.setdefault(skipped.reason, []).append(_place(batch, reading.file, skipped))
    for reason, places in by_reason.items():
        named = [] if reason == KNOWN else places if every else places[:MOST_NAMED]
        more = [f"and {len(places) - len(named):,} more"] if 0 < len(named) < len(places) else []
        yield f"Skipped {len(places):,}: {reason}", named + more


def _place(batch: Batch, file: Path, skipped: Skipped) -> str:
    name = file.relative_to(batch.path).as_posix() if batch.path in file.parents else file.name
    return f"{name}{f':{skipped.line}' if skipped.line else ''}  {skipped.excerpt}".rstrip()
