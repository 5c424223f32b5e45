"""How a finding reads: its title, its lesson and the question for its class."""

import re
from collections import Counter
from typing import NamedTuple

from lessonloop.core.capture.scan.mining.fixes import Fix, single_fix
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.capture.scan.mining.predictors import Feature, Predictor, common_head
from lessonloop.core.clients.past.commands import Command
from lessonloop.core.clients.past.judge import LABEL, LOCATION, SHELL_PREFIX

_LONGEST_IN_TITLE = 70
_LONGEST_QUOTE = 160
_LONGEST_QUESTION = 120
_ERROR_LABEL = re.compile(r"^(?:(?i:error|fatal):|error (?=[A-Z])|[×✖✗❌>] |\[\*\] )")
_REFUSERS = {"person": "The user", "permission": "A permission rule", "hook": "A hook"}


class Sentences(NamedTuple):
    """The question has no text from a tool's output in it, since it is put to the agent."""

    title: str
    expected: str
    got: str
    question: str
    workaround: str = ""


def sentences_of(group: Group, fix: Fix | None) -> Sentences:
    sentences = _without_a_fix(group)
    if not fix:
        return sentences
    is_short = 0 < len(fix.question) <= _LONGEST_QUESTION
    return sentences._replace(
        workaround=fix.sentence, question=fix.question if is_short else sentences.question
    )


def _without_a_fix(group: Group) -> Sentences:
    case, predictor = typical_case(group), group.predictor
    error = _plain(case.error)
    call = _call_name(group, predictor)
    if group.cause == "refusal":
        return _refusal(group, case, call, error)
    if group.cause == "rule":
        rule = group.subject
        words = error.replace(f"({rule})", "").replace(f"[{rule}]", "").removeprefix(rule).removesuffix(rule)
        words = words.strip(" :━").removeprefix("[*] ")
        words = f": {words}" if words != words.upper() and not error.startswith("= note") else ""
        return Sentences(
            f"New code keeps breaking the lint rule `{rule}`{_cut(words, _LONGEST_IN_TITLE)}",
            f"The agent expected its changes to pass {call}.",
            _sentence(f"They broke the rule `{rule}`{_cut(words, _LONGEST_QUOTE)}"),
            f"Does this change keep to the lint rule `{rule}`?",
            "It had to edit the code and run the linter again.",
        )
    if group.cause == "setup":
        return Sentences(
            f"{call} reports false errors, which go away when it is run in another way",
            f"The agent expected {call} to check by the project's own settings.",
            f"It reported “{_cut(error, _LONGEST_QUOTE)}”, which needed no edit.",
            f"Is {call} run from the folder, and with the settings, that the project uses?",
        )
    if group.cause == "hook":
        return Sentences(
            f"The repository's hook keeps stopping {call}",
            f"The agent expected {call} to go through.",
            f"The hook's checks failed, once with “{_cut(error, _LONGEST_QUOTE)}”.",
            f"Have you run the checks that the hook runs before {call}?",
            "Running those checks first saves the failed attempt.",
        )
    if group.cause == "folder":
        return Sentences(
            "Relative paths fail because the shell is in another folder",
            "The agent expected a relative path to start from the folder that it had in mind.",
            _sentence(f"The shell was in another folder, and answered “{_cut(error, _LONGEST_QUOTE)}”"),
            "Which folder is the shell in now, and does this relative path start there?",
            "An absolute path works from any folder.",
        )
    if group.cause == "path":
        return Sentences(
            f"The agent keeps looking for `{group.subject}`, which is not there",
            f"The agent expected to find `{group.subject}`.",
            "There was no such file or folder.",
            f"Have you checked that `{group.subject}` exists?",
        )
    is_mixed = group.share(lambda other: _template(other).split()[:3] == _template(case).split()[:3]) < 0.6
    fails = "fails in several ways, such as" if is_mixed and not predictor else "fails"
    return Sentences(
        f"{call[0].upper()}{call[1:]} {fails}: {_cut(error, _LONGEST_IN_TITLE)}",
        f"The agent expected {_whole_call(case, call)} to work.",
        f"It failed with “{_cut(error, _LONGEST_QUOTE)}”.",
        f"Can you do without {call}, which keeps failing here?"
        if predictor
        else f"Have you checked this call? {call[0].upper()}{call[1:]} keeps failing here.",
        _one_way_out(group),
    )


