"""All that one agent has done so far, kept small enough to store between two calls of the hook."""

import re
from dataclasses import dataclass, field
from typing import Any

from lessonloop.catalog.triggers.text import digest, normal_path
from lessonloop.core.base.storage import read_end
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, RUNNING, UNKNOWN, Act
from lessonloop.core.capture.claims.evidence.commands import acts_of
from lessonloop.core.capture.claims.evidence.outcomes import (
    BACKGROUND,
    DENIED,
    Ending,
    end_git,
    end_run,
    shown,
)
from lessonloop.core.capture.claims.evidence.steps import steps_of
from lessonloop.core.capture.claims.evidence.summaries import plain_end, summary_of
from lessonloop.core.capture.claims.model import RUN_KINDS
from lessonloop.core.clients.records import OwnCommand, Prompt, Record, TaskEnd, ToolResult

MOST_ACTS = 500
_RECENT_CALLS = 64
_LONGEST_COMMAND = 100_000
_NEWS = (
    r"(?i)\b(?:pass(?:es|ed|ing)|green|I(?:'ve| have)? (?:just )?(?:fixed|ran|committed|pushed|created)"
    r"|(?:прошл|проход|зел[её]н|исправил|починил|закоммитил|запушил))"
)
_BAN = (
    r"(?i)\b(?:don't|do not|never|without|no (?:tools|access|commands)|only|не \w+(?:й|йте|ть)\b|нельзя|без"
    r"|только)"
)
_DETACHES = r"(?<![&>|])&(?![&>])|\b(?:nohup|setsid|tmux|screen|crontab|Start-(?:Job|Process))\b|\s-d\b"


