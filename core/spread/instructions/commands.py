"""The commands that a rule quotes, and the regexes that find them in an agent's calls."""

import re

from lessonloop.catalog.triggers.shell_commands import SPACE, simple_commands
from lessonloop.catalog.triggers.text import escaped

# Any other program is known by its options, or by a word such as "run" before it.
_PROGRAMS = frozenset(
    """
    git gh glab hg svn jj npm npx pnpm pnpx yarn bun bunx deno node tsc tsx ts-node jest vitest mocha eslint
    prettier biome playwright prisma turbo nx pip pipx uv uvx poetry pdm pipenv conda hatch python py pytest
    tox nox ruff black isort flake8 mypy pyright pylint alembic pre-commit cargo rustc rustfmt rustup go
    gofmt goimports golangci-lint make just task mise cmake ctest ninja meson bazel gcc clang clang-format
    gradle gradlew mvn mvnw sbt dotnet msbuild swift xcodebuild flutter dart ruby gem bundle rake rails
    rspec rubocop php composer phpunit mix zig nix docker docker-compose podman kubectl helm terraform tofu
    pulumi ansible aws gcloud az vercel wrangler fly supabase psql mysql sqlite3 redis-cli curl wget ssh scp
    rsync sudo apt apt-get brew winget choco rm rmdir mv cp chmod chown kill pkill killall taskkill cd ls
    cat head tail grep egrep rg find fd sed awk jq tee bash sh zsh pwsh powershell
    """.split()  # noqa: SIM905
)
_FILTERS = ("cat", "head", "tail", "grep", "egrep", "rg", "ack", "sed", "awk")
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_PROGRAM = re.compile(r"(?:\w+=\S* )*([\w./\\-]+)(?: |$)")
_SCRIPT = re.compile(r"\./[\w./-]+|(?:scripts?|bin|tools)/[\w./-]+|[\w./\\-]+\.(?:sh|ps1)")
_PLACEHOLDER = re.compile(r"(?<!\S)(?:[^\s<\[{]*(?:<[^<>]*>|\[[^\]]*\]|\{[^{}]*\})\S*|\.\.\.|…|\$\w\S*)")
_OPTION = re.compile(r"--[a-z][\w-]+(?:=\S+)?")
_ANY_WORDS = "(?: .*)? "


def is_option(quote: str) -> bool:
    return bool(_OPTION.fullmatch(quote))


def is_command(quote: str, is_run: bool = False) -> bool:
    """`is_run`: the sentence says to run it."""
    found = _PROGRAM.match(quote.removeprefix("$ "))
    if not found or not _words(quote) or re.search(r"\w\(|=>| = |;$", quote):
        return False
    program = found[1]
    if program in _PROGRAMS or program.rstrip("0123456789.") in _PROGRAMS or _SCRIPT.fullmatch(program):
        return True
    is_name = bool(re.fullmatch(r"[a-z][a-z\d_-]+|[A-Z][a-z]+-[A-Z]\w+", program))
    return is_name and (is_run or bool(re.search(r" --?[a-zA-Z]", quote)))


def is_simple(quote: str) -> bool:
    """One command, with no pipe or redirection."""
    return not re.search(r"[|;&<>]", example_of(quote))


def reads_no_pipe(quotes: list[str]) -> str:
    """For the key `pattern`. A rule against `grep` or `head` is about files, and not about `... | head`."""
    return rf"(?<![|\s])\s*\b(?:{'|'.join(quotes)})\b" if set(quotes) <= set(_FILTERS) else ""


def steps_of(quote: str) -> list[str]:
    """The commands of `a && b`, without those that only prepare the next."""
    steps = (step.strip() for step in re.split(r"&&|;", quote.removeprefix("$ ")))
    return [step for step in steps if step and not re.match(r"(?:cd|export|source) ", step)]


def example_of(quote: str) -> str:
    return " ".join(_PLACEHOLDER.sub("", quote.removeprefix("$ ")).split())


def _words(quote: str) -> list[str]:
    """As the trigger key `command` sees them."""
    commands = simple_commands(example_of(quote))
    words = commands[0].text.split() if commands else []
    return [word for word in words if SPACE not in word]


def _start(words: list[str]) -> tuple[str, list[str]]:
    """A regex for the program and its verb, and the words that are left."""
    program, *rest = words
    if program in _SCRIPT_RUNNERS and rest[1:] and rest[0] == "run":
        return f"{program} (?:run )?{escaped(rest[1])}", rest[2:]
    if rest and re.match(r"\w", rest[0]):
        return (
            f"{escaped(program)} {'(?:run )?' if program in _SCRIPT_RUNNERS else ''}{escaped(rest[0])}",
            rest[1:],
        )
    return (f"{program}3?" if program in ("pip", "python") else escaped(program)), rest


def command_regex(quote: str) -> str:
    """For the key `command`: the quoted words in their order, with any others between them."""
    words = _words(quote)
    start, rest = _start(words)
    return _ANY_WORDS.join([start, *(_spellings(words[0], word) for word in rest)])


def _spellings(program: str, word: str) -> str:
    if program == "git" and word in ("-f", "--force"):
        return "(?:-f|--force)"
    if re.fullmatch(r"-[a-zA-Z]{2}", word):
        return f"-(?:{word[1:]}|{word[:0:-1]})"
    return escaped(word)


def option_regex(option: str) -> str:
    """For the key `pattern`."""
    return rf"(?<!\S){escaped(option)}(?![\w-])"


def ran_regex(quote: str, *, whole: bool = False) -> str:
    """For `unless_ran`. Agents vary a check's options and paths, so those count only if it is `whole`."""
    words = [word for word in example_of(quote).split() if not re.match(r"\w+=", word)]
    words[0] = words[0].removeprefix("./")
    end = next((at for at, word in enumerate(words) if at and re.match(r"[-|>\"'.]|\d>|\S+/$", word)), None)
    # In `python -m pytest` and `bash ./check.sh`, what follows the program says what is run.
    if end == 1 and re.fullmatch(r"python\d?|py|node|bash|sh", words[0]):
        end = 3 if words[1] == "-m" else 2
    start, rest = _start(words if whole else words[:end])
    return r"\b" + (".* " if whole else " ").join([start, *map(escaped, rest)]) + r"(?![\w:-])"
