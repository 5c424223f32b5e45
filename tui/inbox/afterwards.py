"""After a finding has founded a class: where its verdict will appear, and the hook that its trigger needs."""

from pathlib import PurePath

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.core.clients.client import Client
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.workbench.setup import clients_without_hook
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.importing.flow import carry_out
from lessonloop.tui.importing.steps import hook_step
from lessonloop.tui.widgets.ink import BLANK, ink, prose, short_path


def say_what_follows(bench: Bench, class_id: str, sorting: Sorting, project: str) -> None:
    founded = sorting.new_class
    assert founded is not None
    done = (
        f"Changed {PurePath(sorting.correction.file).name}, saved " if sorting.correction else "Saved class "
    )
    health = ink(" Health (", (bench.keymap.key("page.health"), "key"), ") will show if it stops.")
    bench.say(("✓ ", "good"), done, (class_id, "name"), ".", health if symptoms_of(founded) else "")
    if triggers_of(founded):
        keys_seen = bench.keys_seen

        def found(clients: list[Client]) -> None:
            if clients and bench.keys_seen == keys_seen and len(bench.screen_stack) == 1:
                _ask_to_install(bench, class_id, clients)
            elif clients:
                # A dialog that opened now would take keys that are meant for something else.
                key = bench.keymap.key("app.set_up")
                bench.notify(
                    f"{class_id} acts once the hook is installed: {key}.", severity="warning", markup=False
                )

        bench.background.read("clients", lambda: clients_without_hook(bench.workspace, project), found)


def _ask_to_install(bench: Bench, class_id: str, clients: list[Client]) -> None:
    def answered(choice: str | None) -> None:
        if choice == "install":
            carry_out(bench, [hook_step(bench.workspace, client) for client in clients])
        else:
            bench.say(
                (bench.keymap.key("app.set_up"), "key"), f" installs the hook, so that {class_id} acts."
            )

    titles = " and ".join(client.title for client in clients)
    files = ", ".join(f"`{short_path(client.settings_file())}`" for client in clients)
    blocks = [
        ink(
            (class_id, "name"),
            f" is saved. Its trigger acts through a hook, which {titles} does not have yet.",
        ),
        BLANK,
        prose(
            f"It is added to {files}, where all else stays. `lessonloop hooks uninstall` takes it out.",
            "muted",
        ),
    ]
    bench.push_screen(Question("One step is left", blocks, "connect"), answered)
