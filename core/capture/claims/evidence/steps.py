"""A command line as steps, and what its one exit status says about each."""

import re
from dataclasses import dataclass, field

from lessonloop.catalog.triggers.shell import arguments_of, program_of
from lessonloop.catalog.triggers.shell_syntax import Command, Script, word_text
from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.model import word_set

_SHELLS = word_set("bash sh zsh dash pwsh powershell cmd")
_KEYWORDS = word_set("if then else elif do while until ! { }")
_NEVER_FAIL = word_set("cd pushd popd export set source . echo printf true sleep unset")
_DEEPEST = 3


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
    start, end = (
        min((piece.start for piece in pieces), default=0),
        max((piece.end for piece in pieces), default=0),
    )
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
    return ShellStep(
        words, line[start:end], folder, joint, outputs, "".join(each.text for each in command.heredocs)
    )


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
