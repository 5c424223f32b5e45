import json
from collections.abc import Iterator

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import decode
from lessonloop.core.triage.suggestions import Match, Suggester
from lessonloop.tui.cli.invocation import INPUT_LIMIT, Invocation, common_options, standard_input


@click.command("suggest")
@click.argument("text")
@click.option(
    "--top", metavar="K", type=click.IntRange(1), default=5, show_default=True, help="How many classes."
)
@common_options
def command(call: Invocation, text: str, top: int) -> None:
    """Rank the classes that a lesson may belong to.

    With `-` for TEXT, reads JSON Lines of {"text": ...} and prints one JSON line for each.
    """
    suggester = Suggester(call.workspace)
    call.as_json |= text == "-"
    for lesson in _texts() if text == "-" else [text]:
        matches = suggester.rank(lesson, top)
        call.report({"classes": list(map(_described, matches))}, map(_line, matches))
        if not (matches or call.as_json):
            call.warn("The catalog has no classes yet.")


def _texts() -> Iterator[str]:
    for number, raw in enumerate(iter(lambda: standard_input().readline(INPUT_LIMIT + 1), b""), 1):
        if len(raw) > INPUT_LIMIT:
            raise Refusal(f"Line {number} is longer than the limit of {INPUT_LIMIT // 2**20} MB.")
        if line := decode(raw, f"Line {number} of standard input").strip():
            try:
                text = json.loads(line)["text"]
            except (ValueError, KeyError, TypeError, RecursionError):
                text = None
            if not isinstance(text, str):
                raise Refusal(f'Line {number} is not JSON of the form {{"text": "..."}}.')
            yield text


def _described(match: Match) -> dict[str, object]:
    found = match.suggestion
    return {
        "id": found.id,
        "score": round(found.score, 4),
        "title": match.error_class.title,
        "strength": found.strength,
        "words": found.words,
        "reason": found.reason or None,
    }


def _line(match: Match) -> str:
    found = match.suggestion
    why = found.reason or ", ".join(found.words)
    return f"{found.id}  {found.score:.2f} {found.strength:6}  {match.error_class.title}" + (
        f"  [{why}]" if why else ""
    )
