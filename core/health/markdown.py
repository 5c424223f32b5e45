"""Health as a Markdown page to show a team. It holds titles and counts, and no word from a transcript."""

import re
from collections.abc import Iterator
from datetime import date

from lessonloop.catalog.markdown import one_line
from lessonloop.core.health import answers, wording
from lessonloop.core.health.answers import Answer
from lessonloop.core.health.series import LEGEND, series_of
from lessonloop.core.health.stats import Stats

_PLOT_WIDTH = 60
_HEADINGS = {
    "held": "Stopped",
    "recurred": "Going on",
    "too_early": "Too early to tell",
    "unobserved": "No fix yet",
}
_CODE_OR_MARKUP = re.compile(r"(?<![`\\])(`[^`|]+`)(?!`)|([\\`*_\[\]<>|~&#!@])")


def _text(words: str) -> str:
    """A user's words, which stay words. Code in single backticks stays code."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", one_line(words))


def markdown_page(stats: Stats) -> str:
    return "\n\n".join(filter(None, _blocks(stats))) + "\n"


def _blocks(stats: Stats) -> Iterator[str]:
    found = answers.answers_of(stats)
    where = "".join(
        f" {word} {_text(name)}" for word, name in (("in", stats.project), ("with", stats.client)) if name
    )
    yield f"# Did the mistakes stop{where}?"
    yield f"**{answers.lead(stats)}.** {answers.total_cost(stats)}".strip()
    if found:
        rows = (_row(each) for verdict in _HEADINGS for each in found if each.observed.verdict == verdict)
        yield _table(("Mistake", "Verdict", "Before", "After", "Cost before", "Cost after"), *rows)
        yield f"Before and after count the conversations that had the mistake, as of {date.today()}. {LEGEND}"
    yield answers.left_out(stats)
    for verdict, heading in _HEADINGS.items():
        if chosen := [each for each in found if each.observed.verdict == verdict]:
            yield f"## {heading}"
            for answer in chosen:
                yield from _section(answer)
    yield "## Filed incidents"
    yield f"{wording.headline(stats)}. Between recurrences: {wording.mtbr_in_words(stats)}."
    if stats.concerns:
        yield "## Needs attention"
        rows = ((each.class_id, each.reason, _text(each.detail)) for each in stats.concerns)
        yield _table(("Class", "Reason", "Detail"), *rows)


def _table(header: tuple[str, ...], *rows: tuple[str, ...]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _name(answer: Answer) -> str:
    return f"{answer.error_class.id} {_text(answer.error_class.title)}"


def _row(answer: Answer) -> tuple[str, ...]:
    before, after, has_measure = answer.observed.before, answer.observed.after, answer.observed.measure
    return (
        _name(answer),
        answer.label,
        answers.rate_in_words(before),
        answers.rate_in_words(after) if has_measure else "–",
        answers.cost_in_words(before),
        answers.cost_in_words(after) if has_measure else "–",
    )


def _section(answer: Answer) -> Iterator[str]:
    observed = answer.observed
    first, last = answers.span_of(observed)
    yield f"### {_name(answer)}"
    yield f"```text\n{first} {series_of(observed, _PLOT_WIDTH)} {last}\n```"
    fix = (
        f"Fix of {observed.measure.when}: {answers.fix_in_words(observed.measure)}."
        if observed.measure
        else ""
    )
    yield " ".join(filter(None, (fix, answers.verdict_in_words(observed), answers.pauses_in_words(observed))))
