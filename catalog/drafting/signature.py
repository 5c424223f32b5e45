"""Triggers from a prose signature. Nothing is guessed from the statement: no condition there, no trigger."""

import re
from dataclasses import dataclass, field

from lessonloop.catalog.drafting import cues, history
from lessonloop.catalog.drafting.coverage import Dropped, dropped_from
from lessonloop.catalog.drafting.examples import with_examples
from lessonloop.catalog.drafting.harm import WRITES_A_FILE, only_reads, pausing_harm
from lessonloop.catalog.drafting.prose import PROSE_LIMIT, Clause, Prose
from lessonloop.catalog.drafting.sketch import Sketch
from lessonloop.catalog.drafting.subjects import Subjects
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import has_signature
from lessonloop.catalog.triggers.editing import is_irreversible
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.tools import ToolNames

MOST_TRIGGERS = 9


@dataclass(frozen=True)
class SignatureDraft:
    prose: str
    """The signature on one line. The spans of `dropped` point into it."""
    triggers: list[Trigger] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def draft_signature(error_class: ErrorClass, tools: ToolNames) -> SignatureDraft:
    written = error_class.value("signature")
    if len(written) > PROSE_LIMIT:
        return SignatureDraft("", notes=[f"The signature is over the limit of {PROSE_LIMIT:,} characters."])
    prose = Prose(written, tools)
    notes = [f"`{atom.text}` is not a valid regex." for atom in prose.atoms if atom.kind == "broken"]
    if is_implemented := cues.IMPLEMENTED.search(prose.masked):
        notes.append("The signature says that it is implemented already, so a trigger would double it.")
    mode = usual_mode(error_class, prose.masked)
    triggers: list[Trigger] = []
    used = []
    sketches = _sketches(prose) if has_signature(error_class) and not is_implemented else []
    if mode == "pause":
        unsure = _with_dropped_conditions(prose, sketches)
        sketches = [
            part for each in sketches for part in (_sparing_reads(each) if each in unsure else [each])
        ]
    for sketch in [part for each in sketches for part in (each, *_in_the_background(each, tools))]:
        trigger = sketch.trigger(mode)
        trigger = trigger and pausing_harm(trigger)
        if trigger and len(triggers) < MOST_TRIGGERS and _join(triggers, trigger, tools):
            used += [span for key, span in sketch.sources if key in trigger]
            notes += [note for key, note in sketch.assumed if key in trigger]
    dropped = dropped_from(prose, used)
    widening = [each.start for each in prose.statements() if triggers and _qualifies_all(prose, each)]
    dropped = [Dropped(each.text, each.span, each.widens or each.span[0] in widening) for each in dropped]
    return SignatureDraft(
        prose.text, [with_examples(each, tools) for each in triggers], dropped, list(dict.fromkeys(notes))
    )


def usual_mode(error_class: ErrorClass, signature: str = "") -> str:
    """Never `block`: that is for the operator to choose, and for a second incident to earn."""
    is_grave = is_irreversible(error_class) or cues.IRREVERSIBLE.search(f"{error_class.title} {signature}")
    return "pause" if is_grave or cues.STOPS_THE_CALL.search(signature) else "ask"


def _with_dropped_conditions(prose: Prose, sketches: list[Sketch]) -> list[Sketch]:
    used = [span for sketch in sketches for _, span in sketch.sources]
    dropped = [each.span[0] for each in dropped_from(prose, used) if each.widens]
    unsure = [each for each in prose.statements() if any(each.start <= at < each.end for at in dropped)]
    return [
        sketch
        for sketch in sketches
        if any(each.start <= span[0] < each.end for each in unsure for _, span in sketch.sources)
    ]


def _sparing_reads(sketch: Sketch) -> list[Sketch]:
    """A command that only reads was named for the dropped condition's sake. Alone, it earns no pause."""
    groups = sketch.all_of.get("pattern", [])
    readers = [regex for regex in groups[0] if only_reads(regex)] if len(groups) == 1 else []
    if not readers or sketch.tool != "shell" or sketch.on not in ("", "before_tool"):
        return [sketch]
    note = "A condition was dropped, so a command that only reads is paused only if its line writes a file."
    writing = sketch.with_patterns([readers, [WRITES_A_FILE]], note)
    others = [regex for regex in groups[0] if regex not in readers]
    return [sketch.with_patterns([others]), writing] if others else [writing]


def _in_the_background(sketch: Sketch, tools: ToolNames) -> list[Sketch]:
    """A regex sees the command alone, so it cannot find a switch in the tool's input that it names."""
    groups = sketch.all_of.get("pattern", [])
    others = [
        each for each in groups if not any(name in regex for regex in each for name in tools.background)
    ]
    if others == groups or sketch.tool not in ("shell", "agent") or sketch.on not in ("", "before_tool"):
        return []
    note = f"`{', '.join(tools.background)}` is a part of the tool's input, so it has a trigger of its own."
    switched = sketch.with_patterns(others, note)
    switched.keys["input"] = dict(tools.background)
    return [switched]


