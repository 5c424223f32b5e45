"""Clauses that say what a trigger acts on: its event, its tools, and what their text or path holds."""

import re
from collections.abc import Callable
from functools import partial

from lessonloop.catalog.drafting import cues
from lessonloop.catalog.drafting.atoms import Atom
from lessonloop.catalog.drafting.prose import MASK, Clause, Prose, Span
from lessonloop.catalog.drafting.sketch import Sketch
from lessonloop.catalog.triggers.event import EVENTS

_LISTED = re.compile(r"[\s,/]*[,/][\s,/]*|.*\b(?:or|или|либо)\s*", re.IGNORECASE)
_TOOL_NAME = re.compile(r"[a-z]+(?:_[a-z]+)+|(?:[A-Z][a-z]+){2,}")
_TOOL_COMES = re.compile(r"(?:\b(?:on|на|and|и|or|или|tool|инструмент\w*)|/)\s*$", re.IGNORECASE)
_EXAMPLES = re.compile(rf"\s*\([{MASK}\s,/]+\)")


class Subjects:
    """The triggers of one statement. "A or B, if C" makes two, and gives C to both."""

    def __init__(self, prose: Prose, begun: Sketch | None = None) -> None:
        self.prose = prose
        self.sketches = [begun or Sketch()]
        self.sharing = list(self.sketches)
        """Those that a condition applies to."""
        self._heads = list(self.sketches)
        self._in_condition = self._is_bound = self._is_alternative = False
        self._clause = Clause(0, 0)
        self._hint = ""
        self._read_to = 0

    def continue_with(self, earlier: list[Sketch]) -> None:
        """The statement is one more condition on triggers that were read before it."""
        self.sketches, self.sharing, self._in_condition = list(earlier), list(earlier), True

    def read(self, clause: Clause) -> None:
        self._clause, self._hint, self._read_to = clause, "", clause.start
        self._is_alternative = bool(cues.OR.search(clause.joiner) or cues.ALSO.search(clause.joiner))
        last = self.sketches[-1]
        if cues.CONDITIONAL.search(clause.joiner) or ":" in clause.joiner:
            self._in_condition = True
        elif self._is_alternative and "," in clause.joiner and self._is_bound and self.prose.atoms_in(clause):
            self._begin(last.on, last.tool)
        self._is_bound = bool(cues.TOGETHER.search(clause.joiner))
        for span, take in sorted(self._items(clause), key=lambda item: item[0]):
            if span[0] >= self._read_to:
                gap = self.prose.masked[self._read_to : span[0]]
                self._is_alternative |= self._read_to > clause.start and bool(_LISTED.fullmatch(gap))
                self._read_to = span[1]
                take(span)

    def _items(self, clause: Clause) -> list[tuple[Span, Callable[[Span], None]]]:
        find = partial(self.prose.find, place=clause)
        readers: list[tuple[re.Pattern[str], Callable[[Span], None]]] = [
            *((cue, partial(self._event, on)) for on, cue in cues.EVENTS.items()),
            (self.prose.tool_cue, self._tool),
            *((cue, partial(self._hinted, hint)) for hint, cue in cues.HINTS.items()),
            *((cue, partial(self._named_text, regex)) for regex, cue in cues.NAMED_TEXT.items()),
            (cues.NUMBER, self._number),
            (cues.LONGER, self._longer),
            (cues.NEW_FILE, partial(self._switch, "new_file", True)),
            (cues.BACKGROUND, partial(self._switch, "input", dict(self.prose.tools.background))),
        ]
        items: list[tuple[Span, Callable[[Span], None]]] = [
            ((atom.start, atom.end), partial(self._atom, atom)) for atom in self.prose.atoms_in(clause)
        ]
        return items + [(found.span(), take) for cue, take in readers for found in find(cue)]

    @property
    def _targets(self) -> list[Sketch]:
        targets = self.sharing if self._in_condition else self._heads
        return [each for each in targets if self._hint and self._hint in (each.tool, each.on)] or targets

    def _begin(self, on: str, tool: str = "") -> Sketch:
        sketch, last = Sketch(on, tool, named=self.sketches[-1].named), self.sketches[-1]
        self._heads = [sketch] if last.is_narrowed else [*self._heads, sketch]
        is_complete = self._in_condition or any(key.startswith("unless") for key in last.keys)
        self.sharing = [sketch] if is_complete and last.is_narrowed else [*self.sharing, sketch]
        self.sketches.append(sketch)
        self._in_condition = self._is_alternative = False
        return sketch

    def _begin_call(self, tool: str) -> Sketch:
        last = self.sketches[-1]
        return self._begin(last.on if last.has_call else "", tool)

    def _event(self, on: str, span: Span) -> None:
        sketch = self.sketches[-1]
        if sketch.named and sketch.on:
            sketch = self._begin(on)
        sketch.on, sketch.tool = on, sketch.tool if sketch.named and on not in ("stop", "prompt") else ""
        sketch.named = True
        sketch.cite(span)

    def _tool(self, span: Span, name: str = "") -> None:
        name = name or self.prose.text[slice(*span)]
        tool, sketch = self.prose.tools.kinds.get(name, name), self.sketches[-1]
        is_another = sketch.is_narrowed and (self._is_alternative or not self._in_condition)
        is_apart = self._is_alternative or sketch.tool != tool or self._clause.joiner.strip() == ","
        if sketch.has_call and not (sketch.is_narrowed and is_apart) and not (sketch.named and sketch.tool):
            sketch.tool = tool
        elif sketch.tool != tool or (is_another and is_apart):
            if self._in_condition and not self._is_alternative and not is_another:
                return
            sketch = self._begin_call(tool)
        sketch.named, self._is_alternative = True, False
        sketch.cite(span)

    def _unlisted_tool(self, span: Span, name: str) -> None:
        """A client puts the server's name before the name of a plugged-in tool."""
        if name.islower() and name not in self.prose.tools.own_names:
            self._tool(span, f"*{name}")
            self.sketches[-1].assumed.append(("on", f"`{name}` is taken as the end of a tool's name."))
        else:
            self._tool(span, name)
            self.sketches[-1].assumed.append(("on", f"`{name}` is taken as a tool's exact name."))

    def _hinted(self, hint: str, span: Span) -> None:
        sketch, is_event = self.sketches[-1], hint in EVENTS
        is_known = any(hint in (each.tool, each.on) for each in self.sharing)
        starts_a_case = self._is_alternative and sketch.is_narrowed and not self._hint
        if starts_a_case and not is_known and self.prose.atoms_in(self._clause):
            sketch = self._begin(hint) if is_event else self._begin_call(hint)
        elif is_event and not sketch.on and not (sketch.tool and hint in ("stop", "prompt")):
            sketch.act_on(hint)
        elif not is_event and not sketch.tool and sketch.has_call:
            sketch.tool = hint
        fitting = [each for each in self.sharing if hint in (each.tool, each.on)]
        if hint == "after_tool":
            fitting += [each for each in self.sharing if each.on == "tool_failed"]
        for each in fitting:
            # "The output of the command" is still about the output.
            self._hint = hint if is_event or self._hint != "after_tool" else self._hint
            each.cite(span)

    def _switch(self, key: str, value: object, span: Span) -> None:
        for sketch in self._targets:
            if sketch.has_call:
                sketch.tool = sketch.tool or ("write" if key == "new_file" else "")
                sketch.set(key, value, span)

    def _require(self, regex: str, span: Span) -> None:
        for sketch in self._targets:
            sketch.require("pattern", regex, span, is_alternative=self._is_alternative)
        self._is_alternative = False

    def _named_text(self, regex: str, span: Span) -> None:
        following = self.prose.masked[span[1] : self._clause.end]
        if following.lstrip().startswith(MASK):
            return
        if examples := _EXAMPLES.match(following):
            span = span[0], span[1] + examples.end()
            self._read_to = span[1]
        self._require(regex, span)
        for sketch in self._targets:
            if regex in cues.SEEN_ONLY_RAW and sketch.tool == "shell":
                sketch.set("raw", True, span)

    def _number(self, span: Span) -> None:
        if self.sketches[-1].on == "stop" and self.prose.atoms_in(self._clause):
            self._require(r"\d", span)

    def _longer(self, span: Span) -> None:
        found = cues.LONGER.match(self.prose.masked, span[0])
        assert found is not None
        size = int(found["size"])
        self._require(rf"\A(?:.*\n){{{size}}}." if found["lines"] else rf"(?s)\A.{{{size + 1}}}", span)

    def _atom(self, atom: Atom, span: Span) -> None:
        lead = Clause(self._clause.start, atom.start)
        last = self.sketches[-1]
        if atom.kind == "broken":
            return
        if atom.kind == "input":
            self._switch("input", atom.input, span)
            return
        if projects := self.prose.find(cues.PROJECT, Clause(lead.start, atom.start + 1)):
            for sketch in self.sharing:
                sketch.extend("projects", atom.text, (projects[0].start(), atom.end))
            return
        in_head = last.named and last.has_call and not self._in_condition and not self._hint
        if (
            in_head
            and _TOOL_NAME.fullmatch(atom.text)
            and _TOOL_COMES.search(self.prose.masked[: atom.start])
        ):
            self._unlisted_tool(span, atom.text)
            return
        is_other_tool = all(each.tool not in ("", "shell") for each in self._targets)
        if atom.is_command and self._is_alternative and is_other_tool and "pattern" not in last.all_of:
            self._begin_call("shell")
            self._hint = "shell"
        targets = self._targets
        if atom.kind == "path" and any(each.tool in ("read", "write") for each in targets):
            targets = [each for each in targets if each.tool in ("read", "write", "shell")]
        for sketch in targets:
            self._place(atom, lead, sketch)
        if self._hint == "shell" and is_other_tool:
            self._hint = ""
        self._is_alternative = False

    def _place(self, atom: Atom, lead: Clause, sketch: Sketch) -> None:
        span, of_path = (atom.start, atom.end), self.prose.find(cues.OF_THE_PATH, lead)
        if not sketch.tool and sketch.has_call and atom.is_command:
            sketch.tool = "shell"
        sketch.is_evident |= atom.kind == "regex"
        is_file_tool = sketch.tool in ("read", "write")
        wants_path = "path" not in sketch.keys or self._is_alternative
        in_text = (
            self.prose.find(cues.IN_THE_TEXT, lead) and "." in atom.text.strip("*.") and "*" not in atom.text
        )
        if is_file_tool and wants_path and (of_path or (atom.kind == "path" and not in_text)):
            if atom.glob:
                sketch.extend("path", atom.glob, span)
                sketch.sources += [("path", found.span()) for found in of_path]
            return
        key = "pattern"
        if sketch.on in ("after_tool", "tool_failed"):
            if given := self.prose.find(cues.GIVES, lead):
                sketch.cite(given[0].span(), key)
            elif self._is_of_the_call(atom):
                key = "call_pattern"
        elif sketch.tool == "write" and (removal := self.prose.find(cues.REMOVES, lead)):
            key = "removes"
            sketch.cite(removal[0].span(), key)
        if atom.is_command:
            sketch.commands.append(atom.regex)
        sketch.require(key, atom.regex, span, is_alternative=self._is_alternative)

    def _is_of_the_call(self, atom: Atom) -> bool:
        is_last = atom == self.prose.atoms_in(self._clause)[-1]
        if self._hint == "after_tool" or (is_last and cues.IS_PRINTED.match(self.prose.masked, atom.end)):
            return False
        return self._hint in ("shell", "agent") or atom.is_command
