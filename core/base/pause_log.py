"""Where the hook logs what became of its pauses."""

import os

from lessonloop.core.base.home import Places


def pause_logs(places: Places) -> tuple[str, str]:
    """The older log, and the present one."""
    folder = os.path.dirname(places.firings)
    return os.path.join(folder, "pauses.1.jsonl"), os.path.join(folder, "pauses.jsonl")
