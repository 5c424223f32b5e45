"""Sorts the failed calls by cause, and leaves out ordinary work.

Each way of grouping takes the calls that the ways before it have left, so the surest come first.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from lessonloop.core.capture.scan.mining import causes
from lessonloop.core.capture.scan.mining.digest import mark
from lessonloop.core.capture.scan.mining.groups import (
    LEAST_CONVERSATIONS,
    Case,
    Cause,
    Entries,
    Group,
    candidates,
)
from lessonloop.core.capture.scan.mining.history import History, WrongCall
from lessonloop.core.capture.scan.mining.paths import resolved
from lessonloop.core.capture.scan.mining.predictors import Predictor, common_head
from lessonloop.core.capture.scan.mining.recovery import folder_of, steps_after
from lessonloop.core.capture.scan.mining.trials import Trials, calls_in

_LEAST_FOR_A_PLAIN_MISTAKE = 2
_LEAST_SHARE_HEEDED = 0.25
_LEAST_SHARE_MISUSED = 0.05
_SUMS_UP = re.compile(r"(?i)\bfail")
_WAITS = re.compile(r"\bwatch\b|--(?:wait|follow)\b")


class Grouper:
    def __init__(self, history: History, trials: Trials) -> None:
        self._history = history
        self._trials = trials
        self._left = dict.fromkeys(call for call in history.wrong if call.step.how != "refused")
        self._by_text: dict[tuple[str, str], list[WrongCall]] = defaultdict(list)
        for call in self._left:
            self._by_text[call.project, call.step.text].append(call)

    def groups(self) -> list[Group]:
        linting = [*self._take("setup", causes.by_linter, _has_one_cure), *self._broken_rules()]
        # Where the hook's linter has been named, the hook's own last line adds nothing.
        explained = {group.projects[0] for group in linting if group.share(lambda case: case.is_commit) > 0.5}
        groups = [
            *linting,
            *self._take(
                "folder", partial(causes.by_folder, history=self._history), least=_LEAST_FOR_A_PLAIN_MISTAKE
            ),
            *self._missing_paths(),
            *self._take("message", causes.by_name, self._is_mistake),
            *self._take("message", causes.by_program, self._has_one_cause),
            *self._take("hook", causes.by_commit_hook),
            *self._take("call", causes.by_feature, self._is_foretold),
            *self._take("message", causes.by_opening, self._has_one_cause),
            *self._take("message", causes.by_later_message, self._has_one_cause),
            *self._take("cure", causes.by_cure),
            *self._take("program", causes.by_lost_path, self._is_mistake),
            *self._take("message", causes.by_subcommand, self._is_often_misused),
        ]
        groups = [group for group in groups if group.cause != "hook" or group.projects[0] not in explained]
        for group in groups:
            self._complete(group)
        for entries in (causes.by_name, causes.by_program):
            groups += self._take("message", entries, self._is_plain_mistake, _LEAST_FOR_A_PLAIN_MISTAKE)
        return _merged(groups)

    def _take(
        self,
        cause: Cause,
        entries: Entries,
        accept: Callable[[Group], bool] = bool,
        least: int = LEAST_CONVERSATIONS,
    ) -> Iterator[Group]:
        """The widest group first. A call joins one group only."""
        for group in candidates(cause, self._left, entries, least):
            group.cases = [case for case in group.cases if case.call in self._left]
            if group.conversations >= least and accept(group):
                for case in group.cases:
                    del self._left[case.call]
                yield group

    def _missing_paths(self) -> Iterator[Group]:
        by_path = partial(causes.by_path, history=self._history)
        gone = {(group.projects[0], group.subject) for group in candidates("path", self._left, by_path)}
        return self._take("path", partial(by_path, gone=gone), _is_never_written)

    def _broken_rules(self) -> Iterator[Group]:
        """One run of a linter can break several rules. A compiler's errors, passed on by it, are none."""
        messages = [each for call in self._left for each in call.messages]
        uncited = {each.template for each in messages if each.is_located and not each.rule}
        for group in candidates("rule", self._left, causes.by_rule):
            said = [case.message for case in group.cases if case.message]
            has_one_cause = max(Counter(each.words[:1] for each in said).values()) >= len(said) / 2
            is_compilers = sum(each.template in uncited for each in said) >= len(said) / 2
            if has_one_cause and not is_compilers and group.share(_was_heeded) >= _LEAST_SHARE_HEEDED:
                for case in group.cases:
                    # The same run may also show that the formatter was not run.
                    if not any(each.is_about_layout for each in case.call.causes):
                        self._left.pop(case.call, None)
                yield group

    def _complete(self, group: Group) -> None:
        """Finds what the cases share, and adds the calls with that fault whose errors read otherwise."""
        if group.cause == "path":
            shared = posixpath.commonpath([case.path for case in group.cases])
            group.subject = max(shared, group.subject, key=len)
        elif group.cause == "message" and not group.subject:
            names = [
                name
                for case in group.cases
                if case.message
                for name in case.message.names[:1]
                if case.blames_call
            ]
            for name, count in Counter(map(posixpath.basename, names)).most_common(1):
                group.subject = name if count > len(group.cases) / 2 else ""
        predictor = None if group.cause == "hook" else self._predictor(group)
        if predictor and predictor.feature:
            for project in group.projects:
                for tally in self._trials.matched(predictor, [project]):
                    for call in filter(self._left.__contains__, self._by_text[project, tally.text]):
                        command = next(
                            (each for each in call.commands if predictor.matches(" ".join(each))), ()
                        )
                        group.cases.append(Case(call, next(iter(call.messages), None), command))
                        del self._left[call]
            group.cases.sort(key=lambda case: case.call.step.at)

    def _predictor(self, group: Group) -> Predictor | None:
        if not group.predictor and len(group.commands) > len(group.cases) / 2:
            blamed = [group.subject, *group.change.removed]
            group.predictor = self._trials.best(group.commands, group.projects, blamed, group.change.added)
        return group.predictor

    def _is_mistake(self, group: Group) -> bool:
        harmless = self._history.harmless
        if group.share(lambda case: case.message and mark(case.message.line) in harmless) > 0.5:
            return False
        if group.share(_was_waiting) > 0.5:
            return False
        if not group.is_ordinary_work():
            return True
        if group.share(_was_edited_away) > 0.25:
            return False
        # It reads like work, but a form of the call that hardly ever works is a mistake all the same.
        predictor = self._predictor(group)
        return bool(predictor and (predictor.feature or predictor.cure))

    def _has_one_cause(self, group: Group) -> bool:
        """The same words can close failures of many kinds, and the missing file can differ each time."""
        if not self._is_mistake(group):
            return False
        if (
            group.change.prepared
            or group.share(lambda case: case.recovery.how in ("moved", "switched")) >= 0.5
        ):
            return True
        messages = [case.message for case in group.cases if case.message]
        if all(each.is_missing for each in messages):
            files = Counter(
                posixpath.basename(resolved(name)) for each in messages for name in each.names[-1:]
            )
            return max(files.values(), default=len(messages)) > len(messages) / 2
        beside = {
            (each.template, case.call.conversation) for case in group.cases for each in case.call.causes
        }
        seen_in = Counter(template for template, _ in beside)

        def has_own_cause(case: Case) -> bool:
            return any(seen_in[each.template] == 1 for each in case.call.causes)

        is_summary = not any(group.change) and all(_SUMS_UP.search(each.template) for each in messages)
        return not (is_summary and group.share(has_own_cause) >= 0.5)

    def _is_foretold(self, group: Group) -> bool:
        assert isinstance(group.key, Predictor)
        if group.share(_was_edited_away) > 0.25:
            return False
        group.predictor = group.key
        calls = calls_in(self._trials.matched(group.key, group.projects, most_fine=len(group.cases) / 3))
        return 0 < calls <= 1.5 * len(group.cases) and self._is_mistake(group)

    def _is_often_misused(self, group: Group) -> bool:
        assert isinstance(group.key, tuple)
        uses = calls_in(self._trials.near(group.key, group.projects))
        return len(group.cases) >= _LEAST_SHARE_MISUSED * uses and not group.is_ordinary_work()

    def _is_plain_mistake(self, group: Group) -> bool:
        """In so few conversations the call must be at fault: its error quotes it, or one change worked."""

        def is_at_fault(case: Case) -> bool:
            is_same_cure = case.was_reworded and group.change.was_made(case.command, case.recovery)
            if case.call.is_report:
                return is_same_cure and bool(
                    group.change.added and case.message and not case.message.is_report
                )
            return is_same_cure or (bool(group.subject) and (case.blames_call or case.was_reworded))

        # On one day, they may well be one event that went on in a new conversation.
        return group.days > 1 and group.share(is_at_fault) > 0.6 and self._is_mistake(group)


