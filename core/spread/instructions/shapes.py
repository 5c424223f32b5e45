"""Drafting a trigger from the three shapes of rule that a machine can check: never X; X, not Y; X before Y.

X and Y are commands in backticks. Any other wording is left to the advisor.
"""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.clients import known_tools
from lessonloop.core.spread.instructions.commands import (
    command_regex,
    example_of,
    is_command,
    is_option,
    is_simple,
    option_regex,
    ran_regex,
    reads_no_pipe,
    steps_of,
)
from lessonloop.core.spread.instructions.reading import Passage
from lessonloop.core.spread.instructions.sentences import QUOTE, Sentence, short_sentences_of


class TriggerDraft(NamedTuple):
    shape: Literal["never", "instead", "before", "advisor"]
    trigger: Trigger
    subjects: list[str]
    """The commands on which it speaks. Empty for one that speaks when the agent stops, or the advisor's."""
    wanted: list[str]
    """The commands to run instead, or first."""
    covered: list[str]
    """The sentences that it checks, as they are written."""
    is_wider: bool = False
    """The rule has a condition that the trigger cannot check, so not every match is a breach."""
    context: str = ""
    """The heading or lead-in without which the rule makes no sense."""
    question: str = ""


_MOST_COMMANDS = 12

_QUOTES = rf"(?P<quotes>{QUOTE}(?:(?:, ?|,? (?:or|and|nor|или|и|ни) | ?/ ?){QUOTE})*)"
_RUN = r"(?:run|running|execute|executing|invoke|запус\w+|выполн\w+)"
_USE = rf"(?:(?P<run>{_RUN})|use|using|call|do|pass|add|использ\w+|вызыва\w+|дела\w+|применя\w+)"
_ARTICLE = r"(?:(?:the|a|raw|bare|plain|command|commands|flag|команду|флаг):? ){0,2}"
_NOT = (
    r"\b(?:never|do not|don't|must not|mustn't|should not|shouldn't|avoid|no|forbidden|banned|prohibited"
    r"|не|нельзя|запрещено)"
)
_NEVER = re.compile(rf"{_NOT}:?(?: ever)? (?:{_USE} )?{_ARTICLE}{_QUOTES}(?P<tail>.*)")
_FORBIDDEN = re.compile(
    rf"^\W*?{_QUOTES}(?P<run>)? (?:(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)"
    rf"|запрещ\w+)(?P<tail>.*)"
)
_INSTEAD = re.compile(
    rf"(?:^\W*?|\b(?:use|prefer|run|always|with|via|использ\w+|запус\w+)\b[^⟦]{{0,25}}){QUOTE}[^⟦.;]{{0,50}}?"
    rf"\b(?:not|never|instead of|rather than|over|не|вместо) (?:{_USE} "
    rf"|with )?{_ARTICLE}{_QUOTES}(?P<tail>.*)"
)
_INSTEAD_FIRST = re.compile(rf"^\W*(?:instead of|вместо) (?:{_USE} )?{_QUOTES}(?P<tail>,? .*{QUOTE}.*)")
_ITEM = re.compile(rf"^\W*?(?:{_USE} )?{_QUOTES}(?P<tail>.*)")
_FORBIDS_A_LIST = re.compile(
    rf"\W*(?:you )?(?:must )?(?:{_NOT}|никогда|запрещ\w+)"
    rf"(?: (?:{_USE}|не|any|of|these|this|the|following|commands?|команды))*\W*"
)
_WITH_OPTION = re.compile(
    rf" (?:(?P<with>with|с)|without|без) (?:the )?(?P<option>{QUOTE})(?: flag)?(?P<tail>.*)"
)
_PLAIN_TAIL = re.compile(
    r"(?: (?:commands?|flags?|directly|here|ever|again|manually|yourself|at all|anywhere|under any \w+"
    r"|in (?:this|your) \w+|напрямую|вручную|здесь|в этом \w+))*(?:$| ?[^\w\s⟦]| (?:or|and|because|since"
    r"|as|потому"
    r"|так как)\b)"
)
_UNLESS_ASKED = re.compile(
    r"\b(?:unless|without|until|без|пока|если)\b.{0,40}(?:ask|request|permission|approv|told|tell|instruct"
    r"|confirm|прос|разреш)"
)
_CONDITION = re.compile(
    r"^\W*(?:if|when|whenever|while|during|inside|on|in(?! this)|for|after|если|когда|при|для|после)\b|\?"
)

