"""Examples for a drafted trigger, built from its own conditions. Only those that the evaluator bears out."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from lessonloop.catalog.drafting.witness import witnesses
from lessonloop.catalog.triggers.event import TOOL_EVENTS
from lessonloop.catalog.triggers.examples import examples_of, try_examples
from lessonloop.catalog.triggers.schema import Trigger, as_list
from lessonloop.catalog.triggers.tools import ToolNames

Example = dict[str, Any]
_MOST_TRIED = 12


def with_examples(trigger: Trigger, tools: ToolNames) -> Trigger:
    """For a valid trigger. It keeps those of its own examples that pass, and gets others if none does."""
    bare = {key: value for key, value in trigger.items() if key not in ("fires", "quiet")}
    fires, quiet = (_passing(bare, tools, key, as_list(trigger.get(key))) for key in ("fires", "quiet"))
    if not (fires and quiet) and (
        hits := _passing(bare, tools, "fires", list(islice(_hits(bare, tools), _MOST_TRIED)))
    ):
        misses = _passing(bare, tools, "quiet", list(_near_misses(bare, hits[0])))
        fires = fires or [_shortest_form(bare, hits[0])]
        quiet = quiet or [_shortest_form(bare, each) for each in misses[:1]]
    return bare | {key: found for key, found in (("fires", fires), ("quiet", quiet)) if found}


def _passing(trigger: Trigger, tools: ToolNames, key: str, examples: list[Any]) -> list[Any]:
    trials = try_examples(trigger | {key: examples}, tools) if examples else []
    return [examples[trial.example.number - 1] for trial in trials if trial.ok]


def _text_key(trigger: Trigger) -> str:
    return "output" if trigger["on"] in ("after_tool", "tool_failed") else "text"


def _shortest_form(trigger: Trigger, example: Example) -> Example | str:
    return (
        example[_text_key(trigger)]
        if "pattern" in trigger and list(example) == [_text_key(trigger)]
        else example
    )


def _texts(trigger: Trigger, *keys: str) -> Iterator[str]:
    """Each fits all the regexes of `keys`."""
    regexes = [regex for key in keys for regex in as_list(trigger.get(key))]
    for parts in islice(product(*map(witnesses, regexes)), _MOST_TRIED):
        # An example is one line of a form, where a space at the end would be lost.
        yield " ".join(part + ("x" if part[-1].isspace() else "") for part in parts)


def _any_text(trigger: Trigger, key: str) -> list[str]:
    """Each fits one of the key's regexes."""
    return [text.strip() for regex in as_list(trigger.get(key)) for text in witnesses(regex)][:3]


def _hits(trigger: Trigger, tools: ToolNames) -> Iterator[Example]:
    for text, call, old in product(*(_texts(trigger, key) for key in ("pattern", "call_pattern", "removes"))):
        example: Example = {"text": call, "old_text": old}
        example[_text_key(trigger)] = " ".join([*_any_text(trigger, "unless_read")[:1], text or call]).strip()
        example = {key: value for key, value in example.items() if value}
        example = example or _any_call(trigger, tools)
        earlier: list[Any] = _any_text(trigger, "after_ran")[:1]
        earlier += [{"text": "make", "output": output} for output in _any_text(trigger, "after_output")[:1]]
        if trigger.get("after_block"):
            earlier.append({"tool": "write", "path": "example.txt", "denied": True})
        if trigger.get("count", 1) > 1:
            example, repeated = _repeated(trigger, tools, example)
            earlier.append(repeated)
        yield example | ({"earlier": earlier} if earlier else {})


def _any_call(trigger: Trigger, tools: ToolNames) -> Example:
    path = examples_of(trigger | {"fires": [{}]}, tools)[0].event.path if trigger["on"] in TOOL_EVENTS else ""
    return {"path": path} if path else {"text": "example"}


def _repeated(trigger: Trigger, tools: ToolNames, example: Example) -> tuple[Example, Example]:
    """The example with its tool and path spelled out, and the earlier calls that are just like it."""
    event = examples_of(trigger | {"fires": [example]}, tools)[0].event
    example = example | ({"path": event.path} if event.path else {})
    call = example | {"tool": event.tool or "shell", "times": trigger["count"] - 1}
    return example, call | ({"input": trigger["input"]} if "input" in trigger else {})


def _near_misses(trigger: Trigger, hit: Example) -> Iterator[Example]:
    """The hit with one thing changed, the most telling change first."""
    key, earlier = _text_key(trigger), hit.get("earlier", [])
    text = hit.get(key, "")
    excuses = [
        *({"tool": "read", "path": name} for name in _any_text(trigger, "unless_read")[:1]),
        *_any_text(trigger, "unless_ran"),
        *({"tool": tool} for tool in as_list(trigger.get("unless_tool"))),
    ]
    yield from (hit | {"earlier": [*earlier, excuse]} for excuse in excuses)
    yield from (hit | {key: f"{text} {excuse}".strip()} for excuse in _any_text(trigger, "unless_text"))
    if earlier:
        yield {name: value for name, value in hit.items() if name != "earlier"}
    if "new_file" in trigger:
        yield hit | {"new_file": not trigger["new_file"]}
    if "input" in trigger:
        yield hit | {"input": {}}
    if "removes" in trigger:
        yield hit | {"text": hit["old_text"]}
    if "path" in trigger:
        yield hit | {"path": "elsewhere/other.txt"}
    if "pattern" in trigger:
        shorter = (text.rpartition(" ")[0], text[:-1], text[: len(text) // 2], "example")
        yield from (hit | {key: each.strip()} for each in shorter if each.strip())
    if "call_pattern" in trigger:
        yield hit | {"text": "ls"}
    if "tools" in trigger:
        yield hit | {"tool": "read" if "shell" in trigger["tools"] else "shell"}
