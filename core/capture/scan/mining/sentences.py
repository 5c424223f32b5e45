"""How a finding reads: its title, its lesson and the question for its class."""

import re
from typing import NamedTuple

from lessonloop.core.capture.scan.mining.fixes import Fix, single_fix
from lessonloop.core.capture.scan.mining.groups import Group
from lessonloop.core.capture.scan.mining.naming import (
    call_name,
    has_one_error,
    meaning_of_rule,
    plain,
    typical_case,
    usual_error,
)
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.store.findings import Source

_LONGEST_IN_TITLE = 80
_LONGEST_QUOTE = 200
_LONGEST_QUESTION = 120
_REFUSERS = {"person": "The user", "permission": "A permission rule", "hook": "A hook"}


class Sentences(NamedTuple):
    """The question has no text from a tool's output in it, since it is put to the agent."""

    title: str
    expected: str
    got: str
    question: str
    workaround: str = ""


def sentences_of(group: Group, fix: Fix | None, source: Source | None) -> Sentences:
    sentences = _of_cause(group, fix, source)
    if fix:
        question = fix.question if 0 < len(fix.question) <= _LONGEST_QUESTION else sentences.question
        return sentences._replace(workaround=fix.sentence, question=question)
    if source and not sentences.workaround:
        return sentences._replace(
            workaround=f"Line {source.line} of {source.file} asks for this, and needs correcting."
        )
    return sentences


def _of_cause(group: Group, fix: Fix | None, source: Source | None) -> Sentences:
    case, call = typical_case(group), call_name(group)
    quote = f"“{_cut(plain(case.error), _LONGEST_QUOTE)}”"
    if group.cause == "refusal":
        return _refusal(group, call, quote)
    if group.cause == "rule":
        rule, meaning = group.subject, meaning_of_rule(group)
        return Sentences(
            f"The agent's edits keep breaking the lint rule `{rule}`{_after_colon(meaning)}",
            f"The agent expected its changes to pass {call}.",
            f"They broke the rule `{rule}`" + (f": “{_cut(meaning, _LONGEST_QUOTE)}”." if meaning else "."),
            f"Does this change keep to the lint rule `{rule}`?",
            "It had to edit again and rerun the linter. Keeping to the rule while writing saves that round.",
        )
    if group.cause == "setup":
        return Sentences(
            f"{call} reports false errors, which go away when it is run in another way",
            f"The agent expected {call} to check by the project's own settings.",
            f"It reported {quote}, which needed no edit.",
            f"Is {call} run from the folder, and with the settings, that the project uses?",
        )
    if group.cause == "hook":
        return Sentences(
            f"The repository's hook keeps stopping {call}",
            f"The agent expected {call} to go through.",
            f"The hook's checks failed, once with {quote}.",
            f"Have you run the checks that the hook runs before {call}?",
            "Running those checks first saves the failed attempt.",
        )
    if group.cause == "folder":
        return Sentences(
            "Relative paths fail because the shell is in another folder",
            "The agent expected a relative path to start from the folder that it had in mind.",
            f"The shell was in another folder, and answered {quote}.",
            "Which folder is the shell in now, and does this relative path start there?",
            "An absolute path works from any folder.",
        )
    if group.cause == "path":
        looks = f"{source.file} sends the agent to" if source else "The agent keeps looking for"
        return Sentences(
            f"{looks} `{group.subject}`, which is not there",
            f"The agent expected to find `{group.subject}`.",
            "There was no such file or folder.",
            f"Have you checked that `{group.subject}` exists?",
        )
    return _failure(group, fix, call, quote)


def _failure(group: Group, fix: Fix | None, call: str, quote: str) -> Sentences:
    whole = shown(" ".join(typical_case(group).command))
    is_quotable = 0 < len(whole) <= _LONGEST_IN_TITLE and not {"\n", "`"} & set(whole)
    expected = f"The agent expected {f'`{whole}`' if is_quotable else call} to work."
    opening, got = call[0].upper() + call[1:], f"It failed with {quote}."
    if group.checks_layout:
        return Sentences(
            f"The agent runs {call} before the formatter, so the check fails and has to be run again",
            f"The agent expected its edits to pass {call} as they were.",
            got,
            "Have you run the formatter since your last edit?",
            "Running the formatter first saves that round.",
        )
    if group.share(lambda case: case.is_unmatched_pattern) > 0.5:
        return Sentences(
            f"The shell does not run {call}: a pattern in it matches no file",
            expected,
            f"The shell stopped before the command began, with {quote}.",
            "Is each pattern in this command quoted, or sure to match a file?",
            "Quote the pattern, and let the program or `find` do the matching.",
        )
    predictor, once = group.predictor, single_fix(group)
    if fix and fix.case.recovery.how == "moved":
        title = f"{opening} is run from the wrong folder{_after_colon(usual_error(group))}"
    elif predictor or has_one_error(group):
        title = f"{opening} fails{_after_colon(usual_error(group))}"
    else:
        title = f"{opening} fails in several ways, such as{_after_colon(usual_error(group))}"
    if predictor:
        question = f"Can you do without {call}, which keeps failing here?"
    else:
        question = f"Have you checked this call? {opening} keeps failing here."
    if predictor and predictor.raw:
        workaround = "Text in a file, such as a script, does not pass through the shell's quoting."
    else:
        workaround = f"Once, {once.sentence[0].lower()}{once.sentence[1:]}" if once else ""
    return Sentences(title, expected, got, question, workaround)


def _refusal(group: Group, call: str, quote: str) -> Sentences:
    case = typical_case(group)
    by, reason = case.call.step.by, plain(case.error)
    who = _REFUSERS.get(by, _REFUSERS["permission"])
    # The title and the lesson are read by the person, and the question by the agent.
    keeps, refused = ("You keep", "You") if by == "person" else (f"{who} keeps", who)
    is_heeded = by == "hook" and group.share(lambda each: each.recovery.how != "unknown") >= 0.5
    return Sentences(
        f"{keeps} refusing {call}{_after_colon(reason)}",
        f"The agent expected {call} to be allowed.",
        f"{refused} refused it" + (f", saying {quote}." if reason else "."),
        f"{who} has refused {call} before. Is it wanted now, and in this form?",
        "The call went through once the agent did what the hook asks." if is_heeded else "",
    )


def _after_colon(text: str) -> str:
    return f": {_cut(text, _LONGEST_IN_TITLE)}" if text else ""


def _cut(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    if sentences := re.match(r".{20,}\w(?=\. )", text[:limit]):
        return sentences[0]
    kept = text[:limit].rpartition(" ")[0] if " " in text[limit // 2 : limit] else text[:limit]
    return kept.rstrip(" ,:;") + "…" + ("`" if kept.count("`") % 2 else "")
