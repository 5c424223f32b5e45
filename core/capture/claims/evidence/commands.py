"""What each step of a command line sets out to do, going by its words."""

import re

from lessonloop.catalog.triggers.shell import program_of
from lessonloop.core.capture.claims.checks import FULL_SUITE, NamedChecks
from lessonloop.core.capture.claims.evidence.acts import Act
from lessonloop.core.capture.claims.evidence.steps import ShellStep, path_in, steps_of
from lessonloop.core.capture.claims.model import ANY_CHECK, kind_of, word_set, words_in

_ONLY_LOOK = word_set(
    """cd pushd popd ls dir pwd cat head tail less more grep egrep rg ag find fd wc sort uniq cut tr awk sed
    jq echo printf : true false test [ [[ which type command whoami date sleep export set unset source . tree
    stat file du df diff mkdir chmod tee printenv ps kill wait exit done fi for nl get-content get-childitem
    select-string set-location write-host write-output"""
)
_ELSEWHERE = word_set("ssh gh glab kubectl tmux screen")
_REMOVE = word_set("rm mv unlink del remove-item move-item patch")
_COPY = word_set("cp touch copy-item set-content out-file new-item")
_GIT_RESTORES = word_set(
    "stash checkout restore switch reset revert pull merge rebase cherry-pick apply mv rm am"
)
_GIT_READS = word_set("status diff log show add branch fetch remote config rev-parse ls-files blame grep tag")
_NO_RUN = word_set(
    """--version --help -h --collect-only --co --listTests --list -list --no-run --dry-run --init version
    install add remove uninstall show info list view logs help which clean fmt format watch"""
)
_FILTERS = re.compile(
    r"-[kmtpg]|--?(?:run|grep|filter|package|project|tests?|testN\w+|only\S*|deselect|ignore|skip|exclude)"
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


def acts_of(step: ShellStep, named: NamedChecks) -> list[Act]:
    acts = _named_runs(step, named) or _acts(step)
    for act in acts:
        act.folder, act.changes_code = step.folder, act.what in ("write", "restore")
    return acts


def _named_runs(step: ShellStep, named: NamedChecks) -> list[Act]:
    runs, typed = dict[str, Act](), " ".join(step.words) + " "
    for key, commands in sorted(named.items(), key=lambda pair: pair[0] == FULL_SUITE):
        for command in commands:
            own = " ".join(word for each in steps_of(command, "")[-1:] for word in each.words)
            if typed.startswith(f"{own} ") and _NO_RUN.isdisjoint(rest := typed[len(own) :].split()):
                kind, limits = "tests" if key == FULL_SUITE else key, tuple(_limits(rest))
                runs[kind] = Act(
                    kind, tool=own, limits=limits, is_full_suite=key == FULL_SUITE and not limits
                )
    return list(runs.values())


def _acts(step: ShellStep) -> list[Act]:
    program, rest = step.program, step.words[1:]
    paths = tuple(path_in(step.folder, word) for word in rest[-20:] if word[:1] != "-" and " " not in word)
    written = [
        Act("write", paths=(path_in(step.folder, output),)) for output in step.outputs if "." in output
    ]
    if program == "git":
        return _git_acts(step)
    if program in _REMOVE:
        return [Act("restore", paths=paths)] if paths or program == "patch" else []
    if program in _COPY:
        return [Act("write", paths=paths[-1:], tool=program)]
    if program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in rest):
        return [
            Act("write", paths=tuple(path for path in paths[1:] if re.search(r"\.\w+$", path)) or paths[-1:])
        ]
    if _WRITES_A_FILE.search(code := step.script or step.text) and program not in _ONLY_LOOK:
        named = re.findall(r"""['"]([\w./\\:-]{1,200}\.\w{1,5})['"]""", code)[:20]
        return [
            Act("script"),
            Act("restore", paths=tuple(path_in(step.folder, path) for path in named or ["?"])),
        ]
    if not program or program in _ONLY_LOOK:
        return [*written, Act("script")] if "-exec" in rest else written
    if program in ("gh", "glab") and {"checks", "run", "ci"}.isdisjoint(rest[:2]):
        return [Act("script", tool=program)]
    if program in _ELSEWHERE:
        return [Act("elsewhere", tool=program)]
    # If it turns out to run tests, those of a file or of its own text are not the whole suite.
    own = [word for word in [*rest, step.script] if re.search(r"[/.\s]", word)]
    return _runs(step) or [
        *written,
        Act("script", tool=program, limits=tuple(word[:200] for word in own[:3])),
    ]


def _git_acts(step: ShellStep) -> list[Act]:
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
    keeps_files = {"-b", "-B", "-c", "list", "show", "drop", "--soft", "--staged"} & set(rest)
    if verb not in _GIT_RESTORES or keeps_files or (verb == "reset" and "--hard" not in rest):
        return []
    is_back = verb == "stash" and {"pop", "apply"} & set(rest)
    paths = tuple(path_in(step.folder, word) for word in rest[1:] if re.search(r"\w\.[a-z]+$", word))
    return [Act("restore", tool="unstash" if is_back else verb, paths=paths)]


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
    elif kinds == ["tests"] and "-c" in rest and step.program == "go":
        kinds = ["build"]
    # `make lint test` is two tasks.
    while (
        rest and rest[0].isalpha() and kind_of(rest[0]) not in ("", ANY_CHECK, *kinds) and kinds != ["tests"]
    ):
        kinds.append(kind_of(rest.pop(0)))
    variant = [word for word in words_in(name) if word == "e2e" or not (kind_of(word) or word in _EVERYTHING)]
    before = [
        word for word in step.words[1:at] if _FILTERS.fullmatch(word.partition("=")[0]) and word != "-m"
    ]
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
