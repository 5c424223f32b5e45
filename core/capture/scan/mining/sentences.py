"""How a finding reads: its title, its lesson and the question for its class."""

import re
from typing import NamedTuple

from lessonloop.catalog.language import Language
from lessonloop.core.capture.phrases import in_language, phrase, reworded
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
_REFUSERS = {
    "person": phrase("The user"),
    "permission": phrase("A permission rule"),
    "hook": phrase("A hook"),
}


class Sentences(NamedTuple):
    """The question has no text from a tool's output in it, since it is put to the agent."""

    title: str
    expected: str
    got: str
    question: str
    workaround: str = ""
    rule: str = ""
    """An order to the agent, for a file that it always loads. It may quote a tool's output."""
    hint: str = ""
    """For a trigger: the fix, or else what the person keeps saying."""


def sentences_of(group: Group, fix: Fix | None, source: Source | None, language: Language) -> Sentences:
    sentences = _of_cause(group, fix, source)
    if fix:
        fits = 0 < len(in_language(fix.question, language)) <= _LONGEST_QUESTION
        sentences = sentences._replace(
            workaround=fix.sentence,
            question=fix.question if fits else sentences.question,
            rule="",
            hint=fix.sentence,
        )
    elif source and not sentences.workaround:
        sentences = sentences._replace(workaround=_blame(group, source))
    return Sentences(*(in_language(each, language) for each in sentences))


def _blame(group: Group, source: Source) -> str:
    """A command may be right, and fail for another reason, such as the network."""
    place = {"line": source.line, "file": source.file}
    if group.cause == "path":
        return phrase("Line {line} of {file} asks for this, and needs correcting.", **place)
    return phrase(
        "Line {line} of {file} asks for this command. Either make it work here, or change that line.", **place
    )


def _of_cause(group: Group, fix: Fix | None, source: Source | None) -> Sentences:
    case, call = typical_case(group), call_name(group)
    quote = _quoted(plain(case.error))
    if group.cause == "refusal":
        return _refusal(group, call, quote)
    if group.cause == "rule":
        rule, meaning = group.subject, meaning_of_rule(group)
        return Sentences(
            phrase(
                "The agent's edits keep breaking the lint rule `{rule}`{detail}",
                rule=rule,
                detail=_after_colon(meaning),
            ),
            phrase("The agent expected its changes to pass {call}.", call=call),
            phrase("They broke the rule `{rule}`: {quote}.", rule=rule, quote=_quoted(meaning))
            if meaning
            else phrase("They broke the rule `{rule}`.", rule=rule),
            phrase("Does this change keep to the lint rule `{rule}`?", rule=rule),
            phrase(
                "It had to edit again and rerun the linter. Keeping to the rule at once saves that round."
            ),
            phrase(
                "Keep to the lint rule `{rule}` as you write{detail}.",
                rule=rule,
                detail=_after_colon(meaning),
            ),
        )
    if group.cause == "setup":
        return Sentences(
            phrase("{call} reports false errors, which go away when it is run in another way", call=call),
            phrase("The agent expected {call} to check by the project's own settings.", call=call),
            phrase("It reported {quote}, which needed no edit.", quote=quote),
            phrase("Is {call} run from the folder, and with the settings, that the project uses?", call=call),
            rule=phrase(
                "Run {call} from the folder, and with the settings, that the project uses.", call=call
            ),
        )
    if group.cause == "hook":
        return Sentences(
            phrase("The repository's hook keeps stopping {call}", call=call),
            phrase("The agent expected {call} to go through.", call=call),
            phrase("The hook's checks failed, once with {quote}.", quote=quote),
            phrase("Have you run the checks that the hook runs before {call}?", call=call),
            phrase("Running those checks first saves the failed attempt."),
            phrase("Before {call}, run the checks of the repository's hook.", call=call),
        )
    if group.cause == "folder":
        return Sentences(
            phrase("Relative paths fail because the shell is in another folder"),
            phrase("The agent expected a relative path to start from the folder that it had in mind."),
            phrase("The shell was in another folder, and answered {quote}.", quote=quote),
            phrase("Which folder is the shell in now, and does this relative path start there?"),
            phrase("An absolute path works from any folder."),
            phrase("Use absolute paths in the shell: it may be in another folder than you think."),
        )
    if group.cause == "path":
        looks = (
            phrase("{file} sends the agent to", file=source.file)
            if source
            else phrase("The agent keeps looking for")
        )
        return Sentences(
            phrase("{looks} `{path}`, which is not there", looks=looks, path=group.subject),
            phrase("The agent expected to find `{path}`.", path=group.subject),
            phrase("There was no such file or folder."),
            phrase("Have you checked that `{path}` exists?", path=group.subject),
            rule=phrase("Do not look for `{path}`: it is not there.", path=group.subject),
        )
    return _failure(group, fix, call, quote)


