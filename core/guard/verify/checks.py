"""Verifying a trigger's `check`: its `fires` examples must turn the real script red."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory

from lessonloop.catalog.triggers.examples import Example
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.guard.checks.listing import Check, alike, where
from lessonloop.core.guard.checks.programs import Program
from lessonloop.core.guard.checks.running import Outcome, run_check


def obstacles(checks: list[Check]) -> list[str]:
    """Why one trigger's check cannot be tried. Where it is trusted in some project, it is tried there."""
    if any(check.state == "trusted" for check in checks):
        return []
    advice = " See `lessonloop checks trust`."
    return [
        f"Its check {same[0].why_idle} ({where(same)}).{advice * same[0].waits}" for same in alike(checks)
    ]


def to_try(checks: list[Check]) -> list[Check]:
    """One for each different script."""
    return [same[0] for same in alike(checks) if same[0].state == "trusted"]


@contextmanager
def staged_files(program: Program, example: Example) -> Iterator[str]:
    """A folder with the example's files and the project's trusted scripts; empty if it has no files."""
    if not example.files:
        yield ""
        return
    with (
        explain_os_errors("use", Path("the temporary folder")),
        TemporaryDirectory(prefix="lessonloop-", ignore_cleanup_errors=True) as folder,
    ):
        scripts = [name for name in program.scripts if not Path(name).is_absolute()]
        for name in (*example.files, *scripts):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in example.files.items():
            Path(folder, name).write_bytes(text.encode())
        for name in scripts:
            copy(Path(program.folder, name), Path(folder, name))
        yield folder


def run_example(program: Program, example: Example, seconds: float) -> Outcome:
    """For a check on a schedule, which never goes through the hook."""
    with staged_files(program, example) as folder:
        return run_check(program._replace(folder=folder or program.folder), example.event, seconds)
