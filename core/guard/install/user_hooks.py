"""The user's own hooks for jobs that ours does too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients import client_named
from lessonloop.core.clients.hook_settings import Settings, settings_file, settings_path, words_of
from lessonloop.core.session.job_settings import LESSONS_REQUEST, REMINDER
from lessonloop.core.store.config import Setting
from lessonloop.core.store.workspace import Workspace


class Job(NamedTuple):
    script: str
    setting: Setting[Any]
    off: object
    """The value of `setting` that switches our side off."""
    duty: str
    doubled: str


JOBS = (
    Job(
        "lessons_gate.py",
        LESSONS_REQUEST,
        "off",
        "asks subagents for lessons",
        "it denies the long briefs that ours would complete",
    ),
    Job(
        "lessons_inbox_counter.py",
        REMINDER,
        False,
        "counts unsorted lessons",
        "each prompt gets two reminders",
    ),
)
HOW_TO_CHOOSE = "Run `lessonloop hooks install --switch-off theirs`, or `--switch-off ours`."

# A path in any spelling, a module after -m, or a wrapper of the same name.
_SCRIPTS = {
    job.script: re.compile(
        rf"(?<![\w-]){job.script.removesuffix('.py').replace('_', '[_-]')}(?:\.(?:pyw?|sh|cmd|bat|ps1|exe))?"
        r"""(?=$|[\s;&|)<>'"`]|\\")""",
        re.IGNORECASE,
    )
    for job in JOBS
}
_SEPARATOR = re.compile(r"&&|\|\||[;|\n]|(?<!>)&")
_ONLY_PREPARES = re.compile(
    r"\W*(?:$|(?:cd|pushd|set|export|source|chcp|true|exit|test|command -v)\b)|\s*\. "
)


class UserHook(NamedTuple):
    job: Job
    file: Path
    event: str
    is_alone: bool
    """Its command does nothing else, so it can be taken out."""

    def __str__(self) -> str:
        job = self.job
        tied = "" if self.is_alone else " Its command does other things too, so only you can take it out."
        return f"Your {job.script} in {self.file} {job.duty}, as ours does: {job.doubled}.{tied}"


def jobs_of(entry: object) -> list[Job]:
    command = " ".join(words_of(entry))
    return [job for job in JOBS if _SCRIPTS[job.script].search(command)]


def does_nothing_else(entry: dict[str, Any]) -> bool:
    steps = [] if "args" in entry else _SEPARATOR.split(str(entry.get("command")))
    return all(jobs_of({"command": step}) or _ONLY_PREPARES.match(step) for step in steps)


def settings_files(workspace: Workspace) -> list[Path]:
    """The user's and the registered projects': the client runs the hooks of them all."""
    files = [settings_path()]
    with suppress(Refusal):
        for project in workspace.registered():
            files += [project.folder / name for name in client_named().project_switch_files]
    return list({file.resolve(): file for file in reversed(files)}.values())[::-1]


def user_hooks(workspace: Workspace) -> Iterator[UserHook]:
    for path in settings_files(workspace):
        # The client runs no hook from a file that cannot be read.
        with suppress(Refusal):
            for place, _, entry in Settings.of(settings_file(path)).entries():
                yield from (
                    UserHook(job, path, str(place[1]), does_nothing_else(entry)) for job in jobs_of(entry)
                )


def is_ours_on(workspace: Workspace, job: Job) -> bool:
    # With settings that cannot be read, the hook works by the defaults.
    with suppress(Refusal):
        return bool(workspace.config().get(job.setting) != job.off)
    return True


def doubled_hooks(workspace: Workspace) -> list[UserHook]:
    """The user's hooks whose job ours does as well, once it is installed."""
    return [
        user_hook
        for user_hook in dict.fromkeys(user_hooks(workspace))
        if is_ours_on(workspace, user_hook.job)
    ]
