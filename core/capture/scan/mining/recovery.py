"""What the agent did after a call went wrong, up to the call that worked."""

import posixpath
import re
from collections import Counter
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from lessonloop.catalog.triggers.text import word_set
from lessonloop.core.capture.scan.mining.digest import PastStep
from lessonloop.core.capture.scan.mining.history import WrongCall
from lessonloop.core.capture.scan.mining.messages import read_message
from lessonloop.core.capture.scan.mining.paths import ROOT, resolved
from lessonloop.core.clients.past.commands import Command, commands_of, is_operator, only_views, program

_CALLS_LOOKED_AT = 15
_LONGEST_WAIT = 600
_ALIKE = 0.4
_WITH_ITS_FAULT_REPLACED = 0.8
_EDITS = re.compile(r"\bsed -i|\bperl -\w*i|\bpython3? (?:- )?<<|\b(?:cat|echo|printf)\b[^|;&]*[^2]> ?[^&/ ]")
_ASSIGNMENT = re.compile(r"(?<![^\s;&])[A-Z][A-Z0-9_]*=[^\s;&]*")
FORCING = word_set(
    "--force --force-with-lease -f --no-verify --hard -rf --admin --insecure --no-gpg-sign HUSKY=0 LEFTHOOK=0"
)
"""A call that went through by overriding a safeguard is no example to follow."""
_ASKING = word_set("--help -h help --list --list-all --version")
_TASK = re.compile(r"[a-z][A-Za-z]*(?:[:-][A-Za-z]+)*")
_PIECE = re.compile(r"[\w.]+")


class Recovery(NamedTuple):
    """
    how      changed: another form of the call worked. moved: the same one did, in `folder`. switched: it
             did with `options`. prepared: it did after `command`. edited: it did after files were edited.
             repeated: it simply worked later. unknown: nothing like it worked soon after
    command  what worked, or for a missing path the path that did
    edited   files were edited on the way, or as the next thing that the agent did
    calls    those spent on the way, the wrong one included
    """

    how: Literal["changed", "moved", "switched", "prepared", "edited", "repeated", "unknown"]
    command: Command = ()
    folder: str = ""
    options: str = ""
    edited: bool = False
    calls: int = 1
    seconds: int = 0
    person: bool = False


class Change(NamedTuple):
    """What the agent does time after time: takes words out of a command, puts words in, or runs one first."""

    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    prepared: tuple[str, ...] = ()

    def was_made(self, failed: Command, recovery: Recovery) -> bool:
        if recovery.how == "prepared":
            return _start(recovery.command) in self.prepared
        if recovery.how != "changed":
            return False
        before, after = _words(failed), _words(recovery.command)
        return bool((before - after) & set(self.removed) or (after - before) & set(self.added))


def usual_change(recoveries: list[tuple[str, Command, Recovery]]) -> Change:
    """Each of `recoveries` has its conversation and the command that failed. A conversation counts once."""
    removed, added, prepared = set(), set(), set()
    for conversation, failed, recovery in recoveries:
        if recovery.how == "changed" and FORCING.isdisjoint(set(recovery.command) - set(failed)):
            before, after = _words(failed), _words(recovery.command)
            removed |= {(word, conversation) for word in before - after}
            added |= {(word, conversation) for word in after - before}
        elif recovery.how == "prepared":
            prepared.add((_start(recovery.command), conversation))
    changed = len({conversation for conversation, _, each in recoveries if each.how == "changed"})
    conversations = len({conversation for conversation, _, _ in recoveries})

    def usual(pairs: set[tuple[str, str]], least: float) -> tuple[str, ...]:
        counts = Counter(word for word, _ in sorted(pairs))
        return tuple(
            word for word, count in counts.most_common(3) if count >= max(2, least, conversations / 4)
        )

    return Change(usual(removed, changed / 2), usual(added, changed / 2), usual(prepared, conversations / 3))


def _start(command: Command) -> str:
    return " ".join(command[:2])


def _words(command: Command) -> set[str]:
    """Of a setting such as `DEBUG=1`, only the name."""
    named = (word.partition("=")[0] if _ASSIGNMENT.match(word) else word for word in command)
    return {piece for word in named for piece in re.split("[,=]", word) if piece}


