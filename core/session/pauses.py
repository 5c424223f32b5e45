"""What an agent did after a pause. The hook follows its own pauses, and a scan those in transcripts."""

from collections.abc import Collection

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.subject import Subject
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.session.aims import aim_of, is_same_aim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from lessonloop.core.session.aims import Aim

    class OpenPause(TypedDict):
        """Plain data for the agent's memory, with no text of the call."""

        id: str
        class_id: str
        trigger: str
        outcome: str
        """`dropped`, until the agent has `changed` or `repeated` the call."""
        overridden: bool
        """The trigger still matched the repeat. It does not if the agent first did what it asks for."""
        ended: str
        """How the repeat did: `fine`, `failed` or `refused`. Empty while that is unknown."""
        call: str
        aim: Aim
        calls_left: int
        repeat_id: str


FOLLOWED_FOR = 10
"""Calls. An agent may well look at a few things before it answers the question."""
_MOST_OPEN = 8


class Pauses:
    """Changes `open` in place. Each method gives the pauses of which it has learned something."""

    def __init__(self, open_pauses: "list[OpenPause]") -> None:
        self.open = open_pauses

    def begin(self, event: Event, class_id: str, trigger: str, occasion: str) -> "list[OpenPause]":
        """`occasion` tells it from every other pause of the same call."""
        call = _exact_call(event)
        pause: OpenPause = {
            "id": digest(occasion, event.call_id, call, class_id, trigger),
            "class_id": class_id,
            "trigger": trigger,
            "outcome": "dropped",
            "overridden": False,
            "ended": "",
            "call": call,
            "aim": aim_of(event),
            "calls_left": FOLLOWED_FOR,
            "repeat_id": "",
        }
        self.open[:] = [*self.open, pause][-_MOST_OPEN:]
        return [pause]

    def note_call(self, event: Event, still_matching: Collection[str] = ()) -> "list[OpenPause]":
        """A repeat outranks a change: a dry run and then the paused call itself is that call after all."""
        call, aim, changed = _exact_call(event), aim_of(event), []
        for pause in self.open:
            pause["calls_left"] -= 1
            if pause["outcome"] == "repeated":
                continue
            overridden = pause["trigger"] in still_matching
            if pause["call"] == call:
                pause.update({"outcome": "repeated", "overridden": overridden, "repeat_id": event.call_id})
                changed.append(pause)
            elif pause["outcome"] == "dropped" and is_same_aim(pause["aim"], aim):
                pause["outcome"] = "changed"
                changed.append(pause)
        self.open[:] = [each for each in self.open if each["calls_left"] > 0 or each in changed]
        return changed

    def note_prompt(self) -> None:
        """The person may allow the paused call. Any other is now their idea, and not the question's doing."""
        for pause in self.open:
            pause["aim"] = []

    def awaits(self, call_id: str) -> bool:
        return any(each["outcome"] == "repeated" and each["repeat_id"] == call_id for each in self.open)

    def note_ending(self, call_id: str, how: str) -> "list[OpenPause]":
        ended = [each for each in self.open if each["outcome"] == "repeated" and each["repeat_id"] == call_id]
        for pause in ended:
            pause["ended"] = "" if how == "cancelled" else how
            self.open.remove(pause)
        return ended


def _exact_call(event: Event) -> str:
    """With its switches: the same command, now sent to the background, is another call."""
    switches = sorted(name for name, value in event.input.items() if value is True)
    return digest(Subject(event).identity(), *switches)
