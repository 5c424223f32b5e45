"""`sync`: fetch, merge, then push. It never forces, and never pushes others' commits unasked."""

from contextlib import suppress
from dataclasses import dataclass, field

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.checks.holding import hold_blocks
from lessonloop.core.decisions.commits import commit_hand_edits, locate
from lessonloop.core.decisions.engine import settle
from lessonloop.core.doctrine.notices import write_owed_notices
from lessonloop.core.git import GitFailure, Repository
from lessonloop.core.sync.merging import merge_commit, text_at
from lessonloop.core.sync.remote import Remote
from lessonloop.core.sync.renumbering import renumber_in_projects
from lessonloop.core.workspace import Workspace


@dataclass
class Synced:
    remote: str
    pulled: int = 0
    pushed: int = 0
    renumbered: dict[str, str] = field(default_factory=dict)
    held: list[str] = field(default_factory=list)
    """Classes that came with a `block`, which only pauses until it is accepted."""
    foreign: list[str] = field(default_factory=list)
    """Commits that are not ours. While there are any, nothing is pushed."""

    @property
    def summary(self) -> str:
        moved = "".join(f" {old} is now {new}." for old, new in self.renumbered.items())
        held = (
            f" The block of {', '.join(self.held)} only pauses until you accept it: "
            f"`lessonloop trigger accept {' '.join(self.held)}`."
        ) * bool(self.held)
        if not (self.pulled or self.pushed or self.foreign):
            return f"In step with {self.remote}."
        return f"Commits pulled from {self.remote}: {self.pulled}; pushed: {self.pushed}.{moved}{held}"


def sync(workspace: Workspace, *, renumber: bool = False, push_all: bool = False) -> Synced:
    if not workspace.references.is_dir():
        raise Refusal(
            f"There are no references yet. To join a team's, `git clone URL` into {workspace.references}."
        )
    repository, catalog_name = locate(workspace, workspace.catalog_path)
    # The network is slow, so decisions go on meanwhile: the lock is held for the merge alone.
    remote = Remote.fetch(repository)
    synced = Synced(f"{remote.name}/{remote.branch}")
    with workspace.locked():
        _commit_everything(workspace)
        _pull(workspace, remote, catalog_name, synced, renumber)
        head = _head(repository)
    if synced.pulled:
        with suppress(Refusal):
            write_owed_notices(workspace)
    outgoing = remote.unpublished(head) if head else []
    synced.foreign = [line for line, is_ours in outgoing if not (is_ours or push_all)]
    if outgoing and not synced.foreign:
        remote.push(head)
        synced.pushed = len(outgoing)
    return synced


def _head(repository: Repository) -> str:
    return repository.attempt("rev-parse", "--verify", "--quiet", "HEAD")[1]


def _commit_everything(workspace: Workspace) -> None:
    settle(workspace, retry=True)
    if waiting := list(workspace.log.uncommitted.values()):
        raise Refusal(f"A decision is not committed yet, so nothing was synced. {waiting[-1].commit_note}")
    commit_hand_edits(workspace, sorted(workspace.references.glob("*.md")))


def _pull(workspace: Workspace, remote: Remote, catalog_name: str, synced: Synced, renumber: bool) -> None:
    repository, head = remote.repository, _head(remote.repository)
    base = repository.attempt("merge-base", head, remote.tip)[1] if head and remote.tip else ""
    if base == remote.tip:
        return
    target = remote.tip
    if base != head:
        target, synced.renumbered = merge_commit(remote, catalog_name, base, renumber=renumber)
    before = workspace.catalog()
    known, arriving = _blocks(before), _blocks(Catalog(text_at(repository, target, catalog_name)))
    new_blocks = {mark: owner for mark, owner in arriving.items() if mark not in known}
    if new_blocks:
        hold_blocks(workspace, list(new_blocks))
    synced.held = list(dict.fromkeys(new_blocks.values()))
    synced.pulled = int(repository.run("rev-list", "--count", remote.tip, *[f"^{head}"] * bool(head), "--"))
    try:
        repository.run("merge", "--quiet", "--ff-only", "--no-autostash", target)
    except GitFailure as failure:
        raise Refusal(
            f"Nothing was changed. Commit or undo what is in the way, then sync. {failure}"
        ) from None
    renumber_in_projects(workspace, before, synced.renumbered)


def _blocks(catalog: Catalog) -> dict[str, str]:
    """The class of each blocking trigger, by fingerprint."""
    return {
        fingerprint(trigger): each.id
        for each in catalog.classes
        for trigger in acting_triggers(each)
        if trigger.get("mode") == "block"
    }