def _join(triggers: list[Trigger], new: Trigger, tools: ToolNames) -> bool:
    """Adds `new`, to a trigger that differs only in its tools if there is one. False if it cannot fire."""
    if "fires" not in with_examples(new, tools) and _contradicts_itself(new, tools):
        return False
    for known in triggers:
        if known | {"tools": []} == new | {"tools": []} and ("tools" in known) == ("tools" in new):
            known |= {"tools": list(dict.fromkeys(known["tools"] + new["tools"]))} if "tools" in new else {}
            return True
    triggers.append(new)
    return True


def _contradicts_itself(trigger: Trigger, tools: ToolNames) -> bool:
    """Without its exceptions it would fire, so they swallow all that it matches."""
    return "fires" in with_examples(
        {key: value for key, value in trigger.items() if key != "unless_text"}, tools
    )


def _qualifies_all(prose: Prose, statement: Clause) -> bool:
    names_event = any(prose.find(cue, statement) for cue in cues.EVENTS.values())
    return bool(
        statement.start and cues.FOR_ALL_ABOVE.match(prose.masked, statement.start) and not names_event
    )


def _sketches(prose: Prose) -> list[Sketch]:
    sketches: list[Sketch] = []
    for statement in prose.statements():
        # "PreToolUse on Bash; the command matches X" is one trigger.
        is_open = sketches and sketches[-1].named and not sketches[-1].is_narrowed and not sketches[-1].keys
        is_named = any(prose.find(cue, statement) for cue in _names(prose))
        goes_on = is_open and not is_named and sketches[-1].trigger("ask") is None
        subjects = Subjects(prose, sketches.pop() if goes_on else None)
        if not goes_on and sketches and _qualifies_all(prose, statement):
            subjects.continue_with(sketches)
        _read_statement(prose, statement, subjects)
        sketches += [each for each in subjects.sketches if each not in sketches]
    return sketches


def _read_statement(prose: Prose, statement: Clause, subjects: Subjects) -> None:
    was_denied = False
    for clause in prose.clauses(statement):
        is_denied = _is_denied(prose, clause) or (was_denied and _goes_on_denying(prose, clause))
        was_denied = was_denied if clause.aside else is_denied
        if prose.find(cues.REMARK, clause) or (
            clause.aside and not is_denied and not _names_only(prose, clause)
        ):
            continue
        looks_back = prose.find(cues.AFTER, clause) or prose.find(cues.RAN_EARLIER, clause)
        if looks_back and _is_the_event(prose, statement, clause):
            subjects.sketches[-1].on, looks_back = "after_tool", []
            subjects.sketches[-1].cite(prose.find(cues.AFTER, clause)[0].span())
        if not (is_denied or looks_back):
            subjects.read(clause)
        for sketch in subjects.sharing:
            history.read_reach(prose, clause, sketch)
            if is_denied:
                history.read_denied(prose, clause, sketch)
            elif looks_back:
                history.read_earlier(prose, clause, sketch)
            else:
                history.read_count(prose, clause, sketch)
    for sketch in subjects.sketches:
        history.read_counting(prose, statement, sketch)


def _names_only(prose: Prose, aside: Clause) -> bool:
    """As in "PreToolUse (Bash)". Other asides comment, and set no condition."""
    names = re.findall(r"[\w-]+", prose.masked[aside.start : aside.end])
    return bool(names) and all(any(cue.fullmatch(name) for cue in _names(prose)) for name in names)


def _is_denied(prose: Prose, clause: Clause) -> bool:
    return bool(prose.find(cues.NEGATION, clause)) and not prose.find(cues.NEW_FILE, clause)


def _goes_on_denying(prose: Prose, clause: Clause) -> bool:
    """ "No A or B" denies B too, and so does "quiet if B". "No A, or `B`" begins another case."""
    joiner, before = clause.joiner, prose.masked[: clause.start].rstrip(" ,")
    if cues.CONDITIONAL.search(joiner):
        return before.lower().endswith(("quiet", "silent", "except", "молчит", "не срабатывает"))
    has_subject = prose.atoms_in(clause) or prose.find(prose.tool_cue, clause)
    return bool(cues.OR.search(joiner)) and not ("," in joiner and has_subject)


def _is_the_event(prose: Prose, statement: Clause, clause: Clause) -> bool:
    """ "After `make`, if its output has X" is about that call's result, not about an earlier call."""
    if not cues.AFTER.match(prose.masked, statement.start) or clause.start != statement.start:
        return False
    if prose.find(cues.DENIAL, clause) or any(prose.find(cue, statement) for cue in cues.EVENTS.values()):
        return False
    rest = Clause(clause.end, statement.end)
    return bool(prose.find(cues.PRINTED, statement)) or not prose.atoms_in(rest)


def _names(prose: Prose) -> list[re.Pattern[str]]:
    return [prose.tool_cue, *cues.EVENTS.values()]
