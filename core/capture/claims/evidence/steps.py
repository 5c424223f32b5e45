"""A command line as steps, and what its one exit status says about each."""

from dataclasses import dataclass, field
from itertools import pairwise

from lessonloop.catalog.triggers.shell import arguments_of, program_of
from lessonloop.catalog.triggers.shell_syntax import Command, Script, word_text
from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.model import words

_SHELLS = words("bash sh zsh dash pwsh powershell cmd")
_KEYWORDS = words("if then else elif do while until ! { }")
_CONDITIONS = words("if elif while until !")
_NEVER_FAIL = words("cd pushd popd export set source . echo printf true sleep unset tee tail head cat")
_MOVES = words("cd pushd set-location")
_DEEPEST = 3


@dataclass
class ShellStep:
    words: list[str]
    folder: str
    joint: str
    """What follows it: `&&`, `||`, `|`, `&`, `;`, or nothing."""
    script: str = ""
    """What a heredoc gives it."""
    outputs: list[str] = field(default_factory=list)
    """The files that it is redirected to."""
    filters: list[str] = field(default_factory=list)
    """The programs that it is piped through."""
    is_condition: bool = False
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
        if step.program in _MOVES and len(step.words) > 1:
            folder = normal_path(step.words[-1], folder)
        steps.append(step)
    for step, following in reversed(list(pairwise(steps))):
        if step.joint == "|":
            step.filters = [following.program, *following.filters][:8]
            step.outputs += following.outputs[:8]
    if script.understood:
        _read_status(steps, "pipefail" in line)
    return [inner for step in steps for inner in _opened(step, depth)]


def _step(command: Command, line: str, folder: str) -> ShellStep:
    pieces = [piece for word in (*command.words, *(to for _, to in command.redirects)) for piece in word]
    end = max((piece.end for piece in pieces), default=0)
    after = line[end : end + 40].lstrip(" \t\r)")
    joint = next((mark for mark in ("&&", "||", "|", "&") if after.startswith(mark)), ";")
    step = ShellStep(arguments_of(command), folder, joint, "\n".join(each.text for each in command.heredocs))
    while step.words and step.words[0] in _KEYWORDS:
        step.is_condition |= step.words.pop(0) in _CONDITIONS
    targets = [word_text(target) for operator, target in command.redirects if ">" in operator]
    targets += [word for word in step.words[1:] if word[:1] != "-"] if step.program == "tee" else []
    step.outputs = [each for each in targets if each.lower() not in ("1", "2", "/dev/null", "$null", "nul")]
    # The number of a redirected stream, as in 2>&1, is read as a word.
    while command.redirects and step.words[-1:] in (["1"], ["2"]):
        step.words.pop()
    return step


def _read_status(steps: list[ShellStep], pipefail: bool) -> None:
    """Only the last chain of `&&` reaches the exit status, and of a pipeline only the last step."""
    if not steps or steps[-1].joint == "&":
        return
    start = len(steps) - 1
    while start and steps[start - 1].joint in ("&&", "|"):
        start -= 1
    if start and steps[start - 1].joint == "||":
        return
    chain = [step for step in steps[start:] if (pipefail or step.joint != "|") and not step.is_condition]
    suspects = [step for step in chain if step.program not in _NEVER_FAIL]
    for step in chain:
        step.shows_success = True
    if len(suspects) == 1 and not any(step.words == ["set", "-e"] for step in steps):
        suspects[0].shows_failure = "head" not in suspects[0].filters


def _opened(step: ShellStep, depth: int) -> list[ShellStep]:
    """The steps of `bash -c "..."` in its place."""
    runs_text = step.program in _SHELLS and len(step.words) > 2 and depth < _DEEPEST
    if not (runs_text and step.words[-2].lower() in ("-c", "-lc", "-ec", "-command", "/c")):
        return [step]
    inner = steps_of(step.words[-1], step.folder, step.program in ("pwsh", "powershell"), depth + 1)
    for each in inner:
        each.shows_success &= step.shows_success
        each.shows_failure &= step.shows_failure
        each.filters, each.outputs = each.filters + step.filters, each.outputs + step.outputs
        each.joint = "&" if step.joint == "&" else each.joint
    return inner
