"""The patches of `apply_patch`, which Codex, Copilot CLI and OpenCode share. One may change several files."""

from lessonloop.catalog.triggers.event import Event, FileChange

_ADD, _UPDATE, _DELETE, _MOVE = "*** Add File", "*** Update File", "*** Delete File", "*** Move to"


def changes_in(patch: str) -> list[FileChange]:
    """A moved file is a change of its old path and of its new one."""
    files: list[tuple[str, list[str], list[str], bool]] = []
    new: list[str] = []
    old: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        heading, _, path = line.partition(":") if line.startswith("***") else ("", "", "")
        if heading in (_ADD, _UPDATE, _DELETE):
            new, old = [], []
        if heading in (_ADD, _UPDATE, _DELETE, _MOVE):
            files.append((path.strip(), new, old, heading in (_ADD, _MOVE)))
        elif line.startswith("+"):
            new.append(line[1:])
        elif line.startswith("-"):
            old.append(line[1:])
    return [(path, "\n".join(new), "\n".join(old), is_new) for path, new, old, is_new in files]


def read_patch(patch: str, event: Event) -> None:
    """Fills in the event of a call that applies this patch."""
    changes = changes_in(patch) or [("", patch, "", None)]
    event.text = event.call_text = "\n".join(filter(None, (new for _, new, _, _ in changes)))
    event.old_text = "\n".join(filter(None, (old for _, _, old, _ in changes)))
    event.path, _, _, event.new_file = changes[0]
    event.files = tuple(changes) if changes[1:] else ()
    event.aliases = tuple(dict.fromkeys("Write" if is_new else "Edit" for *_, is_new in changes))


def patch_of(event: Event) -> str:
    """A patch that makes the change of one file which this event stands for."""
    heading = _ADD if event.tool == "Write" or event.new_file else _UPDATE
    old = [f"-{line}" for line in event.old_text.split("\n")] if event.old_text else []
    new = [f"+{line}" for line in event.call_text.split("\n")]
    return "\n".join(["*** Begin Patch", f"{heading}: {event.path}", *old, *new, "*** End Patch"])
