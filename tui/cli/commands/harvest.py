import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask
from lessonloop.tui.cli.invocation import Invocation, common_options

MOST_LISTED = 20


@click.command("harvest")
@click.option(
    "--rescan", is_flag=True, help="Read every journal again, and name again the ids with no entry."
)
@common_options
def command(call: Invocation, rescan: bool) -> None:
    """Bring journal entries that no class lists into the inbox.

    It also writes the doctrine notices still owed.
    With nothing new it prints nothing. Exits with 1 if a project could not be harvested; the others are.
    """
    from lessonloop.core.capture.harvest.run import harvest

    result = harvest(call.workspace, call.project, rescan=rescan)
    lines = [f"{each.key}  {shorten(mask(each.title), 80)}" for each in result.brought[:MOST_LISTED]]
    if more := len(result.brought[MOST_LISTED:]):
        lines.append(f"… and {more:,} more")
    if result.brought or result.notices:
        lines.append(f"{result.summary}.")
    brought = (
        {
            "key": str(each.key),
            "title": mask(each.title),
            "date": each.date and each.date.isoformat(),
            "file": str(each.file),
            "line": each.line,
        }
        for each in result.brought
    )
    data = {
        "brought": list(brought) if call.as_json else [],
        "notices": list(map(str, result.notices)),
        "missed": [
            {"key": str(each.key), "file": str(each.file), "line": each.line, "why": each.why}
            for each in result.missed
        ],
        "ambiguous": list(result.ambiguous),
        "problems": result.problems,
    }
    call.report(data, lines)
    call.warn(*result.news)
    if result.problems:
        raise Refusal("\n".join(result.problems))
