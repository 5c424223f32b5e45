import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.tui.cli.invocation import Invocation, common_options, home_options
from lessonloop.tui.cli.parameters import one_of
from lessonloop.tui.cli.prompts import print_unsent

if TYPE_CHECKING:
    from lessonloop.core.advisor.advisor import Advisor
    from lessonloop.core.store.inbox.lesson import Lesson
    from lessonloop.core.triage.advice.consultation import Consultation
    from lessonloop.core.triage.advice.opinion import Advice

_WHAT = "Open lessons are sent, with each class's title and statement."


@click.group("advise", invoke_without_command=True)
@click.option("--again", is_flag=True, help="Ask also about lessons that have advice.")
@click.option("--limit", metavar="N", type=click.IntRange(0), help="Send at most N lessons; 0 sends none.")
@click.option("--dry-run", is_flag=True, help="Print the prompts, and send nothing.")
@common_options
def command(call: Invocation, again: bool, limit: int | None, dry_run: bool) -> None:
    """Get a language model's second opinion on the open lessons. It sorts nothing.

    Exits with 1 if an answer was faulty. Lessons without advice are listed with the ranking by words.
    """
    if name := click.get_current_context().invoked_subcommand:
        if again or dry_run or limit is not None:
            raise click.UsageError(f"--again, --limit and --dry-run do not go with `{name}`.")
        return
    from lessonloop.core.advisor.advisor import require_advisor
    from lessonloop.core.triage.advice.agreement import agreement
    from lessonloop.core.triage.advice.book import read_book
    from lessonloop.core.triage.advice.consultation import Consultation, unadvised
    from lessonloop.core.triage.suggestions import Suggester

    workspace = call.workspace
    advisor = require_advisor(workspace)
    queue, suggester = open_lessons(workspace, call.project), Suggester(workspace)
    call.warn(*queue.problems)
    wanted = (queue.lessons if again else unadvised(workspace, queue.lessons))[:limit]
    consultation = Consultation(workspace, advisor, wanted, suggester)
    if dry_run:
        print_unsent(call, advisor, list(consultation.first_prompts()), command=list(advisor.argv))
        return
    _consult(call, consultation)
    book, agreed = read_book(workspace), agreement(workspace)
    rows = [
        (lesson, book.on(lesson.text), [each.error_class.id for each in suggester.rank(lesson.text, 3)])
        for lesson in queue.lessons
    ]
    result = {
        "lessons": [
            {"id": each.id, "project": each.project, "advice": advice and advice.as_json(), "words": words}
            for each, advice, words in rows
        ],
        "asked": consultation.done,
        "advised": consultation.advised,
        "problems": consultation.problems,
        "agreement": agreed.as_json(),
    }
    lines = [line for row in rows for line in _lines(*row)] or ["No lesson is open."]
    call.report(result, [*lines, "", str(agreed)])
    if consultation.cancelled.is_set():
        raise Refusal("Stopped. The advice so far is kept, and the next run goes on from there.")
    if consultation.problems:
        raise Refusal(consultation.shortfall)


def _consult(call: Invocation, consultation: "Consultation") -> None:
    if not consultation.total:
        return
    call.warn(f"Asking {consultation.advisor.name}. {_WHAT} {consultation.advisor.destination}")
    has_more, in_place = True, sys.stderr.isatty()
    try:
        while has_more:
            has_more = consultation.step()
            progress = (
                f"{consultation.done:,} of {consultation.total:,} asked, {consultation.advised:,} advised"
            )
            click.echo(
                progress + ("\r" if in_place and has_more else ""), err=True, nl=not (in_place and has_more)
            )
    except KeyboardInterrupt:
        consultation.cancelled.set()
    call.warn(*filter(None, [consultation.note]))


def _lines(lesson: "Lesson", advice: "Advice | None", words: list[str]) -> Iterator[str]:
    yield f"{lesson.id}  {lesson.project}  {shorten(lesson.text, 100)}"
    if advice:
        yield f"    advice  {' '.join([advice.bucket, *advice.classes])}: {advice.reason}"
    if advice and advice.new_class:
        yield f"    draft   {advice.new_class.statement} {advice.new_class.question}"
    if words:
        yield f"    words   {' '.join(words)}"


def _described(advisor: "Advisor | None") -> dict[str, object]:
    return {
        "advisor": advisor and advisor.name,
        "command": advisor and list(advisor.argv),
        "destination": advisor and advisor.destination,
    }


def _about(advisor: "Advisor | None") -> list[str]:
    from lessonloop.core.advisor.presets import as_typed

    if advisor is None:
        return ["The advisor is off. Nothing is sent."]
    return [
        f"The advisor is: {advisor.name if advisor.runs else as_typed(advisor.argv)}",
        _WHAT,
        advisor.destination,
    ]


@command.command()
@click.argument("kind", type=one_of(("claude", "ollama", "command")))
@click.argument("words", metavar="[MODEL | -- PROGRAM ARGUMENT...]", nargs=-1)
@home_options
def use(call: Invocation, kind: str, words: tuple[str, ...]) -> None:
    """Choose the advisor.

    Give `claude [MODEL]`, `ollama MODEL`, or `command -- PROGRAM ARGUMENT...`.
    A command gets the prompt on standard input and answers on standard output. Choosing sends nothing.
    """
    from lessonloop.core.advisor.advisor import Choice, configure

    if kind != "claude" and not words:
        raise click.UsageError(f"{kind} needs a {'model' if kind == 'ollama' else 'program'}.")
    if kind != "command" and len(words) > 1:
        raise click.UsageError(f"{kind} takes one model. For other arguments, use `command`.")
    choice = Choice(kind, command=words) if kind == "command" else Choice(kind, "".join(words))
    advisor = configure(call.workspace, choice)
    call.report(_described(advisor), _about(advisor))


@command.command()
@home_options
def off(call: Invocation) -> None:
    """Have no advisor. Advice that was given stays in sight."""
    from lessonloop.core.advisor.advisor import Choice, configure

    advisor = configure(call.workspace, Choice("off"))
    call.report(_described(advisor), _about(advisor))


@command.command()
@home_options
def status(call: Invocation) -> None:
    """Show the advisor and where the text goes.

    Also says how often a first suggestion was chosen.
    """
    from lessonloop.core.advisor.advisor import configured_advisor
    from lessonloop.core.triage.advice.agreement import agreement

    advisor, agreed = configured_advisor(call.workspace), agreement(call.workspace)
    call.report({**_described(advisor), "agreement": agreed.as_json()}, [*_about(advisor), str(agreed)])
