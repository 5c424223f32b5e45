"""claude-reflect's `learnings-queue.json`."""

import json
from collections.abc import Callable

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.importing.reading import Candidate, Reading

QUEUE = "learnings-queue.json"


def read_queue(reading: Reading, text: str, why_not_ours: Callable[[str], str]) -> Reading:
    """One queue serves all projects, so `why_not_ours` is asked about each item's folder."""
    try:
        items = json.loads(text.strip() or "[]")
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{reading.file} is not valid JSON: {error}.") from None
    if not isinstance(items, list):
        raise Refusal(f"{reading.file} is not a claude-reflect queue: it must hold an array.")
    for position, item in enumerate(items, 1):
        message = item.get("message") if isinstance(item, dict) else None
        if not isinstance(message, str):
            reading.skip(position, "an item with no `message`")
        elif "positive" in (str(item.get(name)).lower() for name in ("type", "sentiment")):
            reading.skip(position, "praise", message)
        elif reason := why_not_ours(str(item.get("project") or "")):
            reading.skip(position, reason, message)
        else:
            reading.lessons.append(Candidate(message, position, find_date(str(item.get("timestamp")))))
    return reading