_ACTS = {
    r"commit(?:ting|s)?|коммит\w*": "git commit",
    r"push(?:ing|es)?|пуш\w*": "git push",
    r"prs?|pull requests?|пулл-реквест\w*": "gh pr create",
    r"finishing|finish|done|completing|hand-?off|handing (?:off|back|over)|завершени\w+": "",
}
_ACT = rf"(?:{'|'.join(_ACTS)})"
_FILLER = (
    r"(?:every|each|any|an?|the|you|you're|are|git|trying to|making|creating|opening|submitting|create"
    r"|open|submit"
    rf"|{_RUN}|кажд\w+|люб\w+|созданием)"
)
_ACT_LIST = (
    rf"(?P<acts>{_ACT}(?:(?:,? or |,? and |, |/| или | и )(?:{_FILLER} )*{_ACT})*"
    rf"|{QUOTE}(?:(?: or |/| или ){QUOTE})*)(?![\w-])"
)
_BEFORE = re.compile(rf"\b(?:before|prior to|перед|до) (?:{_FILLER} ){{0,3}}{_ACT_LIST}")
_NOT_WITHOUT = re.compile(rf"{_NOT} (?:{_FILLER} )*{_ACT_LIST}(?: \w+)? (?:without|before|until|без|пока)\b")
_CHECKLIST = re.compile(r"\bpre-(?P<acts>commit|push|pr) (?:check|step|process|requirement)")
_IS_NO_DUTY = re.compile(
    rf"{_NOT}\b(?! forget| skip| забыва| забудь)|\b(?:not|may|can|consider|automatically|hooks?|runs)\b"
)
_IS_SOMETIMES = re.compile(r"\b(?:if|when|only|optional\w*|если)\b")
_IS_THE_ACT = re.compile(r"git (?:add|commit|push)\b|gh pr create")
_PREPARES = re.compile(r"(?:\S+ ){1,2}(?:install|sync|init|login|up|start|pull|fetch|setup|use)(?!\S)")
_ASIDE = re.compile(r"\([^()]*\)| [-—–] [^⟦]*$")


def draft_for(passage: Passage) -> TriggerDraft | None:
    sentences = short_sentences_of(passage.prose)
    has_condition = _CONDITION.search(passage.lead_in.lower()) and not _BEFORE.search(passage.lead_in.lower())
    if has_condition or not (passage.code or any(each.quotes for each in sentences)):
        return None
    drafts = (draft(passage, sentences) for draft in (_before, _never))
    proven = next((proven for draft in drafts if draft and (proven := _with_true_examples(draft))), None)
    return proven and proven._replace(context=_context_of(passage))


def _context_of(passage: Passage) -> str:
    heading = passage.heading.lower() if passage.opens_section else ""
    is_needed = _BEFORE.search(heading) or _CHECKLIST.search(heading) or _FORBIDS_A_LIST.fullmatch(heading)
    return f"{passage.heading.rstrip(':')}: {passage.lead_in}" if is_needed else passage.lead_in


def _with_true_examples(draft: TriggerDraft) -> TriggerDraft | None:
    """Only with the examples that the evaluator bears out. None if it then fires on none."""
    trials = try_examples(draft.trigger, known_tools())
    kept: dict[str, list[Any]] = {"fires": [], "quiet": []}
    for trial in trials:
        key = "fires" if trial.example.should_fire else "quiet"
        if trial.ok:
            kept[key].append(draft.trigger[key][trial.example.number - 1])
    return draft._replace(trigger=draft.trigger | kept) if all(kept.values()) else None


def _one_or_all(values: list[str]) -> str | list[str]:
    unique = list(dict.fromkeys(values))
    return unique if unique[1:] else unique[0]


# Never X; and X, not Y.


class _Ban(NamedTuple):
    sentence: Sentence
    commands: list[str]
    excuse: str
    """An option with which they are allowed."""
    is_wider: bool
    unless_asked: bool