def _one_way_out(group: Group) -> str:
    best = single_fix(group)
    return f"Once, {best.sentence[0].lower()}{best.sentence[1:]}" if best else ""


def typical_case(group: Group) -> Case:
    """A short one with the most common message."""
    templates = Counter(map(_template, group.cases))

    def order(case: Case) -> tuple[int, bool, bool, int]:
        error = case.error
        return -templates[_template(case)], not error, group.subject not in error, len(error)

    return min(group.cases, key=order)


def _template(case: Case) -> str:
    return case.message.template if case.message else ""


def _refusal(group: Group, case: Case, call: str, reason: str) -> Sentences:
    is_heeded = (
        case.call.step.by == "hook" and group.share(lambda each: each.recovery.how != "unknown") >= 0.5
    )
    who = _REFUSERS.get(case.call.step.by, _REFUSERS["permission"])
    # The title and the lesson are read by the person, and the question by the agent.
    keeps, refused = ("You keep", "You") if case.call.step.by == "person" else (f"{who} keeps", who)
    return Sentences(
        f"{keeps} refusing {call}" + (f": {_cut(reason, _LONGEST_IN_TITLE)}" if reason else ""),
        f"The agent expected {call} to be allowed.",
        f"{refused} refused it" + (f", saying “{_cut(reason, _LONGEST_QUOTE)}”." if reason else "."),
        f"{who} has refused {call} before. Is it wanted now, and in this form?",
        "The call went through once the agent did what the hook asks." if is_heeded else "",
    )


def _call_name(group: Group, predictor: Predictor | None) -> str:
    commands = list(group.commands.values())
    if commands and group.cause in ("rule", "setup", "hook"):
        return Predictor(common_head(commands)).name
    if predictor:
        return _as_typed(predictor, commands).name
    if len(commands) > len(group.cases) / 2:
        head = common_head(commands)
        if group.share(lambda case: case.command and shown(case.command[0]) == head[0]) < 0.5 or head == (
            "echo",
        ):
            return "a shell command"
        # What the error names or the agent takes out is part of the mistake, if most of the calls have it.
        flags = [word for word in group.change.removed[:1] if word.startswith("-") and not group.change.added]
        for word in filter(None, [group.subject, *flags]):
            if word not in head and sum(word in " ".join(each) for each in commands) > len(commands) / 2:
                return _as_typed(Predictor(head, Feature(f"`{shown(word)}`", "", word)), commands).name
        return Predictor(head).name
    step = group.cases[0].call.step
    if group.cause == "refusal" and step.path:
        place = group.subject or _common_folder([shown(case.call.step.path) for case in group.cases])
        return f"`{step.tool}` on `{place}`" if place else f"`{step.tool}`"
    return f"the `{step.tool}` tool"


def _as_typed(predictor: Predictor, commands: list[Command]) -> Predictor:
    """`npm run --fix` would be a wrong name for `npm run lint -- --fix`."""
    feature = predictor.feature
    if not feature or not feature.phrase.startswith("`-") or len(predictor.head) > 2:
        return predictor
    following = {each[len(predictor.head)] for each in commands if each[len(predictor.head) :]}
    if any(word.startswith("-") for word in following):
        return predictor
    return predictor._replace(feature=feature._replace(phrase=f"the flag {feature.phrase}"))


def _common_folder(paths: list[str]) -> str:
    columns = zip(*(path.replace("\\", "/").split("/") for path in paths), strict=False)
    shared = []
    for names in columns:
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return "/".join(shared)


def _whole_call(case: Case, name: str) -> str:
    text = shown(" ".join(case.command))
    return f"`{text}`" if text and len(text) <= _LONGEST_IN_TITLE and not {"\n", "`"} & set(text) else name


def _plain(error: str) -> str:
    """Without the label, the place and the word `error` before it."""
    if label := LABEL.match(error):
        error = error[label.end() :]
    if shell := SHELL_PREFIX.match(error):
        error = error[shell.end() :]
    elif located := LOCATION.search(error):
        error = error[located.end() :]
    return " ".join(_ERROR_LABEL.sub("", error).split()).rstrip(".:")


def _cut(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    kept = text[:limit].rpartition(" ")[0] if " " in text[limit // 2 : limit] else text[:limit]
    return kept.rstrip(" ,:;") + "…" + ("`" if kept.count("`") % 2 else "")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "…")) else f"{text}."
