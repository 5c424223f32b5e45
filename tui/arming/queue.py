"""The keys of the arming queue."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.editing import is_irreversible, with_irreversible
from lessonloop.catalog.triggers.typed import blank_trigger
from lessonloop.core.advisor.advisor import NO_ADVISOR, configured_advisor
from lessonloop.core.classes.measures import Recording
from lessonloop.core.guard.arming.answers import (
    accept_triggers,
    confirm_measures,
    declare_no_signature,
    keep_triggers,
)
from lessonloop.core.guard.arming.choices import TriggerChoices
from lessonloop.core.guard.arming.trial import require_quiet
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.triage.undo import undo
from lessonloop.tui.actions.action import Action
from lessonloop.tui.arming.board import Board, Chosen
from lessonloop.tui.arming.measure_form import PastMeasureForm
from lessonloop.tui.classes.trigger_form import TriggerForm
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import ink

if TYPE_CHECKING:
    from lessonloop.tui.classes.page import CatalogPage


async def _open(screen: Keyed[Any], start: str) -> None:
    bench = screen.bench
    await bench.background.written()
    queue = ArmingQueue(bench.workspace.catalog(), start)
    bench.say()
    try:
        queue.advising.advisor = configured_advisor(bench.workspace)
    except Refusal as refusal:
        bench.complain(refusal)
    await bench.push_screen(queue)


async def open_queue(screen: Keyed[Any]) -> None:
    await _open(screen, "")


async def open_at_class(page: "CatalogPage") -> None:
    """A cursor that is still on the first row has chosen nothing."""
    await _open(page, page.rows.current.id if page.rows.current and page.rows.cursor else "")


class ArmingQueue(Board):
    @property
    def scopes(self) -> tuple[str, ...]:
        task = self.rows.current
        of_task: tuple[str, ...] = ("arming", "drafts") if task and task.need == "trigger" else ("arming",)
        if task and task.need == "trigger" and triggers_of(task.error_class):
            of_task += ("redrafting",)
        return (*of_task, "list", "detail", "dialog")

    async def perform(self, action: Action, key_index: int = 0) -> None:
        await self.bench.background.finished("drafts")
        try:
            await super().perform(action, key_index)
        finally:
            self.query("#status").refresh()
        if action.scope == "detail":
            getattr(self.prose, f"action_{action.name}")()

    @property
    def _current(self) -> Chosen:
        if (choices := self.choices) is None:
            raise Refusal("Nothing is left in the queue.")
        return choices

    @property
    def _triggers(self) -> TriggerChoices:
        choices = self._current
        assert isinstance(choices, TriggerChoices)
        return choices

    def _answer(self, job: Callable[[], Decision]) -> None:
        """The queue moves on at once, and the task comes back if the answer is refused."""
        choices = self._current
        key = choices.task.key

        def settled(result: Decision | Exception) -> None:
            self.saving -= 1
            choices.is_edited &= isinstance(result, Exception)
            self.reload(key if isinstance(result, Exception) else None)

        self.answered.add(key)
        self.saving += 1
        self.bench.background.cancel("arming")
        self.bench.decide(job, settled, settled)
        self.load(self.catalog)

    def action_accept(self) -> None:
        choices, workspace = self._current, self.bench.workspace
        seen = choices.task.error_class
        if not choices.kept:
            raise Refusal(
                f"There is nothing to accept. {self.key('arming.edit')[0]} writes a {choices.task.need}."
            )
        if isinstance(choices, TriggerChoices):
            require_quiet(self.results, choices.numbers)
            starter, symptoms = choices.offer.starter, choices.symptoms(self.results)
            self._answer(partial(accept_triggers, workspace, seen, choices.kept, starter, symptoms))
        else:
            self._answer(partial(confirm_measures, workspace, seen, choices.kept))

    def action_no_signature(self) -> None:
        self._answer(partial(declare_no_signature, self.bench.workspace, self._current.task.error_class))

    def action_keep(self) -> None:
        self._answer(partial(keep_triggers, self.bench.workspace, self._current.task.error_class))

    def action_skip(self) -> None:
        self.rows.move_to((self.rows.cursor + 1) % max(1, len(self.rows.items)))

    def action_undo(self) -> None:
        def undone(decision: Decision) -> None:
            reverted = next(
                (each for each in self.bench.workspace.log.history() if each.number == decision.undoes), None
            )
            need = "measure" if reverted and reverted.action == "measure" else "trigger"
            self.reload((reverted.classes[0], need) if reverted and reverted.classes else None)

        self.bench.decide(partial(undo, self.bench.workspace), undone, lambda _: self.reload())

    def action_next_item(self) -> None:
        self._current.step(1)
        self.reveal_mark()

    def action_previous_item(self) -> None:
        self._current.step(-1)
        self.reveal_mark()

    def action_leave_out(self) -> None:
        self._current.toggle()
        self.changed()

    def action_mode(self) -> None:
        choices = self._triggers
        if not choices.size or choices.offer.triggers[choices.cursor]["on"] != "before_tool":
            raise Refusal("Only a trigger on before_tool can pause: at any other event the call has run.")
        choices.switch_mode()
        self.changed()

    def action_other_draft(self) -> None:
        if not self._triggers.offers[1:]:
            raise Refusal(
                "There is no other draft: no starter class reads like this one, and there is no advice."
            )
        self._triggers.next_offer()
        self.changed()

    def action_advise(self) -> None:
        if self.advising.advisor is None:
            raise Refusal(NO_ADVISOR)
        self.advising.follow(self._triggers, again=True)
        self.show()

    async def action_edit(self) -> None:
        choices = self._current
        seen = choices.task.error_class

        def edited(result: ErrorClass | Recording | None) -> None:
            if isinstance(choices, TriggerChoices):
                if isinstance(result, ErrorClass):
                    choices.put(triggers_of(result)[-1])
            elif isinstance(result, Recording):
                choices.put(result.measure)
            if result:
                choices.is_edited = True
                self.bench.say("The draft is changed. ", self.key("arming.accept"), " saves it.")
            self.changed()

        self.backtest.follow(())
        if isinstance(choices, TriggerChoices):
            trigger = choices.offer.triggers[choices.cursor] if choices.size else blank_trigger(seen)
            owner = with_irreversible(seen.with_value("machine", ""), is_irreversible(seen))
            await self.app.push_screen(TriggerForm(owner, trigger), edited)
        else:
            measure = choices.draft.measures[choices.cursor] if choices.size else Measure("note", "narrow")
            await self.app.push_screen(PastMeasureForm(seen, measure), edited)

    async def action_cancel(self) -> None:
        def answered(choice: str | None) -> None:
            if choice == "discard":
                self.dismiss(None)

        unsaved = [key[0] for key, each in self.made.items() if each.is_edited and key not in self.answered]
        if unsaved:
            asked = ink(f"Drop your changes to the draft of {', '.join(dict.fromkeys(unsaved))}?")
            await self.app.push_screen(Question("Not saved", [asked], "discard"), answered)
        else:
            self.dismiss(None)
