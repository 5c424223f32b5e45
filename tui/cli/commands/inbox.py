import click

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.wording import counted
from lessonloop.core.store.finding_lessons import finding_of
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.triage.evidence import cost_in_words, period_in_words, seen_in_words
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("inbox")
@common_options
def command(call: Invocation) -> None:
    """List the open lessons, the scan's best findings first."""
    queue = open_lessons(call.workspace, call.project)
    call.warn(*queue.problems)
    if not (queue.lessons or call.as_json):
        call.warn("No open lessons.")
    findings = {each.id: finding_of(call.workspace, each) for each in queue.lessons}
    call.report(
        [_described(each, findings[each.id]) for each in queue.lessons],
        (_line(each, findings[each.id]) for each in queue.lessons),
    )
    if queue.held_back and not call.as_json:
        call.warn(
            f"{counted(queue.held_back, 'more finding')} will follow. `lessonloop scan` lists them all."
        )
    if queue.problems and not queue.lessons:
        raise click.exceptions.Exit(1)


def _described(lesson: Lesson, finding: Finding | None) -> dict[str, object]:
    day = lesson.date and str(lesson.date)
    described: dict[str, object] = {
        "id": lesson.id,
        "project": lesson.project,
        "text": lesson.text,
        "date": day,
    }
    if finding:
        names = ("title", "projects", "conversations", "first_seen", "last_seen", "cost", "remedy")
        described["finding"] = {name: value for name, value in finding.to_json().items() if name in names}
    return described


def _line(lesson: Lesson, finding: Finding | None) -> str:
    line = f"{lesson.id:12}  {lesson.project}  {one_line(lesson.text)}"
    if finding is None:
        return line
    evidence = filter(None, [seen_in_words(finding), period_in_words(finding), cost_in_words(finding)])
    return f"{line} (seen {', '.join(evidence)})"