def folder_of(step: PastStep, command: Command = ()) -> str:
    """Where `command` runs, after any `cd` before it on the line."""
    folder = step.folder or ROOT
    for each in commands_of(step.text) if step.kind == "shell" else ():
        if each == command:
            break
        if program(each) in ("cd", "set-location", "pushd") and len(each) > 1:
            place = resolved(each[1].strip("'\""), folder)
            folder = place if place.startswith(("/", "~", "$")) else f"{ROOT}/{place}"
    return resolved(folder)


def recovery_of(call: WrongCall, command: Command, missing: str) -> Recovery:
    if (command, missing) not in call.recoveries:
        if missing:
            found = _recovery_of_path(call, missing)
        elif is_operator(command):
            found = _recovery_of_line(call, command[0])
        else:
            found = _recovery_of_command(call, command) if command else _recovery_of_tool(call)
        call.recoveries[command, missing] = found
    recovery: Recovery = call.recoveries[command, missing]
    return recovery


def _recovery_of_command(call: WrongCall, failed: Command) -> Recovery:
    edited, between = False, []
    for step in steps_after(call):
        edited = edited or _edits(step)
        if step.kind != "shell" or not (step.how == "fine" or _got_further(call, step)):
            continue
        commands = commands_of(step.text)
        others = [
            each
            for each in commands
            if not (_only_asks(failed, each) or _is_another_task(call, failed, each))
        ]
        alike = max(others, key=lambda each: closeness(call, failed, each), default=())
        if closeness(call, failed, alike) < _ALIKE:
            acting = [each for each in commands if not (only_views(each) or _only_asks(failed, each))]
            # A command that a pipe feeds, as in `lsof -t | xargs kill`, makes no sense alone.
            between += [tuple(step.text.split())] if acting and "| xargs " in step.text else acting
            continue
        between += [each for each in commands[: commands.index(alike)] if not only_views(each)]
        folder = folder_of(step, alike)
        options = " ".join(sorted(set(step.options.split()) - set(call.step.options.split())))
        settings = [each for each in _ASSIGNMENT.findall(step.text) if each not in call.step.text]
        if alike == failed and settings:
            alike = (*settings, *alike)
        if alike != failed:
            found = Recovery("changed", alike, folder, edited=edited)
        elif edited:
            found = Recovery("edited", edited=True)
        elif folder != folder_of(call.step, failed):
            found = Recovery("moved", alike, folder)
        elif options:
            found = Recovery("switched", alike, options=options)
        elif between and "stash" not in between[-1] and between[-1] not in call.commands:
            found = Recovery("prepared", between[-1])
        else:
            found = Recovery("repeated")
        return _with_cost(found, call, step)
    return Recovery("unknown", edited=edited, seconds=min(call.step.seconds, _LONGEST_WAIT))


def _recovery_of_line(call: WrongCall, operator: str) -> Recovery:
    """The same commands, joined in another way."""
    for step in steps_after(call):
        if step.how == "fine" and operator not in step.text and commands_of(step.text) == call.commands:
            return _with_cost(Recovery("changed", tuple(step.text.split())), call, step)
    return Recovery("unknown")


def _only_asks(failed: Command, other: Command) -> bool:
    """Such as `--help`, or a bare `make` after `make docs`. The agent is still looking for the way."""
    dropped = failed[len(other) :] if len(other) <= 2 and failed[: len(other)] == other else ()
    return any(word[0] != "-" for word in dropped[:1]) or bool((_ASKING & set(other)) - set(failed))


def _is_another_task(call: WrongCall, failed: Command, other: Command) -> bool:
    """`npm run build` is no new form of `npm run lint`, unless the error was about the word `lint`."""
    for old, new in zip(failed[1:3], other[1:3], strict=False):
        if old != new:
            is_task = failed[0] == other[0] and _TASK.fullmatch(old) and _TASK.fullmatch(new)
            return bool(is_task) and not call.blames(old) and old not in other and not only_views(failed[:1])
    return False


