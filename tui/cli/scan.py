"""How `scan` prints its findings for people."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

import click

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.markdown import one_line, shorten
from lessonloop.catalog.wording import counted
from lessonloop.core.capture.scan.run import Progress, ScanReport
from lessonloop.core.clients import all_clients
from lessonloop.core.health.bars import bar
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.scanned import ScannedProject

_FEWEST, _MOST = 3, 10
"""How many findings are shown. In a terminal, as many as fit."""
_OTHER_LINES = 9
_MOST_PROBLEMS = 4
_MOST_PROJECTS = 4
_WIDEST = 110
_INDENT = " " * 4
_LABEL = 8
_PLOT = 12
_PROGRESS_BAR = 20


def _width() -> int:
    return max(40, min(_WIDEST, shutil.get_terminal_size().columns - 1))


def progress_line(progress: Progress) -> str:
    percent = 100 * progress.done // max(1, progress.total)
    full = percent * _PROGRESS_BAR // 100
    verb = "Looking for what repeats" if progress.is_mining else f"Reading {percent:3}%"
    line = f"{'█' * full}{'·' * (_PROGRESS_BAR - full)} {verb}  {', '.join(reversed(progress.projects))}"
    return line[: _width() - len("^C")]


def problem_lines(problems: Sequence[str], everything: bool) -> list[str]:
    if everything or len(problems) <= _MOST_PROBLEMS + 1:
        return list(problems)
    more = counted(len(problems) - _MOST_PROBLEMS, "more transcript")
    return [*problems[:_MOST_PROBLEMS], f"{more} could not be read whole. `--all` names them."]


def print_no_history(were_paths_given: bool) -> None:
    titles = [client.title for client in all_clients() if client.has_transcripts]
    text = f"No past conversations of {_listed(titles, 'or')} were found"
    if were_paths_given:
        text += " there."
    else:
        text += ". If you keep transcripts elsewhere, run `lessonloop scan PATH`."
    click.echo("\n".join(_wrapped(text)))


def print_report(report: ScanReport, buckets: Mapping[str, str], *, everything: bool, dry_run: bool) -> None:
    """`buckets` has, by its id, where each finding was sorted."""
    click.echo("\n".join(_lines(report, buckets, everything, dry_run)))


def _lines(report: ScanReport, buckets: Mapping[str, str], everything: bool, dry_run: bool) -> Iterator[str]:
    yield from _wrapped(_scope(report.projects))
    yield ""
    if not report.findings:
        yield from _wrapped("No mistake repeats in several conversations. Scan again after more work.")
    kept = [each for each in report.findings if buckets.get(each.id) != "trash"]
    if report.findings and not kept:
        yield "You have trashed every finding."
    listed = report.findings if everything else kept[:_MOST]
    if listed:
        heading = "The mistakes that your agents keep making, the costliest first"
        yield from (click.style(line, bold=True) for line in _wrapped(heading))
    days = [day for finding in report.findings for day in _days(finding)]
    span, shown = (min(days), max(days)) if days else None, 0
    room = (
        shutil.get_terminal_size().lines - _OTHER_LINES
        if sys.stdout.isatty() and not everything
        else sys.maxsize
    )
    for finding in listed:
        lines = ["", *_finding(shown + 1, finding, report.projects, span)]
        if finding.id in buckets:
            lines += _labelled("sorted", f"as {buckets[finding.id]}")
        else:
            lines += _labelled("remedy", _remedy(finding), "cyan")
        if (room := room - len(lines)) < 0 and shown >= _FEWEST:
            break
        shown += 1
        yield from lines
    yield ""
    for line in (*report.notes.values(), *_next_steps(report, shown, dry_run)):
        yield from _wrapped(line)


def _scope(projects: Sequence[ScannedProject]) -> str:
    used = {name for project in projects for name in project.clients}
    titles = [client.title for client in all_clients() if client.name in used]
    conversations = counted(sum(project.conversations for project in projects), "conversation")
    calls = counted(sum(project.calls for project in projects), "call")
    names = _some_of([project.name for project in projects])
    return f"Scanned {conversations} with {_listed(titles)} ({calls}) in {names}."


def _next_steps(report: ScanReport, shown: int, dry_run: bool) -> Iterator[str]:
    if report.recurred:
        yield f"Happened again after its measure, and waits in the inbox: {', '.join(report.recurred)}."
    if rest := len(report.findings) - shown:
        yield f"`lessonloop scan --all` shows {rest:,} more."
    if dry_run:
        yield "This was a dry run, so nothing was stored."
    elif report.findings:
        yield "Run `lessonloop` to stop them: `o` shows the real calls, and `f` fixes one."


def _finding(
    number: int, finding: Finding, projects: Sequence[ScannedProject], span: tuple[date, date] | None
) -> Iterator[str]:
    for at, line in enumerate(_wrapped(finding.title, len(_INDENT))):
        yield (_INDENT if at else f"{number:2}. ") + click.style(line, bold=not finding.no_longer_seen)
    yield from _labelled("seen", _seen(finding, projects), "yellow", _plot(_days(finding), span))
    if len(projects) > 1 or len(finding.projects) > 1:
        yield from _labelled("in", _some_of(finding.projects))
    yield from _labelled("cost", _cost(finding))
    if finding.kind == "correction":
        others = [
            f"“{shorten(each.text, 60)}”" for each in finding.examples if each.text not in finding.title
        ]
        yield from _labelled("quotes", ", ".join(list(dict.fromkeys(others))[:2]))
    yield from _labelled("reason", "; ".join(f"“{shorten(each, 70)}”" for each in finding.reasons[:2]))
    if source := finding.source:
        yield from _labelled(
            "cause", f"{shorten(source.file, 50)}:{source.line} {shorten(source.text, 80)}", "red"
        )
    # Where the same command worked, only the sentence says what made the difference.
    is_same = any(each.text == finding.fix for each in finding.examples)
    worked = finding.workaround if is_same else finding.fix or ""
    yield from _labelled("worked", shorten(worked, 2 * (_width() - 20)), "green")


def _seen(finding: Finding, projects: Sequence[ScannedProject]) -> str:
    among = [project for project in projects if project.name in finding.projects]
    seen = counted(finding.conversations, "conversation")
    if len(among) == len(finding.projects):
        total = counted(sum(each.conversations for each in among), "conversation")
        seen = f"{finding.conversations:,} of {total}"
    if days := _days(finding):
        year = "" if max(days).year == date.today().year else f" {max(days).year}"
        seen += ", none since" if finding.no_longer_seen else ", last on"
        seen += f" {max(days).day} {max(days):%b}{year}"
    return seen


def _cost(finding: Finding) -> str:
    cost, parts = finding.cost, []
    if cost.calls:
        parts.append(counted(cost.calls, "call"))
    if minutes := round(cost.seconds / 60):
        parts.append(counted(minutes, "minute") if minutes < 120 else f"{minutes / 60:.0f} hours")
    if cost.interventions:
        parts.append(
            f"you stepped in {'once' if cost.interventions == 1 else counted(cost.interventions, 'time')}"
        )
    return ", ".join(parts)


def _remedy(finding: Finding) -> str:
    if finding.remedy == "instruction":
        return "correct that line"
    if finding.remedy == "trigger":
        return "pause the call, and tell the agent what worked" if finding.fix else "ask before the call runs"
    return "a rule for all your projects" if len(finding.projects) > 1 else "a rule for the agent"


def _days(finding: Finding) -> list[date]:
    """On which each affected conversation last showed it."""
    last = {each.conversation: each.at for each in finding.occurrences}
    return [moment.date() for moment in map(moment_of, last.values()) if moment]


def _plot(days: Sequence[date], span: tuple[date, date] | None) -> str:
    """All plots cover the same days, so that they can be compared."""
    if not days or span is None or span[0] == span[1]:
        return ""
    counts = Counter((day - span[0]).days * _PLOT // ((span[1] - span[0]).days + 1) for day in days)
    most = max(counts.values())
    return "".join(bar(counts[at], most) for at in range(_PLOT))


def _labelled(label: str, text: str, color: str | None = None, plot: str = "") -> Iterator[str]:
    lines = _wrapped(text, len(_INDENT) + _LABEL + (len(plot) + 2 if plot else 0))
    for at, line in enumerate(lines):
        end = f"  {plot}" if plot and at == len(lines) - 1 else ""
        yield (
            _INDENT
            + click.style(("" if at else label).ljust(_LABEL), dim=True)
            + click.style(line + end, fg=color)
        )


def _wrapped(text: str, taken: int = 0) -> list[str]:
    return textwrap.wrap(one_line(text), _width() - taken, break_on_hyphens=False)


def _some_of(projects: Sequence[str]) -> str:
    if len(projects) <= _MOST_PROJECTS:
        return _listed(projects)
    named = projects[: _MOST_PROJECTS - 1]
    return _listed([*named, counted(len(projects) - len(named), "more project")])


def _listed(names: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
