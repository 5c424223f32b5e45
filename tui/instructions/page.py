"""The Instructions page: a project's always-loaded rules, those to act on first."""

import threading
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.advisor.advisor import Advisor, require_advisor
from lessonloop.core.spread.instructions import advice, arming, rewriting
from lessonloop.core.spread.instructions.audit import Audit, audit_stamp, take_audit
from lessonloop.core.spread.instructions.breaches import count_breaches
from lessonloop.core.spread.instructions.loading import InstructionFile, load_of
from lessonloop.core.spread.instructions.projects import known_projects, project_to_show
from lessonloop.core.spread.instructions.rules import Instruction
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.workspace import Project
from lessonloop.tui.actions.action import Action
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.instructions import views
from lessonloop.tui.instructions.rewriting import RewriteForm
from lessonloop.tui.page import Page
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.fields import LineField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, ink, meter, short_path
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

POLL_SECONDS = 1.0
Item = InstructionFile | Instruction


def _row(item: Item) -> list[Block]:
    return views.rule_row(item) if isinstance(item, Instruction) else views.file_row(item)


def _place_of(item: Item) -> tuple[str, int]:
    return (item.file.name, item.passage.line) if isinstance(item, Instruction) else (item.name, 0)


class InstructionsPage(Page):
    NAME = "instructions"
    SCOPES = ("instructions", "list", "detail")

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Item] = Rows(_row, self._show_item, id="list", classes="framed")
        self.rows.when_empty = "Reading …"
        self.detail = Pane(id="detail", classes="framed")
        self.audit: Audit | None = None
        self._project: Project | None = None
        self._stamp: object = None
        self._shows_all = False
        self._counted: float | None = None
        """How far the count of breaches has come, while it runs."""
        self._advisor_stopped = threading.Event()

    def body(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._poll)

    def on_unmount(self) -> None:
        self._advisor_stopped.set()
        self.audit = None

    def _poll(self) -> None:
        if self.is_active and not self.bench.background.is_busy("audit"):
            self.redraw()

    def redraw(self) -> None:
        workspace, chosen, seen = self.bench.workspace, self._project, self._stamp

        def read() -> tuple[object, Audit] | None:
            project = chosen or project_to_show(workspace, self.bench.sitting.project)
            stamp = audit_stamp(workspace, project)
            return None if stamp == seen else (stamp, take_audit(workspace, project))

        def loaded(result: tuple[object, Audit] | None) -> None:
            if result:
                if self.audit and self.audit.project != result[1].project:
                    self.rows.show(())
                self._stamp, self.audit = result
                self._project = self.audit.project
                self._count_breaches(self.audit)
                self.searched()

        def failed(error: Exception) -> None:
            self.rows.when_empty = ""
            self.rows.show(())
            self.detail.show([ink((str(error), "bad"))])
            self._stamp = self.audit = None

        self.bench.background.read("audit", read, loaded, failed)

    def _count_breaches(self, audit: Audit) -> None:
        def is_stale() -> bool:
            return self.audit is not audit or not self.bench.is_running

        def advanced(done: int, total: int) -> None:
            if (share := round(done / (total or 1), 1)) != self._counted and not is_stale():
                self._counted = share
                self.bench.call_later(self._show_item, keep_place=True)

        def finished(error: Exception | None) -> None:
            self._counted = None
            self.searched()
            if error:
                self.bench.complain(error)

        self._counted = 0.0
        count = partial(count_breaches, self.bench.workspace, audit, progress=advanced, cancelled=is_stale)
        self.bench.background.read("breaches", count, finished, finished)

    def searched(self) -> None:
        if (audit := self.audit) is None:
            return
        to_act_on = [
            each for each in audit.rules if each.problems or each.draft or each.class_id or each.is_dropped
        ]
        shown = audit.rules if self._shows_all or not to_act_on else to_act_on
        if words := self.query_text.casefold().split():
            shown = [
                each for each in audit.rules if all(word in each.passage.text.casefold() for word in words)
            ]
        items: list[Item] = []
        for file in audit.load.files:
            own = [each for each in shown if each.file is file]
            items += [file, *own] if own or not words else []
        self.rows.when_empty = "Nothing fits these words." if words else "No instruction files."
        self.rows.show(items, self._cursor_in(items))
        count = counted(len(audit.rules), "rule")
        count = count if shown is audit.rules else f"{len(shown):,} of {count}"
        name = audit.project.name
        self.rows.caption(ink((name, project_tone(name)), f" · {count}"), views.budget_line(audit))
        self._show_item()

    def _cursor_in(self, items: list[Item]) -> int:
        """On the same row, or on the rule nearest to it in its file."""
        name, line = _place_of(self.rows.current) if self.rows.current else ("", 0)
        places = [(at, *_place_of(each)) for at, each in enumerate(items)]
        near = [
            (abs(number - line), at)
            for at, file, number in places
            if file == name and bool(number) == bool(line)
        ]
        return min(near)[1] if near else next((at for at, _, number in places if number), 0)

    def _show_item(self, keep_place: bool = False) -> None:
        item, audit = self.rows.current, self.audit
        if audit is None:
            return
        if item is None:
            where = f"No agent loads an instruction file in {short_path(audit.project.folder)}. "
            self.detail.caption(ink())
            other = ink(where, self.key("instructions.project"), " chooses another project.")
            self.detail.show([] if audit.load.files else [other])
        elif isinstance(item, InstructionFile):
            self.detail.caption(ink(views.name_of(item)))
            self.detail.show(views.file_blocks(item, audit, self.key), keep_place=keep_place)
        else:
            counting = None
            if self._counted is not None:
                counting = ink(meter(self._counted, 12, "name"), (" reading past conversations", "muted"))
            place = f"{views.name_of(item.file)}:{item.passage.line}"
            self.detail.caption(ink(place), ink(counted(item.tokens, "token")))
            self.detail.show(views.rule_blocks(item, self.key, counting), keep_place=keep_place)

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope in ("instructions", "list") and self.audit is None:
            await self.bench.background.finished("audit")
        await super().perform(action, key_index)

    @property
    def chosen(self) -> tuple[Project, Instruction]:
        if not (self.audit and isinstance(self.rows.current, Instruction)):
            raise Refusal("Move to a rule first.")
        return self.audit.project, self.rows.current

    def action_filter(self) -> None:
        self._shows_all = not self._shows_all
        self.searched()

    async def action_project(self) -> None:
        def row(project: Project) -> list[Block]:
            name = ink(
                (f"{project.name:16} ", project_tone(project.name)), (short_path(project.folder), "muted")
            )
            return [Spread(name, ink(counted(tokens[project], "token")))]

        def picked(project: Project | None) -> None:
            if project:
                self._project = project
                self.redraw()

        projects = known_projects(self.bench.workspace)
        if not projects:
            raise Refusal("No project is known yet. Register one, or scan your past conversations.")
        loads = {project: load_of(project.folder, only_in_use=True) for project in projects}
        tokens = {project: load.tokens(load.heaviest) for project, load in loads.items()}
        await self.app.push_screen(
            Picker("Whose instructions?", projects, row, lambda each: each.name), picked
        )

    async def action_arm(self) -> None:
        def armed(decision: Decision) -> None:
            if warning := arming.hook_warning(self.bench.workspace):
                self.notify(warning, severity="warning", markup=False, timeout=8)

        project, rule = self.chosen
        if rule.draft and rule.draft.shape == "advisor" and self._counted is not None:
            raise Refusal("The advisor's draft is still being tried on your past conversations.")
        self.bench.decide(partial(arming.arm, self.bench.workspace, project, rule), armed)

    async def action_open_class(self) -> None:
        _, rule = self.chosen
        if not rule.class_id:
            raise Refusal("This rule has no class.")
        self.bench.last_class = rule.class_id
        await self.bench.show_page("catalog")

    async def action_shrink(self) -> None:
        def answered(pointer: str | None) -> None:
            if pointer is not None:
                self.bench.decide(partial(rewriting.shrink, self.bench.workspace, project, rule, pointer))

        project, rule = self.chosen
        rewriting.require_shrinkable(rule)
        box = LineField("The pointer's words", id="pointer", hint="Leave empty for the usual ones")
        form = RewriteForm(
            f"{rule.class_id} has held: shrink its rule?",
            box,
            lambda draft, pointer: rewriting.draft_shrinking(draft, project, rule, pointer),
            rewriting.WHO_LOSES_THE_RULE,
        )
        await self.app.push_screen(form, answered)

    async def action_edit(self) -> None:
        def answered(text: str | None) -> None:
            if text is not None:
                self.bench.decide(partial(rewriting.rewrite, self.bench.workspace, project, rule, text))

        project, rule = self.chosen
        form = RewriteForm(
            f"{views.name_of(rule.file)}:{rule.passage.line}",
            TextField("The rule; empty to remove it", rule.passage.text, id="text"),
            lambda draft, text: rewriting.draft_rewriting(draft, project, rule, text),
            " ".join([*rule.problems, "Saving changes the file, and does not commit it."]),
        )
        await self.app.push_screen(form, answered)

    async def action_advise(self) -> None:
        workspace, item = self.bench.workspace, self.rows.current
        if self.bench.background.is_busy("rule advice"):
            raise Refusal("The advisor is still reading.")
        advisor = require_advisor(workspace)
        if self.audit and isinstance(item, InstructionFile):
            rules = advice.unasked(workspace, [each for each in self.audit.rules if each.file is item])
        else:
            rules = [self.chosen[1]]
        advice.require_open(rules)
        heading = f"Send {counted(len(rules), 'rule')} to {advisor.name}?"
        blocks = [ink(advice.WHAT_IS_SENT), BLANK, ink((advisor.destination, "warn"))]
        await self.app.push_screen(
            Question(heading, blocks, "ask_drafts"),
            lambda choice: self._ask(advisor, rules) if choice else None,
        )

    def _ask(self, advisor: Advisor, rules: list[Instruction]) -> None:
        def ask() -> None:
            for batch in advice.batches(advisor, rules):
                advice.ask_advisor(self.bench.workspace, advisor, batch, stopped)

        def answered(_: None) -> None:
            self.bench.say(("✓ ", "good"), f"The advisor has read {counted(len(rules), 'rule')}.")
            self.redraw()

        self._advisor_stopped = stopped = threading.Event()
        self.bench.say(("The advisor is reading …  ", "muted"), self.key("instructions.clear"), " stops it")
        self.bench.background.read("rule advice", ask, answered)

    async def action_clear(self) -> None:
        if self.bench.background.is_busy("rule advice"):
            self._advisor_stopped.set()
            self.bench.background.cancel("rule advice")
            self.bench.say(("The advisor was stopped.", "muted"))
        else:
            await super().action_clear()
