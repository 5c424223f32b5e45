"""The workspaces of past releases: stored free of any machine's paths, and laid out again for a test."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from binascii import crc32
from contextlib import closing

import click

from lessonloop.tui.cli.main import lessonloop
from support.site import FIXTURES, git, run

RELEASED = FIXTURES / "released"
NOW = "2026-04-10T12:00:00+00:00"
"""When the workspaces were written. Tests read them on that day, so that nothing in them is overdue."""
_CACHES = (
    "cache/registry",
    "cache/last-good",
    "cache/waiting",
    "conversations",
    "lock",
    "upkeep.lock",
)
_CRONTAB = """#!/bin/sh
if [ "$1" = - ]; then exec /bin/cat > "${0%/*}/../crontab"; fi
exec /bin/cat "${0%/*}/../crontab"
"""


def environment(root):
    """Only git and stand-ins are on its PATH, so no real scheduler or advisor can be reached."""
    programs = root / "programs"
    programs.mkdir(parents=True)
    (programs / "git").symlink_to(shutil.which("git"))
    write_script(programs / "crontab", _CRONTAB)
    write_script(programs / "ollama", "#!/bin/sh\nexit 1\n")
    return {
        "PATH": str(programs),
        "LESSONLOOP_HOME": str(root / "home"),
        "CLAUDE_CONFIG_DIR": str(root / "client"),
        "CODEX_HOME": str(root / "codex"),
    }


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)


def _placeholders(root):
    return {
        "@PYTHON@": sys.executable,
        "@ROOT@": str(root),
        "@USER@": os.path.expanduser("~"),
        "@ENTRY@": f"lessonloop-{crc32(os.fsencode(root / 'home') + b'/'):08x}",
        "@TRUST_TIME@": str((root / "home/lessonloop/trust/.gitignore").stat().st_mtime_ns),
    }


def pack(root, folders, stored):
    """A name's leading dot is spelt out, so that git and agents take no stored file for their own."""
    state, placeholders = root / "home/lessonloop", _placeholders(root)
    for path in (each for name in folders for each in [root / name, *(root / name).rglob("*")]):
        is_cache = any(path.is_relative_to(state / name) for name in _CACHES)
        if path.is_file() and ".git" not in path.parts and not is_cache:
            data = _as_sql(path) if path.suffix == ".db" else path.read_bytes()
            for placeholder, value in placeholders.items():
                data = data.replace(value.encode(), placeholder.encode())
            target = stored / "workspace" / path.relative_to(root).as_posix().replace("/.", "/dot.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    with (stored / "references.fast-import").open("wb") as stream:
        subprocess.run(
            ["git", "fast-export", "main"], cwd=root / "home/references", stdout=stream, check=True
        )


def _as_sql(path):
    """As text, a database can hold placeholders."""
    with closing(sqlite3.connect(path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};", ""]).encode()


def unpack(stored, root):
    files = {
        root / path.relative_to(stored / "workspace").as_posix().replace("/dot.", "/."): path.read_bytes()
        for path in (stored / "workspace").rglob("*")
        if path.is_file()
    }
    # Trust rests on this file's time, which a placeholder stands for: it is written once, and first.
    anchor = root / "home/lessonloop/trust/.gitignore"
    anchor.parent.mkdir(parents=True)
    anchor.write_bytes(files.pop(anchor))
    placeholders = _placeholders(root)
    for path, data in files.items():
        for placeholder, value in placeholders.items():
            spelt = shlex.quote(value) if path.name == "crontab" else value
            data = data.replace(placeholder.encode(), spelt.encode())
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                database.executescript(data.decode())
        else:
            path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
    references = root / "home/references"
    git(references, "init", "-b", "main")
    with (stored / "references.fast-import").open("rb") as stream:
        subprocess.run(["git", "fast-import", "--quiet"], cwd=references, stdin=stream, check=True)
    git(references, "reset")
    git(root, "clone", "--bare", references, "team.git")
    git(references, "remote", "add", "origin", root / "team.git")


def commands(command=lessonloop, parent=None):
    """Each command by its words, such as `class list`."""
    context = click.Context(command, parent, command.name)
    found = {context.command_path.removeprefix("lessonloop").strip(): command}
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= commands(command.get_command(context, name), context)
    return found


def grammar(command):
    """What a command takes, a fact a string. Taking more only adds facts."""
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        for name in [f"#{arguments.index(each) + 1}"] if each in arguments else each.opts:
            yield name if getattr(each, "is_flag", False) else f"{name} VALUE"
            yield from (f"{name} {word}" for word in getattr(each.type, "choices", ()))
            yield from [f"{name} ..."] * (each.multiple or each.nargs < 0)


def demands(command):
    return sum(each.required for each in command.params)


def shape(value, path=""):
    """Each key's path, such as `.classes[].id`, and the kind of its value unless that is null."""
    kinds = {dict: "object", list: "list", str: "string", bool: "boolean", int: "number", float: "number"}
    found = {path or "."} | ({f"{path or '.'}:{kinds[type(value)]}"} if value is not None else set())
    if isinstance(value, dict):
        found = found.union(*(shape(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        found = found.union(*(shape(each, f"{path}[]") for each in value))
    return found


def answer(arguments, stdin=None):
    """The exit status and the shape of the JSON."""
    result = run("--json", *arguments, stdin=stdin)
    assert result.stdout, (arguments, result.stderr)
    return result.exit_code, shape(json.loads(result.stdout))


def releases():
    return sorted(path for path in RELEASED.iterdir() if path.is_dir())
