"""All the digests as one history: each call once, and the calls that went wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lessonloop.core.capture.scan.mining.digest import Digest, PastStep
from lessonloop.core.capture.scan.mining.hidden import HiddenFailures
from lessonloop.core.capture.scan.mining.messages import Message, read_message
from lessonloop.core.capture.scan.mining.paths import ancestors, resolved
from lessonloop.core.clients.past.commands import Command, commands_of, is_operator, only_views, program

_READING = ("cat ", "sed ", "nl ", "head ", "tail ", "wc ", "Get-Content ")
_MAY_BE_A_GUESS = re.compile(r"2>|\|\||\bcd ")
_WORD = re.compile(r"\w(?:[\w:.-]*\w)?")
_PLAIN_PATH = re.compile(r"[\w$./@-]+")


class WrongCall:
    """A step that went wrong. `thread` has the steps of its agent, and `index` is its own place there."""

    def __init__(self, step: PastStep, digest: Digest, thread: list[PastStep], index: int) -> None:
        self.step = step
        self.digest = digest
        self.thread = thread
        self.index = index
        self.conversation = digest.conversation or digest.transcript
        self.project = digest.project
        self.commands = commands_of(step.text) if step.kind == "shell" else ()
        self.messages = [read_message(line) for line in step.errors]
        self.causes = [each for each in self.messages if each.words and not each.is_located]
        """The messages that may name a cause."""
        self.causes.sort(key=lambda each: (not each.is_about_layout, each.is_banner))
        self.is_report = any(each.is_report for each in self.messages)
        self.recoveries: dict[tuple[Command, str], Any] = {}
        """Kept by `recovery_of`."""
        self._suspects: dict[str, list[Command]] = {}

    def blames(self, word: str) -> bool:
        """Whether an error is about this word of the call."""
        return any(
            word in each.names or (each.says_trouble and word in _WORD.findall(each.line))
            for each in self.messages
            if not each.is_located
        )

    def suspects(self, message: Message | None = None) -> list[Command]:
        """The commands of the line that may have given this message."""
        line = message.line if message else ""
        if line not in self._suspects:
            self._suspects[line] = self._find_suspects(message)
        return self._suspects[line]

    def _find_suspects(self, message: Message | None) -> list[Command]:
        commands = self.commands
        if message and len(commands) > 1:
            quoted: list[Command] = [(name,) for name in message.names if name in self.step.text]
            operators = list(filter(is_operator, quoted))
            speaker = message.line.partition(":")[0]
            speaking = [each for each in commands if program(each) == speaker]
            names = [name for name in message.names if len(name) > 1]
            named = [each for each in speaking or commands if any(is_named(each, name) for name in names)]
            if operators or named or speaking:
                return operators[:1] or named or speaking
        acting = [each for each in commands if not only_views(each)]
        return acting or [each for each in commands if program(each) != "cd"] or list(commands)

    @cached_property
    def named_paths(self) -> list[tuple[Message, Command, str]]:
        """Each path, or other word, that the call gave and that an error quotes."""
        found: list[tuple[Message, Command, str]] = []
        file = resolved(self.step.path).rpartition("/")[2].strip(".")
        for message in self.messages:
            if message.is_located or not (message.is_missing or message.says_trouble):
                continue
            # A tool's error need not name its file. If it ends in another quoted path, it is about that.
            if file and (file in message.line or not message.line.endswith("'")):
                found.append((message, (), self.step.path))
            for command in self.suspects(message):
                names = [name for name in message.names if is_named(command, name)]
                if names == [command[0]] and command[0].isalpha():
                    # The program is only the speaker, as in `cd: no such file`.
                    continue
                found += [(message, command, name) for name in names[-1:]]
        return found


def is_named(command: Command, name: str) -> bool:
    return any(name == word or (len(name) > 3 and name in word) for word in command)


@dataclass(slots=True)
class Tally:
    """How the calls of one command line ended."""

    text: str
    fine: int = 0
    wrong: int = 0


class History:
    """All but `wrong` and `harmless` are by project.

    wrong     the calls that failed or were refused, oldest first
    harmless  the marks of lines that commands also print when they succeed
    shell     each command line that was run, by its text
    uses      how often each other tool, or kind of tool, was used on each path
    paths     the files and folders that are known to have existed
    folders   those in which calls ran
    starts    when each conversation began
    """

    def __init__(self, digests: Iterable[Digest]) -> None:
        self.digests = sorted(
            digests, key=lambda each: (each.steps[0].at if each.steps else 0, each.transcript)
        )
        self.wrong: list[WrongCall] = []
        self.shell: dict[str, dict[str, Tally]] = defaultdict(dict)
        self.uses: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.paths: dict[str, set[str]] = defaultdict(set)
        self.folders: dict[str, set[str]] = defaultdict(set)
        self.starts: dict[str, dict[str, int]] = defaultdict(dict)
        self._hidden = HiddenFailures(self.digests)
        self.harmless = self._hidden.harmless
        seen: set[int] = set()
        for digest in self.digests:
            self._add(digest, seen)
        self.wrong.sort(key=lambda call: call.step.at)
        for project in self.folders:
            places = {resolved(each) for each in self.paths[project] | self.folders[project]}
            self.paths[project] = {above for place in places for above in ancestors(place)}

    def _add(self, digest: Digest, seen: set[int]) -> None:
        threads: dict[str, list[PastStep]] = defaultdict(list)
        project = digest.project
        shell, uses, paths = self.shell[project], self.uses[project], self.paths[project]
        self.folders[project].update(step.folder for step in digest.steps)
        for step in digest.steps:
            # A forked conversation repeats its past, and a subagent's calls may stand in two files.
            identity = hash((step.id, step.at, step.text, step.path))
            if step.how == "cancelled" or (identity in seen and step.id and step.at):
                continue
            seen.add(identity)
            if step.unsure:
                step = self._hidden.judged(step)
            thread = threads[step.agent]
            thread.append(step)
            if step.how != "fine" and (step.how != "slip" or step.errors):
                self.wrong.append(WrongCall(step, digest, thread, len(thread) - 1))
            elif step.how == "fine" and step.kind in ("read", "write"):
                paths.add(step.path)
            if step.kind == "shell":
                tally = shell.get(step.text) or shell.setdefault(step.text, Tally(step.text))
                if step.how != "fine":
                    tally.wrong += 1
                    continue
                tally.fine += 1
                if tally.fine == 1 and step.text.startswith(_READING):
                    paths.update(_files_read(step))
            else:
                uses[step.kind or step.tool, step.path.replace("\\", "/")] += 1
        if threads:
            self.starts[project].setdefault(digest.conversation or digest.transcript, digest.steps[0].at)


def _files_read(step: PastStep) -> list[str]:
    """Some agents read every file through the shell."""
    words = [] if _MAY_BE_A_GUESS.search(step.text) else step.text.split()
    return [resolved(word, step.folder) for word in words if "/" in word and _PLAIN_PATH.fullmatch(word)]
