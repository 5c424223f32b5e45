"""A group of wrong calls that may have one cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from lessonloop.core.capture.scan.mining.digest import PastStep
from lessonloop.core.capture.scan.mining.history import WrongCall, is_named
from lessonloop.core.capture.scan.mining.messages import Message
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.capture.scan.mining.predictors import Predictor
from lessonloop.core.capture.scan.mining.recovery import Change, Recovery, recovery_of, usual_change
from lessonloop.core.clients.past.commands import Command, only_views

LEAST_CONVERSATIONS = 3
DAY = 86_400
_LAYOUT_CHECK = re.compile(r"(?:fmt|format)\b.*check")

Cause = Literal["rule", "setup", "folder", "path", "message", "call", "cure", "hook", "program", "refusal"]
"""What the calls of a group share: a lint rule; a linter that is run wrongly; a path that is wrong from the
shell's folder; a missing path; an error's words; a feature of the call; what put them right; a commit
hook; no more than their program; a refusal."""


class Case(NamedTuple):
    """A wrong call in a group, with the message, the command and the missing path that put it there."""

    call: WrongCall
    message: Message | None = None
    command: Command = ()
    path: str = ""

    @property
    def recovery(self) -> Recovery:
        return recovery_of(self.call, self.command, self.path)

    @property
    def error(self) -> str:
        """As people see it. For a refusal, the reason."""
        return shown(self.message.line if self.message else "".join(self.call.step.errors[:1]))

    @property
    def blames_call(self) -> bool:
        """Whether the error comes from the shell, or quotes the command."""
        message = self.message
        if not message or message.is_located:
            return False
        return message.is_from_shell or any(is_named(self.command, each) for each in message.names)

    @property
    def is_unmatched_pattern(self) -> bool:
        """Whether the shell complains of a word with a wildcard in it."""
        message = self.message
        if not message or not message.is_from_shell or message.is_missing:
            return False
        return any(sign in name for name in message.names for sign in "*?[")

    @property
    def is_probe(self) -> bool:
        """The agent only looked, and had made room for a failure."""
        text = self.call.step.text
        return bool(self.command) and only_views(self.command) and ("2>/dev/null" in text or "||" in text)

    @property
    def is_commit(self) -> bool:
        """Or a push. Both run the repository's own hooks."""
        return self.command[:1] == ("git",) and not {"commit", "push"}.isdisjoint(self.command[1:4])

    @property
    def breaks_a_house_rule(self) -> bool:
        """A commit hook or a linter that asks for something, though it cites no rule by name."""
        if self.call.is_report or not self.message:
            return False
        return self.is_commit or (self.message.says_trouble and "lint" in " ".join(self.command))

    @property
    def was_reworded(self) -> bool:
        """Whether another form of the call worked, with no edit between."""
        return self.recovery.how in ("changed", "moved", "switched") and not self.recovery.edited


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
    def days(self) -> int:
        return len({case.call.step.at // DAY for case in self.cases})

    @property
    def projects(self) -> list[str]:
        """The most affected first."""
        pairs = dict.fromkeys((case.call.project, case.call.conversation) for case in self.cases)
        return [project for project, _ in Counter(project for project, _ in pairs).most_common()]

    @property
    def tools(self) -> list[str]:
        """As a trigger names them, the most used first."""
        used = Counter(case.call.step.kind or case.call.step.tool for case in self.cases)
        return [tool for tool, _ in used.most_common()]

    @property
    def commands(self) -> dict[PastStep, Command]:
        return {case.call.step: case.command for case in self.cases if case.command}

    @cached_property
    def change(self) -> Change:
        return usual_change([(case.call.conversation, case.command, case.recovery) for case in self.cases])

    @property
    def checks_layout(self) -> bool:
        """Whether the calls are checks of formatting, by their errors or by their own words."""

        def is_check(case: Case) -> bool:
            is_named_so = _LAYOUT_CHECK.search(" ".join(case.command)) and not case.blames_call
            return bool(
                case.message
                and (case.message.is_about_layout or (is_named_so and not case.message.says_trouble))
            )

        return self.share(is_check) > 0.5

    def share(self, test: Callable[[Case], object]) -> float:
        return sum(bool(test(case)) for case in self.cases) / len(self.cases)

    def is_ordinary_work(self) -> bool:
        """Whether, in most cases, the code was wrong and not the call."""
        return self.share(self._is_work) >= 0.5

    def _is_work(self, case: Case) -> bool:
        recovery, is_report = case.recovery, case.call.is_report
        if case.message and case.message.is_about_layout:
            # A formatter would have done these edits.
            return False
        if case.breaks_a_house_rule:
            return False
        if recovery.how == "edited":
            return True
        if not case.command or recovery.how in ("moved", "switched"):
            return False
        if is_report and recovery.edited:
            return True
        if case.blames_call or self.change.was_made(case.command, recovery):
            return False
        if recovery.how == "unknown":
            return is_report
        return recovery.edited or is_report


Entry = tuple[Hashable, str, Case]
"""The key of a group that a call could join, the group's subject, and the call as its member."""
Entries = Callable[[WrongCall], Iterable[Entry]]


def candidates(
    cause: Cause, calls: Iterable[WrongCall], entries: Entries, least: int = LEAST_CONVERSATIONS
) -> list[Group]:
    """The groups with at least that many conversations, the widest first. They may overlap."""
    cases: dict[Hashable, dict[WrongCall, list[Case]]] = defaultdict(dict)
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

    alone = {cases[0].command[:2] for cases in choices if not cases[1:]}

    def likeliest(cases: list[Case]) -> Case:
        """A chain stops at its first command that fails in this way."""
        known = [case for case in cases if case.command[:2] in alone]
        return known[0] if known else max(reversed(cases), key=weight)

    return list(map(likeliest, choices))
