"""The command that the user trusts with their text: a prompt goes in, and an untrusted answer comes out."""

import os
import re
import threading
from dataclasses import dataclass

from lessonloop.catalog.errors import Refusal
from lessonloop.core.advisor import presets, process
from lessonloop.core.base.secrets import mask
from lessonloop.core.store.config import Setting, store
from lessonloop.core.store.workspace import Workspace

KINDS = ("claude", "ollama", "command", "off")
ADVISOR = Setting("advisor", "off", "Who gives a second opinion: a preset, your command, or nobody.", KINDS)
MODEL = Setting("advisor_model", "", "The preset's model. Ollama needs one; Claude Code has a default.")
COMMAND = Setting[list[str]](
    "advisor_command", [], "Your program and its arguments: prompt on standard input, answer on output."
)
SECONDS = Setting("advisor_seconds", 300, "How long the advisor may take over one prompt.")
PROMPT_SIZE = Setting(
    "advisor_prompt_size", 0, "The most characters in a prompt. 0 means 8,000 for Ollama, else 60,000."
)
SMALLEST_PROMPT = 5000
NO_ADVISOR = (
    "No advisor is chosen, so nothing was sent. Choose one with `lessonloop advise use claude`, "
    "`lessonloop advise use ollama MODEL` or `lessonloop advise use command -- PROGRAM ...`."
)
_MODEL_NAME = re.compile(r"\w[\w.:/@\[\]-]*")
# Claude Code reads `@path` in a prompt as an order to attach that file, even with no tools.
_HARMLESS_AT = "＠"


@dataclass(frozen=True)
class Advisor:
    name: str
    argv: tuple[str, ...]
    destination: str
    """A sentence for the user: whether the text leaves the machine, and for where."""
    seconds: int = SECONDS.default
    prompt_size: int = 60_000
    runs: tuple[str, ...] = ()
    """What is started instead, where `argv` is only the same request as one would type it."""

    def ask(self, prompt: str, cancelled: threading.Event | None = None) -> str:
        """Blocks until the answer. Raises Refusal, which is Cancelled once `cancelled` is set."""
        sent = self.as_sent(prompt)
        answer = process.run(self.runs or self.argv, sent, self.seconds, cancelled or threading.Event())
        return answer.replace(_HARMLESS_AT, "@")

    def require_program(self) -> None:
        process.located((self.runs or self.argv)[0])

    @staticmethod
    def as_sent(prompt: str) -> str:
        return mask(prompt).replace("@", _HARMLESS_AT)


@dataclass(frozen=True)
class Choice:
    kind: str = "off"
    model: str = ""
    command: tuple[str, ...] = ()

    def advisor(self, seconds: int = SECONDS.default, prompt_size: int = 0) -> Advisor | None:
        if self.kind == "off":
            return None
        if self.kind == "command":
            if not self.command or not self.command[0] or "\0" in "".join(self.command):
                raise Refusal("Name the advisor's program (`advisor_command`).")
            name, (argv, destination) = os.path.basename(self.command[0]), presets.command(self.command)
        else:
            if self.kind == "ollama" and not self.model:
                raise Refusal("Name a model that `ollama list` shows (`advisor_model`).")
            if self.model and not _MODEL_NAME.fullmatch(self.model):
                raise Refusal(f"“{self.model}” is not a model's name.")
            name = f"{self.kind} {self.model}".strip()
            argv, destination = (presets.claude if self.kind == "claude" else presets.ollama)(self.model)
        if self.kind != "ollama":
            return Advisor(name, argv, mask(destination), seconds, prompt_size or Advisor.prompt_size)
        # A local model is slow over a long prompt.
        size = prompt_size or 8000
        return Advisor(name, argv, mask(destination), seconds, size, presets.ollama_request(self.model, size))

    def checked(self) -> "Choice":
        """As it is to be stored. The command will run in an empty folder, so its files get full paths."""
        advisor = self.advisor()
        if advisor:
            advisor.require_program()
        if self.kind != "command":
            return Choice(self.kind, self.model if advisor else "")
        program, *arguments = self.command
        program = process.located(program) if os.path.dirname(program) else program
        arguments = [os.path.abspath(each) if os.path.isfile(each) else each for each in arguments]
        return Choice(self.kind, command=(program, *arguments))


def chosen(workspace: Workspace) -> Choice:
    config = workspace.config()
    return Choice(config.get(ADVISOR), config.get(MODEL), tuple(config.get(COMMAND)))


def configured_advisor(workspace: Workspace) -> Advisor | None:
    """None until the user has chosen one."""
    config = workspace.config()
    seconds, size = config.get(SECONDS), config.get(PROMPT_SIZE)
    if seconds < 1:
        raise Refusal(f"In {config.path}, `{SECONDS.name}` must be at least 1.")
    if size and size < SMALLEST_PROMPT:
        raise Refusal(f"In {config.path}, `{PROMPT_SIZE.name}` must be 0, or at least {SMALLEST_PROMPT}.")
    return chosen(workspace).advisor(seconds, size)


def require_advisor(workspace: Workspace) -> Advisor:
    advisor = configured_advisor(workspace)
    if advisor is None:
        raise Refusal(NO_ADVISOR)
    return advisor


def configure(workspace: Workspace, choice: Choice) -> Advisor | None:
    choice = choice.checked()
    values = {MODEL.name: choice.model, COMMAND.name: list(choice.command), ADVISOR.name: choice.kind}
    with workspace.locked():
        for name, value in values.items():
            store(workspace.config_path, "settings", name, value or None)
    return configured_advisor(workspace)
