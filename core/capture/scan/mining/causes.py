"""The ways in which failed calls can be alike. Each gives the groups that one call could join."""

import posixpath
import re
from collections.abc import Container, Iterator

from lessonloop.core.capture.scan.mining.groups import Case, Entry
from lessonloop.core.capture.scan.mining.history import History, WrongCall
from lessonloop.core.capture.scan.mining.messages import SLOT, Message
from lessonloop.core.capture.scan.mining.paths import ROOT, ancestors, is_relative, resolved
from lessonloop.core.capture.scan.mining.predictors import Predictor, features_of, heads_of
from lessonloop.core.capture.scan.mining.recovery import folder_of
from lessonloop.core.clients.past.commands import Command, only_views, program

_LATER_MESSAGES = 2
_OPENING_WORDS = 5
_WORDS_OF_A_PHRASE = 3
_HOOK = re.compile(r"pre-commit|pre-push|commit-msg|\bhook\b")
_HOST = re.compile(r"https?://([^/\s]+)")


def by_rule(call: WrongCall) -> Iterator[Entry]:
    for message in call.messages:
        if message.rule:
            suspects = call.suspects()
            linting = [each for each in suspects if "lint" in " ".join(each)] or suspects[-1:]
            yield message.rule, message.rule, Case(call, message, linting[0] if linting else ())


def by_linter(call: WrongCall) -> Iterator[Entry]:
    """A linter whose complaints went away with no edit, once it was run in another way."""
    for _, _, case in list(by_rule(call))[:1]:
        if case.was_reworded:
            yield heads_of(case.command)[:2][-1], "", case


def by_folder(call: WrongCall, history: History) -> Iterator[Entry]:
    """A relative path that is wrong where the shell is, and right from another folder."""
    known = history.paths[call.project]
    for message, command, name in call.named_paths:
        if not (command and is_relative(name) and (message.is_missing or "/" in name)):
            continue
        here, start = folder_of(call.step, command), resolved(name).partition("/")[0]
        folders = history.folders[call.project] if here == "." else [ROOT]
        is_elsewhere = resolved(start, here) not in known and any(
            resolved(start, each) in known for each in folders
        )
        # The transcript can be wrong about the shell's folder. If `cd` misses a real one, it is.
        is_lost = program(command) == "cd" and resolved(name) in known
        if start not in (".", "..") and (is_elsewhere or is_lost):
            yield (), "", Case(call, message, command, resolved(name, here))


def by_path(call: WrongCall, history: History, gone: Container[tuple[str, str]] = ()) -> Iterator[Entry]:
    """By the outermost folder or file on a missing path that was never seen to exist, or is `gone`."""
    known = history.paths[call.project]
    for message, command, name in call.named_paths:
        if message.is_missing:
            path = resolved(name, folder_of(call.step, command))
            above = ancestors(path) if is_relative(path) else []
            subject = next(
                (each for each in above if each not in known or (call.project, each) in gone), path
            )
            yield (call.project, subject), subject, Case(call, message, command, path)


def by_name(call: WrongCall) -> Iterator[Entry]:
    """The same error about the same thing, such as a flag, a module or a program."""
    for case in _cases(call, call.causes[:1]):
        assert case.message
        for name in case.message.names[:1]:
            if "/" not in name or name.startswith("@"):
                yield (case.message.template, "", name), name, case


def by_program(call: WrongCall) -> Iterator[Entry]:
    """The same error from the same program or tool, whatever it is about."""
    return _by_maker(call, call.causes[:1])


def by_later_message(call: WrongCall) -> Iterator[Entry]:
    return _by_maker(call, [each for each in call.causes[1 : 1 + _LATER_MESSAGES] if each.says_trouble])


