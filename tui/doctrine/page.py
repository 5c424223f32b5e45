"""The Doctrine page: topics and local lessons, how each rule stands, and each file's history."""

import asyncio
import threading
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.wording import counted
from lessonloop.core.spread.doctrine import changes
from lessonloop.core.spread.doctrine.history import history_of
from lessonloop.core.spread.doctrine.rules import Place, Rule, Shelf
from lessonloop.core.spread.doctrine.survey import Standing, Survey, not_yet_told, survey_stamp, take_survey
from lessonloop.core.triage.choice import Sorting
from lessonloop.tui.actions.action import Action
from lessonloop.tui.dialogs.dialog import Reader
from lessonloop.tui.dialogs.picker import matching
from lessonloop.tui.doctrine import views
from lessonloop.tui.doctrine.fields import AudiencePicker, budget_line
from lessonloop.tui.doctrine.reviewing import review_by_advisor, review_by_user
from lessonloop.tui.page import Page
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

POLL_SECONDS = 1.0
Item = Shelf | Standing


def _row(item: Item) -> list[Block]:
    return views.shelf_row(item) if isinstance(item, Shelf) else views.rule_row(item)


def _name_of(item: Item | None) -> object:
    return item.rule.id if isinstance(item, Standing) else item and item.place


def _words_of(standing: Standing) -> str:
    rule = standing.rule
    return " ".join(
        [rule.place.name, rule.title, rule.text, *rule.classes, *rule.projects, *map(str, rule.keys)]
    )


