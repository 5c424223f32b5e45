"""Which commands a project could name as its checks, going by its past conversations."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile, read_state, write_state
from lessonloop.core.base.secrets import mask
from lessonloop.core.base.storage import file_name
from lessonloop.core.capture.claims.checks import FULL_SUITE, KEYS, NamedChecks, named_checks, usual_spelling
from lessonloop.core.capture.claims.commands import ShellStep, acts_of
from lessonloop.core.capture.claims.model import ANY_CHECK
from lessonloop.core.capture.claims.summaries import plain_end, summary_of
from lessonloop.core.clients.past.commands import VIEWERS
from lessonloop.core.clients.records import ToolResult
from lessonloop.core.store.config import CONFIG_LIMIT
from lessonloop.core.store.workspace import Workspace

FEWEST_CONVERSATIONS = 3
MOST_OF_A_KIND = 3
_LONGEST_LINE = 200
_SIMPLE_COMMAND = re.compile(r"(?:^|&&) *([\w./:@+-]+(?: [\w./:=@+-]+){0,5}?) *(?=$|&&|\||2>&1)")
_MAY_RUN_ANYTHING = "unknown"
_NO_CHECKS = VIEWERS | {"git", "gh", "glab"}
"""Most calls are of these programs."""


def note_checks(seen: NamedChecks, result: ToolResult) -> None:
    """Adds the whole checks that a call ran. The scan calls it for every call, so it parses no shell."""
    event = result.call.event
    if event.kind != "shell" or result.outcome != "returned" or len(event.text) > _LONGEST_LINE:
        return
    commands = _SIMPLE_COMMAND.findall(event.text)
    for command in commands:
        if command.partition(" ")[0] in _NO_CHECKS:
            continue
        kinds = _kinds_by_name(command)
        if _MAY_RUN_ANYTHING in kinds:
            is_alone = all(each == command or each.startswith("cd ") for each in commands)
            kinds = tuple(summary_of(plain_end(result.output[-1000:])).successes) if is_alone else ()
        for kind in kinds:
            if command not in seen.setdefault(kind, []) and mask(command) == command:
                seen[kind].append(command)


@lru_cache(4096)
def _kinds_by_name(command: str) -> tuple[str, ...]:
    acts = [act for act in acts_of(ShellStep(command.split(), command, "", ";", []), {}) if not act.limits]
    if any(act.what in (ANY_CHECK, "script") for act in acts):
        return (_MAY_RUN_ANYTHING,)
    return tuple(act.what for act in acts if act.what in KEYS)


def proposal_from(conversations: Iterable[NamedChecks]) -> NamedChecks:
    """The most usual commands of each kind. Any usual run of all tests may count as the full suite."""
    counts = Counter((kind, command) for seen in conversations for kind in seen for command in seen[kind])
    proposal = NamedChecks()
    for (kind, command), count in counts.most_common():
        commands = proposal.get(key := FULL_SUITE if kind == "tests" else kind, [])
        if count >= FEWEST_CONVERSATIONS and len(commands) < MOST_OF_A_KIND:
            proposal[key] = [*commands, command]
    return proposal


def propose_checks(
    workspace: Workspace, project: str, conversations: Iterable[NamedChecks], save: bool = True
) -> str:
    """Keeps the proposal for `claims checks`, and gives a line about it if it is new."""
    proposal = proposal_from(conversations)
    if not proposal or proposal == _stored(workspace, project):
        return ""
    if save:
        write_state(_path(workspace, project), proposal)
    with suppress(Refusal):
        if not named_checks(workspace.config(), project):
            usual = ", ".join(dict.fromkeys(f"`{commands[0]}`" for commands in proposal.values()))
            return f"The checks of {project} seem to be {usual}. See `lessonloop claims checks`."
    return ""


def proposed_checks(workspace: Workspace, project: str) -> NamedChecks:
    """Of the last scan's proposal, the keys that the project has not named."""
    named = named_checks(workspace.config(), project)
    return {key: commands for key, commands in _stored(workspace, project).items() if key not in named}


def name_checks(workspace: Workspace, project: str, checks: NamedChecks) -> None:
    """Sets these keys, and leaves the others and all comments."""
    if not all(command.strip() for commands in checks.values() for command in commands):
        raise Refusal("A check needs a command.")
    import tomlkit

    with workspace.locked():
        named_checks(workspace.config(), project)
        file = TextFile.read(workspace.config_path, CONFIG_LIMIT)
        document = tomlkit.parse(file.text)
        tables = document.setdefault(_as_spelled("claims", document), tomlkit.table(is_super_table=True))
        table = tables.setdefault(_as_spelled(project, tables), tomlkit.table())
        for key, commands in checks.items():
            table[_as_spelled(key, table)] = commands
        file.save(tomlkit.dumps(document))


def _as_spelled(name: str, written: Iterable[str]) -> str:
    """A project's name may differ in case, and a key also in `-` for `_`."""
    return next(
        (each for each in written if name.casefold() in (each.casefold(), usual_spelling(each))), name
    )


def _path(workspace: Workspace, project: str) -> Path:
    return workspace.state / "proposed-checks" / f"{file_name(project)}.json"


def _stored(workspace: Workspace, project: str) -> NamedChecks:
    """A damaged file is as none: the next scan writes it again."""

    def parse(stored: Any) -> NamedChecks:
        return {key: [str(command) for command in stored[key]] for key in KEYS if key in stored}

    return read_state(_path(workspace, project), parse, {})
