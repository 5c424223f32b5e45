"""Finding the JSON in what a model wrote."""

import json
import re

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.colour import without_colour
from lessonloop.core.base.secrets import mask

_THINKING = re.compile(r"\A\s*(?:<think>.*?</think>|Thinking\.\.\..*?\.\.\.done thinking\.)", re.DOTALL)
_OPENING = re.compile(r'\{\s*+["}]|\[\s*+[{"\]]')
_CONTINUES = re.compile(r"\s*+[,\]}]")
_ONLY_A_FENCE = re.compile(r"\s*+(?:```\w*+\s*+```\s*+)?")
_MOST_TRIES = 200
_DECODER = json.JSONDecoder()


def json_in(answer: str, *, alone: bool = False) -> object:
    """The longest object or array in `answer`, never a piece of a broken one.

    With `alone`, nothing may stand around it but a code fence, and a model's marked thinking.
    """
    text = _THINKING.sub("", without_colour(answer))
    if not text.strip():
        raise Refusal("The advisor's answer is empty.")
    best: object = None
    start = end = position = longest_broken = 0
    for _ in range(_MOST_TRIES):
        if (opening := _OPENING.search(text, position)) is None:
            break
        try:
            value, position = _DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            position = max(opening.end(), getattr(error, "pos", len(text)))
            longest_broken = max(longest_broken, position - opening.start())
            continue
        if position - opening.start() > end - start:
            best, start, end = value, opening.start(), position
    if longest_broken > end - start or (longest_broken and _CONTINUES.match(text, end)):
        raise Refusal("The JSON in the advisor's answer is cut short or broken.")
    if best is None:
        raise Refusal(f"The advisor's answer holds no JSON: “{shorten(mask(text[:4000]), 100)}”")
    if alone and not _ONLY_A_FENCE.fullmatch(text[:start] + " " + text[end:]):
        raise Refusal("The advisor wrote prose around its JSON, so the answer was not used.")
    return best