class DoctrinePage(Page):
    NAME = "doctrine"
    SCOPES = ("rules", "list", "detail")
    WHEN_EMPTY = ("rules.instructions",)

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Item] = Rows(_row, self._show_item, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")
        self.commits = Pane(id="commits", classes="framed")
        self.survey = Survey()
        self._history_of: object = None
        self._cancelled = threading.Event()

    def body(self) -> ComposeResult:
        yield self.rows
        with Vertical(id="side"):
            yield self.detail
            yield self.commits

    @property
    def is_empty(self) -> bool:
        return not self.survey.shelves

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._poll)

    def on_unmount(self) -> None:
        self._cancelled.set()

    def _poll(self) -> None:
        if self.is_active and not self.bench.background.is_busy("survey"):
            self.redraw()

    def redraw(self) -> None:
        workspace, seen = self.bench.workspace, self.survey

        def read() -> Survey:
            try:
                return seen if survey_stamp(workspace) == seen.stamp else take_survey(workspace)
            except Refusal as refusal:
                return Survey(problems=[str(refusal)])

        def loaded(survey: Survey) -> None:
            if survey is not self.survey:
                self.survey = survey
                self.searched()

        self.bench.background.read("survey", read, loaded)

    def _found(self) -> list[Standing]:
        """A layer or a review state is meant exactly: "reviewed" is no typo of "unreviewed"."""
        found, words = list(self.survey.standings.values()), []
        for word in self.query_text.lower().split():
            if word in views.STATES:
                found = [each for each in found if word in (each.review, each.rule.layer.lower())]
            else:
                words.append(word)
        return list(matching(" ".join(words), found, _words_of))

    def searched(self) -> None:
        survey, kept = self.survey, _name_of(self.rows.current)
        found = {each.rule.id for each in self._found()}
        items: list[Item] = []
        for shelf in survey.shelves:
            own = [survey.standings[rule.id] for rule in shelf.rules if rule.id in found]
            items += [shelf, *own] if own or not self.query_text else []
        first_rule = next((at for at, each in enumerate(items) if isinstance(each, Standing)), 0)
        self.rows.when_empty = "Nothing fits these words." if survey.shelves else ""
        self.rows.show(
            items, next((at for at, each in enumerate(items) if _name_of(each) == kept), first_rule)
        )
        unreviewed = sum(survey.standings[each].review == "unreviewed" for each in found)
        budget = survey.budgets.get("")
        self.rows.caption(
            ink(
                "Doctrine (rules for all projects) · ",
                counted(len(found), "rule"),
                f", {unreviewed:,} unreviewed" if unreviewed else "",
            ),
            ink("always loaded ", budget_line(budget)) if budget else None,
        )
        self.query("#keys").refresh()
        self._show_item()

    def _show_item(self) -> None:
        item = self.rows.current
        if item is None:
            own = "check your own rules, such as those in CLAUDE.md or AGENTS.md"
            what: list[Block] = [
                field(self.key("rules.instructions")[0], own, 3, "key"),
                BLANK,
                ink("To write a rule for all projects, press ", self.key("inbox.doctrine"), " in the Inbox."),
            ]
            self.detail.caption(ink())
            self.detail.show([*what, BLANK, *(ink((each, "bad")) for each in self.survey.problems)])
        elif isinstance(item, Shelf):
            self.detail.caption(ink(item.place.name))
            self.detail.show(views.shelf_blocks(item, self.survey))
        else:
            self.detail.caption(
                ink(f"{item.rule.place.name} · {item.rule.date or 'undated'}"), ink(item.rule.id)
            )
            self.detail.show(views.rule_blocks(item, self.key))
        self._show_commits(self.place if item else None)

    def _show_commits(self, place: Place | None) -> None:
        if (place, self.survey.stamp) == self._history_of:
            return
        self._history_of = (place, self.survey.stamp)
        self.commits.caption(ink(f"History of {place.name}" if place else ""))
        self.commits.show(())
        if place:
            self.bench.background.read(
                "commits",
                partial(history_of, self.bench.workspace, place),
                lambda commits: self.commits.show(views.history_blocks(commits)),
                lambda error: self.commits.show([ink((str(error), "warn"))]),
                delay=0.05,
            )

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope in ("rules", "list") and not self.survey.stamp:
            await self.bench.background.finished("survey")
        await super().perform(action, key_index)

    @property
    def place(self) -> Place:
        item = self.rows.current
        if item is None:
            raise Refusal("There is no topic here.")
        return item.place if isinstance(item, Shelf) else item.rule.place

    @property
    def standing(self) -> Standing:
        if not isinstance(self.rows.current, Standing):
            raise Refusal("Move to a rule first.")
        return self.rows.current

    @property
    def rule(self) -> Rule:
        return self.standing.rule

    async def action_to_trigger(self) -> None:
        from lessonloop.tui.classes.picker import ClassPicker

        def chosen(sorting: Sorting | None) -> None:
            if sorting:
                self.bench.decide(partial(changes.move, self.bench.workspace, rule, "L0", sorting.classes))

        rule = self.rule
        if self.standing.guards:
            chosen(Sorting("doctrine"))
            return
        text, heading = f"{rule.text}\n{rule.value('observation')}", "The class whose trigger will ask"
        await self.app.push_screen(
            ClassPicker(text, Sorting("doctrine"), can_found=False, heading=heading), chosen
        )

    async def action_instructions(self) -> None:
        await self.bench.show_page("instructions")

    def action_to_pointer(self) -> None:
        self.bench.decide(partial(changes.move, self.bench.workspace, self.rule, "L1"))

    def action_to_look_up(self) -> None:
        self.bench.decide(partial(changes.move, self.bench.workspace, self.rule, "L2"))

    def action_shrink(self) -> None:
        self.bench.decide(partial(changes.shrink, self.bench.workspace, self.rule))

    async def action_review(self) -> None:
        await review_by_user(self.bench, self.rule)

    async def action_ask_advisor(self) -> None:
        if self.bench.background.is_busy("review"):
            raise Refusal("The advisor is still reading a rule.")
        self._cancelled = threading.Event()
        await review_by_advisor(self.bench, self.rule, self._cancelled)

    async def action_clear(self) -> None:
        if self.bench.background.is_busy("review"):
            self._cancelled.set()
            self.bench.background.cancel("review")
            self.bench.say(("The advisor was stopped.", "muted"))
        else:
            await super().action_clear()

    async def action_tell(self) -> None:
        def chosen(projects: list[str] | None) -> None:
            if projects:
                self.bench.decide(partial(changes.tell, self.bench.workspace, rule, projects))

        rule = self.rule
        changes.require_doctrine(rule)
        untold = await asyncio.to_thread(not_yet_told, self.bench.workspace, rule)
        if not untold:
            raise Refusal("That rule already names every project.")
        await self.app.push_screen(AudiencePicker(f"Tell of “{shorten(rule.title, 56)}”", untold), chosen)

    async def action_history(self) -> None:
        place = self.place
        commits = await asyncio.to_thread(history_of, self.bench.workspace, place, with_changes=True)
        await self.app.push_screen(Reader(f"History of {place.name}", views.history_blocks(commits)))
