"""Sorts the calls that went wrong by cause, and leaves out ordinary work.

Each way of grouping takes the calls that the ways before it have left, so the surest come first.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Literal

from lessonloop.core.capture.scan.mining.digest import Step, mark
from lessonloop.core.capture.scan.mining.history import Call, History, is_named
from lessonloop.core.capture.scan.mining.messages import Message
from lessonloop.core.capture.scan.mining.paths import ROOT, ancestors, is_relative, resolved
from lessonloop.core.capture.scan.mining.predictors import Predictor, Trials, features_of, heads_of
from lessonloop.core.capture.scan.mining.recovery import (
    Change,
    Recovery,
    folder_of,
    recovery_of_command,
    recovery_of_path,
    recovery_of_tool,
    usual_change,
)
from lessonloop.core.clients.past.commands import Command, only_views, program
from lessonloop.core.clients.past.judge import SHELL_PREFIX, TROUBLE

LEAST_CONVERSATIONS = 3
_LEAST_FOR_A_PLAIN_MISTAKE = 2
_MESSAGES_TRIED = 3
_LEAST_SHARE_MISUSED = 0.1
_FORMATTING = re.compile(r"(?i)formatt|reformat|code style")
_HOST = re.compile(r"https?://([^/\s]+)")

Cause = Literal["rule", "setup", "folder", "path", "message", "call", "refusal"]


@dataclass(eq=False)
class Case:
    """A wrong call in a group, with the message, the command and the missing path that put it there."""

    call: Call
    message: Message | None = None
    command: Command = ()
    path: str = ""

    @cached_property
    def recovery(self) -> Recovery:
        if self.path:
            return recovery_of_path(self.call, self.path)
        return recovery_of_command(self.call, self.command) if self.command else recovery_of_tool(self.call)

    @property
    def blames_call(self) -> bool:
        """Whether the error comes from the shell, or quotes the command."""
        if not self.message or self.message.is_located:
            return False
        names = self.message.names
        return bool(SHELL_PREFIX.match(self.message.line)) or any(
            is_named(self.command, each) for each in names
        )

    @property
    def is_report(self) -> bool:
        """Whether the output is that of a failing test or build."""
        return any(each.is_report for each in self.call.messages)


@dataclass(eq=False)
class Group:
    """`subject` is what the cases share: a rule, a path, or a name in their message."""

    cause: Cause
    key: Hashable
    cases: list[Case]
    subject: str = ""
    predictor: Predictor | None = None

    @property
    def conversations(self) -> int:
        return len({case.call.conversation for case in self.cases})

    @property
    def projects(self) -> list[str]:
        pairs = dict.fromkeys((case.call.project, case.call.conversation) for case in self.cases)
        return [project for project, _ in Counter(project for project, _ in pairs).most_common()]

    @property
    def commands(self) -> dict[Step, Command]:
        return {case.call.step: case.command for case in self.cases if case.command}

    def share(self, test: Callable[[Case], object]) -> float:
        return sum(bool(test(case)) for case in self.cases) / len(self.cases)

    @cached_property
    def change(self) -> Change:
        return usual_change([(case.call.conversation, case.command, case.recovery) for case in self.cases])

    @property
    def is_ordinary_work(self) -> bool:
        """The code was wrong, and not the call: a test or a build failed, or edits put it right."""

        def is_work(case: Case) -> bool:
            how = case.recovery.how
            if case.message and _FORMATTING.search(case.message.line):
                return False
            if how == "edited":
                return True
            if not case.command or case.blames_call or how in ("moved", "switched"):
                return False
            if case.is_report and case.recovery.edited:
                return True
            if how in ("changed", "prepared") and self.change.was_made(case.command, case.recovery):
                return False
            return (
                case.is_report
                if how == "unknown"
                else case.recovery.edited or (case.is_report and how != "repeated")
            )

        return self.share(is_work) >= 0.5


Entry = tuple[Hashable, str, Case]
"""The key of a group that a call could join, the group's subject, and the call as its member."""


