"""The hook protocol that all clients took from Claude Code. Each subclass holds only what differs.

This module loads on every tool call, so it imports next to nothing.
"""

import os

from lessonloop.catalog.triggers.event import TOOL_EVENTS, Event
from lessonloop.core.clients.client import Call, Client, HookAnswer
from lessonloop.core.clients.tools import Fields, flattened, string

NEXT_CALL = ""
"""The key of held words that go with whichever call can carry them first."""
_OUR_WORDS = ("[lessonloop ", "lessonloop: ")
_STATUS = "Exit code "


class Result:
    """Of a tool call. `status` is a command's exit status, and `has_failed` is for any tool."""

    def __init__(self, output: str, status: object = None, *, has_failed: bool = False) -> None:
        self.output = output
        self.status = status if isinstance(status, int) else 0
        self.has_failed = has_failed or self.status != 0

    @property
    def text(self) -> str:
        """For triggers: a failed command reads the same in every client."""
        return f"{_STATUS}{self.status}\n{self.output}" if self.status else self.output

    @classmethod
    def of(cls, event: Event) -> "Result":
        """The result that an example stands for."""
        heading, _, rest = event.text.partition("\n")
        if event.on != "tool_failed" or event.kind != "shell":
            return cls(event.text, has_failed=event.on == "tool_failed")
        status = number_after(heading, _STATUS) if heading.startswith(_STATUS) else None
        return cls(rest, status) if status else cls(event.text, 1)


def number_after(text: str, words: str) -> int | None:
    """The whole number that follows the last `words` in `text`."""
    _, found, rest = text.rpartition(words)
    rest = rest[:12].lstrip()
    try:
        return int(rest[: len(rest) - len(rest.lstrip("-0123456789"))]) if found else None
    except ValueError:
        return None


