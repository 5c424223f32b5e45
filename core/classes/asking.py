"""Whether a class's question was asked in the conversation that an incident came from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lessonloop.catalog.keys import Key
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.core.store.firings import LoggedFiring, log_start, read_firings
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

_REACHED_THE_MODEL = ("asked", "repeated", "passed")
_CAPTURED_BY_THE_HOOK = ("agent", "subagent")


class Asking(NamedTuple):
    verdict: Literal["asked", "held_back", "missed", "unarmed", "unknown"]
    words: str


def lesson_of(workspace: Workspace, keys: Sequence[Key]) -> Lesson | None:
    """The sorted lesson that one of `keys` was given to."""
    wanted = {key.folded for key in keys}
    standing = workspace.log.standing()
    found = (each for decision in standing for each in decision.lessons if each.key.casefold() in wanted)
    return next((Lesson(each.id, each.project, each.text, each.stamp) for each in found), None)


def agent_of(lesson: Lesson) -> str:
    """The subagent that reported it; empty where it may come from any agent of the conversation."""
    agent = lesson.detail("agent")
    return "" if agent == "unknown" else agent


def asking_of(workspace: Workspace, error_class: ErrorClass, lesson: Lesson | None) -> Asking:
    session = lesson.detail("session") if lesson else ""
    in_conversation = [each for each in read_firings(workspace) if each.session == session] if session else []
    # A class that was merged into this one asked under its own number.
    ours = {error_class.id, *(each.id for each in workspace.catalog().classes if each.heir == error_class.id)}
    log = workspace.log.refreshed()
    of_class = (each for each in in_conversation if log.current_id(each.class_id, each.time) in ours)
    fired = [each for each in of_class if lesson and _precedes(each, lesson)]
    if reached := [each for each in fired if each.outcome in _REACHED_THE_MODEL]:
        last = reached[-1]
        return Asking(
            "asked",
            f"Asked and ignored: its question was put in that conversation ({last.mode}, {last.time:%H:%M}).",
        )
    if any(each.outcome == "held_back" for each in fired):
        return Asking("held_back", "Not asked: the trigger matched, but other questions took its place.")
    if fired:
        return Asking("missed", "The trigger missed: its regex timed out in that conversation.")
    if not acting_triggers(error_class):
        return Asking("unarmed", "Not asked: the class has no trigger that could ask its question.")
    if not (lesson and session):
        return _unknown("the incident names no conversation")
    written, start = lesson.time, log_start(workspace)
    if start and (written is None or written < start):
        return _unknown("the firing log no longer reaches back to that conversation")
    if not (in_conversation or lesson.detail("source") in _CAPTURED_BY_THE_HOOK):
        return _unknown("nothing shows that the hook ran in that conversation")
    return Asking("missed", "The trigger missed: its question was not asked in that conversation.")


def _precedes(firing: LoggedFiring, lesson: Lesson) -> bool:
    """An agent never sees what its parent or a sibling was asked."""
    written = lesson.time
    return agent_of(lesson) in ("", firing.agent) and (written is None or firing.time <= written)


def _unknown(why: str) -> Asking:
    return Asking("unknown", f"Whether its question was asked is unknown: {why}.")
