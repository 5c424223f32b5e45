"""Parsing whole histories. It is four times as quick as `json`, and too slow to load for the hook."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypedDict

from msgspec import Raw
from msgspec.json import Decoder

from lessonloop.core.clients.lines import parse

Shape = tuple["str | tuple[str, Shape]", ...]
"""The fields to keep of an object. With a field's name may come the shape of the objects in it."""
_OUTLINE = Decoder(dict[str, Raw])


@cache
def parser_for(shape: Shape) -> Callable[[bytes], object]:
    """Fields outside the shape are passed over without being built. An empty shape keeps all."""
    decode = Decoder(_type_of(shape) if shape else Any).decode

    def parse_quickly(line: bytes) -> object:
        try:
            return decode(line)
        except ValueError:
            # `json` also takes a BOM, and half of an emoji that a client has cut in two.
            text = json.dumps(parse(line), ensure_ascii=False)
            return json.loads(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    return parse_quickly


def parse_outline(line: bytes) -> object:
    """An object's `type` and the names of its other fields, which is enough to tell its client by."""
    try:
        fields = _OUTLINE.decode(line)
    except ValueError:
        return parse(line)
    return {name: json.loads(bytes(raw)) if name == "type" else None for name, raw in fields.items()}


def _type_of(shape: Shape) -> Any:
    fields: dict[str, Any] = {}
    for field in shape:
        if isinstance(field, str):
            fields[field] = Any
        else:
            inner = _type_of(field[1])
            fields[field[0]] = inner | list[inner] | str | bool | None  # type: ignore[valid-type]
    return TypedDict("Fields", fields, total=False)  # type: ignore[operator]
