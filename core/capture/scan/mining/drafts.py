"""A finding's trigger and symptom, with real calls as their examples."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.core.capture.scan.mining.fixes import Fix
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.history import History
from lessonloop.core.capture.scan.mining.messages import SLOT
from lessonloop.core.capture.scan.mining.paths import ROOT, resolved, shown
from lessonloop.core.capture.scan.mining.predictors import Predictor, Trials, common_head, escaped
from lessonloop.core.clients import known_tools
from lessonloop.core.store.findings import Table

_EXAMPLES = 2
_EXAMPLES_TRIED = 4
_DEAR_SECONDS = 60
_DEAR_CALLS = 4
_LONGEST_PATTERN = 90


def draft_trigger(
    group: Group, predictor: Predictor | None, fix: Fix | None, history: History, trials: Trials
) -> Table | None:
    """A pause costs a turn, as the failure does. It pays only with the fix in it, or if failing is dear."""
    if not (fix or _is_dear(group)):
        return None
    if predictor:
        conditions = _on_command(group, predictor, fix, history, trials)
    elif group.cause == "path" and group.subject not in history.paths[group.projects[0]]:
        conditions = _on_path(group, fix, history)
    else:
        return None
    trigger: Table = {"on": "before_tool", "mode": "pause", **conditions}
    # The hook reads commands more exactly than mining does, so it has the last word on each example.
    tried = [trial for trial in try_examples(trigger, known_tools()) if trial.ok]
    for key in ("fires", "quiet"):
        numbers = [each.example.number for each in tried if each.example.should_fire == (key == "fires")]
        trigger[key] = [trigger[key][number - 1] for number in numbers[:_EXAMPLES]]
    if not (trigger["fires"] and trigger["quiet"]):
        return None
    return {**trigger, "hint": fix.sentence} if fix else trigger


def _is_dear(group: Group) -> bool:
    def is_dear(case: Case) -> bool:
        recovery = case.recovery
        return (
            case.call.step.by == "person"
            or recovery.seconds >= _DEAR_SECONDS
            or recovery.calls >= _DEAR_CALLS
        )

    return group.share(is_dear) >= 0.5


def _on_command(
    group: Group, predictor: Predictor, fix: Fix | None, history: History, trials: Trials
) -> Table:
    conditions: Table = {"tools": ["shell"], "pattern": predictor.pattern}
    if predictor.cure:
        conditions["unless_text"] = predictor.unless
    if predictor.raw:
        conditions["raw"] = True
    others = [project for project in history.shell if project not in group.projects]
    if any(step.how == "fine" for step in trials.matched(predictor, others)):
        conditions["projects"] = group.projects
    near = trials.near(predictor.head, group.projects) + trials.near(predictor.head[:1], group.projects)
    alike = _shortest(
        step.text for step in near[:200] if step.how == "fine" and not predictor.matches(step.text)
    )
    any_fine = (step.text for step in history.shell[group.projects[0]][:50] if step.how == "fine")
    quiet = [fix.text] if fix else []
    conditions["fires"] = _shortest(step.text for step in group.commands if predictor.matches(step.text))
    conditions["quiet"] = list(dict.fromkeys(quiet + (alike or _shortest(any_fine))))
    return conditions


def _on_path(group: Group, fix: Fix | None, history: History) -> Table:
    steps = [case.call.step for case in group.cases if case.call.step.path]
    tools = [tool for tool, _ in Counter(step.kind or step.tool for step in steps).most_common()]
    globs = [group.subject]
    if any(case.path != group.subject for case in group.cases):
        globs.append(f"{group.subject}/**")
    fine = [path for tool, path in islice(history.uses[group.projects[0]], 50) if tool == "read"]
    # A relative glob fits at any depth, so it would also stop a call for a real file of the same name.
    is_ambiguous = any(f"/{group.subject}/" in f"/{each}/" for each in history.paths[group.projects[0]])
    return {
        "tools": tools or ["read"],
        "path": globs,
        "fires": [] if is_ambiguous else _shortest(resolved(step.path) for step in steps),
        "quiet": ([fix.text] if fix else [])
        + _shortest(path for path in map(resolved, fine) if path in history.paths[group.projects[0]]),
    }


def _shortest(texts: Iterable[str]) -> list[str]:
    return sorted(set(map(shown, texts)) - {""}, key=lambda text: (len(text), text))[:_EXAMPLES_TRIED]


def draft_symptom(group: Group, predictor: Predictor | None, fix: Fix | None) -> Table | None:
    """Matches the error's own words where the cases share them, and the call where they do not suffice."""
    steps = [case.call.step for case in group.cases]
    tools = [tool for tool, _ in Counter(step.kind or step.tool for step in steps).most_common()]
    pattern = _error_pattern(group)
    symptom: Table = {"tools": tools}
    if tools == ["shell"] and group.cause not in ("rule", "folder", "path"):
        head = common_head(list(group.commands.values()))
        if predictor and not predictor.raw and not pattern:
            symptom["call_pattern"] = predictor.pattern
        elif head and group.share(lambda case: " ".join(head) in shown(case.call.step.text)) > 0.9:
            symptom["call_pattern"] = r"\s+".join(map(escaped, head))
    elif group.cause == "path":
        symptom["call_pattern"] = r"[/\\]".join(map(escaped, group.subject.split("/")[-2:]))
    if not pattern and (group.cause != "refusal" or "call_pattern" not in symptom):
        return None
    if pattern:
        symptom["pattern"] = pattern
    shown_by = [case for case in group.cases if not pattern or re.search(pattern, error_of(case))]
    examples = [_example(case) for case in sorted(shown_by, key=lambda case: len(case.call.step.text))]
    wanted = symptom.get("call_pattern", "")
    symptom["fires"] = [each for each in examples if re.search(wanted, each["text"])][:1]
    if not symptom["fires"]:
        return None
    if pattern:
        worked = {"text": fix.text} if fix and fix.case.command and not fix.case.path else {}
        symptom["quiet"] = [{**symptom["fires"][0], **worked, "output": "done"}]
    return symptom


def error_of(case: Case) -> str:
    return shown(case.message.line if case.message else "".join(case.call.step.errors[:1]))


def _example(case: Case) -> Table:
    step = case.call.step
    example = {
        "tool": step.kind or step.tool,
        "text": shown(step.text or step.path),
        "output": error_of(case),
    }
    return {**example, "path": shown(step.path)} if step.path else example


def _error_pattern(group: Group) -> str:
    if group.cause == "rule":
        return rf"(?<![\w-]){escaped(group.subject)}(?![\w-])"
    messages = [case.message for case in group.cases if case.message]
    templates = Counter(message.template for message in messages).most_common(3)
    patterns = [_template_pattern(template) for template, count in templates if count >= len(messages) / 5]
    pattern = "|".join(dict.fromkeys(filter(None, patterns)))
    if group.cause == "message" and group.subject and pattern and ROOT not in group.subject:
        return rf"(?m)^(?=.*{escaped(group.subject)}(?![\w-])).*(?:{pattern})"
    return pattern


def _template_pattern(template: str) -> str:
    """Its fixed words, up to the end of its first sentence."""
    sentence = re.split(r"(?<=\w)\. ", template)[0][:_LONGEST_PATTERN]
    parts = [part.strip(" :,.;()[]") for part in sentence.split(SLOT)]
    return ".*".join(r"\s+".join(map(escaped, part.split())) for part in parts if len(part) > 2).replace(
        r"\s+", " +"
    )
