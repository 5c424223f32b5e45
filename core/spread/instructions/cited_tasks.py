"""The tasks that rules cite and that no file of their runner defines, such as a script of `package.json`."""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from lessonloop.catalog.triggers.shell_commands import simple_commands
from lessonloop.core.clients.instruction_files import text_of
from lessonloop.core.spread.instructions.checkout import Checkout
from lessonloop.core.spread.instructions.reading import Passage
from lessonloop.core.spread.instructions.sentences import short_sentences_of

_TASK = r"(?P<task>[a-zA-Z][\w:.-]*)(?<![:.])(?!\S)"
# `yarn x` may be a package's program or a command of yarn's own, so only these are taken for scripts.
_USUAL_SCRIPT = r"(?=(?:build|dev|lint|format|fmt|typecheck|type-check|check|test|e2e|watch|clean)\b|\S+:)"
_IS_NOT_TO_BE_RUN = re.compile(
    r"\b(?:no|not|never|\w+n't|avoid|instead of|removed|retired|formerly|e\.g|example|such as|if|add|create"
    r"|не|нет|нельзя|никогда|вместо|например|если)\b"
)
_PLACEHOLDERS = ("foo", "task", "script", "target", "name", "command", "x", "sure")


def _scripts(name: str, text: str) -> Iterator[str]:
    manifest = json.loads(text)
    yield from manifest.get("scripts", {})
    yield from manifest.get("tasks", {})


def _scripts_and_programs(name: str, text: str) -> Iterator[str]:
    yield from _scripts(name, text)
    manifest = json.loads(text)
    for package in [*manifest.get("dependencies", ()), *manifest.get("devDependencies", ())]:
        yield from [*package.lstrip("@").split("/"), package.partition("-")[0]]
        yield "tsc" if package == "typescript" else package


def _make_targets(name: str, text: str) -> Iterator[str]:
    for targets in re.findall(r"^([^\s#=][^#=\n]*?):(?!:?=)", text.replace("\\\n", " "), re.MULTILINE):
        yield from re.sub(r"\$[({].*[)}]|%", "*", targets).split()
    # Targets that are made from a variable are still listed here.
    yield from (
        " ".join(re.findall(r"^\.PHONY\s*:(.*)", text, re.MULTILINE)).split() if "$(eval" in text else ()
    )


def _recipes(name: str, text: str) -> Iterator[str]:
    yield from re.findall(r"^(?:@|alias +)?([\w-]+)[^\n]*:", text, re.MULTILINE)
    yield from (f"{module}*" for module in re.findall(r"^mod\?? +([\w-]+)", text, re.MULTILINE))


def _taskfile_tasks(name: str, text: str) -> Iterator[str]:
    keys = re.findall(r"^ +[\"']?([\w:*.-]+)[\"']?:(?:\s|$)", text, re.MULTILINE)
    for key in keys + _aliases(text):
        yield from (key, f"*:{key}")


def _mise_tasks(name: str, text: str) -> Iterator[str]:
    yield from _aliases(text)
    if name.endswith(".toml"):
        config = tomllib.loads(text)
        yield from config.get("tasks", () if "mise" in name and "tasks" not in name else config)
    else:
        # A file in a folder of tasks is one, named by its path.
        task = re.split(r"tasks/", name, maxsplit=1)[-1].removesuffix("/_default").replace("/", ":")
        yield from (task, task.partition(".")[0])


def _aliases(text: str) -> list[str]:
    lists = re.findall(r"\balias(?:es)? *[=:](.*(?:\n\s*- \S+$)*)", text, re.MULTILINE)
    return re.findall(r"\w[\w:.-]*", " ".join(lists))


def _poe_tasks(name: str, text: str) -> Iterator[str]:
    yield from tomllib.loads(text).get("tool", {}).get("poe", {}).get("tasks", ())


class Runner(NamedTuple):
    command: str
    """A regex over a simple command, with the group `task`."""
    files: str
    """A regex over the paths of the files that define its tasks."""
    tasks_in: Callable[[str, str], Iterator[str]]
    """Gives names or globs, from a file's path and text."""
    title: str