class Grouper:
    def __init__(self, history: History, trials: Trials) -> None:
        self._history = history
        self._trials = trials
        self._left = dict.fromkeys(call for call in history.wrong if call.step.how == "failed")

    def groups(self) -> list[Group]:
        first, later = slice(1), slice(1, _MESSAGES_TRIED)
        groups = [
            *self._take(
                "setup", _by_linter, lambda group: group.change.added or group.share(_was_moved) > 0.5
            ),
            *self._broken_rules(),
            *self._take("folder", self._by_folder),
            *self._take("path", self._by_path, lambda group: not group.is_ordinary_work),
            *self._take("message", partial(_by_name, which=first), self._is_mistake),
            *self._take("message", partial(_by_program, which=first), self._is_mistake),
            *self._take("call", _by_feature, self._is_foretold),
            *self._take("message", partial(_by_words, which=first), self._is_mistake),
            *self._take("message", partial(_by_program, which=later), self._is_mistake),
            *self._take("message", _by_lost_path, self._is_often_misused),
            *self._take("message", _by_subcommand, self._is_often_misused),
        ]
        for group in groups:
            self._complete(group)
        for entries in (_by_name, _by_program):
            few = partial(entries, which=first)
            groups += self._take("message", few, self._is_plain_mistake, _LEAST_FOR_A_PLAIN_MISTAKE)
        return groups

    def _take(
        self,
        cause: Cause,
        entries: Callable[[Call], Iterable[Entry]],
        accept: Callable[[Group], object] = bool,
        least: int = LEAST_CONVERSATIONS,
    ) -> Iterator[Group]:
        """The widest group first. A call joins one group only."""
        for group in candidates(cause, self._left, entries, least):
            group.cases = [case for case in group.cases if case.call in self._left]
            if group.conversations >= least and accept(group):
                for case in group.cases:
                    del self._left[case.call]
                yield group

    def _complete(self, group: Group) -> None:
        """Adds the calls that have the same fault, though their errors read otherwise."""
        if group.cause == "message" and not group.subject:
            names = [case.message.names[0] for case in group.cases if case.message and case.message.names]
            for name, count in Counter(each.rpartition("/")[2] for each in names).most_common(1):
                group.subject = name if count > len(group.cases) / 2 else ""
        if group.cause != "rule" and (predictor := self._predictor(group)) and predictor.feature:
            for call in [call for call in self._left if predictor.matches(call.step.text)]:
                commands = [each for each in call.commands if predictor.matches(" ".join(each))]
                if commands and call.project in group.projects:
                    group.cases.append(Case(call, next(iter(call.messages), None), commands[0]))
                    del self._left[call]
            group.cases.sort(key=lambda case: case.call.step.at)

    def _predictor(self, group: Group) -> Predictor | None:
        if not group.predictor and len(group.commands) > len(group.cases) / 2:
            blamed = [group.subject, *group.change.removed]
            group.predictor = self._trials.best(group.commands, group.projects, blamed, group.change.added)
        return group.predictor

    def _is_harmless(self, group: Group) -> bool:
        return (
            group.share(lambda case: case.message and mark(case.message.line) in self._history.harmless) > 0.5
        )

    def _is_mistake(self, group: Group) -> bool:
        if self._is_harmless(group):
            return False
        if not group.is_ordinary_work:
            return True
        # Edits may have been made, but a form of the call that hardly ever works is a mistake all the same.
        if (
            group.share(
                lambda case: case.recovery.how == "edited" or (case.is_report and case.recovery.edited)
            )
            > 0.25
        ):
            return False
        predictor = self._predictor(group)
        return bool(predictor and predictor.feature)

    def _is_often_misused(self, group: Group) -> bool:
        assert isinstance(group.key, tuple)
        return len(group.cases) >= _LEAST_SHARE_MISUSED * len(self._trials.near(group.key, group.projects))

    def _is_plain_mistake(self, group: Group) -> bool:
        """In so few conversations the call must be at fault: its error quotes it, or a new form worked."""

        def is_at_fault(case: Case) -> bool:
            return not case.is_report and (_was_reworded(case) or (case.blames_call and bool(group.subject)))

        return group.share(is_at_fault) > 0.6 and self._is_mistake(group)

    def _broken_rules(self) -> Iterator[Group]:
        """One run of a linter can break several rules. A compiler's errors, passed on by it, are none."""
        uncited = {
            each.template
            for call in self._left
            for each in call.messages
            if each.is_located and not each.rule
        }
        groups = candidates("rule", self._left, _by_rule)
        for group in groups:
            starts = Counter(tuple(case.message.words[:1]) for case in group.cases if case.message)
            has_one_cause = max(starts.values()) >= len(group.cases) / 2
            was_heeded = (
                group.share(lambda case: case.recovery.edited or case.recovery.how == "prepared") >= 0.5
            )
            if (
                has_one_cause
                and was_heeded
                and group.share(lambda case: case.message and case.message.template in uncited) < 0.5
            ):
                yield group
        for group in groups:
            for case in group.cases:
                self._left.pop(case.call, None)

    def _by_folder(self, call: Call) -> Iterator[Entry]:
        """A relative path that is wrong where the shell is, and right from another folder."""
        known = self._history.paths[call.project]
        for message, command, name in _named_paths(call):
            if command and is_relative(name) and (message.is_missing or "/" in name):
                here = folder_of(call.step, command)
                start = "/".join(ancestors(resolved(name))[:1])
                if start in (".", "..") or resolved(start, here) in known:
                    continue
                folders = [ROOT] if here != "." else self._history.folders[call.project]
                if any(resolved(start, each) in known for each in folders):
                    yield (), "", Case(call, message, command, resolved(name, here))

    def _by_path(self, call: Call) -> Iterator[Entry]:
        """By the outermost folder or file on the path that was never seen to exist."""
        known = self._history.paths[call.project]
        for message, command, name in _named_paths(call):
            if not message.is_missing:
                continue
            path = resolved(name, folder_of(call.step, command))
            above = ancestors(path) if is_relative(path) else []
            subject = next((each for each in above if each not in known), path)
            yield (call.project, subject), subject, Case(call, message, command, path)

    def _is_foretold(self, group: Group) -> bool:
        assert isinstance(group.key, Predictor)
        group.predictor = group.key
        steps = self._trials.matched(group.key, group.projects, most_fine=len(group.cases) / 3)
        if not 0 < len(steps) <= 1.5 * len(group.cases):
            return False
        return self._is_mistake(group)


