"""The rows of the offer: what each is called, what it would do, and doing it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.wording import counted
from lessonloop.core.capture.importing.batch import Batch, carry_out
from lessonloop.core.capture.importing.wording import skips
from lessonloop.core.classes.starter import add_starter
from lessonloop.core.clients.client import Client
from lessonloop.core.guard.install.installer import install
from lessonloop.core.guard.starters import StarterRow, offered_starters
from lessonloop.core.spread.doctrine.notices import spread
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.workbench.setup import FirstSteps
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, ink, markdown, prose, short_path

MOST_PREVIEWED = 200
WHAT_A_SCAN_DOES = (
    "The scan reads them here, with no model and no network. It registers the projects that it sees, "
    "and changes nothing in them."
)


@dataclass
class SetupItem:
    title: str
    note: str
    preview: list[Block]
    run: Callable[[], int | str]
    """Gives the number of lessons that it imported, or else says what it did."""
    is_chosen: bool = True
    client: Client | None = None
    """Whose hook it installs."""
    starts_scan: bool = False
    starters: list[StarterRow] = field(default_factory=list)


def steps_of(workspace: Workspace, wanted: FirstSteps) -> list[SetupItem]:
    """The imports come last, since there may be more of them than a small terminal shows."""
    steps = [_scan_step()] if wanted.needs_scan else []
    steps += [hook_step(workspace, client) for client in wanted.need_the_hook]
    if wanted.needs_classes and offered_starters(workspace.catalog()):
        steps.append(_starter_step(workspace))
    return steps + [import_step(workspace, batch) for batch in wanted.found]


def _scan_step() -> SetupItem:
    preview: list[Block] = [
        ink("The costliest come into the inbox, each with a fix."),
        BLANK,
        ink(WHAT_A_SCAN_DOES),
    ]
    return SetupItem(
        "Find repeated mistakes", "reads past conversations", preview, lambda: "", starts_scan=True
    )


def import_step(workspace: Workspace, batch: Batch) -> SetupItem:
    assert batch.project is not None
    folder = batch.project.folder
    if folder in batch.path.parents:
        name = batch.path.relative_to(folder).as_posix()
    else:
        name = "the auto memory" if batch.path.parts[-3::2] == ("projects", "memory") else batch.path.name
    return SetupItem(
        f"Import {name}",
        f"{counted(len(batch.lessons), 'lesson')} → {batch.project.name}",
        list(_batch_blocks(batch)),
        lambda: len(carry_out(workspace, batch)),
        bool(batch.lessons),
    )


def _batch_blocks(batch: Batch) -> Iterator[Block]:
    lessons, skipped = [lesson for _, lesson in batch.lessons], list(skips(batch))
    left_out = sum(len(reading.skipped) for reading in batch.readings)
    yield ink(
        (short_path(batch.path), "muted"), (f"  {left_out:,} skipped, see below" if left_out else "", "warn")
    )
    yield from [BLANK] if lessons else []
    for lesson in lessons[:MOST_PREVIEWED]:
        title, _, body = lesson.text[:400].partition("\n\n")
        day = (f"{lesson.day} " if lesson.day and str(lesson.day) not in title else "", "muted")
        more = markdown(one_line(body))
        more.stylize("muted")
        yield Hang(ink(("• ", "faint")), ink(day, markdown(one_line(title)), " ", more), 2)
    if lessons[MOST_PREVIEWED:]:
        yield ink((f"and {len(lessons) - MOST_PREVIEWED:,} more", "muted"))
    for reason, places in skipped:
        yield from (BLANK, ink((reason, "warn")))
        yield from (Hang(ink("  "), ink((place, "muted")), 1) for place in places)


def _starter_step(workspace: Workspace) -> SetupItem:
    def add() -> str:
        decision = add_starter(workspace, [row.name for row in step.starters if row.is_recommended])
        return f"added {decision.summary}" if decision else ""

    step = SetupItem("Add guards against common mistakes", "", [], add)
    show_starters(step, offered_starters(workspace.catalog()))
    return step


def show_starters(step: SetupItem, rows: list[StarterRow], progress: Iterable[Block] = ()) -> None:
    """Once the rows have their costs, the noisy ones are left out."""
    chosen = sum(row.is_recommended for row in rows)
    step.starters = rows
    step.note = counted(len(rows), "starter class", "starter classes")
    if chosen < len(rows):
        step.note = f"{chosen} of {step.note}"
    if conversations := rows[0].conversations:
        step.preview = [
            ink(f"How often each would have spoken in your last {counted(conversations, 'conversation')}:")
        ]
    else:
        step.preview = list(progress) or [ink("Mistakes that most agents make, each with a tested trigger:")]
    for row in rows:
        cost = f"{row.questions:,}×" if row.questions else "never" if conversations else ""
        if row.is_recommended:
            step.preview.append(Spread(ink(("• ", "faint"), row.title), ink((cost, "muted"))))
        else:
            step.preview.append(Spread(ink((f"  {row.title}", "muted")), ink((f"{cost}, left out", "warn"))))


def hook_step(workspace: Workspace, client: Client) -> SetupItem:
    def run() -> str:
        install(workspace, client)
        spread(workspace)
        return ""

    settings = client.settings_file()
    preview: list[Block] = [
        ink("The hook puts agents' lessons in the inbox, and asks a class's question at the moment of risk."),
        BLANK,
        prose(f"It is added to `{short_path(settings)}`, where all else stays as it is."),
        prose("`lessonloop hooks uninstall` takes it out; `lessonloop hooks install` adds it later."),
    ]
    # It edits another program's settings, so it waits to be chosen.
    title = f"Install the hook in {client.title}"
    return SetupItem(title, f"edits {settings.name}", preview, run, is_chosen=False, client=client)
