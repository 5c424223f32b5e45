"""The conditions that judge each simple command on its own: `command`, `unless_command`, `unless_target`."""

from lessonloop.catalog.triggers.engine import Searcher
from lessonloop.catalog.triggers.memory import FILE, LISTED, MADE, WROTE, Memory
from lessonloop.catalog.triggers.shell_targets import folder_of, is_rebuildable, is_temporary, is_wide
from lessonloop.catalog.triggers.subject import COMMAND_START, Subject
from lessonloop.catalog.triggers.text import digest, normal_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Body


def matching_commands(trigger: "Body", subject: Subject, memory: Memory, searcher: Searcher) -> list[str]:
    """A digest of each simple command for which the three hold."""
    matched, cwd, known = [], subject.event.cwd, {*memory.get("paths", ()), *memory.get("seen", ())}
    for command in subject.commands:
        text = [COMMAND_START + command.text]
        if searcher.finds(trigger["command"], text):
            if command.environment:
                text.append(" ".join([*text, *command.environment]))
            is_excepted = "unless_command" in trigger and searcher.finds(trigger["unless_command"], text)
            kinds = [_kinds_of(target, cwd, known) for target in command.targets]
            if not is_excepted and not all(each.intersection(trigger["unless_target"]) for each in kinds):
                matched.append(digest(command.text, *command.targets))
        # What this same line lists has not been seen yet, but what it makes is its own.
        known.update(MADE + normal_path(path, cwd) for path in command.made)
    return matched


def _kinds_of(target: str, cwd: str, known: set[str]) -> set[str]:
    parts = normal_path(folder_of(target), cwd).split("/")
    is_listed = LISTED + "/".join(parts) in known
    is_own = any(MADE + "/".join(parts[:length]) in known for length in range(1, len(parts) + 1))
    is_narrow = not is_wide(target, cwd)
    is_relative = not target.startswith(("/", "~", "..")) and target[1:2] != ":"
    is_inside = is_narrow and (is_relative or bool(cwd and target.startswith(normal_path(cwd) + "/")))
    # One opened file says little about a top folder such as `src`.
    is_deep = len(parts) > len(normal_path(cwd).split("/")) + 1
    is_visited = is_inside and is_deep and any(_is_right_inside(mark, "/".join(parts)) for mark in known)
    kinds = {
        "temporary": is_temporary(target),
        "rebuildable": is_rebuildable(target),
        "seen": (is_listed or is_own or is_visited) and is_narrow,
        "written": WROTE + normal_path(target, cwd) in known,
        "inside": is_inside,
    }
    return {kind for kind, holds in kinds.items() if holds}


def _is_right_inside(mark: str, folder: str) -> bool:
    return mark.rpartition("/")[0] in (FILE + folder, WROTE + folder)