def _got_further(call: WrongCall, step: PastStep) -> bool:
    """The error is gone, and now a test or the build fails."""
    messages = [read_message(line) for line in step.errors] if step.how == "failed" else []
    first = next((each.template for each in call.messages if each.words), None)
    return any(each.is_report for each in messages) and all(each.template != first for each in messages)


def _recovery_of_path(call: WrongCall, missing: str) -> Recovery:
    """Looks for a file of the same name in another place, or with another ending."""
    stem = _stem(missing)
    for step in steps_after(call):
        if step.how != "fine":
            continue
        words = [word.strip("'\"") for each in commands_of(step.text) for word in each[1:]]
        for word in [step.path] if step.path else [word for word in words if "/" in word or "." in word]:
            if _stem(word) == stem:
                path = resolved(word, step.folder)
                if path == missing and (step.kind == "write" or _edits(step)):
                    return _with_cost(Recovery("edited", edited=True), call, step)
                if path != missing and "*" not in path:
                    return _with_cost(Recovery("changed", (path,)), call, step)
    return Recovery("unknown")


def _recovery_of_tool(call: WrongCall) -> Recovery:
    for step in steps_after(call):
        if step.how == "fine" and (step.tool, step.path) == (call.step.tool, call.step.path):
            return _with_cost(Recovery("repeated"), call, step)
    return Recovery("unknown", seconds=min(call.step.seconds, _LONGEST_WAIT))


def closeness(call: WrongCall, failed: Command, other: Command) -> float:
    """As `likeness`. But to replace the word that the error is about, and keep the rest, is very close."""
    if is_operator(failed):
        return _WITH_ITS_FAULT_REPLACED
    if not (failed and other) or only_views(failed) or only_views(other):
        return likeness(failed, other)
    replaced = [old for old, new in zip(failed, other, strict=False) if old != new]
    if failed[0] == other[0]:
        is_mended = len(failed) == len(other) and len(replaced) == 1 and call.blames(replaced[0])
    else:
        # Another program, such as `uv add x` for `pip install x`, keeps the last words.
        kept = sum(takewhile(bool, map(str.__eq__, reversed(failed), reversed(other))))
        is_unknown = any(each.is_from_shell and failed[0] in each.names for each in call.messages)
        is_mended = kept >= (1 if is_unknown else max(2, len(failed) / 2))
    return max(likeness(failed, other), _WITH_ITS_FAULT_REPLACED if is_mended else 0)


def likeness(first: Command, second: Command) -> float:
    """From 0 to 1: the share of their words that they have in common, where the first two count most."""
    if not first or not second:
        return 0.0
    one, other = _pieces(first), _pieces(second)
    shared = len(one & other) / (len(one | other) or 1)
    if program(first) == program(second):
        return 0.3 + 0.7 * shared if first[1:2] == second[1:2] else shared
    # Another program may stand in for the first, or start it.
    has_all_arguments = (
        len(first) > 1 and set(first[1:]) <= set(second) and only_views(first) == only_views(second)
    )
    is_wrapped = (first[0] in second or first[-len(second) :] == second) and not only_views(second)
    return 0.3 + 0.7 * shared if has_all_arguments or is_wrapped else 0.0


@lru_cache(maxsize=4096)
def _pieces(command: Command) -> frozenset[str]:
    return frozenset(_PIECE.findall(" ".join(command)))


def steps_after(call: WrongCall) -> list[PastStep]:
    return call.thread[call.index + 1 : call.index + 1 + _CALLS_LOOKED_AT]


def _edits(step: PastStep) -> bool:
    return step.how == "fine" and (step.kind == "write" or bool(_EDITS.search(step.text)))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path.replace("\\", "/").rstrip("/")))[0]


def _with_cost(found: Recovery, call: WrongCall, worked: PastStep) -> Recovery:
    later = steps_after(call)
    spent = [call.step, *later[: later.index(worked)]]
    person = any(step.kind == "prompt" for step in spent)
    # The time that a person took to answer is not the agent's.
    seconds = sum(step.seconds for step in spent) if person else worked.at - call.step.at
    calls = sum(step.kind != "prompt" for step in spent)
    return found._replace(calls=calls, seconds=max(0, min(seconds, _LONGEST_WAIT)), person=person)
