"""What a job works with. Slow parts load on first use."""

import os

from lessonloop.core.base.home import Places
from lessonloop.core.base.location import project_at
from lessonloop.core.base.storage import file_name
from lessonloop.core.clients.client import Call, HookAnswer
from lessonloop.core.session.cache import Snapshot, current_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.core.store.config import Setting, Value
    from lessonloop.core.store.workspace import Project, Workspace


class Context:
    def __init__(self, places: Places, call: Call) -> None:
        self.places = places
        self.call = call
        self.answer = HookAnswer()
        self.conversation = os.path.join(places.conversations, file_name(call.session))
        """A folder for what jobs keep about this conversation. It may not exist yet, and is pruned."""
        self._snapshot: Snapshot | None = None
        self._location: tuple[str, str] | None = None
        self._workspace: Workspace | None = None

    @property
    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or current_snapshot(self.places)
        return self._snapshot

    @property
    def location(self) -> tuple[str, str]:
        """The project's name and its root, which in a worktree is the worktree's. Empty outside all."""
        if self._location is None:
            self._location = project_at(self.call.folder, self.snapshot.projects)
            # An agent that has gone into an added folder still works for the project in which it began.
            if not self._location[0]:
                self._location = project_at(self.call.start_folder, self.snapshot.projects)
        return self._location

    @property
    def registered_folder(self) -> str:
        """Where the project's `audit/` is, also for a call in a worktree. Empty outside all projects."""
        return next((root for root, name in self.snapshot.projects.items() if name == self.location[0]), "")

    @property
    def workspace(self) -> "Workspace":
        """Far too slow to load for every tool call. Never take its lock here."""
        if self._workspace is None:
            from pathlib import Path

            from lessonloop.core.store.workspace import Workspace

            self._workspace = Workspace(Path(self.places.home))
        return self._workspace

    @property
    def project(self) -> "Project":
        """The one that the call's lessons belong to, known even while config.toml is broken."""
        from lessonloop.core.store.workspace import Project

        workspace, folder = self.workspace, self.registered_folder
        return Project(self.location[0], workspace.home / folder) if folder else workspace.unregistered

    def setting(self, setting: "Setting[Value]") -> "Value":
        """The default, if config.toml is broken: `doctor` says so."""
        from lessonloop.catalog.errors import Refusal

        try:
            return self.workspace.config().get(setting)
        except Refusal:
            return setting.default

    def fault(self, subject: str, problem: Exception | str, trigger: str = "") -> None:
        from lessonloop.core.base.faults import record

        record(self.places, subject, problem, trigger)
