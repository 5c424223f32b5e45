"""The entry point. A command's module is loaded only when that command is wanted."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.tui.cli import commands
from lessonloop.tui.cli.invocation import Invocation, common_options


class Commands(click.Group):
    def _modules(self) -> dict[str, str]:
        return {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return import_module(f"{commands.__name__}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(printable(str(refusal))) from refusal
        except click.UsageError as error:
            # Changed in place, so that each kind of error keeps its own wording and hints.
            error.message = printable(error.message)  # type: ignore[misc]
            raise


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="lessonloop", prog_name="lessonloop")
@common_options
def lessonloop(call: Invocation) -> None:
    """Sort coding agents' lessons, so that their mistakes do not come back.

    With no command, opens the workbench over all projects.
    """
    if click.get_current_context().invoked_subcommand is None:
        from lessonloop.tui.launch import open_workbench

        open_workbench(call.open(), call.project)


def main() -> None:
    # Whatever the local code page is, programs that read us can count on UTF-8.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Reading an old workspace makes many objects and little garbage.
    gc.set_threshold(1_000_000)
    # Else Python takes all objects apart one by one as it ends, which is a tenth of a short command's time.
    atexit.register(gc.freeze)
    lessonloop(prog_name="lessonloop", windows_expand_args=False)