def candidates(
    cause: Cause,
    calls: Iterable[Call],
    entries: Callable[[Call], Iterable[Entry]],
    least: int = LEAST_CONVERSATIONS,
) -> list[Group]:
    """The groups with at least that many conversations, the widest first. They may overlap."""
    cases: dict[Hashable, dict[Call, list[Case]]] = defaultdict(dict)
    subjects = {}
    for call in calls:
        for key, subject, case in entries(call):
            cases[key].setdefault(call, []).append(case)
            subjects[key] = subject
    groups = [
        Group(cause, key, _likeliest(list(members.values())), subjects[key])
        for key, members in cases.items()
        if len(members) >= least and len({call.conversation for call in members}) >= least
    ]
    return sorted(groups, key=lambda group: -group.conversations)


def _likeliest(choices: list[list[Case]]) -> list[Case]:
    """Where a line has several commands, blames the one that is most like those on the other lines."""
    weights: dict[str, float] = defaultdict(float)
    for cases in choices:
        for word in {word for case in cases for word in case.command}:
            weights[word] += 1 / len(cases)

    def weight(case: Case) -> float:
        return sum(sorted((weights[word] for word in set(case.command)), reverse=True)[:3])

    return [max(cases, key=weight) for cases in choices]


def _named_paths(call: Call) -> Iterator[tuple[Message, Command, str]]:
    """Each path, or other word, that the call gave and that an error quotes."""
    for message in call.messages:
        if message.is_located or not (message.is_missing or TROUBLE.search(message.line.lower())):
            continue
        name = call.step.path.replace("\\", "/").rpartition("/")[2]
        if name and name != ROOT and (name in message.line or not message.line.endswith("'")):
            yield message, (), call.step.path
        for command in call.suspects(message):
            for name in [name for name in message.names if is_named(command, name)][-1:]:
                yield message, command, name