def _merged(groups: list[Group]) -> list[Group]:
    """One error can be the first line of some outputs and a later one of others, or name several flags."""
    by_key: dict[Hashable, Group] = {}
    for group in groups:
        key: Hashable = (group.cause, group.key)
        message = group.cases[0].message
        if group.subject.startswith("-") and message and not any(group.change):
            key = (message.template, common_head(list(group.commands.values())))
        first = by_key.setdefault(key, group)
        if first is not group:
            first.cases = sorted(first.cases + group.cases, key=lambda case: case.call.step.at)
            if first.subject != group.subject:
                first.subject, first.predictor = "", None
    return list(by_key.values())


def _was_edited_away(case: Case) -> bool:
    recovery = case.recovery
    if case.message and case.message.is_about_conflict:
        return True
    return recovery.how == "edited" or (recovery.how == "changed" and recovery.edited and case.call.is_report)


def _was_waiting(case: Case) -> bool:
    """A command that watches something ends with the state of that thing, and not with an error."""
    return bool(_WAITS.search(case.call.step.text)) and not (case.message and case.message.says_trouble)


def _was_heeded(case: Case) -> bool:
    """Complaints about a file that the agent then left alone were there before it came."""
    assert case.message
    if case.recovery.how in ("edited", "prepared"):
        return True
    names = {
        step.path.replace("\\", "/").rpartition("/")[2]
        for step in steps_after(case.call)
        if step.kind == "write"
    }
    return any(name in case.message.line for name in names) or (bool(names) and not case.message.names_a_file)


def _is_never_written(group: Group) -> bool:
    """To look for a file before writing it is no mistake."""
    return group.share(lambda case: case.recovery.how == "edited") < 0.5


def _has_one_cure(group: Group) -> bool:
    moved = group.share(lambda case: case.recovery.folder != folder_of(case.call.step, case.command))
    return bool(group.change.added) or moved > 0.5
