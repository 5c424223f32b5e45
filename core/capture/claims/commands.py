"""A command line as steps, and what each sets out to do, going by its words."""

import re
from dataclasses import dataclass, field

from lessonloop.catalog.triggers.shell import arguments_of, program_of
from lessonloop.catalog.triggers.shell_syntax import Command, Script, word_text
from lessonloop.catalog.triggers.text import normal_path, word_set
from lessonloop.core.capture.claims.acts import Act
from lessonloop.core.capture.claims.checks import FULL_SUITE, NamedChecks
from lessonloop.core.capture.claims.model import ANY_CHECK, RUN_KINDS, kind_of, words_in
from lessonloop.core.clients.past.commands import VIEWERS

_SHELLS = word_set("bash sh zsh dash pwsh powershell cmd")
_KEYWORDS = word_set("if then else elif do while until ! { }")
_NEVER_FAIL = word_set("cd pushd popd export set source . echo printf true sleep unset")
_DEEPEST = 3
_ONLY_LOOK = VIEWERS | word_set(": false date unset source . du df mkdir chmod ps kill wait exit")
_ELSEWHERE = word_set("ssh kubectl tmux screen")
_REMOVE = word_set("rm mv unlink del remove-item move-item")
_COPY = word_set("cp touch copy-item set-content out-file new-item")
_GIT_RESTORES = word_set(
    "stash checkout restore switch reset revert pull merge rebase cherry-pick apply mv rm am"
)
_KEEPS_FILES = word_set("-b -B -c list show drop --soft --staged --cached --check")
_GIT_READS = word_set("status diff log show add branch fetch remote config rev-parse ls-files blame grep tag")
_NO_RUN = word_set(
    """--version --help -h --init version install add remove uninstall show info list view logs help which
    clean fmt format watch"""
)
REHEARSAL = "a rehearsal"
"""The tool of a step that only lists, prepares or cleans, whatever result it prints."""
_REHEARSES = re.compile(
    r"(?i) --?(?:dry-?run|list(?:-?(?:tests|suites|groups))?|co|(?:collect|show)-only|no-?(?:run|test)"
    r"|(?:print|show)-?config)(?!\S)|^\S+ (?:clean|restore)$|^\S*(?:make|gradlew?) (?:.* )?-[mn](?!\S)"
)
_FILTERS = re.compile(
    r"-[kmtpg]|--?(?:run|grep|filter|package|project|tests?|test-?[NnPp]\S+|specs?|match|only\S*|deselect"
    r"|ignore|skip|exclude)"
)
_WRITES_A_FILE = re.compile(r"""open\([^()]*, *['"][wa]|write_text\(|writeFile""")
_PARTS = word_set("--lf --last-failed --changed --onlyChanged --lib --doc -short")
_TAKES_A_VALUE = re.compile(
    r"-[nocCjWf]|--?(?:tb|cov\S*|config|reporter|features|tags|color|with|prefix|manifest-path|bin)"
)
_EVERYTHING = word_set(
    """. ./ ./... ... //... run check discover test tests test/ tests/ ./tests src src/ all ci unit coverage
    fix debug release"""
)


@dataclass
class ShellStep:
    """A pipeline: its first command, and the filters after it."""

    words: list[str]
    text: str
    folder: str
    joint: str
    """What follows it: `&&`, `||`, `&` or `;`."""
    outputs: list[str]
    """Where it is redirected to."""
    script: str = ""
    """What a heredoc gives it."""
    filters: list[list[str]] = field(default_factory=list)
    shows_success: bool = False
    """If the line succeeded, so did this step."""
    shows_failure: bool = False
    """If the line failed, it was this step."""

    @property
    def program(self) -> str:
        return program_of(self.words[0]) or self.words[0] if self.words else ""


def steps_of(line: str, folder: str, powershell: bool = False, depth: int = 0) -> list[ShellStep]:
    script, steps = Script(line, powershell), list[ShellStep]()
    for command in script.commands:
        step = _step(command, line, folder)
        if step.program in ("cd", "pushd", "set-location") and len(step.words) > 1:
            folder = path_in(folder, step.words[-1])
        if steps and steps[-1].joint == "|":
            steps[-1].filters.append([step.program, *step.words[1:]])
            steps[-1].joint, steps[-1].outputs = step.joint, steps[-1].outputs + step.outputs
        else:
            steps.append(step)
    if script.understood and steps and steps[-1].joint != "&":
        _read_status(steps, "pipefail" in line)
    return [inner for step in steps for inner in _opened(step, depth)]


def path_in(folder: str, path: str) -> str:
    """Windows, its Git Bash and WSL spell one drive in three ways."""
    return re.sub(r"^(?:/mnt)?/([a-z])(?=/|$)", r"\1:", normal_path(path, folder))