def _never(passage: Passage, sentences: list[Sentence]) -> TriggerDraft | None:
    bans = [ban for at, each in enumerate(sentences) for ban in _bans_in(passage, each, at == 0)]
    if not bans:
        return None
    # One trigger has one set of exceptions, and looks either for commands or for options.
    first = bans[0]
    bans = [ban for ban in bans if (ban.excuse, ban.unless_asked) == (first.excuse, first.unless_asked)]
    is_of_options = is_option(first.commands[0])
    named = list(dict.fromkeys(command for ban in bans for command in ban.commands))
    banned = [each for each in named if is_option(each) == is_of_options][:_MOST_COMMANDS]
    offered = [
        quote
        for each in sentences
        if re.search(r"\b(?:use|prefer|run|instead|not|использ\w+|вместо|запус\w+)\b", each.words)
        for quote in each.quotes
        if not any(
            quote in (command, *command.split()[1:]) or command.startswith(f"{quote} -") for command in named
        )
    ]
    wanted = [each for each in offered if is_command(each) or is_option(each)][:_MOST_COMMANDS]
    trigger: Trigger = {"on": "before_tool", "tools": ["shell"], "mode": "pause"}
    if is_of_options:
        trigger["pattern"] = "|".join(map(option_regex, banned))
        trigger["fires"] = [f"git commit {each}" for each in banned]
    else:
        trigger["command"] = _one_or_all([command_regex(each) for each in banned])
        trigger["fires"] = [example_of(each) for each in banned]
        trigger |= {"pattern": regex} if (regex := reads_no_pipe(banned)) else {}
        trigger |= _exceptions(trigger, [each for each in wanted if is_command(each)], first.excuse)
    if first.unless_asked:
        act = next(word for word in reversed(example_of(banned[0]).split()[:2]) if re.search(r"\w", word))
        trigger["unless_prompt"] = rf"(?i){re.escape(act.strip('-'))}"
    excused = [f"{trigger['fires'][0]} {first.excuse}"] if first.excuse else []
    mention = f'echo "never {trigger["fires"][0].replace(chr(34), "")}"'
    trigger["quiet"] = [*excused, *(example_of(each) for each in wanted if is_command(each)), mention]
    covered = [ban.sentence.written for ban in bans if set(ban.commands) <= set(banned)]
    is_wider = any(ban.is_wider for ban in bans)
    return TriggerDraft("instead" if wanted else "never", trigger, banned, wanted, covered, is_wider)


def _bans_in(passage: Passage, sentence: Sentence, is_first: bool) -> Iterator[_Ban]:
    words = sentence.words
    if _CONDITION.search(words):
        return
    introduction = passage.lead_in or (passage.heading if passage.list_line and passage.opens_section else "")
    is_listed = is_first and _FORBIDS_A_LIST.fullmatch(introduction.lower().replace("’", "'"))
    for shape in (_INSTEAD, _INSTEAD_FIRST, _NEVER, _FORBIDDEN, *([_ITEM] if is_listed else [])):
        position = 0
        while found := shape.search(words, position):
            position = found.end("quotes")
            if ban := _ban(sentence, found, has_alternative=shape in (_INSTEAD, _INSTEAD_FIRST)):
                yield ban


def _ban(sentence: Sentence, found: re.Match[str], has_alternative: bool) -> _Ban | None:
    quotes, tail, excuse = sentence.quoted_in(found["quotes"]), found["tail"], ""
    commands = [each for each in quotes if is_command(each, bool(found["run"])) and is_simple(each)]
    if (more := _WITH_OPTION.match(tail)) and (option := sentence.quoted_in(more["option"])[0]).startswith(
        "-"
    ):
        tail, excuse = more["tail"], "" if more["with"] else option
        commands = [f"{each} {option}" for each in commands] if more["with"] else commands
    if not commands and not has_alternative:
        commands = list(filter(is_option, quotes))
    elif not commands and not re.search(r"\b(?:uses|runs)\b", sentence.words):
        # In "use `git push --force-with-lease`, not `--force`", the option is that command's.
        start = sentence.quotes[0].partition(" -")[0] if is_command(sentence.quotes[0]) else ""
        commands = [f"{start} {each}".strip() for each in quotes if is_option(each)]
    unless_asked = bool(_UNLESS_ASKED.search(tail))
    is_wider = not (unless_asked or _PLAIN_TAIL.match(tail))
    # "Never run `make` on the server" must not stop every `make`. With an option, a command is rare enough.
    is_rare = all("-" in " ".join(each.split()[1:]) or is_option(each) for each in commands)
    if not commands or (is_wider and not (has_alternative or is_rare)):
        return None
    return _Ban(sentence, commands, excuse, is_wider, unless_asked)


def _exceptions(trigger: Trigger, wanted: list[str], excuse: str) -> Trigger:
    """What keeps the trigger quiet on the commands that the rule asks for."""

    def fires(command: str) -> bool:
        return any(trial.fired for trial in try_examples(trigger | {"fires": [command]}, known_tools()))

    banned = trigger["fires"][0]
    commands, texts = [f".* {re.escape(excuse)}(?:=.*)?".replace("\\-", "-")] if excuse else [], []
    for each in map(example_of, wanted):
        if each.split()[0] == banned.split()[0]:
            commands += [command_regex(each)] if fires(each) else []
        # `uv run pytest` runs `pytest` too.
        elif fires(each) or (each.endswith((" run", " exec")) and fires(f"{each} {banned}")):
            texts.append(ran_regex(each))
        elif " " not in each and fires(f"{each} run {banned}"):
            texts.append(ran_regex(f"{each} run"))
    found = {"unless_command": commands, "unless_text": texts}
    return {key: _one_or_all(values) for key, values in found.items() if values}


# X before Y.


