"""After a finding has founded a class: where its verdict will appear, and the hook that its trigger needs."""

import os
from functools import partial
from pathlib import Path

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.core.clients.client import Client
from lessonloop.core.guard.verify.running import Run, verify
from lessonloop.core.store.findings import Finding
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.workbench.setup import clients_without_hook
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.importing.flow import carry_out
from lessonloop.tui.importing.steps import hook_step
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose, short_path

_TRANSCRIPTS_FOR_A_PROOF = 3


class Afterwards:
    def __init__(self, bench: Bench, class_id: str, sorting: Sorting, finding: Finding) -> None:
        assert sorting.new_class is not None
        self._bench, self._class_id, self._finding = bench, class_id, finding
        self._founded, self._correction = sorting.new_class, sorting.correction
        self._keys_seen = bench.keys_seen

    def begin(self) -> None:
        changed = f"Changed {Path(self._correction.file).name}, saved" if self._correction else "Saved"
        self._say(f"{changed} as {self._class_id}.")
        if triggers_of(self._founded):
            find = partial(clients_without_hook, self._bench.workspace, self._finding.project)
            self._bench.background.read("clients", find, self._connect)

    def _say(self, done: str) -> None:
        health = ink(" Health (", (self._bench.keymap.key("page.health"), "key"), ") will show if it stops.")
        self._bench.say(("✓ ", "good"), done, health if symptoms_of(self._founded) else "")

    def _connect(self, clients: list[Client]) -> None:
        bench = self._bench
        if not clients:
            self._verify()
        elif bench.keys_seen == self._keys_seen and len(bench.screen_stack) == 1:
            bench.push_screen(self._question(clients), partial(self._answered, clients))
        else:
            # A dialog that opened now would take keys that are meant for something else.
            words = f"{self._class_id} acts once the hook is installed: {bench.keymap.key('app.set_up')}."
            bench.notify(words, severity="warning", markup=False)

    def _question(self, clients: list[Client]) -> Question:
        titles = " and ".join(client.title for client in clients)
        files = ", ".join(f"`{short_path(client.settings_file())}`" for client in clients)
        blocks: list[Block] = [
            ink(
                f"The fix is saved. To pause a call, it needs a hook in {titles}:",
                " a command that runs before each call.",
            ),
            BLANK,
            prose(f"It is added to {files}, and all else there stays.", "muted"),
            prose("`lessonloop hooks uninstall` takes it out again.", "muted"),
            BLANK,
            *(field("Afterwards", prose(client.after_install), tone="warn") for client in clients),
        ]
        return Question("One step is left", blocks, "connect")

    def _answered(self, clients: list[Client], choice: str | None) -> None:
        bench = self._bench
        if choice == "install":
            self._keys_seen = bench.keys_seen
            carry_out(bench, [hook_step(bench.workspace, client) for client in clients], then=self._verify)
        else:
            key = (bench.keymap.key("app.set_up"), "key")
            bench.say(key, f" installs the hook. Until then {self._class_id} does nothing.")

    def _verify(self) -> None:
        """Sends the trigger's examples through the installed hook, so that nobody has to think of it."""
        bench = self._bench
        kept = filter(os.path.isfile, dict.fromkeys(each.transcript for each in self._finding.occurrences))
        history = [Path(each) for each in kept][-_TRANSCRIPTS_FOR_A_PROOF:]

        def verified(run: Run) -> None:
            bench.reload()
            if problems := [each for result in run.results if not result.ok for each in result.problems]:
                bench.say((f"✗ {self._class_id} is not verified: {problems[0]}", "bad"))
            elif bench.keys_seen == self._keys_seen:
                # A note says that the client will not run the hook yet.
                does = "will work once the hook runs" if run.note else "works through the hook"
                self._say(f"{self._class_id} {does}.")

        # With no history named it would read all of it, which takes too long to do unasked.
        if history:
            job = partial(verify, bench.workspace, [self._class_id], history=history)
            # If it cannot be run, as after a quick undo, the Catalog goes on saying "unverified".
            bench.background.read(f"verify {self._class_id}", job, verified, failed=lambda error: None)