_PACKAGE = r"(?:^|/)package\.json$"
_RUNNERS = (
    Runner(rf"(?:npm (?:run|run-script|(?=test))|pnpm run) ?{_TASK}", _PACKAGE, _scripts, "package.json"),
    Runner(
        rf"(?:(?:yarn|bun) run |(?:pnpm|yarn|bun(?! (?:test|build)(?!\S))) {_USUAL_SCRIPT})"
        rf"{_TASK}(?<!\.[jt]s)",
        _PACKAGE,
        _scripts_and_programs,
        "package.json",
    ),
    Runner(rf"deno task {_TASK}", r"(?:^|/)(?:deno\.jsonc?|package\.json)$", _scripts, "deno.json"),
    Runner(rf"composer run(?:-script)? {_TASK}", r"(?:^|/)composer\.json$", _scripts, "composer.json"),
    Runner(
        rf"make {_TASK}",
        r"(?i)(?:^|/)(?:(?:gnu)?makefile[^/]*|[^/]+\.(?:mk|make))$",
        _make_targets,
        "Makefile",
    ),
    Runner(rf"just {_TASK}", r"(?i)(?:^|/)\.?justfile$|\.just$", _recipes, "justfile"),
    Runner(rf"task {_TASK}", r"(?i)task(?:file|s)[^.]*(?:\.\w+)?\.ya?ml$", _taskfile_tasks, "Taskfile"),
    Runner(
        rf"mise (?:(?:--cd|-C) \S+ )?(?:run|r) {_TASK}",
        r"mise[^/]*(?:/[^/]+)?\.toml$|(?:^|/)tasks\.toml$|(?:^|/)(?:\.?mise[-/]|x|\.)?tasks/",
        _mise_tasks,
        "mise configuration",
    ),
    Runner(rf"poe {_TASK}", r"(?:^|/)pyproject\.toml$", _poe_tasks, "pyproject.toml"),
)


class MissingTasks:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._tasks_of = cache(self._read_tasks)

    def in_passage(self, passage: Passage) -> list[str]:
        """A sentence for each."""
        sentences = short_sentences_of(passage.prose)
        meant = [each for each in sentences if not _IS_NOT_TO_BE_RUN.search(each.words.partition("⟦")[0])]
        lines = [quote for each in meant for quote in each.quoted_in(_before_a_contrast(each.words))]
        lines += [line for _, line in passage.commands()] if meant == sentences else []
        commands = (each.text for line in lines if " " in line for each in simple_commands(line))
        return list(dict.fromkeys(filter(None, map(self._problem, commands))))

    def _problem(self, command: str) -> str:
        for runner in _RUNNERS:
            found = re.match(runner.command, command)
            if not found or found["task"] in _PLACEHOLDERS or not (tasks := self._tasks_of(runner)):
                continue
            if not any(fnmatchcase(found["task"], each) for each in tasks):
                close = difflib.get_close_matches(
                    found["task"], [each for each in tasks if "*" not in each], 1, 0.7
                )
                other = f" There is `{close[0]}`." if close else ""
                return f"`{found[0]}`: no {runner.title} has this task.{other}"
        return ""

    def _read_tasks(self, runner: Runner) -> list[str]:
        """Of the whole project, as a rule may mean any of its packages. Empty if they cannot be known."""
        tasks: set[str] = set()
        for name in filter(re.compile(runner.files).search, self._checkout.paths.files):
            try:
                tasks.update(runner.tasks_in(name, text_of(self._checkout.folder / name)))
            except (ValueError, AttributeError, TypeError):
                # Deeper down, a broken file is most often a test's sample.
                if "/" not in name:
                    return []
        return sorted(tasks)


def _before_a_contrast(words: str) -> str:
    """In "use `a`, not `b`", only the first has to exist."""
    return re.split(r"\b(?:not|never|instead of|rather than|не|вместо)\b", words)[0]
