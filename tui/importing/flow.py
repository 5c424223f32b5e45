"""When the offer opens, and what follows from it."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.install.handover import Side, hand_over
from lessonloop.core.guard.install.user_hooks import UserHook, doubled_hooks
from lessonloop.core.store.workspace import Project
from lessonloop.core.workbench.setup import (
    clients_with_history,
    clients_without_hook,
    first_steps,
    project_to_import,
    set_import_prompt_pending,
)
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.importing.offer import LANE, Offer
from lessonloop.tui.importing.scanning import start_scan
from lessonloop.tui.importing.steps import SetupItem, steps_of
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import BLANK, Block, Piece, field, prose


async def ask_to_import(screen: Keyed[Any]) -> None:
    bench = screen.bench
    workspace, shown = bench.workspace, bench.sitting.project
    project_to_import(workspace, shown)

    def find() -> list[SetupItem]:
        return steps_of(workspace, first_steps(workspace, workspace.projects(shown), whole=False))

    await bench.push_screen(Offer("Import lessons", find), partial(carry_out, bench))


async def ask_to_set_up(screen: Keyed[Any]) -> None:
    bench = screen.bench
    await bench.background.written()
    steps = steps_of(bench.workspace, first_steps(bench.workspace, (), whole=True))
    used = clients_with_history()
    for step in steps:
        # A client's folder alone does not say that it is in use.
        step.is_chosen = step.client is None or (step.client in used if used else step.client.is_default)
    if steps:
        await bench.push_screen(Offer("Get started", lambda: steps), partial(carry_out, bench))
    else:
        bench.say(("✓ ", "good"), "The hook is installed, and the catalog has classes.")


def mention_first_steps(bench: Bench) -> None:
    def find() -> list[tuple[str, str]]:
        workspace, hints = bench.workspace, []
        if any(batch.lessons for batch in first_steps(workspace, workspace.registered(), whole=False).found):
            hints.append(("app.import", " imports your notes."))
        if clients_without_hook(workspace):
            hints.append(("app.set_up", " connects your agents."))
        return hints

    def found(hints: list[tuple[str, str]]) -> None:
        for action, words in hints:
            bench.say(bench.status, " " if bench.status else "", (bench.keymap.key(action), "key"), words)

    bench.background.read(LANE, find, found)


def offer_imports(
    bench: Bench,
    projects: list[Project],
    *,
    is_first: bool,
    only_with_lessons: bool,
    offers_scan: bool = False,
) -> None:
    """Opens only if there is something to offer, and never over an operator who has begun to work."""
    workspace, screen, status = bench.workspace, bench.screen_stack[0], bench.sitting.tally.total()

    def find() -> list[SetupItem]:
        set_import_prompt_pending(workspace, False)
        wanted = first_steps(workspace, projects, whole=is_first)
        wanted = wanted._replace(needs_scan=wanted.needs_scan and offers_scan)
        return steps_of(workspace, wanted) if wanted.found or not only_with_lessons else []

    def found(steps: list[SetupItem]) -> None:
        if not steps:
            return
        if bench.screen is screen and bench.sitting.tally.total() == status:
            lacks_hook = any(step.client for step in steps)
            offer = Offer("Get started" if is_first else "Import lessons", lambda: steps)
            bench.push_screen(offer, partial(carry_out, bench, lacks_hook=lacks_hook))
        elif only_with_lessons:
            bench.say("There are lessons to import: press ", (bench.keymap.key("app.import"), "key"), ".")

    bench.background.read(LANE, find, found)


def carry_out(
    bench: Bench,
    chosen: list[SetupItem] | None,
    *,
    lacks_hook: bool = False,
    then: Callable[[], object] | None = None,
) -> None:
    steps = [step for step in chosen or () if not step.starts_scan]
    installs = [step.client for step in steps if step.client]
    may_double = any(client.is_default for client in installs)
    hint: list[Piece] = []
    if lacks_hook and not installs:
        hint = [" ", (bench.keymap.key("app.set_up"), "key"), " connects your agents."]

    def run() -> tuple[list[int | str], list[Refusal], list[UserHook]]:
        results: list[int | str] = []
        refusals = []
        for step in steps:
            try:
                results.append(step.run())
            except Refusal as refusal:
                refusals.append(refusal)
        return results, refusals, doubled_hooks(bench.workspace) if may_double and not refusals else []

    def done(outcome: tuple[list[int | str], list[Refusal], list[UserHook]]) -> None:
        results, refusals, doubled = outcome
        counts = [each for each in results if isinstance(each, int)]
        said = [f"imported {counted(sum(counts), 'lesson')}"] if counts else []
        if installs and not refusals:
            said.append(f"installed the hook in {' and '.join(client.title for client in installs)}")
        summary = ", ".join(said + [each for each in results if isinstance(each, str) and each])
        if summary:
            bench.say(("✓ ", "good"), f"{summary[:1].upper()}{summary[1:]}.", *hint)
        bench.just_added = any(counts)
        bench.reload()
        for client in installs if not refusals else ():
            bench.notify(client.after_install, title=client.title, markup=False, timeout=10)
        for refusal in refusals:
            bench.complain(refusal)
        if then and not refusals:
            then()
        if doubled:
            _ask_which_hook_to_switch_off(bench, doubled)

    if any(step.starts_scan for step in chosen or ()):
        start_scan(bench)
    if steps:
        bench.background.write(run, done)
    elif hint:
        bench.say(*hint)


def _ask_which_hook_to_switch_off(bench: Bench, doubled: list[UserHook]) -> None:
    def answered(side: str | None) -> None:
        if side:
            bench.background.write(
                partial(hand_over, bench.workspace, cast(Side, side)),
                lambda _: bench.say(
                    ("✓ ", "good"), f"Switched off {'your hooks' if side == 'theirs' else side}."
                ),
            )

    blocks: list[Block] = [
        *(field("•", f"Your {each.job.script} {each.job.duty}: {each.job.doubled}.", 2) for each in doubled),
        BLANK,
        prose("`lessonloop hooks uninstall` undoes either choice.", "muted"),
    ]
    bench.push_screen(Question("Two hooks for one job", blocks, "handover"), answered)
