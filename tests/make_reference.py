"""Writes the pages of docs/ that come from the code: keys, commands and settings."""

import pkgutil
from importlib import import_module
from pathlib import Path

import click
import tomlkit

from lessonloop.core.store.config import Setting
from lessonloop.tui.actions.table import SCOPES
from lessonloop.tui.cli.main import lessonloop

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Generated from the code by `python dev.py docs`. -->"

KEYS = """\
# Keys

`?` shows the keys of the screen in sight (`f1` in a text field), and `ctrl+p` finds any action by name.
Every key also works under a Russian layout. To remap one, give its action's id in `config.toml`, with keys
set apart by spaces:

```toml
[keys]
"inbox.trash" = "x delete"
```

A remapped key is taken from the action that had it.
"""
COMMANDS = """\
# Commands

`--json` prints JSON alone on standard output, in UTF-8. `--project NAME` picks a project; without it,
reading commands cover all of them and writing commands take the one that contains the current folder. Both
may stand before or after the command's name.

| Exit status | Meaning |
|---|---|
| 0 | success |
| 1 | a refusal or a finding, with its cause on standard error |
| 2 | wrong usage |

For shell completion, add the line for your shell to its start-up file:

```sh
eval "$(_LESSONLOOP_COMPLETE=bash_source lessonloop)"
eval "$(_LESSONLOOP_COMPLETE=zsh_source lessonloop)"
_LESSONLOOP_COMPLETE=fish_source lessonloop | source
```
"""
SETTINGS = """\
# Settings

They go under `[settings]` in `<home>/lessonloop/config.toml`, and take effect on the next call.

| Setting | Default | Meaning |
|---|---|---|"""


def cell(text):
    return text.replace("|", "\\|")


def keys():
    yield KEYS.rstrip()
    for scope in SCOPES.values():
        yield f"\n## {scope.title}\n\n| Keys | Does | Action |\n|---|---|---|"
        for action in scope.actions:
            yield cell_row(" ".join(f"`{key}`" for key in action.keys.split()), action.help, f"`{action.id}`")


def cell_row(*cells):
    return f"| {' | '.join(map(cell, cells))} |"


def described(command, parent):
    context = click.Context(command, parent, command.name)
    is_group = isinstance(command, click.Group)
    if parent and (not is_group or command.invoke_without_command):
        yield from section(command, context)
    for name in command.list_commands(context) if is_group else ():
        yield from described(command.get_command(context, name), context)


def section(command, context):
    arguments = [
        piece for piece in click.Command.collect_usage_pieces(command, context) if piece != "[OPTIONS]"
    ]
    yield f"\n## `{' '.join([context.command_path.partition(' ')[2], *arguments])}`\n"
    yield "\n".join(line.strip() for line in command.help.replace("\b\n", "").strip().split("\n"))
    options = [
        each.get_help_record(context)
        for each in command.params
        if isinstance(each, click.Option) and each.name not in ("as_json", "project")
    ]
    if any(options):
        yield "\n| Option | |\n|---|---|"
        yield from (cell_row(f"`{flag}`", meaning) for flag, meaning in filter(None, options))


def commands():
    yield COMMANDS.rstrip()
    yield from described(lessonloop, None)


def all_settings():
    found = {}
    for layer in map(import_module, ("lessonloop.core", "lessonloop.tui")):
        for module in pkgutil.walk_packages(layer.__path__, f"{layer.__name__}."):
            names = vars(import_module(module.name)).values()
            found |= {each.name: each for each in names if isinstance(each, Setting)}
    return [found[name] for name in sorted(found)]


def settings():
    yield SETTINGS
    for setting in all_settings():
        choices = f" One of {', '.join(f'`{each}`' for each in setting.choices)}." * bool(setting.choices)
        yield cell_row(
            f"`{setting.name}`", f"`{tomlkit.item(setting.default).as_string()}`", setting.help + choices
        )


def pages():
    return {
        DOCS / f"{page.__name__}.md": "\n".join([GENERATED, *page(), ""])
        for page in (keys, commands, settings)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
