"""All that one agent has done so far, kept small enough to store between two calls of the hook."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.base.storage import read_end
from lessonloop.core.capture.claims.acts import FAILED, NOT_RUN, PASSED, RUNNING, UNKNOWN, Act, changes_code
from lessonloop.core.capture.claims.checks import NamedChecks
from lessonloop.core.capture.claims.commands import ShellStep, path_in, steps_of
from lessonloop.core.capture.claims.model import RUN_KINDS, words_in
from lessonloop.core.capture.claims.outcomes import Output, acts_of_line, end_run
from lessonloop.core.capture.claims.summaries import last_lines, plain_end, summary_of
from lessonloop.core.clients.records import Compaction, OwnCommand, Prompt, Record, TaskEnd, ToolResult

MOST_ACTS = 500
_RECENT_CALLS = 64
_LONGEST_COMMAND = 20_000
_QUOTED_WHOLE = 120
_ONLY_READS = re.compile(
    r"(?i)review|explor|research|investigat|search|analy[sz]|read-only|(?:not|n't) (?:edit|modify)|ревью"
    r"|изучи|найди"
)
_RUNS_THINGS = re.compile(r"(?i)run|exec|eval|shell|bash|command|terminal|test|lint|build|check")
_NEWS = re.compile(
    r"(?i)\b(?:passed\b|(?:is|are|all) (?:now )?(?:green|passing)\b|I(?:'ve| have)? (?:just )?(?:fixed|ran"
    r"|committed|pushed|created)|прошл|зел[её]н|исправил|починил|закоммитил|запушил)"
)
_BAN = re.compile(
    r"(?i)\b(?:don't|do not|never|without|no (?:tools|access|commands)|only|не \w+(?:й|йте|ть)\b|нельзя|без"
    r"|только)"
)
_DETACHES = re.compile(
    r"(?<![&>|])&(?![&>])|\b(?:nohup|setsid|tmux|screen|crontab|Start-(?:Job|Process))\b|\s-d\b"
)


@dataclass
class Activity:
    named: NamedChecks = field(default_factory=dict)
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
    sees_subagents: bool = False
    """Their calls are in this transcript."""
    recent_calls: list[str] = field(default_factory=list)
    last_call: str = ""
    last_prompt: str = ""

    def stored(self) -> dict[str, Any]:
        fresh = {act: dict(_masked(tuple(vars(act).items()))) for act in self.acts if not act.is_masked}
        return {**vars(self), "acts": [fresh.get(act, vars(act)) | {"is_masked": True} for act in self.acts]}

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
        elif isinstance(record, Compaction) and not self.last_call:
            self.is_whole = False  # It goes on from another transcript.
        elif isinstance(record, Prompt) and record.source in ("person", "command", "brief"):
            self._note_prompt(record)
        if len(self.acts) > MOST_ACTS:
            self.acts, self.is_whole = self.acts[-MOST_ACTS // 2 :], False

    def feed_from_subagent(self, record: Record) -> None:
        """Its edits and runs are the conversation's too."""
        if isinstance(record, ToolResult):
            acts = self._acts_of(record)
            self.acts += acts
            self.sees_subagents = True

    def _note_prompt(self, prompt: Prompt) -> None:
        text = prompt.text[:20_000].replace("’", "'")
        self.acts.append(Act("prompt", at=prompt.at))
        if _NEWS.search(text) or summary_of(plain_end(text)).successes:
            self.acts.append(Act("elsewhere", tool="person"))
        self.was_refused |= bool(_BAN.search(text))
        self.has_prompt, self.calls_in_turn, self.last_prompt = True, 0, _name_of(prompt, text)

    def _note_task(self, task: TaskEnd) -> None:
        self.tasks = [call for call in self.tasks if call != task.call_id]
        own = [act for act in self.acts if act.call == task.call_id]
        for act in own:
            if act.outcome == RUNNING:
                act.outcome = UNKNOWN
                if act.what in RUN_KINDS and act.owns_status and (task.status == 0 or len(own) == 1):
                    end_run(act, summary_of(""), task.status)
        self.acts += [replace(act) for act in own if act.what == "elsewhere"]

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
        for act in self._acts_of(result):
            act.at, act.call = result.call.at, event.call_id
            if event.kind == "shell" and len(event.text) <= _QUOTED_WHOLE:
                act.command = event.text
            if result.task and act.what in RUN_KINDS:
                act.paths += (result.task.lower(),)
            self.acts.append(act)

    def _acts_of(self, result: ToolResult) -> list[Act]:
        event, folder = result.call.event, path_in("", result.call.event.cwd)
        if event.kind == "write":
            return self._writes(result, folder)
        if event.kind == "agent":
            may_edit = not (self.sees_subagents or _ONLY_READS.search(event.text[:400]))
            return [Act("elsewhere", command="a subagent", changes_code=may_edit)]
        if event.kind == "shell":
            steps = steps_of(event.text[:_LONGEST_COMMAND], folder, event.powershell)
            acts = acts_of_line(steps, _output_of(result), self.named)
            self.may_wake |= bool(acts and _DETACHES.search(event.text))
            if not any(act.what in RUN_KINDS for act in acts):
                self._read_log(event.text, result)
            return acts
        if self._read_log(f"{event.path} {event.text[:500]}", result) or event.kind == "read":
            return []
        if result.call.purpose == "read_task":
            return [Act("elsewhere", tool="subagent")]
        if result.outcome == "denied" or result.call.purpose == "look":
            return []
        # A tool that runs things is taken as a script of that name, and as the commands in its input.
        self.may_wake = True
        if not _RUNS_THINGS.search(event.tool):
            return [Act("script")]
        output = _output_of(result)._replace(status=None, is_cut=False)
        name = "_".join(words_in(event.tool)[-2:])
        itself = ShellStep([name, *event.text[:200].split()], event.tool, folder, ";", [])
        steps = [*steps_of(event.text[:2000], folder), itself]
        printed = summary_of(output.text)
        if not (printed.successes or printed.failures):
            steps = steps[-1:]
        runs = [act for act in acts_of_line(steps, output, self.named) if act.what in RUN_KINDS]
        return [replace(run, outcome=run.outcome if run.line else UNKNOWN) for run in runs] or [Act("script")]

    def _writes(self, result: ToolResult, folder: str) -> list[Act]:
        event, acts = result.call.event, []
        outcome = {"returned": PASSED, "failed": FAILED}.get(result.outcome, NOT_RUN)
        line = {PASSED: "", FAILED: result.output[:1000], NOT_RUN: "the call was denied"}[outcome]
        for path, new, old, _ in event.files or [(event.path, event.text, event.old_text, None)]:
            act = Act("write", outcome, f"{event.tool} {path}", line, folder=folder)
            act.tool = digest(path, old, new)
            act.paths, act.changes_code = (path_in(folder, path),), changes_code(path.lower(), old, new)
            last = next((each for each in reversed(self.acts) if each.what == "write"), None)
            if last and outcome == PASSED and last.tool == digest(path, new, old):
                # The code was broken on purpose, to see a test fail, and is now as it was.
                at = self.acts.index(last)
                self.acts[at:] = [each for each in self.acts[at:] if each.what not in RUN_KINDS]
                last.changes_code = act.changes_code = False
            acts.append(act)
        return acts

    def _read_log(self, asked: str, result: ToolResult) -> bool:
        """Output that is read afterwards ends the runs that wrote it."""
        asked = asked.lower()
        runs = (act for act in self.acts[-100:] if act.what in RUN_KINDS)
        writers = [run for run in runs if any(log != "null" and log in asked for log in run.paths)]
        for run in writers:
            if run.call == writers[-1].call and (run.outcome in (RUNNING, UNKNOWN) or not run.line):
                text = plain_end(result.output)
                summary = summary_of(text)
                if run.what in summary.successes or run.what in summary.failures:
                    end_run(run, summary, None)
                    run.names, run.is_masked = run.names[:2000] + last_lines(text), False
        return bool(writers)


def _output_of(result: ToolResult) -> Output:
    end = read_end(result.saved_output) if result.saved_output else ""
    instead = {"denied": NOT_RUN, "cancelled": UNKNOWN}.get(result.outcome, RUNNING if result.task else "")
    return Output(plain_end(end or result.output), result.status, result.is_cut and not end, instead)


def _masked(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_masked, value))
    return mask(value) if isinstance(value, str) and value else value


def _name_of(record: Record, fallback: str) -> str:
    return digest(record.id or f"{record.conversation} {fallback}", record.at)