def _failure(group: Group, fix: Fix | None, call: str, quote: str) -> Sentences:
    whole = shown(" ".join(typical_case(group).command))
    is_quotable = 0 < len(whole) <= _LONGEST_IN_TITLE and not {"\n", "`"} & set(whole)
    expected = phrase("The agent expected {call} to work.", call=f"`{whole}`" if is_quotable else call)
    opening = reworded(call, lambda text: text[0].upper() + text[1:])
    got = phrase("It failed with {quote}.", quote=quote)
    if group.checks_layout:
        return Sentences(
            phrase(
                "The agent runs {call} before the formatter, so the check fails and has to be run again",
                call=call,
            ),
            phrase("The agent expected its edits to pass {call} as they were.", call=call),
            got,
            phrase("Have you run the formatter since your last edit?"),
            phrase("Running the formatter first saves that round."),
            phrase("Run the formatter before {call}.", call=call),
        )
    if group.share(lambda case: case.is_unmatched_pattern) > 0.5:
        return Sentences(
            phrase("The shell does not run {call}: a pattern in it matches no file", call=call),
            expected,
            phrase("The shell stopped before the command began, with {quote}.", quote=quote),
            phrase("Is each unquoted pattern in this command sure to match a file?"),
            phrase("Let `find` match the files. If the pattern is for the program, such as a URL, quote it."),
            phrase("The shell refuses a pattern that matches no file. Quote it, or let `find` match."),
        )
    predictor, once, error = group.predictor, single_fix(group), _after_colon(usual_error(group))
    if fix and fix.case.recovery.how == "moved":
        title = phrase("{opening} is run from the wrong folder{error}", opening=opening, error=error)
    elif predictor or has_one_error(group):
        title = phrase("{opening} fails{error}", opening=opening, error=error)
    else:
        title = phrase("{opening} fails in several ways, such as{error}", opening=opening, error=error)
    if predictor:
        question = phrase("Can you do without {call}, which keeps failing here?", call=call)
        rule: str = phrase("Avoid {call}. It keeps failing here with {quote}.", call=call, quote=quote)
    else:
        question = phrase("Have you checked this call? {opening} keeps failing here.", opening=opening)
        rule = phrase("Take care with {call}. It keeps failing here with {quote}.", call=call, quote=quote)
    if predictor and predictor.raw:
        workaround: str = phrase("Put the text in a file, such as a script, and pass that file.")
        rule = phrase("Avoid {call}. Put the text in a file, and pass that file.", call=call)
    elif once:
        sentence = reworded(once.sentence, lambda text: text[0].lower() + text[1:])
        workaround = phrase("Once, {sentence}", sentence=sentence)
    else:
        workaround = ""
    return Sentences(title, expected, got, question, workaround, rule)


def _refusal(group: Group, call: str, quote: str) -> Sentences:
    case = typical_case(group)
    by, reason = case.call.step.by, plain(case.error)
    who = _REFUSERS.get(by, _REFUSERS["permission"])
    # The title and the lesson are read by the person, and the question by the agent.
    if by == "person":
        title = phrase("You keep refusing {call}{detail}", call=call, detail=_after_colon(reason))
        refused = phrase("You refused it")
    else:
        title = phrase("{who} keeps refusing {call}{detail}", who=who, call=call, detail=_after_colon(reason))
        refused = phrase("{who} refused it", who=who)
    is_repeated = (
        reason and len({each.call.conversation for each in group.cases if each.error == case.error}) > 1
    )
    is_heeded = by == "hook" and group.share(lambda each: each.recovery.how != "unknown") >= 0.5
    return Sentences(
        title,
        phrase("The agent expected {call} to be allowed.", call=call),
        phrase("{refused}, saying {quote}.", refused=refused, quote=quote)
        if reason
        else reworded(refused, lambda text: f"{text}."),
        phrase("{who} has refused {call} before. Is it wanted now, and in this form?", who=who, call=call),
        phrase("The call went through once the agent did what the hook asks.") if is_heeded else "",
        phrase("Before {call}, heed this: {quote}.", call=call, quote=quote)
        if reason
        else phrase("Do not use {call} unless you are asked to.", call=call),
        phrase("The user said {quote}.", quote=quote) if by == "person" and is_repeated else "",
    )


def _quoted(text: str) -> str:
    return phrase("“{text}”", text=_cut(text, _LONGEST_QUOTE))


def _after_colon(text: str) -> str:
    return f": {_cut(text, _LONGEST_IN_TITLE)}" if text else ""


def _cut(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    if sentences := re.match(r".{20,}\w(?=\. )", text[:limit]):
        return sentences[0]
    kept = text[:limit].rpartition(" ")[0] if " " in text[limit // 2 : limit] else text[:limit]
    return kept.rstrip(" ,:;") + "…" + ("`" if kept.count("`") % 2 else "")
