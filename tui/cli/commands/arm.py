from typing import Any

import click

from lessonloop.catalog.measures import SCOPES, STRENGTHS
from lessonloop.tui.cli.completion import CLASSES
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH, one_of

_ANSWERS = ("accept", "no_signature", "measure", "keep")
_GOES_WITH = {
    "only": ("accept", "measure"),
    "mode": ("", "accept"),
    "source": ("", "accept"),
    "history": ("", "accept"),
    "advise": ("",),
    **dict.fromkeys(("strength", "scope", "date", "after", "external"), ("measure",)),
}


def _flag(name: str) -> str:
    return "--from" if name == "source" else f"--{name.replace('_', '-')}"


@click.command("arm")
@click.argument("class_id", metavar="[ID]", required=False, shell_complete=CLASSES)
@click.option("--accept", is_flag=True, help="Give the class its drafted triggers.")
@click.option("--no-signature", is_flag=True, help="Record that no machine can tell this class's moment.")
@click.option("--measure", is_flag=True, help="Record the class's drafted measures.")
@click.option("--keep", is_flag=True, help="Keep the class's triggers, though its signature was edited.")
@click.option("--only", metavar="N", type=click.IntRange(1), multiple=True, help="Just this one. Repeatable.")
@click.option(
    "--from",
    "source",
    type=one_of(("prose", "starter", "advisor")),
    help="Whose draft. Default: the prose's, else a fitting starter class's.",
)
@click.option("--mode", type=one_of(("ask", "pause")), help="For the triggers on before_tool.")
@click.option("--advise", is_flag=True, help="Send title, statement, question and signature to the advisor.")
@click.option(
    "--history",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Backtest on this, not on your transcripts. Repeatable.",
)
@click.option("--strength", type=one_of(STRENGTHS), help="In place of the drafted one.")
@click.option("--scope", type=one_of(SCOPES), help="In place of the drafted one.")
@click.option("--date", metavar="DATE", help="When the measure was taken.")
@click.option("--after", metavar="KEY", help="The incident that it answered, in place of a date.")
@click.option("--external", metavar="PATH", help="The hook of your own that guards the class.")
@common_options
def command(call: Invocation, class_id: str | None, **options: Any) -> None:
    """Draft missing triggers and measures from the classes' prose.

    Lists the queue, most incidents first, with a backtest; or one class. With --accept, --no-signature,
    --keep or --measure it makes one decision about that class, without prompting.
    """
    from lessonloop.tui.cli import arming_steps

    answers = [name for name in _ANSWERS if options.pop(name)]
    given = {name: value for name, value in options.items() if value}
    if answers[1:]:
        raise click.UsageError(f"Give only one of {', '.join(map(_flag, answers))}.")
    answer = "".join(answers)
    if answer and not class_id:
        raise click.UsageError(f"{_flag(answer)} needs a class's ID.")
    if given.keys() >= {"date", "after"}:
        raise click.UsageError("Give --date or --after, not both.")
    for name in given:
        if answer not in _GOES_WITH[name]:
            wanted = " or ".join(_flag(each) if each else "a listing" for each in _GOES_WITH[name])
            raise click.UsageError(f"{_flag(name)} goes with {wanted}.")
    chosen = call.workspace.catalog().get(class_id) if class_id else None
    getattr(arming_steps, answer or "show")(call, chosen, **given)
