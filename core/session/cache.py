"""The catalog and config.toml as the hook needs them, cached for as long as their bytes stay the same."""

import os
import sys

from lessonloop.catalog.triggers import evaluate
from lessonloop.core.base import storage
from lessonloop.core.base.home import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Registry

_MOST_READ = 32 * 2**20


class Snapshot:
    def __init__(self, registry: "Registry", projects: dict[str, str], questions: int) -> None:
        self.registry = registry
        self.projects = projects
        """Names by `location.comparable` folder."""
        self.questions = questions


def code_version() -> str:
    """Changes with any upgrade of ours or of Python."""
    return f"{evaluate.FORMAT} {os.stat(evaluate.__file__).st_mtime_ns} {sys.version}"


def current_snapshot(places: Places) -> Snapshot:
    # Times and sizes miss a quick edit of one letter. Reading the files costs less than one import.
    catalog, config, held = _source(places.catalog), _source(places.config), _source(places.held)
    sums = (None if source is None else storage.checksum(source) for source in (catalog, config, held))
    version = (code_version(), *sums)
    cached = storage.load(places.cache)
    if cached and cached[0] == version:
        return Snapshot(**cached[1])
    try:
        from lessonloop.core.session.rebuilding import rebuild

        return Snapshot(**rebuild(places, version, catalog, config, held))
    except Exception as error:
        from lessonloop.core.base.faults import record

        # Nearly every job needs a snapshot, so an old or an empty one is better than none.
        record(places, "cache", error)
        if cached and cached[0][0] == version[0]:
            return Snapshot(**cached[1])
        return Snapshot(
            {"on": {}, "watches": {"command": [], "output": [], "prompt": []}, "reads_commands": set()},
            {},
            evaluate.MAX_QUESTIONS,
        )


def _source(path: str) -> bytes | None:
    """None for a file that is there but cannot be read."""
    try:
        return storage.read(path, _MOST_READ)
    except OSError:
        return None
