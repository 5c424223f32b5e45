"""What the evaluator remembers of one agent in one conversation: plain data, bounded, and no command text.

A new memory is `{}`. The functions here change it in place.

calls, turn  the clock; a moment is `(calls, turn)`
seen         the last moment of each tool, file read or written, watched command or output, and denial
recent       for the latest calls, what each changed in `seen`: it is not yet "earlier" for that call's own
             result, and is taken back if the call turns out to be denied
counts       the moments of the latest matches of each trigger with `count`
asked        when each class last asked its question
paths        the folders that commands have listed or made
paused       when each call was paused, by its digest: it passes from then on
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Memory = dict[str, "Any"]
Moment = tuple[int, int]

DENIAL = "denial"
FILE = "file:"
WROTE = "wrote:"
LISTED = "listed:"
MADE = "made:"
_ROOM = {"seen": 600, "recent": 32, "counts": 200, "asked": 500, "paused": 200, "paths": 100}


def now(memory: Memory) -> Moment:
    return memory.get("calls", 0), memory.get("turn", 0)


def recall(memory: Memory, table: str, key: str) -> "Any":
    return memory[table].get(key) if table in memory else None


def keep(memory: Memory, table: str, key: str, value: object) -> None:
    """Stores `value` as the newest of its table. A full table forgets its oldest, files first."""
    entries = memory.setdefault(table, {})
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _ROOM[table]:
        files = (name for name in entries if name.startswith((FILE, WROTE)) and name != key)
        del entries[next(files, None) or next(iter(entries))]


def note_call(memory: Memory, call: str, marks: list[str]) -> None:
    keep(memory, "recent", call, (now(memory), {mark: recall(memory, "seen", mark) for mark in marks}))
    for mark in marks:
        keep(memory, "seen", mark, now(memory))


def note_denial(memory: Memory, call_id: str = "") -> None:
    """A call was denied, by anyone: it did not run, and `after_block` holds.

    `evaluate` notes its own denials; noting one again by its `call_id` changes nothing.
    """
    moment, replaced = recall(memory, "recent", call_id) or (now(memory), {})
    if replaced is None:
        return
    _take_back(memory, moment, replaced)
    keep(memory, "seen", DENIAL, now(memory))
    if call_id:
        keep(memory, "recent", call_id, (moment, None))


def note_failed_write(memory: Memory, call: str) -> None:
    """The tool ran, but it changed no file."""
    moment, replaced = recall(memory, "recent", call)
    _take_back(
        memory, moment, {mark: was for mark, was in (replaced or {}).items() if mark.startswith(WROTE)}
    )


def _take_back(memory: Memory, moment: Moment, replaced: dict[str, Moment | None]) -> None:
    for mark, previous in replaced.items():
        if recall(memory, "seen", mark) == moment:
            del memory["seen"][mark]
            if previous:
                keep(memory, "seen", mark, previous)


def note_turn(memory: Memory) -> None:
    memory["turn"] = memory.get("turn", 0) + 1


def note_compaction(memory: Memory) -> bool:
    """The model has lost the questions, so each may be asked again. Says whether the memory changed."""
    forgotten = [memory.pop(table, None) for table in ("asked", "paused")]
    return any(forgotten)
