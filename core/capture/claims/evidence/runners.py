"""Which commands run tests, builds, linters and type checks, and on what."""

import re
from typing import NamedTuple

from lessonloop.catalog.triggers.shell import program_of
from lessonloop.core.capture.claims.model import words

_TABLE = """
python tests pytest py.test unittest nose nosetests
python lint ruff flake pylint
python types mypy pyright basedpyright
js tests jest vitest mocha ava playwright cypress
js lint eslint biome oxlint stylelint
js types tsc vue-tsc
js build webpack
go tests gotestsum
go lint golangci-lint staticcheck
other tests rspec phpunit ctest bats
other lint rubocop shellcheck
"""
_PROGRAMS = {
    program: (family, kind)
    for family, kind, *programs in map(str.split, _TABLE.strip().splitlines())
    for program in programs
}
_WITH_SUBCOMMANDS = {"go": "go", "cargo": "rust", "dotnet": "other", "vite": "js", "next": "js", "deno": "js"}
_SUBCOMMANDS = {
    **dict.fromkeys(("test", "nextest"), "tests"),
    **dict.fromkeys(("build", "check"), "build"),
    **dict.fromkeys(("vet", "clippy", "lint"), "lint"),
}
_TASK_RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "js"),
    **dict.fromkeys(("tox", "nox"), "python"),
    **dict.fromkeys(words("make just task rake mvn mvnw gradle gradlew mix swift bazel composer"), ""),
}
_PACKAGERS = words("python py uv poetry hatch pdm")
_LAUNCHERS = words(
    """time timeout env sudo nice nohup xvfb-run uv uvx poetry pipenv pdm hatch pipx conda npx bunx bundle
    coverage python py docker docker-compose podman cross-env dotenv exec stdbuf npm pnpm yarn bun"""
)
_NOT_LAUNCHING = words("install add remove i ci pip show list update uninstall -c why view info logs pull")
_TASKS = {
    "types": r"type-?checks?|types|mypy|tsc",
    "lint": r"lint\w*|ruff|flake8|clippy|vet",
    "tests": r"(?:run|unit)?tests?|t|specs?|e2e|coverage|py\d*|check|verify|ci",
    "build": r"build|compile|package|assemble",
}
_NO_RUN = words(
    "--version -V --help -h --collect-only --co --listTests --list --no-run --dry-run --fixtures --init "
    "format"
)
_SELECTS = words(
    "-k -m -t -run --run -g --grep --filter --testNamePattern -p --package --test --project -e -s"
)
_LEAVES_OUT = ("--deselect", "--ignore", "--skip", "-skip", "--exclude", "--testPathIgnorePatterns")
_RERUNS = words("--lf --last-failed --onlyFailures --changed --onlyChanged --lib --doc --sw -short")
_TAKES_A_VALUE = words(
    """-n -c -o -W -j -C -f --tb --maxfail --cov --cov-report --timeout -timeout -count --config --rootdir
    --reporter --durations --prefix --features --manifest-path --max-warnings -tags --color --with"""
)
_EVERYTHING = words(". ./ ./... ... run check discover test tests test/ tests/ ./tests src src/ all --")


class Runner(NamedTuple):
    kind: str
    family: str
    """The language. Empty for a wrapper that could run anything."""
    tool: str
    is_wrapper: bool = False
    targets: tuple[str, ...] = ()
    """The files, packages or task that it is limited to."""
    selection: tuple[str, ...] = ()
    """Filters on names. One that leaves something out starts with `not `."""


def runners_of(command: list[str]) -> list[Runner]:
    command = _launched(command)
    if not command or not _NO_RUN.isdisjoint(command[1:]):
        return []
    program, rest = program_of(command[0]), command[1:]
    plain = [word for word in rest if word[:1] not in "-+"]
    if program in _PROGRAMS:
        family, kind = _PROGRAMS[program]
        if program in ("playwright", "cypress") and plain[:1] not in (["test"], ["run"]):
            return []
        kinds = [kind, "build"] if program == "tsc" and "--noEmit" not in rest else [kind]
        return [Runner(each, family, program, False, *_limits(program, rest)) for each in kinds]
    if program in _WITH_SUBCOMMANDS and plain and plain[0] in _SUBCOMMANDS:
        rest.remove(plain[0])
        tool = f"{program} {plain[0]}"
        return [
            Runner(_SUBCOMMANDS[plain[0]], _WITH_SUBCOMMANDS[program], tool, False, *_limits(program, rest))
        ]
    if program in _PACKAGERS and plain[:1] == ["build"]:
        return [Runner("build", "python", f"{program} build")]
    if program == "node" and "--test" in rest:
        return [Runner("tests", "js", "node", False, tuple(plain))]
    if program in _TASK_RUNNERS:
        return _tasks(program, rest)
    return _script(command)


