"""The acts of one shell call."""

import re

from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, UNKNOWN, Act
from lessonloop.core.capture.claims.evidence.outcomes import (
    BACKGROUND,
    DENIED,
    Ending,
    end_git,
    end_run,
    shown,
)
from lessonloop.core.capture.claims.evidence.runners import runners_of
from lessonloop.core.capture.claims.evidence.steps import ShellStep
from lessonloop.core.capture.claims.model import RUN_KINDS, words

_HARMLESS = words(
    """cd pushd popd ls dir pwd cat head tail less more grep egrep rg ag find fd wc sort uniq cut tr awk sed
    jq echo printf : true false test [ [[ which type command whoami date sleep export set unset source . tree
    stat file du df diff mkdir chmod tee env printenv ps kill pip wait exit done fi for uname nl basename
    dirname realpath git get-content get-childitem select-string select-object set-location write-host
    out-string"""
)
_ELSEWHERE = words("ssh scp rsync gh glab docker docker-compose podman kubectl wsl act vagrant tmux screen")
_RESTORES = words("rm mv unlink del remove-item move-item patch")
_GIT_RESTORES = words(
    "stash checkout restore switch reset revert pull merge rebase cherry-pick apply mv rm am"
)
_COPIES = words("cp touch copy-item set-content out-file new-item")
_FORMATTERS = words("black isort prettier gofmt rustfmt ruff")
_HIDES_THE_END = words("head grep egrep rg select-string select-object sed awk")
_INSTALLS = words("install add sync ci i pip")


def acts_of(steps: list[ShellStep], ending: Ending, line: str) -> list[Act]:
    acts: list[tuple[Act, ShellStep, Ending]] = []
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        own, echoed = ending, _echoed_status(step, following, ending.text)
        if step.joint == "&" and ending.status != DENIED:
            own = Ending(BACKGROUND, "")
        elif echoed is not None:
            own, step.shows_success, step.shows_failure = ending._replace(status=echoed), True, True
        acts += [(act, step, own) for act in _acts(step)]
    command = shown(line) if any(act.what in (*RUN_KINDS, "commit", "push") for act, _, _ in acts) else ""
    for act, step, own in acts:
        act.folder, act.shows_success, act.shows_failure = step.folder, step.shows_success, step.shows_failure
        if act.what in RUN_KINDS:
            act.command, act.logs = command, tuple(_name(output) for output in step.outputs)
            is_cut = act.family != "python" and not _HIDES_THE_END.isdisjoint(step.filters)
            alike = [other for other, _, _ in acts if other.what == act.what and _may_mix(act, other)]
            end_run(act, own._replace(is_complete=own.is_complete and not is_cut), len(alike) == 1)
        elif act.what in ("commit", "push"):
            act.command = command
            end_git(act, own)
        elif own.status == DENIED:
            act.outcome, act.line = NOT_RUN, "the call was denied"
        elif own.status and own.status > 0 and act.what == "write":
            is_refused = re.search("Permission denied|No such file|Read-only", own.text) and len(steps) == 1
            act.outcome, act.line = (FAILED, shown(own.text[-200:])) if is_refused else (UNKNOWN, "")
    return [
        act
        for act, _, _ in acts
        if act.outcome != NOT_RUN or act.what not in ("restore", "script", "elsewhere")
    ]


def _may_mix(one: Act, other: Act) -> bool:
    return one.family == other.family or not (one.family and other.family)


def _name(path: str) -> str:
    return normal_path(path).rpartition("/")[2]


def _acts(step: ShellStep) -> list[Act]:
    if runners := runners_of(list(step.words)):
        return [
            Act(
                each.kind,
                family=each.family,
                tool=each.tool,
                is_wrapper=each.is_wrapper,
                targets=tuple(shown(target) for target in each.targets[:20]),
                selection=tuple(shown(filter_) for filter_ in each.selection[:20]),
            )
            for each in runners
        ]
    written = [Act("write", targets=(normal_path(output, step.folder),)) for output in step.outputs]
    return written + _other_acts(step)


def _other_acts(step: ShellStep) -> list[Act]:
    program, rest = step.program, step.words[1:]
    paths = tuple(normal_path(word, step.folder) for word in rest if word[:1] != "-" and " " not in word)[
        -20:
    ]
    if program == "git":
        return _git_acts(step, paths)
    if program in _RESTORES:
        is_litter = paths and all(re.search(r"cache|\.(?:log|pyc|tmp)$", _name(path)) for path in paths)
        return [] if is_litter else [Act("restore", targets=paths, tool=program)]
    if program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in rest):
        return [Act("write", targets=(path,), tool=program) for path in paths[-1:]] + (
            [Act("write")] if len(paths) > 2 else []
        )
    if program in _COPIES:
        return [Act("write", targets=(path,), tool=program) for path in paths[-1:]] + (
            [Act("restore", targets=paths)] if program == "cp" else []
        )
    if not _FORMATTERS.isdisjoint(step.words[:3]) or step.words[:2] in (["cargo", "fmt"], ["go", "fmt"]):
        return [Act("write", tool="formatter")]
    if program in _ELSEWHERE:
        return [Act("elsewhere", tool=program)]
    runs_others = not {"-exec", "xargs"}.isdisjoint(step.words) or "$(" in program
    if not program or (program in _HARMLESS and not runs_others and (program != "env" or not rest)):
        return []
    if program in ("npm", "pnpm", "yarn", "uv", "poetry", "python") and not _INSTALLS.isdisjoint(rest[:2]):
        return []
    return [
        Act(
            "script", PASSED, tool=shown(program), targets=tuple(path for path in paths if "." in _name(path))
        )
    ]


def _git_acts(step: ShellStep, paths: tuple[str, ...]) -> list[Act]:
    rest = step.words[1:]
    while rest and rest[0].startswith("-"):
        if rest[0] == "-C" and len(rest) > 1:
            step.folder = normal_path(rest[1], step.folder)
        rest = rest[2 if rest[0] in ("-C", "-c") else 1 :]
    verb = rest[0] if rest else ""
    if verb in ("commit", "push") and "--dry-run" not in rest:
        is_quiet = any(re.fullmatch(r"-[a-z]*q[a-z]*|--quiet", word) for word in rest)
        return [Act(verb, selection=("--quiet",) if is_quiet else ())]
    if verb in _GIT_RESTORES and not (verb in ("checkout", "switch") and {"-b", "-c"} & set(rest)):
        is_stash = verb == "stash" and not {"pop", "apply", "list", "show", "drop"} & set(rest)
        return [Act("restore", targets=paths[1:], tool="stash" if is_stash else f"git {verb}")]
    reads = words(
        "status diff log show add branch fetch remote config rev-parse ls-files blame grep init tag"
    )
    return [] if verb in reads | _GIT_RESTORES | {"commit", "push"} else [Act("script", tool="git")]


def _echoed_status(step: ShellStep, following: ShellStep | None, output: str) -> int | None:
    """The status that `run; echo "exit: $?"` prints."""
    if following is None or following.program != "echo" or step.joint != ";":
        return None
    before, mark, after = " ".join(following.words[1:]).partition("$?")
    found = re.findall(rf"(?m)^{re.escape(before)}(\d{{1,3}}){re.escape(after)}$", output) if mark else []
    return int(found[0]) if len(found) == 1 else None
