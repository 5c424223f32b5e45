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
COMMON_OPTIONS = ("as_json", "project")
PAGE_SCOPES = {"doctrine": "rules"}
"""The pages whose keys are in a scope of another name."""

KEYS = """\
# Keys

`?` explains the keys of the screen in sight (`f1` in a text field), and `ctrl+p` finds any action by name.
Every key also works under a Russian layout.

To remap a key, give its action's id in `config.toml`. The id is the group's name, a dot and the action's
name. Both stand in brackets below; with no brackets, the word shown is the name. A remapped key is taken
from the action that had it.

```toml
[keys]
"inbox.trash" = "x delete"
```
"""
COMMANDS = """\
# Commands

`lessonloop` alone opens the workbench.

`--json` prints [JSON](json.md). `--project NAME` picks a project. Without it, reading commands cover all
projects, and writing commands take the one that contains the current folder.

| Exit status | Meaning |
|---|---|
| 0 | success |
| 1 | a refusal, or a problem that the command found |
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

They are in `<home>/lessonloop/config.toml`, and take effect on the next call. Your comments there are kept,
and `doctor` names a key that is no setting.

```toml
format = 1

[projects]
shop = "/srv/shop"
billing = 'D:\\work\\billing'    # single quotes keep backslashes

[settings]
reminder = false
```

| Setting | Default | Meaning |
|---|---|---|"""


def cell(text):
    return text.replace("|", "\\|")


def keys():
    """Pages get a sentence for each key. Dialogs show their keys on screen, so a line each is enough."""
    yield KEYS.rstrip()
    pages = [action.name for action in SCOPES["page"].actions]
    explained = [SCOPES[name] for name in ("app", "page", *(PAGE_SCOPES.get(page, page) for page in pages))]
    for scope in explained:
        yield f"\n## {scope.title} ({scope.name})\n"
        yield from (f"- {keys_of(action)} {action.help} ({action.name})" for action in scope.actions)
    yield "\n## Lists and dialogs\n"
    for scope in (each for each in SCOPES.values() if each not in explained):
        yield f"- **{scope.title}** ({scope.name}): {', '.join(map(briefly, scope.actions))}"


def keys_of(action):
    return "/".join(f"`{key}`" for key in action.keys.split())


def briefly(action):
    name = "" if action.name == action.label else f" ({action.name})"
    return f"{keys_of(action)} {action.label}{name}"


def cell_row(*cells):
    return f"| {' | '.join(map(cell, cells))} |"


def one_line(text):
    return " ".join(text.replace("\b", "").split())


def described(command, parent):
    context = click.Context(command, parent, command.name)
    is_group = isinstance(command, click.Group)
    if parent and (not is_group or command.invoke_without_command):
        yield from entry(command, context)
    for name in command.list_commands(context) if is_group else ():
        yield from described(command.get_command(context, name), context)


def entry(command, context):
    arguments = [
        piece for piece in click.Command.collect_usage_pieces(command, context) if piece != "[OPTIONS]"
    ]
    usage = " ".join([context.command_path.partition(" ")[2], *arguments])
    yield f"- **`{usage}`** {one_line(command.help)}"
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden and option.name not in COMMON_OPTIONS:
            flag, meaning = option.get_help_record(context)
            yield f"  - `{flag}` {one_line(meaning)}"


def commands():
    yield COMMANDS
    yield "## All commands\n"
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
        listed = ", ".join(f"`{each}`" for each in setting.choices)
        choices = f" One of {listed}." if listed else ""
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