def _step(command: Command, line: str, folder: str) -> ShellStep:
    pieces = [piece for word in (*command.words, *(to for _, to in command.redirects)) for piece in word]
    start, end = (min(each.start for each in pieces), max(each.end for each in pieces)) if pieces else (0, 0)
    after = line[end : end + 40].lstrip(" \t\r)")
    words = arguments_of(command)
    while words and words[0] in _KEYWORDS:
        words.pop(0)
    # The number of a redirected stream, as in 2>&1, is read as a word.
    while command.redirects and words[-1:] in (["1"], ["2"]):
        words.pop()
    targets = [word_text(target) for operator, target in command.redirects if ">" in operator]
    if words[:1] == ["tee"]:
        targets += [word for word in words[1:] if word[:1] != "-"]
    joint = next((mark for mark in ("&&", "||", "|", "&") if after.startswith(mark)), ";")
    outputs = [target for target in targets if target not in ("1", "2")]
    script = "".join(each.text for each in command.heredocs)
    return ShellStep(words, line[start:end], folder, joint, outputs, script)


def _read_status(steps: list[ShellStep], pipefail: bool) -> None:
    """Only the last chain of `&&` reaches the exit status, and of a pipeline only the last filter."""
    start = len(steps) - 1
    while start and steps[start - 1].joint == "&&":
        start -= 1
    if start and steps[start - 1].joint == "||":
        return
    for step in steps[start:]:
        step.shows_success = pipefail or not step.filters
    suspects = [step for step in steps[start:] if step.program not in _NEVER_FAIL]
    if len(suspects) == 1:
        suspects[0].shows_failure = not suspects[0].filters


def _opened(step: ShellStep, depth: int) -> list[ShellStep]:
    """The steps of `bash -c "..."` in its place, also behind `wsl` or `docker exec`."""
    has_script = len(step.words) > 2 and step.words[-2].lower() in ("-c", "-lc", "-ec", "-command", "/c")
    if not has_script or depth == _DEEPEST or _SHELLS.isdisjoint(map(program_of, step.words[:-2])):
        return [step]
    inner = steps_of(step.words[-1], step.folder, step.program in ("pwsh", "powershell"), depth + 1)
    for each in inner:
        each.shows_success &= step.shows_success
        each.shows_failure &= step.shows_failure
        each.filters, each.outputs = each.filters + step.filters, each.outputs + step.outputs
        each.joint = "&" if step.joint == "&" else each.joint
    return inner


def acts_of(step: ShellStep, named: NamedChecks) -> list[Act]:
    acts = named_runs(step, named) or _acts(step)
    if _REHEARSES.search(" ".join(step.words)):
        acts = [Act("script", tool=REHEARSAL) if act.what in (*RUN_KINDS, "script") else act for act in acts]
    for act in acts:
        act.folder, act.changes_code = step.folder, act.what in ("write", "restore")
    return acts


def named_runs(step: ShellStep, named: NamedChecks) -> list[Act]:
    runs, typed = dict[str, Act](), " ".join(step.words) + " "
    for key, commands in sorted(named.items(), key=lambda pair: pair[0] == FULL_SUITE):
        for command in commands:
            own = " ".join(word for each in steps_of(command, "")[-1:] for word in each.words)
            if typed.startswith(f"{own} ") and _NO_RUN.isdisjoint(rest := typed[len(own) :].split()):
                run = Act("tests" if key == FULL_SUITE else key, tool=own, limits=tuple(_limits(rest)))
                run.is_full_suite, runs[run.what] = key == FULL_SUITE and not run.limits, run
    return list(runs.values())


def _acts(step: ShellStep) -> list[Act]:
    program, rest = step.program, step.words[1:]
    paths = tuple(path_in(step.folder, word) for word in rest[-20:] if word[:1] != "-" and " " not in word)
    files = tuple(path for path in paths if re.search(r"\.\w+$", path))
    written = [Act("write", paths=(path_in(step.folder, each),)) for each in step.outputs if "." in each]
    if program == "git":
        return _git_acts(step, files)
    if program == "patch":
        return [Act("restore")]
    if program in _REMOVE:
        return [Act("restore", paths=paths, tool="rm")] if paths else []
    if program in _COPY:
        return [Act("write", paths=paths[-1:], tool=program)] if paths else []
    if program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in rest):
        return [Act("write", paths=files or paths[-1:])]
    if not program or program in _ONLY_LOOK:
        return [*written, Act("script")] if "-exec" in rest else written
    if program in _ELSEWHERE or (program in ("gh", "glab") and {"checks", "run", "ci"} & set(rest[:2])):
        return [Act("elsewhere", tool=program)]
    if _WRITES_A_FILE.search(code := step.script or step.text):
        names = re.findall(r"""['"]([\w./\\:-]{1,200}\.\w{1,5})['"]""", code)[:20] or ["?"]
        return [Act("script"), Act("restore", paths=tuple(path_in(step.folder, name) for name in names))]
    # If it turns out to run tests, those of a file or of its own text are not the whole suite.
    limits = tuple(word[:200] for word in [*rest, step.script] if re.search(r"[/.\s]", word))[:3]
    runs = [] if program in ("gh", "glab") else _runs(step)
    return runs or [*written, Act("script", tool=program, limits=limits)]


