"""A finding's symptom: how to tell from a later transcript that the mistake has happened again."""

import re
from collections import Counter

from lessonloop.core.capture.scan.mining.fixes import Fix
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.messages import SLOT
from lessonloop.core.capture.scan.mining.paths import ROOT, resolved, shown
from lessonloop.core.capture.scan.mining.predictors import common_head, regex_for, without_mentions
from lessonloop.core.store.findings import Table

_OCCASIONS = {"refusal": "refused", "hook": "tool_failed"}
_MOST_WORDINGS = 3
_GOOD_OUTPUT = "done"
_OTHER_COMMAND = "true"


def draft_symptom(group: Group, fix: Fix | None) -> Table | None:
    """Matches the error's own words, and the call too where they would fit other mistakes."""
    symptom: Table = {"on": _OCCASIONS[group.cause]} if group.cause in _OCCASIONS else {}
    about_the_call = _about_the_call(group)
    symptom |= {"tools": group.tools, **about_the_call}
    # A person will refuse the same call in other words next time.
    is_told_by_call = group.cases[0].call.step.by == "person" and about_the_call
    pattern = "" if is_told_by_call else _error_pattern(group)
    if pattern:
        symptom["pattern"] = pattern
    elif group.cause != "refusal":
        return None
    cases = [case for case in group.cases if re.search(pattern, case.error) and _has_call(symptom, case)]
    if not cases:
        return None
    fires = _example(min(cases, key=lambda case: len(case.call.step.text)))
    if pattern:
        worked = {"text": fix.text} if fix and fix.case.command and not fix.case.path else {}
        quiet = {**fires, **worked, "output": _GOOD_OUTPUT}
    else:
        quiet = {"tool": "shell", "text": _OTHER_COMMAND}
    return {**symptom, "fires": [fires], "quiet": [quiet]}


def _has_call(symptom: Table, case: Case) -> bool:
    text = shown(case.call.step.text or case.call.step.path)
    seen = without_mentions(text) if case.command and not symptom.get("raw") else text
    return bool(re.search(symptom.get("call_pattern", ""), seen))


def _about_the_call(group: Group) -> Table:
    if file := group.subject if group.cause == "path" else _only_file(group):
        names = map(regex_for, file.split("/")[-2:])
        return {"call_pattern": r"(?<![\w.-])" + r"[/\\]".join(names) + r"(?![\w.-])"}
    if group.cause == "refusal" and group.subject:
        return {"path": [group.subject, f"{group.subject}/**"]}
    if group.tools != ["shell"] or group.cause in ("rule", "folder"):
        return {}
    if group.predictor and (group.cause != "message" or not group.cases[0].message):
        return {"call_pattern": group.predictor.pattern, **({"raw": True} if group.predictor.raw else {})}
    head = common_head(list(group.commands.values()))
    if head and group.share(lambda case: " ".join(head) in shown(case.call.step.text)) > 0.8:
        return {"call_pattern": r"(?<![\w-])" + r"\s+".join(map(regex_for, head))}
    return {}


def _only_file(group: Group) -> str:
    """The same error about another file is another finding."""
    files = {resolved(case.call.step.path) for case in group.cases}
    is_about_it = len(files) == 1 and group.cause == "message" and group.cases[0].call.step.path
    return files.pop() if is_about_it else ""


def _example(case: Case) -> Table:
    step = case.call.step
    example = {"tool": step.kind or step.tool, "text": shown(step.text or step.path), "output": case.error}
    return {**example, "path": shown(step.path)} if step.path else example


def _error_pattern(group: Group) -> str:
    messages = [case.message for case in group.cases if case.message]
    if group.cause == "rule":
        # A rule's name can be a plain word, so the brackets around it are kept.
        cited = re.search(rf"[(\[]{re.escape(group.subject)}[)\]]", messages[0].line)
        return regex_for(cited[0]) if cited else rf"(?<![\w-]){regex_for(group.subject)}(?![\w-])"
    if group.cause == "hook":
        return r"(?i)\b(?:error|fail)"
    if group.cause == "folder" and group.share(lambda case: case.command[:1] == ("cd",)):
        # Other programs' words would fit every missing file.
        return r"(?i)\bcd:.*no such file"
    templates = Counter(message.template for message in messages).most_common(_MOST_WORDINGS)
    patterns = [_fixed_words(template) for template, count in templates if count >= len(messages) / 10]
    pattern = "|".join(dict.fromkeys(filter(None, patterns)))
    name = group.subject.rpartition("/")[2]
    if pattern and name and ROOT not in name and group.share(lambda case: name in case.error) > 0.8:
        return rf"(?m)^(?=.*{regex_for(name)}(?![\w-])).*(?:{pattern})"
    return pattern


def _fixed_words(template: str) -> str:
    parts = [part.strip(" :,.;()[]-") for part in template.split(SLOT)]
    return ".*".join(regex_for(part).replace(" ", r"\s+") for part in parts if len(part) > 1)
