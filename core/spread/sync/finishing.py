"""What follows a pull. It is noted before the pull, so that the next start can finish it after a kill."""

from dataclasses import asdict, dataclass, field

from lessonloop.catalog.document import Catalog
from lessonloop.core.base.files import read_state, write_bytes, write_state
from lessonloop.core.spread.sync.following import follow_merge
from lessonloop.core.spread.sync.merging import remove_scratch_copies, text_at
from lessonloop.core.spread.sync.overlaps import Overlaps
from lessonloop.core.spread.sync.renumbering import renumber_in_projects
from lessonloop.core.store.decisions.commits import locate
from lessonloop.core.store.decisions.lost import give_up, lost_steps
from lessonloop.core.store.workspace import Workspace


@dataclass
class Pull:
    head: str
    """Our commit before it; empty if there was none."""
    target: str = ""
    """The commit that it moves to; empty while a merge is still being made."""
    is_merge: bool = False
    renumbered: dict[str, str] = field(default_factory=dict)
    lost_before: list[int] = field(default_factory=list)
    """The decisions that the files did not show even before it."""

    def note(self, workspace: Workspace) -> None:
        write_state(workspace.unfinished_sync, asdict(self))

    def finish(self, workspace: Workspace) -> tuple[list[str], list[str]]:
        """Gives the keys that both sides gave out, and remarks. It can be repeated."""
        repository, name = locate(workspace, workspace.catalog_path)
        keys: list[str] = []
        remarks: list[str] = []
        if self.renumbered:
            workspace.log.renumber(self.renumbered)
            renumber_in_projects(workspace, Catalog(text_at(repository, self.head, name)), self.renumbered)
        if self.head:
            overlaps = Overlaps(workspace, repository, name)
            overlaps.note(self.head, self.target, merged_here=self.is_merge)
            keys, remarks = list(overlaps.keys), list(overlaps.remarks)
        parents = (f"{self.target}^1", f"{self.target}^2") if self.is_merge else ()
        remarks += follow_merge(workspace, [Catalog(text_at(repository, each, name)) for each in parents])
        # What a teammate took out on purpose is no accident to repair.
        if removed := lost_steps(workspace).keys() - set(self.lost_before):
            give_up(workspace, sorted(removed))
        forget_pull(workspace)
        return keys, remarks


def forget_pull(workspace: Workspace) -> None:
    write_bytes(workspace.unfinished_sync, None)


def finish_interrupted_sync(workspace: Workspace) -> list[str]:
    """Gives what the operator should know."""
    with workspace.locked():
        pull = read_state(workspace.unfinished_sync, lambda stored: Pull(**stored), None)
        if pull and workspace.references.is_dir():
            repository, _ = locate(workspace, workspace.catalog_path)
            remove_scratch_copies(repository)
            if pull.target and not repository.attempt("merge-base", "--is-ancestor", pull.target, "HEAD")[0]:
                return ["An interrupted sync was finished. Sync again to push.", *pull.finish(workspace)[1]]
        forget_pull(workspace)
        return []