def _git_acts(step: ShellStep, files: tuple[str, ...]) -> list[Act]:
    rest = step.words[1:]
    while rest and rest[0].startswith("-"):
        if rest[0] == "-C" and len(rest) > 1:
            step.folder = path_in(step.folder, rest[1])
        rest = rest[2 if rest[0] in ("-C", "-c") else 1 :]
    verb = rest[0] if rest else ""
    if verb in ("commit", "push") and "--dry-run" not in rest:
        return [Act(verb)]
    if verb not in _GIT_RESTORES | _GIT_READS:
        return [Act("script", tool="git")]  # An alias, perhaps.
    if verb not in _GIT_RESTORES or _KEEPS_FILES & set(rest) or (verb == "reset" and "--hard" not in rest):
        return []
    # The other verbs name a patch or a branch, which may change any file.
    names_files = verb in ("checkout", "restore", "mv", "rm", "stash")
    return [Act("restore", paths=tuple(file for file in files if names_files and not file[-1].isdigit()))]


def _runs(step: ShellStep) -> list[Act]:
    """The first word that names a check decides, whatever launches it: `mise run lint`, `uv run pytest`."""
    words = step.words[:12]
    if not _NO_RUN.isdisjoint(word for word in words if word != "clean" or words[-1] == word):
        return []
    at = next((at for at in range(len(words)) if _names_a_check(words, at)), None)
    if at is None:
        is_build = words in (["make"], ["ninja"]) or words[:2] == ["cmake", "--build"]
        return [Act("build", tool=step.program)] if is_build else []
    name, rest = re.sub(r"\.\w+$", "", program_of(words[at])), step.words[at + 1 :]
    if not _NO_RUN.isdisjoint(words_in(name)):
        return []
    kinds = [kind_of(name)]
    if (step.program, name) == ("cargo", "check") or (name == "tsc" and "--noEmit" not in rest):
        kinds = ["build", "types"]
    elif name in ("phpstan", "psalm", "dialyzer"):
        kinds = ["lint", "types"]  # People call an analyser either.
    elif kinds == ["tests"] and ("compile" in words_in(name) or ("-c" in rest and step.program == "go")):
        kinds = ["build"]
    if rest and rest[0].isalpha() and kinds != ["tests"] and kind_of(rest[0]) not in ("", ANY_CHECK, *kinds):
        kinds.append(kind_of(rest.pop(0)))  # `make lint test` is two tasks.
    variant = [word for word in words_in(name) if word == "e2e" or not (kind_of(word) or word in _EVERYTHING)]
    before = [word for word in words[1:at] if word != "-m" and _FILTERS.fullmatch(word.partition("=")[0])]
    tool = f"{step.program} {name}" if re.match("test|check|build|lint", name) and at else name
    return [Act(kind, tool=tool, limits=(*variant, *before, *_limits(rest))) for kind in kinds]


def _names_a_check(words: list[str], at: int) -> bool:
    word = words[at]
    is_program = not at or re.search(r"\.(?:sh|py|ps1|bat|[mc]?js)$|bin/[\w-]+$", word)
    is_task = not re.search(r"[\s/\\=]|\.\w|^-", word) and not _TAKES_A_VALUE.fullmatch(words[at - 1])
    is_install = word == "ci" and words[at - 1] == "npm"
    is_scratch = re.search(r"(?i)\bte?mp\b|scratch", word)
    return bool((is_program or is_task) and kind_of(program_of(word))) and not (is_install or is_scratch)


def _limits(arguments: list[str]) -> list[str]:
    limits, remaining = [], iter(arguments[:40])
    for word in remaining:
        option, equals, value = word.partition("=")
        if _FILTERS.fullmatch(option) or _TAKES_A_VALUE.fullmatch(option):
            value = value if equals else next(remaining, "")
            if _FILTERS.fullmatch(option) and value[:1] not in "-" and not value.isdigit():
                limits.append(f"{option} {value}")
        elif word in _PARTS or not (re.match(r"[-+]|\d+\w?$", word) or word in _EVERYTHING):
            limits.append(word)
    return limits