def _telling(call: Call, which: slice) -> Iterator[tuple[Message, Command]]:
    """Some of the messages that name a cause, each with the commands that may have given it."""
    about_paths = [message for message, _, _ in _named_paths(call) if message.is_missing]
    messages = [each for each in call.messages if each.words and not each.is_located][which]
    for message in messages:
        if message not in about_paths and (not which.start or TROUBLE.search(message.line.lower())):
            for command in call.suspects(message) or [()]:
                yield message, command


def _maker(call: Call, command: Command) -> str:
    if command:
        return program(command)
    host = _HOST.match(call.step.text)
    return f"{call.step.tool} {host[1]}" if host else call.step.tool


def _by_rule(call: Call) -> Iterator[Entry]:
    for message in call.messages:
        if message.rule:
            suspects = call.suspects()
            linting = [each for each in suspects if "lint" in " ".join(each)] or suspects[-1:]
            yield message.rule, message.rule, Case(call, message, linting[0] if linting else ())


def _by_linter(call: Call) -> Iterator[Entry]:
    """A linter whose complaints went away with no edit, once it was run in another way."""
    for _, _, case in islice(_by_rule(call), 1):
        if _was_reworded(case):
            yield heads_of(case.command)[:2][-1], "", case


def _was_moved(case: Case) -> bool:
    recovery = case.recovery
    return recovery.how in ("changed", "moved") and recovery.folder != folder_of(case.call.step, case.command)


def _was_reworded(case: Case) -> bool:
    return case.recovery.how in ("changed", "moved", "switched") and not case.recovery.edited


def _by_name(call: Call, which: slice) -> Iterator[Entry]:
    for message, command in _telling(call, which):
        if message.names and "/" not in message.names[0]:
            name = message.names[0]
            yield (message.template, "", name), name, Case(call, message, command)


def _by_program(call: Call, which: slice) -> Iterator[Entry]:
    for message, command in _telling(call, which):
        yield (message.template, _maker(call, command)), "", Case(call, message, command)


def _by_words(call: Call, which: slice) -> Iterator[Entry]:
    for message, command in _telling(call, which):
        # The shell's own complaints are short. One that names the program is about that program alone.
        is_about_syntax = SHELL_PREFIX.match(message.line) and message.names[:1] != command[:1]
        if (
            command
            and "timed out" not in message.line
            and len(message.words) >= (2 if is_about_syntax else 3)
        ):
            yield message.template, "", Case(call, message, command)


def _by_subcommand(call: Call) -> Iterator[Entry]:
    """One subcommand that is given wrong arguments of several kinds."""
    for message, command in _telling(call, slice(1)):
        case = Case(call, message, command)
        if command and not case.is_report and (case.blames_call or _was_reworded(case)):
            for head in reversed(heads_of(command)[1:]):
                yield head, "", case


def _by_lost_path(call: Call) -> Iterator[Entry]:
    """A program that is handed path after path which it cannot find."""
    for message in call.messages:
        for command in call.suspects(message) if message.is_missing else ():
            if not only_views(command):
                yield command[:1], "", Case(call, message, command)


def _by_feature(call: Call) -> Iterator[Entry]:
    message = next((each for each in call.messages if each.words and not each.is_missing), None)
    for command in call.suspects(message) if message else ():
        for head in reversed(heads_of(command)):
            for feature in [None, *features_of(command[len(head) :])]:
                yield Predictor(head, feature), "", Case(call, message, command)