class CommonClient(Client):
    holds_notes_before_tool = False
    """It drops a note that is given before a tool call, so the note goes with the call's result."""
    can_rewrite_briefs = True

    # Payloads.

    def read_call(self, payload: Fields) -> Call | None:
        kind = self.kind_of(payload)
        if not kind:
            return None
        call = Call(kind, payload)
        self.read_origin(call)
        if kind in TOOL_EVENTS:
            self.read_tool_call(call)
        elif kind == "prompt":
            text = self.read_prompt(call)
            # A subagent's brief and our own words, sent back at a stop, are no prompts of the person's.
            if call.agent or text.startswith(_OUR_WORDS):
                return None
            call.event = Event(kind, text=text, cwd=call.folder)
            call.releases = (NEXT_CALL,) if self.holds_notes_before_tool else ()
        elif kind == "stop":
            call.report, call.reporter = self.read_report(call), call.agent
            continued = bool(payload.get("stop_hook_active") or payload.get("loop_count"))
            call.event = Event(kind, text=call.report, cwd=call.folder, continued=continued)
            call.is_planning = payload.get("permission_mode") == "plan"
        return call

    def kind_of(self, payload: Fields) -> str:
        """Empty for what is of no concern to us."""
        kind = self.hook_events.get(string(payload.get("hook_event_name")), "")
        return "compaction" if kind == "session_start" and payload.get("source") == "compact" else kind

    def read_origin(self, call: Call) -> None:
        """Which conversation, agent and folder the call comes from."""
        payload = call.payload
        call.session, call.agent = string(payload.get("session_id")), string(payload.get("agent_id"))
        call.start_folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
        call.folder = string(payload.get("cwd")) or call.start_folder
        call.transcript = string(payload.get("agent_transcript_path") or payload.get("transcript_path"))

    def read_prompt(self, call: Call) -> str:
        return string(call.payload.get("prompt"))

    def read_report(self, call: Call) -> str:
        return string(call.payload.get("last_assistant_message"))

    def read_tool_call(self, call: Call) -> None:
        payload = call.payload
        call.event = event = self.tool_event(
            string(payload.get("tool_name")), payload.get("tool_input"), call.folder
        )
        event.call_id = string(payload.get("tool_use_id"))
        if workdir := string(event.input.get(self.tools.workdir)) if event.kind == "shell" else "":
            event.cwd = os.path.normpath(os.path.join(event.cwd, workdir))
        key = event.call_id or event.tool
        if call.kind == "before_tool":
            call.brief = event.text if event.kind == "agent" and self.can_rewrite_briefs else ""
            call.hold_as = key if self.holds_notes_before_tool else None
            return
        result = self.read_result(call, event)
        call.kind = "tool_failed" if result.has_failed else call.kind
        event.on, event.text = call.kind, result.text
        call.releases = (NEXT_CALL, key) if self.holds_notes_before_tool else ()
        if call.kind == "after_tool":
            self.read_subagent_report(call, event)

    def read_result(self, call: Call, event: Event) -> Result:
        return Result(string(call.payload.get("error")) or flattened(call.payload.get("tool_response")))

    def read_subagent_report(self, call: Call, event: Event) -> None:
        """From a tool call that has ended well."""
        if event.kind == "agent":
            call.report, call.reporter = event.text, "unknown"

    # Answers.

    def write_answer(self, call: Call, answer: HookAnswer) -> bytes:
        """Nothing at all when there is nothing to say. Clients drop JSON that has any text before it."""
        said = "\n".join(answer.denials + answer.notes)
        if not (said or answer.brief):
            return b""
        import json

        if call.kind in ("stop", "turn_ended"):
            fields = self.sending_back(call, said, is_denial=bool(answer.denials))
        elif answer.denials and call.kind == "before_tool":
            fields = self.denying(call, said)
        else:
            new_input = {**call.payload["tool_input"], "prompt": answer.brief} if answer.brief else None
            fields = self.adding(call, said, new_input)
        return json.dumps(fields).encode()

    def denying(self, call: Call, reason: str) -> Fields:
        return nested(call, permissionDecision="deny", permissionDecisionReason=reason)

    def adding(self, call: Call, note: str, new_input: Fields | None) -> Fields:
        return nested(call, additionalContext=note, updatedInput=new_input)

    def sending_back(self, call: Call, reason: str, *, is_denial: bool) -> Fields:
        return {"decision": "block", "reason": reason}

    # Examples, for `trigger verify`.

    def payload_of(self, event: Event) -> Fields | None:
        payload: Fields = {"hook_event_name": self.event_name(event.on), "cwd": event.cwd}
        if event.on == "prompt":
            return payload | {"prompt": event.text}
        if event.on == "stop":
            return payload | self.report_fields(event.text)
        if (call := self.tools.call_of(event)) is None:
            return None
        payload |= {"tool_name": call[0], "tool_input": call[1], "tool_use_id": event.call_id}
        if event.on == "before_tool":
            return payload
        fields = self.result_fields(event, Result.of(event))
        return fields and payload | {"hook_event_name": self.event_name("after_tool")} | fields

    def event_name(self, kind: str) -> str:
        return next((name for name, each in self.hook_events.items() if each == kind), "")

    def report_fields(self, report: str) -> Fields:
        return {"last_assistant_message": report, "stop_hook_active": False}

    def result_fields(self, event: Event, result: Result) -> Fields | None:
        """The counterpart of `read_result`. None if the client would not report this result."""
        raise NotImplementedError

    def failure_fields(self, result: Result) -> Fields:
        return {"hook_event_name": self.event_name("tool_failed"), "error": result.text}

    def denial_of(self, event: Event) -> Fields | None:
        return None

    def release_of(self, event: Event) -> Fields | None:
        """The call's own result, or after any other event the result of the next call."""
        payload = self.payload_of(event)
        call = self.read_call(payload) if payload else None
        if call is None or call.hold_as is None:
            return None
        if event.on != "before_tool":
            return self.payload_of(Event("after_tool", tool="Glob", cwd=event.cwd))
        ended = Event(**{name: getattr(event, name) for name in Event.__slots__})
        ended.on, ended.text = "after_tool", ""
        return self.payload_of(ended)

    def effect_of(self, answer: bytes) -> tuple[bool, str]:
        import json

        try:
            fields = dict(json.loads(answer))
        except (ValueError, TypeError):
            return False, ""
        fields |= fields.pop("hookSpecificOutput", {})
        is_denied = "deny" in (fields.get(name) for name in ("permissionDecision", "decision", "permission"))
        return is_denied, flattened(fields)


def nested(call: Call, **fields: object) -> Fields:
    """Empty fields are left out: Codex ignores a whole answer that has one which it does not expect."""
    given = {name: value for name, value in fields.items() if value}
    return {"hookSpecificOutput": {"hookEventName": call.payload["hook_event_name"], **given}}
