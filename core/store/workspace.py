"""One home with its projects: where everything is, and what was last read from it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import home, location
from lessonloop.core.base.files import TextFile, explain_os_errors
from lessonloop.core.base.home import INBOX
from lessonloop.core.clients import home_folder
from lessonloop.core.store.config import CONFIG_LIMIT, Config
from lessonloop.core.store.decision_log import DecisionLog

if TYPE_CHECKING:
    from lessonloop.catalog.document import Catalog
    from lessonloop.core.store.inbox.file import Inbox

CATALOG_LIMIT = 16 * 2**20
LOCK_SECONDS = 60
UNREGISTERED = "unregistered"
"""The project, kept in home, of lessons from folders that belong to no other."""


@dataclass(frozen=True)
class Project:
    name: str
    folder: Path

    def require_folder(self) -> None:
        if self.name != UNREGISTERED and not os.path.isdir(self.folder):
            raise Refusal(
                f"The folder of {self.name} is missing: {self.folder}. If it has moved, "
                f"run `lessonloop init --name {self.name}` in its new place."
            )


class Workspace:
    """Creates nothing until something is written. Threads may share one."""

    def __init__(self, folder: Path | None = None) -> None:
        self.home = folder or Path(home_folder())
        self.state = self.home / home.STATE
        self.references = self.home / home.REFERENCES
        self.catalog_path = self.home / home.CATALOG
        self.config_path = self.home / home.CONFIG
        self.first_start = self.state / "first-start"
        self.unfinished_sync = self.state / "unfinished-sync.json"
        self.log = DecisionLog(self.state / "decisions.jsonl")
        self._inboxes: dict[Project, Inbox] = {}
        self._catalog: tuple[bytes | None, Catalog] | None = None
        self._config: tuple[bytes | None, Config] = (None, Config(self.config_path, {}))
        self._holder = threading.local()

    def config(self) -> Config:
        file = TextFile.read(self.config_path, CONFIG_LIMIT)
        if file.data != self._config[0]:
            self._config = (file.data, Config.parse(file))
        return self._config[1]

    def require_known_formats(self) -> None:
        """Refuses a home that a later release has written, before anything in it is changed."""
        self.config()
        self.log.refreshed()

    def catalog(self) -> "Catalog":
        """As it is on disk now. The same object for as long as the file stays the same."""
        from lessonloop.catalog.document import Catalog

        file = TextFile.read(self.catalog_path, CATALOG_LIMIT)
        if self._catalog is None or file.data != self._catalog[0]:
            self._catalog = (file.data, Catalog(file.text))
        return self._catalog[1]

    def registered(self) -> list[Project]:
        folders = self.config().strings("projects")
        if blank := next((name for name, folder in folders.items() if not folder.strip()), None):
            raise Refusal(
                f"In {self.config_path}, the project {blank} has no folder. Give one, or remove it."
            )
        return [Project(name, self.home / os.path.expanduser(folder)) for name, folder in folders.items()]

    @property
    def unregistered(self) -> Project:
        return Project(UNREGISTERED, self.state / UNREGISTERED)

    def projects(self, only: str | None = None) -> list[Project]:
        if only is not None:
            return [self.project(only)]
        return self.registered() + ([self.unregistered] if self.unregistered.folder.exists() else [])

    def find_project(self, name: str) -> Project | None:
        known = [*self.registered(), self.unregistered]
        return next((project for project in known if project.name.casefold() == name.casefold()), None)

    def project(self, name: str) -> Project:
        project = self.find_project(name)
        if project is None:
            names = ", ".join(project.name for project in self.registered()) or "none yet"
            raise Refusal(f"No project is named {name}. Registered: {names}.")
        return project

    def project_at(self, folder: Path) -> Project | None:
        """The innermost project that contains `folder`, or whose git worktree does, as the hook sees it."""
        projects = {project.name: project for project in self.registered()}
        roots = {location.comparable(str(project.folder)): name for name, project in projects.items()}
        return projects.get(location.project_at(str(folder), roots)[0])

    def path(self, project: str, relative: str) -> Path:
        """A file of a project, or of home when `project` is empty. Logged this way, folders can move."""
        if not project:
            return self.home / relative
        owner = self.project(project)
        owner.require_folder()
        return owner.folder / relative

    def inbox(self, project: Project) -> "Inbox":
        from lessonloop.core.store.inbox.file import Inbox

        project.require_folder()
        if project not in self._inboxes:
            self._inboxes[project] = Inbox(
                project.name, project.folder / INBOX, self.state / "cache" / "inboxes"
            )
        return self._inboxes[project]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The one lock for all of home. A thread that holds it may take it again."""
        from filelock import FileLock, Timeout

        if getattr(self._holder, "holds", False):
            yield
            return
        lock = FileLock(self.state / "lock", timeout=LOCK_SECONDS)
        with explain_os_errors("lock", self.state):
            self.state.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise Refusal(f"Another lessonloop has been busy in {self.home} for a minute.") from None
        self._holder.holds = True
        try:
            yield
        finally:
            self._holder.holds = False
            lock.release()
