"""Arguments and options that several commands take, so that each is spelt and completed alike."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from lessonloop.catalog.manifestations import ROLES
from lessonloop.tui.cli.completion import CLASSES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _TypedPath(click.Path):
    """Windows shells leave `~` to us. Whoever reads the path says what is wrong with it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.path.expanduser(value))
        return path.absolute() if str(path).startswith("~") else path


PATH = _TypedPath()


def one_of(words: Sequence[str]) -> "click.Choice[str]":
    return click.Choice(words, case_sensitive=False)


def classes_option(purpose: str) -> Decorator:
    return click.option(
        "--class",
        "classes",
        metavar="C-NNN",
        multiple=True,
        shell_complete=CLASSES,
        help=f"{purpose} Repeatable.",
    )


class_argument = click.argument("identifier", metavar="ID", shell_complete=CLASSES)
classes_argument = click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=CLASSES)
files_argument = click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
role_option = click.option("--as", "role", type=one_of(ROLES), help="Only an incident (default) counts.")
