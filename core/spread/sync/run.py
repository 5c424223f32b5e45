"""`sync`: fetch, merge, then push. It never forces, and never pushes others' commits unasked."""

from contextlib import suppress
from dataclasses import dataclass, field

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.guard.checks.holding import hold_blocks
from lessonloop.core.spread.doctrine.notices import write_owed_notices
from lessonloop.core.spread.sync.finishing import Pull, finish_interrupted_sync, forget_pull
from lessonloop.core.spread.sync.merging import merge_commit, text_at
from lessonloop.core.spread.sync.remote import Remote
from lessonloop.core.store.decisions.commits import commit_hand_edits, locate
from lessonloop.core.store.decisions.engine import settle
from lessonloop.core.store.decisions.lost import lost_steps
from lessonloop.core.store.git import GitFailure, Repository
from lessonloop.core.store.workspace import Workspace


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
    left_out: list[str] = field(default_factory=list)
    """Files of the references that git does not track."""
    shared_keys: list[str] = field(default_factory=list)
    """Keys that both sides gave out."""
    remarks: list[str] = field(default_factory=list)
    """Sentences for the operator, on those and on what followed from a merge."""

    @property
    def summary(self) -> str:
        moved = "".join(f" {old} is now {new}." for old, new in self.renumbered.items())
        held = (
            f" The block of {', '.join(self.held)} only pauses until you accept it: "
            f"`lessonloop trigger accept {' '.join(self.held)}`."
            if self.held
            else ""
        )
        if not (self.pulled or self.pushed or self.foreign):
            return f"In step with {self.remote}."
        return f"Commits pulled from {self.remote}: {self.pulled}; pushed: {self.pushed}.{moved}{held}"


def sync(workspace: Workspace, *, renumber: bool = False, push_all: bool = False) -> Synced:
    if not workspace.references.is_dir():
        raise Refusal(
            f"There are no references yet. To join a team's, `git clone URL` into {workspace.references}."
        )
    repository, catalog_name = locate(workspace, workspace.catalog_path)
    repository.require_recent_git()
    # The network is slow, so decisions go on meanwhile: the lock is held for the merge alone.
    remote = Remote.fetch(repository)
    synced = Synced(f"{remote.name}/{remote.branch}")
    with workspace.locked():
        finish_interrupted_sync(workspace)
        synced.left_out = _commit_ours(workspace)
        _pull(workspace, remote, catalog_name, synced, renumber)
        head = _head(repository)
    if synced.left_out:
        synced.remarks.append(
            f"Left out, as git does not track them: {', '.join(synced.left_out)}. "
            f"To share one, `git add` it in {workspace.references}."
        )
    if synced.pulled:
        with suppress(Refusal):
            write_owed_notices(workspace)
    outgoing = remote.unpublished(head) if head else []
    synced.foreign = [line for line, is_ours in outgoing if not (is_ours or push_all)]
    if outgoing and not synced.foreign:
        try:
            remote.push(head)
        except Refusal as refusal:
            # The next sync has nothing to merge, and so would not say these again.
            raise Refusal(" ".join([str(refusal), *synced.remarks])) from None
        synced.pushed = len(outgoing)
    return synced


def _head(repository: Repository) -> str:
    return repository.attempt("rev-parse", "--verify", "--quiet", "HEAD")[1]


def _commit_ours(workspace: Workspace) -> list[str]:
    """Waiting decisions, the catalog and tracked files. Gives the other files that git does not ignore."""
    settle(workspace, retry=True)
    if waiting := list(workspace.log.uncommitted.values()):
        raise Refusal(f"A decision is not committed yet, so nothing was synced. {waiting[-1].commit_note}")
    left_out = []
    for path in sorted(workspace.references.glob("*.md")):
        repository, name = locate(workspace, path)
        is_catalog = path == workspace.catalog_path
        if is_catalog or repository.tracks(name):
            commit_hand_edits(workspace, [path])
        if not repository.tracks(name) and (is_catalog or not repository.ignored([name])):
            left_out.append(path.name)
    return left_out


def _pull(workspace: Workspace, remote: Remote, catalog_name: str, synced: Synced, renumber: bool) -> None:
    repository, head = remote.repository, _head(remote.repository)
    base = repository.attempt("merge-base", head, remote.tip)[1] if head and remote.tip else ""
    if base == remote.tip:
        return
    pull = Pull(head, is_merge=base != head, lost_before=list(lost_steps(workspace)))
    try:
        pull.note(workspace)
        pull.target = remote.tip
        if pull.is_merge:
            pull.target, pull.renumbered = merge_commit(remote, catalog_name, base, renumber=renumber)
        pull.note(workspace)
        _move_to(pull.target, workspace, remote, catalog_name, synced)
    except Refusal:
        forget_pull(workspace)
        raise
    synced.renumbered = pull.renumbered
    synced.shared_keys, synced.remarks = pull.finish(workspace)


def _move_to(target: str, workspace: Workspace, remote: Remote, catalog_name: str, synced: Synced) -> None:
    repository, head, before = remote.repository, _head(remote.repository), workspace.catalog()
    known, arriving = _blocks(before), _blocks(Catalog(text_at(repository, target, catalog_name)))
    new_blocks = {mark: owner for mark, owner in arriving.items() if mark not in known}
    if new_blocks:
        hold_blocks(workspace, list(new_blocks))
    synced.held = list(dict.fromkeys(new_blocks.values()))
    synced.pulled = int(
        repository.run("rev-list", "--count", remote.tip, *([f"^{head}"] if head else []), "--")
    )
    try:
        repository.run("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", target)
    except GitFailure as failure:
        raise Refusal(
            f"Nothing was changed. Commit or undo what is in the way, then sync. {failure}"
        ) from None


def _blocks(catalog: Catalog) -> dict[str, str]:
    """The class of each blocking trigger, by fingerprint."""
    return {
        fingerprint(trigger): each.id
        for each in catalog.classes
        for trigger in acting_triggers(each)
        if trigger.get("mode") == "block"
    }