def by_opening(call: WrongCall) -> Iterator[Entry]:
    """An error that begins with the same words, from whichever program, or differs in one word."""
    for case in _cases(call, call.causes[:1]):
        message = case.message
        assert message
        # The shell's own complaints are short. One that names the program is about that program alone.
        is_about_syntax = message.is_from_shell and message.names[:1] != case.command[:1]
        is_telling = len(message.words) >= (2 if is_about_syntax else 3)
        if case.command and is_telling and not message.is_about_time:
            words = message.template.split()
            yield " ".join(words[:_OPENING_WORDS]), "", case
            for at in range(len(words)) if len(words) > _OPENING_WORDS else ():
                yield (program(case.command), *words[:at], SLOT, *words[at + 1 :]), "", case


def by_feature(call: WrongCall) -> Iterator[Entry]:
    """The same flag, path or kind of quoting, whatever the error."""
    message = next((each for each in call.messages if each.words and not each.is_missing), None)
    for command in call.suspects(message) if message else ():
        heads = heads_of(command)
        features = features_of(command[len(heads[-1]) :])
        for head in reversed(heads):
            for feature in [None, *features]:
                yield Predictor(head, feature), "", Case(call, message, command)


def by_subcommand(call: WrongCall) -> Iterator[Entry]:
    """One subcommand that is given wrong arguments of several kinds."""
    for case in _cases(call, call.causes[:1]):
        if case.command and case.message and case.message.is_about_usage and not call.is_report:
            for head in reversed(heads_of(case.command)[1:]):
                yield head, "", case


def by_lost_path(call: WrongCall) -> Iterator[Entry]:
    """A program that runs another shell, and hands it path after path which it cannot find."""
    for message in call.messages:
        for command in call.suspects(message) if message.is_missing and message.is_from_shell else ():
            if not only_views(command):
                yield command[:1], "", Case(call, message, command)


def by_cure(call: WrongCall) -> Iterator[Entry]:
    """The same command worked once the same thing was done, whatever the error."""
    message = next((each for each in call.messages if each.words), None)
    for command in call.suspects(message)[-1:] if message else ():
        case = Case(call, message, command)
        recovery = case.recovery
        if recovery.how == "prepared":
            yield (recovery.how, recovery.command[:3]), "", case
        elif recovery.how in ("moved", "switched"):
            yield (recovery.how, program(command), recovery.options), "", case


def by_commit_hook(call: WrongCall) -> Iterator[Entry]:
    """Only a hook makes a commit fail with a report on the code."""
    suspects = call.suspects()
    if suspects and all(each[0] == "git" for each in suspects):
        about_hook = [each for each in call.messages if _HOOK.search(each.line)]
        reports = [each for each in call.messages if each.is_report and not each.is_about_conflict]
        for message in (about_hook or reports)[:1]:
            cases = [Case(call, message, command) for command in suspects]
            yield from (((call.project, case.command[1]), "", case) for case in cases if case.is_commit)


def _cases(call: WrongCall, messages: list[Message]) -> Iterator[Case]:
    """A missing path that the call itself gave is grouped by the path, and not by the words around it."""
    about_paths = [message for message, _, _ in call.named_paths if message.is_missing]
    for message in messages:
        if message not in about_paths:
            yield from (Case(call, message, command) for command in call.suspects(message) or [()])


def _by_maker(call: WrongCall, messages: list[Message]) -> Iterator[Entry]:
    for case in _cases(call, messages):
        assert case.message
        template = case.message.template
        # A whole sentence with nothing in it that varies has one cause, whichever program passes it on.
        is_fixed = case.command and SLOT not in template and len(case.message.words) > _WORDS_OF_A_PHRASE
        yield (template, "" if is_fixed else _maker(call, case.command)), "", case


def _maker(call: WrongCall, command: Command) -> str:
    step = call.step
    if command:
        return program(command)
    if step.how == "slip":
        return f"{step.tool} {posixpath.basename(posixpath.dirname(resolved(step.path)))}"
    host = _HOST.match(step.text)
    return f"{step.tool} {host[1]}" if host else step.tool
