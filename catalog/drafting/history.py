"""Clauses that deny something or look back: "unless", "after", "within", "the third time"."""

import re

from lessonloop.catalog.drafting import cues
from lessonloop.catalog.drafting.atoms import Atom
from lessonloop.catalog.drafting.prose import Clause, Prose
from lessonloop.catalog.drafting.sketch import Sketch

_CALLS_A_TURN = 10
_JUST_NOW = 3
_ANY_SCRIPT = r"[\w./\\-]+\.(?:py|sh|ps1|js|rb)\b"
_NUMERALS = {
    2: "two|second|twice|дв|втор",
    3: "three|third|тр",
    4: "four|четв",
    5: "five|fifth|пят",
}


def read_reach(prose: Prose, clause: Clause, sketch: Sketch) -> None:
    """How far back the conditions look."""
    for found in prose.find(cues.THIS_TURN, clause):
        sketch.set("within", "turn", found.span())
    for found in prose.find(cues.WINDOW, clause):
        number, in_turns = found["en"] or found["ru"], re.match("turn|ход", found["unit"] or found["ru_unit"])
        calls = int(number) * (_CALLS_A_TURN if in_turns else 1) if number.isdecimal() else _CALLS_A_TURN
        sketch.set("within", max(1, calls), found.span())
        if in_turns or not number.isdecimal():
            sketch.assumed.append(("within", f'"{found[0]}" is taken as {calls} calls.'))
    for found in prose.find(cues.JUST_NOW, clause):
        sketch.set("within", _JUST_NOW, found.span())
        sketch.assumed.append(("within", f'"{found[0]}" is taken as {_JUST_NOW} calls.'))


def read_count(prose: Prose, clause: Clause, sketch: Sketch) -> None:
    for found in prose.find(cues.COUNT, clause):
        numeral = (found["number"] or found["ordinal"]).casefold()
        digits = re.match(r"\d+", numeral)
        count = (
            int(digits[0])
            if digits
            else next(n for n, stem in _NUMERALS.items() if re.match(stem, numeral, re.IGNORECASE))
        )
        sketch.set("count", count + bool(found["over"]), found.span())


def read_counting(prose: Prose, statement: Clause, sketch: Sketch) -> None:
    """What a count runs over. Prose says that anywhere near the number."""
    if count := sketch.keys.get("count"):
        for found in prose.find(cues.IN_A_ROW, statement):
            sketch.set("within", max(1, count - 1), found.span())
        for apart, cue in cues.COUNTED_BY.items():
            for found in prose.find(cue, statement):
                sketch.set("count_by", apart, found.span())


def read_earlier(prose: Prose, clause: Clause, sketch: Sketch) -> None:
    """Something that must have happened before."""
    printed = prose.find(cues.PRINTED, clause)
    key = "after_output" if printed else "after_ran"
    if denials := prose.find(cues.DENIAL, clause):
        key = "after_block"
        for found in denials:
            sketch.set(key, True, found.span())
    else:
        for atom in _usable(prose, clause):
            sketch.extend(key, atom.regex, (atom.start, atom.end))
    _cite(prose, clause, sketch, key, cues.AFTER, cues.EARLIER, cues.PRINTED, cues.HINTS["shell"])


def read_denied(prose: Prose, clause: Clause, sketch: Sketch) -> None:
    """Something whose presence keeps the trigger quiet."""
    before = len(sketch.sources)
    looks_back = any(prose.find(cue, clause) for cue in (cues.EARLIER, cues.THIS_TURN, cues.WINDOW))
    in_text = prose.find(cues.IN_THE_TEXT, clause)
    atoms = _usable(prose, clause)
    if (reading := prose.find(cues.WAS_READ, clause)) and not in_text:
        atoms = _read_unread(prose, clause, sketch, reading)
    for atom in atoms:
        ran = not in_text and atom.kind != "words" and (looks_back or not sketch.has_call)
        # A file's path is not in the text that `unless_text` searches.
        if ran or atom.kind != "path" or sketch.tool not in ("read", "write"):
            sketch.extend("unless_ran" if ran else "unless_text", atom.regex, (atom.start, atom.end))
    for regex, cue in cues.NAMED_TEXT.items():
        for found in prose.find(cue, clause):
            ran = looks_back and "dry" in regex
            sketch.extend("unless_ran" if ran else "unless_text", regex, found.span())
    for found in prose.find(prose.tool_cue, clause):
        tool = prose.tools.kinds.get(found[0], found[0])
        if tool != "read" and not (atoms and tool == "shell"):
            sketch.extend("unless_tool", tool, found.span())
    if looks_back and len(sketch.sources) == before:
        for found in prose.find(cues.TESTS, clause):
            sketch.extend("unless_ran", cues.TEST_COMMAND, found.span())
        for found in prose.find(cues.HINTS["agent"], clause):
            sketch.extend("unless_tool", "agent", found.span())
    own_text = cues.HINTS["prompt" if sketch.tool == "agent" else "shell"]
    for key in {key for key, _ in sketch.sources[before:]}:
        _cite(prose, clause, sketch, key, cues.NEGATION, cues.EARLIER, cues.IN_THE_TEXT, own_text)


def _read_unread(prose: Prose, clause: Clause, sketch: Sketch, reading: list[re.Match[str]]) -> list[Atom]:
    """Gives the quotes that are not about a file to be read."""
    atoms = _usable(prose, clause)
    files = [atom for atom in atoms if atom.kind in ("regex", "path") and sketch.tool == "shell"]
    for atom in files:
        whole_name = r"\S*" if atom.kind == "path" and atom.glob.startswith("*") else ""
        sketch.extend("unless_read", whole_name + atom.regex, (atom.start, atom.end))
    scripts = prose.find(cues.SCRIPT, Clause(0, clause.end))
    if sketch.tool == "shell" and scripts and "unless_read" not in sketch.keys:
        sketch.extend("unless_read", _ANY_SCRIPT, scripts[-1].span())
    for found in reading:
        if "unless_read" in sketch.keys:
            sketch.cite(found.span(), "unless_read")
        elif sketch.tool != "write" or "within" in sketch.keys:
            # Nearly every edit follows some read, so with no limit this would silence the trigger for good.
            sketch.extend("unless_tool", "read", found.span())
            sketch.assumed.append(("unless_tool", "Reading any file keeps it quiet, not only the right one."))
    return [atom for atom in atoms if atom.is_command and atom not in files]


def _usable(prose: Prose, clause: Clause) -> list[Atom]:
    return [atom for atom in prose.atoms_in(clause) if atom.kind not in ("broken", "input")]


def _cite(prose: Prose, clause: Clause, sketch: Sketch, key: str, *used: re.Pattern[str]) -> None:
    for cue in used:
        for found in prose.find(cue, clause):
            sketch.cite(found.span(), key)