def _launched(command: list[str]) -> list[str]:
    """`uv run --with x python -m pytest -q` is `pytest -q`."""
    if not command or program_of(command[0]) not in _LAUNCHERS:
        return command
    for at, word in enumerate(command[1:16], 1):
        program = program_of(word)
        if word in _NOT_LAUNCHING or (word == "build" and "docker" in command[0]):
            break
        is_known = program in _PROGRAMS or program in _WITH_SUBCOMMANDS or program in _TASK_RUNNERS
        if is_known and command[at - 1] not in _TAKES_A_VALUE:
            return _launched(command[at:])
        if word.endswith((".py", ".sh")):
            return command[at:]
    return command


def _tasks(program: str, rest: list[str]) -> list[Runner]:
    family = _TASK_RUNNERS[program]
    tasks, selection = _limits(program, rest, words("run run-script -- clean all"))
    if program in ("tox", "nox"):
        kind = next(filter(None, map(_kind_of_task, selection)), "tests")
        return [Runner(kind, family, program, True, tasks, selection if kind == "tests" else ())]
    if family == "js":
        if not tasks or (tasks[0] in _NOT_LAUNCHING and "run" not in rest):
            return []
        names, targets = tasks[:1], tasks[1:]
    else:
        names = tuple(task for task in tasks if "=" not in task) or (("build",) if program == "make" else ())
        targets = tuple(task for task in tasks if "=" in task)
    return [
        Runner(kind, family, f"{program} {name}", True, (*_variant(name), *targets), selection)
        for name in names
        if (kind := _kind_of_task(name))
    ]


def _script(command: list[str]) -> list[Runner]:
    """A project's own script, known by its name: `./run_tests.sh`, `manage.py test`."""
    if program_of(command[0]) in ("bash", "sh", "node") and len(command) > 1:
        command = command[1:]
    name, _, extension = program_of(command[0]).rpartition(".")
    if extension not in ("py", "sh", "ps", "js", "bat", "cmd"):
        return []
    for at, task in enumerate([name, *command[1:2]]):
        if (kind := _kind_of_task(task)) and _variant(task) in ((), ("run",)):
            return [
                Runner(kind, "", f"{name} {task}" if at else name, True, *_limits(name, command[at + 1 :]))
            ]
    return [Runner("tests", "", name, True, (command[0],))] if name.startswith("test_") else []


def _kind_of_task(name: str) -> str:
    parts = re.split(r"[:_]|-(?!check)", name.lower())
    if not words("format fmt clean watch setup data db").isdisjoint(parts):
        return ""
    return next((kind for kind, names in _TASKS.items() for part in parts if re.fullmatch(names, part)), "")


def _variant(name: str) -> tuple[str, ...]:
    """The `e2e` of `test:e2e`."""
    parts = re.split(r"[:_]|-(?!check)", name.lower())
    return tuple(
        part for part in parts if part == "e2e" or not (_kind_of_task(part) or part in ("all", "run"))
    )


def _limits(
    program: str, rest: list[str], ignored: frozenset[str] = _EVERYTHING
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    targets, selection, remaining = [], [], iter(rest)
    for word in remaining:
        option, equals, value = word.partition("=")
        selects = option in _SELECTS and (option not in ("-s", "-e") or program in ("tox", "nox", "unittest"))
        selects = selects and (option, program) not in (("--run", "vitest"), ("--run", "npm"))
        if selects or option.startswith(_LEAVES_OUT) or option in _TAKES_A_VALUE:
            value = value if equals else next(remaining, "")
            if option.startswith(_LEAVES_OUT):
                selection.append(f"not {value}")
            elif selects and (option, program) != ("-p", "pytest") and value not in _EVERYTHING:
                selection.append(value)
        elif word in _RERUNS:
            selection.append(word)
        elif word[:1] not in "-+" and word not in ignored:
            targets.append(word)
    return tuple(targets), tuple(selection)
