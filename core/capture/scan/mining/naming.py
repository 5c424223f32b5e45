"""What the calls and the errors of a group have in common, in few words."""

import posixpath
import re
from collections import Counter

from lessonloop.core.capture.phrases import phrase
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.paths import resolved, shown
from lessonloop.core.capture.scan.mining.predictors import Feature, Predictor, common_head, heads_of
from lessonloop.core.clients.past.commands import Command
from lessonloop.core.clients.past.judge import LABEL, LOCATION, SHELL_PREFIX

_GAP = "…"
_MOST = 0.6
_SHORT_NAME = 16
_ERROR_LABEL = re.compile(r"^(?:(?i:error|fatal):|error (?=[A-Z])|[×✖✗❌>] |\[\*\] )")
_LOOSE_END = re.compile(rf"(?: [(\[][^)\]]*{_GAP}[^)\]]*[)\]]?|[ :,;]+{_GAP}|[ :,;.])+$")


def typical_case(group: Group) -> Case:
    """A short one with the most common message and command."""
    templates = Counter(map(_template, group.cases))
    head = common_head(list(group.commands.values()))

    def order(case: Case) -> tuple[int, bool, bool, bool, int]:
        error, has_head = case.error, bool(case.command) and head in heads_of(case.command)
        return (
            -templates[_template(case)],
            not error or _GAP in error,
            not has_head,
            group.subject not in error,
            len(error),
        )

    return min(group.cases, key=order)


def _template(case: Case) -> str:
    """A refusal may be grouped by its call alone, and then its reason stands for the message."""
    return case.message.template if case.message else case.error


def has_one_error(group: Group) -> bool:
    openings = Counter(tuple(_template(case).split()[:3]) for case in group.cases)
    return max(openings.values()) >= _MOST * len(group.cases)


def plain(error: str) -> str:
    """Without the label, the place and the word `error` before it."""
    if label := LABEL.match(error):
        error = error[label.end() :]
    if shell := SHELL_PREFIX.match(error):
        error = error[shell.end() :]
    elif located := LOCATION.search(error):
        error = error[located.end() :]
    return " ".join(_ERROR_LABEL.sub("", error).split()).rstrip(".:")


def in_general(typical: str, others: list[str]) -> str:
    """The words of `typical` that most of the `others` have too, so that no one instance stands for all."""
    counts = Counter(word for each in others for word in set(each.split()))
    words = [word if counts[word] >= _MOST * len(others) else _gap_for(word) for word in typical.split()]
    text = re.sub(rf"{_GAP}(?: {_GAP})+", _GAP, " ".join(words))
    general = _LOOSE_END.sub("", text)
    # "Diff in" needs its gap, and a bare gap says nothing.
    is_cut_short = general != text and re.search(r"\b(?:in|of|to|for|with|the|a|named?|at|by)$", general)
    return f"{general} {_GAP}" if is_cut_short else general if general.strip(f" {_GAP}") else typical


def _gap_for(word: str) -> str:
    """A bracket whose other half is in another word stays."""
    more = word.count("(") - word.count(")")
    return f"({_GAP}" if more > 0 else f"{_GAP})" if more < 0 else _GAP


def usual_error(group: Group) -> str:
    typical = typical_case(group)
    alike = [case for case in group.cases if _template(case).split()[:2] == _template(typical).split()[:2]]
    by_conversation = {case.call.conversation: plain(case.error) for case in alike if _GAP not in case.error}
    general = in_general(plain(typical.error), list(by_conversation.values()))
    names = Counter(
        name for case in alike if case.message and case.blames_call for name in case.message.names[:1]
    )
    shortest = [
        f"`{name}`" for name, _ in names.most_common(3) if len(name) < _SHORT_NAME and name not in general
    ]
    return f"{general} ({', '.join(shortest)})" if len(shortest) > 1 and _GAP not in general else general


def meaning_of_rule(group: Group) -> str:
    """What the linter says of it. Some say that on a line of its own."""
    rule = group.subject
    said = {}
    for case in group.cases:
        words = plain(case.error).replace(f"({rule})", "").replace(f"[{rule}]", "")
        words = words.removeprefix(rule).removesuffix(rule).strip(" :━").removeprefix("[*] ")
        if words != words.upper() and not words.startswith("= note"):
            said[case.call.conversation] = words
    if said:
        opening = Counter(each.split()[0] for each in said.values()).most_common(1)[0][0]
        alike = [each for each in said.values() if each.split()[0] == opening]
        return max(
            (in_general(each, alike) for each in alike[:10]), key=lambda each: len(each.replace(_GAP, ""))
        )
    # The last of the other lines only sums up.
    beside = [
        each
        for case in group.cases
        for each in case.call.causes[:-1]
        if not (each.is_about_layout or each.rule)
    ]
    for template, count in Counter(each.template for each in beside).most_common(1):
        if count > _MOST * len(group.cases):
            lines = [plain(shown(each.line)) for each in beside if each.template == template]
            return in_general(lines[0], lines)
    return ""


def call_name(group: Group) -> str:
    commands = list(group.commands.values())
    if len(commands) <= len(group.cases) / 2:
        return _tool_name(group)
    head = common_head(commands)
    if group.cause in ("rule", "setup", "hook"):
        return Predictor(head).name
    if group.predictor:
        return _as_typed(group.predictor, commands).name
    if group.share(lambda case: case.command and shown(case.command[0]) == head[0]) < 0.5 or head == (
        "echo",
    ):
        return phrase("a shell command")
    # What the error names or the agent takes out is part of the mistake, if most of the calls have it.
    flags = [word for word in group.change.removed[:1] if word.startswith("-") and not group.change.added]
    for word in filter(None, [group.subject, *flags]):
        if word not in head and sum(word in " ".join(each) for each in commands) > len(commands) / 2:
            return _as_typed(Predictor(head, Feature(f"`{shown(word)}`", "")), commands).name
    return Predictor(head).name


def _as_typed(predictor: Predictor, commands: list[Command]) -> Predictor:
    """`npm run --fix` would be a wrong name for `npm run lint -- --fix`."""
    feature, length = predictor.feature, len(predictor.head)
    if not feature or not feature.phrase.startswith("`-") or length > 2:
        return predictor
    if any(word.startswith("-") for each in commands for word in each[length : length + 1]):
        return predictor
    return predictor._replace(feature=feature._replace(phrase=phrase("the flag {flag}", flag=feature.phrase)))


def _tool_name(group: Group) -> str:
    step = group.cases[0].call.step
    paths = [resolved(case.call.step.path) for case in group.cases]
    if step.path and group.cause == "refusal":
        is_inside = not any(path.startswith("/") for path in paths)
        place = group.subject or (posixpath.commonpath(paths) if is_inside else "")
        return phrase("`{tool}` on `{place}`", tool=step.tool, place=place) if place else f"`{step.tool}`"
    if step.path and len(set(paths)) == 1:
        return phrase("`{tool}` on `{place}`", tool=step.tool, place=paths[0])
    folders = {posixpath.basename(posixpath.dirname(path)) for path in paths}
    if len(folders) == 1 and (folder := folders.pop()):
        return phrase("`{tool}` on files in `{folder}`", tool=step.tool, folder=folder)
    return phrase("the `{tool}` tool", tool=step.tool)
