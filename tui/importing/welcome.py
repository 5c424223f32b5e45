"""The first start: it offers the scan, or else asks for a project."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult

from lessonloop.core.capture.scan.run import ScanReport
from lessonloop.core.clients.client import Client
from lessonloop.core.store.projects import cited_but_unknown
from lessonloop.core.store.scanned import findings_path, stored_findings
from lessonloop.core.triage.seen_projects import register_seen
from lessonloop.core.workbench.setup import set_import_prompt_pending, unscanned_history
from lessonloop.tui.actions.action import Action
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.importing.flow import mention_first_steps, offer_imports
from lessonloop.tui.importing.projects import open_projects_form
from lessonloop.tui.importing.scanning import start_scan
from lessonloop.tui.importing.steps import WHAT_A_SCAN_DOES
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink
from lessonloop.tui.widgets.pane import Pane

_STEPS = (
    ("Find", "the mistakes that repeat in its past conversations"),
    ("Fix", "each one: correct an instruction, or pause the faulty call"),
    ("Check", "in later conversations that it stopped"),
)


class Welcome(Dialog[bool]):
    SCOPES = ("welcome", "dialog")

    def __init__(self, history: list[Client]) -> None:
        super().__init__("Welcome to lessonloop")
        self._history = history

    @property
    def actions(self) -> list[Action]:
        return [each._replace(label="not now") if each.name == "cancel" else each for each in super().actions]

    def body(self) -> ComposeResult:
        yield Pane(self._blocks(), id="choices")

    def _blocks(self) -> Iterator[Block]:
        yield ink(("Stop your coding agent from making the same mistakes again.", "strong"))
        yield BLANK
        yield from (field(name, words, 7, "name") for name, words in _STEPS)
        yield BLANK
        found = ink(", ").join(ink((client.title, "good")) for client in self._history)
        yield ink("This machine has past conversations of ", found, ".")
        yield BLANK
        yield ink((WHAT_A_SCAN_DOES, "muted"))

    def action_scan(self) -> None:
        self.dismiss(True)


async def begin(bench: Bench) -> None:
    """With no project registered, or once after `init`."""
    workspace = bench.workspace
    # A catalog has its own names for its projects, so those are asked for before a scan names any.
    names_projects = not workspace.registered() and cited_but_unknown(workspace)
    if not names_projects and findings_path(workspace).exists():
        register = partial(register_seen, workspace)
        bench.background.write(
            register, lambda _: _go_on(bench, has_findings=bool(stored_findings(workspace)))
        )
    elif not names_projects and (history := unscanned_history(workspace)):
        await bench.push_screen(Welcome(history), partial(_answered, bench))
    elif projects := workspace.registered():
        offer_imports(bench, projects, is_first=True, only_with_lessons=True)
    else:
        await open_projects_form(bench, offers_scan=True)


def _answered(bench: Bench, scans: bool | None) -> None:
    def scanned(report: ScanReport) -> None:
        _go_on(bench, has_findings=bool(report.findings))

    if scans:
        start_scan(bench, scanned)
    elif bench.workspace.registered():
        _stay_in_the_inbox(bench)
    else:
        open_projects_form(bench, offers_scan=False)


def _go_on(bench: Bench, *, has_findings: bool) -> None:
    """The findings are what the operator came for, so no dialog covers them."""
    bench.reload()
    if has_findings:
        _stay_in_the_inbox(bench)
    elif projects := bench.workspace.registered():
        offer_imports(bench, projects, is_first=True, only_with_lessons=False)


def _stay_in_the_inbox(bench: Bench) -> None:
    set_import_prompt_pending(bench.workspace, False)
    mention_first_steps(bench)