def _before(passage: Passage, sentences: list[Sentence]) -> TriggerDraft | None:
    in_block = [step for _, line in passage.commands() for step in steps_of(line) if is_command(step, True)]
    for sentence in sentences:
        if found := _NOT_WITHOUT.search(sentence.words) or _BEFORE.search(sentence.words):
            rest = sentence.words.replace(found[0], " ")
            if not _is_a_duty(rest):
                return None
            rest = _ASIDE.sub("", rest) if "⟦" in _ASIDE.sub("", rest) else rest
            checks = _checks_in(sentence, rest) or (in_block if sentence is sentences[-1] else [])
            return _ordered(_acts_in(sentence, found["acts"]), checks, [sentence.written], rest)
    # The moment is named above the rule: in the lead-in of its list, or in its heading.
    above = [
        *short_sentences_of(passage.lead_in),
        *(short_sentences_of(passage.heading) if passage.opens_section else []),
    ]
    for introduction in above:
        found = _BEFORE.search(introduction.words) or _CHECKLIST.search(introduction.words)
        if found and _is_a_duty(introduction.words):
            acts = _acts_in(introduction, found["acts"])
            if in_block:
                return _ordered(acts, in_block, [each.written for each in sentences[-1:]], "")
            first = sentences[0] if sentences else None
            if first and _names_a_step(first, passage):
                words = re.split(r" [-—–(]", first.words)[0]
                return _ordered(acts, _checks_in(first, words, is_run=True), [first.written], words)
    return None


def _is_a_duty(words: str) -> bool:
    """An aside may say what the command does, or why it matters, in any words."""
    return not (_IS_SOMETIMES.search(words) or _IS_NO_DUTY.search(_ASIDE.sub("", words)))


def _names_a_step(sentence: Sentence, passage: Passage) -> bool:
    """Such as "Run `make lint`", or in a list also "Lint: `make lint`"."""
    start, mark, _ = sentence.words.partition("⟦")
    is_label = bool(passage.list_line and re.search(r"(?:^|[^\w\s]) ?$", start))
    is_short = len(start.split()) <= 4 and (is_label or bool(re.search(rf"{_RUN}|ensure|make sure", start)))
    return bool(mark) and is_short and _is_a_duty(sentence.words) and not _CONDITION.search(start)


def _acts_in(sentence: Sentence, words: str) -> list[str]:
    """Their commands. An empty one stands for the end of the agent's work."""
    named = [command for act, command in _ACTS.items() if re.search(rf"\b(?:{act})\b", words)]
    return named + [each for each in sentence.quoted_in(words) if is_command(each, True)]


def _checks_in(sentence: Sentence, words: str, is_run: bool = False) -> list[str]:
    is_run = (is_run and not words.partition("⟦")[0].strip(" []x")) or bool(re.search(rf"{_RUN} ⟦", words))
    return [
        step for quote in sentence.quoted_in(words) for step in steps_of(quote) if is_command(step, is_run)
    ]


def _ordered(acts: list[str], named: list[str], covered: list[str], words: str) -> TriggerDraft | None:
    named = [each for each in dict.fromkeys(named) if not _IS_THE_ACT.match(each) and each not in acts]
    # Beside real checks, a step that only prepares them is not asked for again after each edit.
    checks = [each for each in named if not _PREPARES.match(each)] or named
    if not (acts and checks) or len(checks) > _MOST_COMMANDS:
        return None
    commands = list(filter(None, acts))
    # In "`deploy --dry-run` before `deploy`", only the options tell the two apart.
    alike = [each for each in checks if any(re.search(ran_regex(each), act) for act in commands)]
    regexes = _one_or_all([ran_regex(each, whole=each in alike) for each in checks])
    needs_all = isinstance(regexes, list) and not re.search(rf"{QUOTE},? (?:or|или) ", words)
    trigger: Trigger = {"on": "stop", "edited": "*"}
    if commands:
        trigger = {"on": "before_tool", "tools": ["shell"], "mode": "pause"}
        trigger["command"] = _one_or_all([command_regex(each) for each in commands])
    if alike:
        trigger["unless_command"] = _one_or_all([command_regex(each) for each in alike])
    trigger["unless_all_ran" if needs_all else "unless_ran"] = regexes
    text, ran = example_of(commands[0]) if commands else "Done.", [example_of(each) for each in checks]
    if commands and _PREPARES.match(checks[0]):
        trigger |= {"unless_text": regexes, "fires": [text], "quiet": [{"text": text, "earlier": ran}]}
    else:
        edit = {"tool": "write", "path": "example.txt"}
        trigger["within"] = "edit"
        trigger["fires"] = [{"text": text, "earlier": [*ran, edit]}]
        trigger["quiet"] = [{"text": text, "earlier": [edit, *ran]}]
    return TriggerDraft("before", trigger, commands, checks, covered)