@dataclass
class Activity:
    acts: list[Act] = field(default_factory=list)
    is_whole: bool = True
    """It reaches back to the start of the conversation, with no gap."""
    has_prompt: bool = False
    calls_in_turn: int = 0
    last_outcome: str = ""
    was_refused: bool = False
    """Some call failed or was denied, or the person has forbidden something."""
    tasks: list[str] = field(default_factory=list)
    """The background calls that have not reported back."""
    may_wake: bool = False
    """Something was started or scheduled whose end we would not see."""
    recent_calls: list[str] = field(default_factory=list)
    last_call: str = ""
    last_prompt: str = ""

    def stored(self) -> dict[str, Any]:
        return {**vars(self), "acts": [vars(act) for act in self.acts]}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Activity":
        return cls(**{**stored, "acts": [Act(**act) for act in stored["acts"]]})

    def feed(self, record: Record) -> None:
        if isinstance(record, ToolResult):
            self._note_call(record)
        elif isinstance(record, TaskEnd):
            self._note_task(record)
        elif isinstance(record, OwnCommand):
            self.acts.append(Act("elsewhere", tool="person"))
        elif isinstance(record, Prompt) and record.source in ("person", "brief"):
            self._note_prompt(record)
        if len(self.acts) > MOST_ACTS:
            self.acts, self.is_whole = self.acts[-MOST_ACTS // 2 :], False

    def _note_prompt(self, prompt: Prompt) -> None:
        text = prompt.text[:20_000].replace("’", "'")
        self.acts.append(Act("prompt", at=prompt.at))
        if prompt.source == "person" and re.search(_NEWS, text) and self.last_call:
            self.acts.append(Act("elsewhere", tool="person"))
        self.was_refused |= bool(re.search(_BAN, text))
        self.has_prompt, self.calls_in_turn, self.last_prompt = True, 0, _name_of(prompt, text)

    def _note_task(self, task: TaskEnd) -> None:
        self.tasks = [call for call in self.tasks if call != task.call_id]
        own = [act for act in self.acts if act.call == task.call_id and task.call_id]
        for act in (act for act in own if act.outcome == RUNNING):
            (end_run if act.what in RUN_KINDS else end_git)(act, Ending(task.status, ""))
        if task.status is None and not any(act.command for act in own):
            self.acts.append(Act("elsewhere", tool="subagent"))

    def _note_call(self, result: ToolResult) -> None:
        event = result.call.event
        self.recent_calls = [*self.recent_calls[-_RECENT_CALLS:], event.call_id]
        if result.call.purpose == "report":
            return
        self.calls_in_turn += 1
        self.last_call, self.last_outcome = _name_of(result, event.call_id), result.outcome
        self.was_refused |= result.outcome != "returned"
        if result.task:
            self.tasks.append(event.call_id)
        acts = self._acts_of(result)
        for act in acts:
            act.at, act.call = result.call.at, event.call_id
            act.logs += (result.task.lower(),) if result.task else ()
        self.acts += acts

    def _acts_of(self, result: ToolResult) -> list[Act]:
        event = result.call.event
        if event.kind == "shell":
            return self._shell_acts(result)
        if event.kind == "write":
            outcome = {"returned": PASSED, "failed": FAILED, "denied": NOT_RUN}[result.outcome]
            line = {PASSED: "", FAILED: shown(result.output), NOT_RUN: "the call was denied"}[outcome]
            path, change = normal_path(event.path, event.cwd), (digest(event.old_text), digest(event.text))
            return [
                Act(
                    "write",
                    outcome,
                    shown(f"{event.tool} {event.path}"),
                    line,
                    targets=(path,),
                    change=change,
                )
            ]
        if result.call.purpose == "read_task" or event.path.lower().endswith(
            (".output", ".log", ".out", ".txt")
        ):
            return self._read_log(event.text, result.output) or (
                [Act("elsewhere")] if self._reads_a_subagent(result) else []
            )
        if result.outcome == "denied" or event.kind == "read" or result.call.purpose == "look":
            return []
        self.may_wake |= event.kind != "agent"
        return [Act("elsewhere", tool="subagent" if event.kind == "agent" else event.tool)]

    def _reads_a_subagent(self, result: ToolResult) -> bool:
        return result.call.purpose == "read_task" and "agent" in result.output[:300]

    def _shell_acts(self, result: ToolResult) -> list[Act]:
        event = result.call.event
        if len(event.text) > _LONGEST_COMMAND:
            return [Act("script")]
        status = DENIED if result.outcome == "denied" else BACKGROUND if result.task else result.status
        end = read_end(result.saved_output) if result.saved_output else ""
        output, is_complete = end or result.output, bool(end) or not result.is_cut
        steps = steps_of(event.text, normal_path(event.cwd), event.powershell)
        ending = Ending(status, plain_end(output), is_complete)
        acts = acts_of(steps, ending, event.text)
        self.may_wake |= bool(acts) and bool(re.search(_DETACHES, event.text))
        if not any(act.what in RUN_KINDS for act in acts):
            acts += self._read_log(event.text, output)
        return acts

    def _read_log(self, asked: str, output: str) -> list[Act]:
        """Output that is read afterwards ends the run that wrote it. Any other good news is hearsay."""
        runs = [act for act in self.acts if act.what in RUN_KINDS]
        if not runs:
            return []
        text, asked = plain_end(output), asked.lower()
        writer = next((act for act in reversed(runs) if any(log in asked for log in act.logs)), None)
        if writer and writer.outcome in (RUNNING, UNKNOWN):
            summary = summary_of(text, writer.what, writer.family)
            if summary.failure or summary.success:
                end_run(writer, Ending(None, text))
            return []
        if writer and writer.outcome == FAILED:
            return []
        failing = {act.what for act in runs[-20:] if act.outcome != PASSED}
        return (
            [Act("elsewhere", tool="log")]
            if any(summary_of(text, kind).ends_well for kind in failing)
            else []
        )


def _name_of(record: Record, fallback: str) -> str:
    return digest(record.id or f"{record.conversation} {fallback}", record.at)
