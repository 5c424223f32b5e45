"""All the digests as one history: each call once, and the calls that went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lessonloop.core.capture.scan.mining.digest import Digest, Step, mark
from lessonloop.core.capture.scan.mining.messages import Message, read_message
from lessonloop.core.capture.scan.mining.paths import ancestors, resolved
from lessonloop.core.clients.past.commands import Command, commands_of, only_views, program

_LEAST_WORDS_ALONE = 3


@dataclass(eq=False)
class Call:
    """A step in its place. `thread` has the steps of its agent, and `index` is its own place there."""

    step: Step
    digest: Digest
    thread: list[Step]
    index: int

    @property
    def conversation(self) -> str:
        return self.digest.conversation or self.digest.transcript

    @property
    def project(self) -> str:
        return self.digest.project

    @property
    def commands(self) -> tuple[Command, ...]:
        return commands_of(self.step.text) if self.step.kind == "shell" else ()

    @cached_property
    def messages(self) -> list[Message]:
        return [read_message(line) for line in self.step.errors]

    def suspects(self, message: Message | None = None) -> list[Command]:
        """The commands of the line that may have given this message."""
        commands = self.commands
        if message and len(commands) > 1:
            speaker = message.line.partition(":")[0]
            speaking = [each for each in commands if program(each) == speaker]
            names = [name for name in message.names if len(name) > 1]
            named = [each for each in speaking or commands if any(is_named(each, name) for name in names)]
            if named or speaking:
                return named or speaking
        acting = [each for each in commands if not only_views(each)]
        return acting or [each for each in commands if program(each) != "cd"]


def is_named(command: Command, name: str) -> bool:
    return any(name == word or (len(name) > 3 and name in word) for word in command)


class History:
    """
    wrong   the calls that failed or were refused, oldest first
    shell   for each project, all its finished shell calls
    paths   for each project, the files and folders that are known to have existed
    harmless  the marks of lines that commands also print when they succeed
    starts  for each project, when each of its conversations began
    """

    def __init__(self, digests: Iterable[Digest]) -> None:
        self.digests = sorted(
            digests, key=lambda each: (each.steps[0].at if each.steps else 0, each.transcript)
        )
        self.wrong: list[Call] = []
        self.shell: dict[str, list[Step]] = defaultdict(list)
        self.others: dict[str, list[Step]] = defaultdict(list)
        self.paths: dict[str, set[str]] = defaultdict(set)
        self.folders: dict[str, set[str]] = defaultdict(set)
        self.starts: dict[str, dict[str, int]] = defaultdict(dict)
        self._seen: set[tuple[str, int, str, str]] = set()
        self._errors, self.harmless = _learn_marks(self.digests)
        for digest in self.digests:
            self._add(digest)
        self.wrong.sort(key=lambda call: call.step.at)
        for project, folders in self.folders.items():
            places = {resolved(each) for each in self.paths[project] | folders}
            self.paths[project] = {above for place in places for above in ancestors(place)}

    def _add(self, digest: Digest) -> None:
        threads: dict[str, list[Step]] = defaultdict(list)
        project = digest.project
        for step in digest.steps:
            # A forked conversation repeats its past, and a subagent's calls may stand in two files.
            identity = (step.id, step.at, step.text, step.path)
            if step.how == "cancelled" or (step.id and identity in self._seen):
                continue
            self._seen.add(identity)
            if step.unsure:
                step = self._unmasked(step)
            thread = threads[step.agent]
            thread.append(step)
            if step.how in ("failed", "refused"):
                self.wrong.append(Call(step, digest, thread, len(thread) - 1))
            elif step.kind in ("read", "write") and step.how == "fine":
                self.paths[project].add(step.path)
            (self.shell if step.kind == "shell" else self.others)[project].append(step)
            self.folders[project].add(step.folder)
        if threads:
            self.starts[project].setdefault(digest.conversation or digest.transcript, digest.steps[0].at)

    def _unmasked(self, step: Step) -> Step:
        """A call that printed what is an error of the same program elsewhere has failed as well."""
        for each in step.marks:
            if each in self._errors:
                line, programs = self._errors[each]
                if not programs.isdisjoint(map(program, commands_of(step.text))):
                    return step._replace(how="failed", errors=(line,))
        return step


def _learn_marks(digests: list[Digest]) -> tuple[dict[int, tuple[str, set[str]]], set[int]]:
    """The lines that are the whole error of failed calls, with their programs, and the harmless ones."""
    lines: dict[int, tuple[str, set[str]]] = {}
    failed: Counter[int] = Counter()
    unsure: Counter[int] = Counter()
    fine: Counter[int] = Counter()
    for digest in digests:
        for step in digest.steps:
            if step.marks:
                (unsure if step.unsure else fine).update(step.marks)
            elif step.kind == "shell" and step.how == "failed" and len(step.errors) == 1:
                message = read_message(step.errors[0])
                if message.words and not (message.is_missing or message.is_located):
                    key = mark(message.line)
                    failed[key] += 1 if len(message.words) < _LEAST_WORDS_ALONE else 2
                    suspects = Call(step, digest, [], 0).suspects(message)
                    lines.setdefault(key, (message.line, set()))[1].update(map(program, suspects))
    harmless = {key for key, count in fine.items() if count > max(1, failed[key] / 10)}
    errors = {key: lines[key] for key in lines.keys() - harmless if failed[key] >= max(2, unsure[key] / 2)}
    return errors, harmless
