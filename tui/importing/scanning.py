"""Running the scan behind the workbench, which stays usable meanwhile."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lessonloop.catalog.wording import counted
from lessonloop.tui.bench import Bench
from lessonloop.tui.keyed import Keyed

if TYPE_CHECKING:
    from lessonloop.core.capture.scan.run import ScanReport

_LANE = "scan"
_REDRAW_SECONDS = 0.1
_QUIET_DELAY = 0.2
"""The first frames should not have to share the processor."""


def toggle_scan(screen: Keyed[Any]) -> None:
    if screen.bench.scan_progress:
        screen.bench.is_scan_stopped = True
    else:
        start_scan(screen.bench)


def start_scan(bench: Bench, then: "Callable[[ScanReport], object] | None" = None) -> None:
    """The projects that it sees are registered."""
    from lessonloop.core.capture.scan.run import Progress, scan
    from lessonloop.core.store.finding_lessons import offered_findings
    from lessonloop.core.triage.seen_projects import register_seen

    def advanced(progress: Progress) -> None:
        bench.scan_progress = progress

    def run() -> "tuple[ScanReport, str]":
        report = scan(bench.workspace, progress=advanced, cancelled=lambda: bench.is_scan_stopped)
        if not report.is_cancelled:
            register_seen(bench.workspace)
        return report, "".join(each.id for each in offered_findings(bench.workspace).findings[:1])

    def end() -> None:
        timer.stop()
        bench.scan_progress = None
        bench.redraw()

    def finished(outcome: "tuple[ScanReport, str]") -> None:
        report, best = outcome
        end()
        _announce(bench, report)
        # The cursor of an operator who is at work stays where it is.
        bench.reload(select=best if bench.keys_seen == keys_seen else "")
        if then and not report.is_cancelled:
            then(report)

    def failed(error: Exception) -> None:
        end()
        bench.complain(error)

    keys_seen = bench.keys_seen
    bench.scan_progress, bench.is_scan_stopped = Progress(0, 0), False
    timer = bench.set_interval(_REDRAW_SECONDS, bench.redraw_progress)
    bench.say()
    bench.redraw()
    bench.background.read(_LANE, run, finished, failed)


def _announce(bench: Bench, report: "ScanReport") -> None:
    key = (bench.keymap.key("app.scan"), "key")
    if report.is_cancelled:
        bench.say(("The scan was stopped. ", "warn"), key, " goes on from there.")
        return
    if not report.projects:
        bench.say(("No past conversation of an agent was found on this machine.", "warn"))
        return
    conversations = counted(sum(each.conversations for each in report.projects), "conversation")
    found = counted(len(report.findings), "repeated mistake") if report.findings else "No repeated mistake"
    new = f", {report.new:,} new" if report.new < len(report.findings) else ""
    bench.say(
        ("✓ ", "good"), f"{found} in {conversations} of {counted(len(report.projects), 'project')}{new}."
    )
    if report.problems:
        passed_over = f" {counted(len(report.problems), 'file')} not read whole: see `lessonloop scan`."
        bench.say(bench.status, (passed_over, "muted"))


def keep_scan_current(bench: Bench) -> None:
    """Reads what is new since the operator's last scan, so that verdicts move without a schedule."""

    def run() -> "ScanReport | None":
        from lessonloop.core.capture.scan.run import keep_current

        return keep_current(bench.workspace, cancelled=lambda: bench.is_scan_stopped)

    bench.background.read(_LANE, run, lambda _: bench.poll(), delay=_QUIET_DELAY)
