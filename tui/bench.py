"""What every screen works with: the workspace as last read, background work, and the status line."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import App

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line, printable
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.inbox.lesson import headline
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.sitting import Sitting
from lessonloop.core.workbench.overview import Overview, fingerprint, first_overview, read_overview
from lessonloop.tui.actions.keymap import Keymap
from lessonloop.tui.actions.table import SCOPES
from lessonloop.tui.background import Background, Failed
from lessonloop.tui.widgets.ink import Piece, ink

if TYPE_CHECKING:
    from lessonloop.core.capture.scan.run import Progress
    from lessonloop.core.triage.suggestions import Suggester

SHARED_TABS = {"instructions": "doctrine"}
"""Pages that are shown in the place of another's tab, since 80 columns have room for no more."""


class Bench(App[None], inherit_bindings=False):
    """It knows no screen. `app.Workbench` adds the pages, and routes the keys to them."""

    PAGES = tuple(action.name for action in SCOPES["page"].actions if action.name not in SHARED_TABS)

    def __init__(self, workspace: Workspace, project: str | None = None, subtitle: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self.sub_title = subtitle
        self.keymap = Keymap(workspace.config().strings("keys"))
        self.background = Background(self.complain)
        self.status: Text = ink()
        self.overview = first_overview(workspace)
        self.sitting = Sitting(project)
        self.sitting.load(self.overview.lessons, self.overview.log_version)
        self._suggester: Suggester | None = None
        self._wanted_lesson = ""
        self.keys_seen = 0
        self.scan_progress: Progress | None = None
        """While a scan that the operator asked for is running."""
        self.is_scan_stopped = False
        self.just_added = False
        """Lessons were added since the last decision, which `u` might be expected to take back."""
        self.last_class = ""
        """Where the Catalog opens next."""

    def redraw(self) -> None:
        raise NotImplementedError

    def redraw_progress(self) -> None:
        """A page shows the scan in its tabs, and an empty Inbox in full."""
        self.screen_stack[0].query("#tabs").refresh()
        if self.sitting.current is None and self.current_mode == "inbox":
            self.redraw()

    def ask_about_recurrences(self, decision: Decision) -> None:
        raise NotImplementedError

    async def attempt(self, work: Awaitable[object]) -> None:
        """A refusal is an answer to show, not a reason to close."""
        try:
            await work
        except Refusal as refusal:
            self.complain(refusal)

    @property
    def suggester(self) -> "Suggester":
        from lessonloop.core.triage.suggestions import Suggester

        self._suggester = self._suggester or Suggester(self.workspace, self.background.give_way)
        return self._suggester

    @property
    def problems(self) -> list[str]:
        return self.overview.problems + self.keymap.problems

    def reload(self, select: str = "") -> None:
        """Reads the workspace again, then puts the Inbox's cursor on the lesson with the id `select`."""
        self._wanted_lesson = select or self._wanted_lesson
        self.background.read("overview", partial(read_overview, self.workspace), self._loaded)

    def poll(self) -> None:
        def read_if_changed() -> Overview | None:
            return (
                None
                if fingerprint(self.workspace) == self.overview.fingerprint
                else read_overview(self.workspace)
            )

        if not self.background.is_busy("overview"):
            self.background.read("overview", read_if_changed, self._loaded)

    def _loaded(self, overview: Overview | None) -> None:
        if overview is not None:
            self.overview = overview
            self.sitting.load(overview.lessons, overview.log_version)
            if self._wanted_lesson:
                self.sitting.select(self._wanted_lesson)
                self._wanted_lesson = ""
            self.redraw()

    def say(self, *pieces: Piece) -> None:
        self.status = ink(*pieces)
        self.screen_stack[0].query("#status").refresh()

    def complain(self, error: Exception) -> None:
        message = str(error) if isinstance(error, Refusal) else f"Unexpected {type(error).__name__}: {error}"
        self.say(("✗ ", "bad"), one_line(message))
        self.notify(printable(message), severity="error", markup=False, timeout=8)

    def decide(
        self,
        job: Callable[[], Decision],
        done: Callable[[Decision], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Makes a decision in the background, and reports it. `failed` runs after the error is shown."""

        def decided(decision: Decision) -> None:
            self._announce(decision)
            self.just_added = False
            if (
                decision.classes
                and (decision.lessons or decision.action == "new class")
                and not decision.undoes
            ):
                self.last_class = decision.classes[0]
            if done:
                done(decision)
            if any(not each["answered"] for each in decision.details.get("recurrences", ())):
                self.ask_about_recurrences(decision)
            elif decision.remarks:
                self.notify(
                    printable(" ".join(decision.remarks)), severity="warning", markup=False, timeout=8
                )
            if decision.steps or decision.undoes or not decision.lessons:
                self.reload(decision.lessons[0].id if decision.undoes and decision.lessons else "")

        def refused(error: Exception) -> None:
            self.complain(error)
            self.reload()
            if failed:
                failed(error)

        self.background.write(job, decided, refused)

    def _announce(self, decision: Decision) -> None:
        commit = f"  {decision.commit[:7]}" if decision.commit else ""
        about = (
            f"  {one_line(headline(decision.lessons[0].text)[:200])}" if len(decision.lessons) == 1 else ""
        )
        note = (
            f"  {'Not committed yet: ' if decision.is_pending else ''}{decision.commit_note}"
            if decision.commit_note
            else ""
        )
        mark = ("↶ ", "warn") if decision.undoes else ("✓ ", "good")
        self.say(mark, decision.summary, (commit, "code"), (note, "warn"), (about, "muted"))
        if decision.is_pending:
            self.notify(
                printable(decision.commit_note),
                title="Saved, not committed",
                severity="warning",
                markup=False,
            )

    async def show_page(self, name: str) -> None:
        await self.switch_mode(name)
