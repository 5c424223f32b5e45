"""Making the merge commit in a scratch work tree, so that a conflict or a kill never touches the real one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import class_id
from lessonloop.catalog.reconcile import Disagreement, clashing_ids, merge_catalogs, merge_lines, renumbered
from lessonloop.core.base.files import TextFile, with_lf, write_bytes
from lessonloop.core.classes.circles import circles, describe_circle
from lessonloop.core.spread.sync.remote import Remote
from lessonloop.core.store.decisions.commits import TRAILER
from lessonloop.core.store.git import Repository

_SCRATCH = "lessonloop-sync-"


class NumberClash(Refusal):
    def __init__(self, new_ids: dict[str, str], ours: Catalog, theirs: Catalog) -> None:
        self.new_ids = new_ids
        self.clashes = [
            f"{old} is “{ours.get(old).title}” here, but “{theirs.get(old).title}” on the remote."
            for old in new_ids
        ]
        self.offer = ", ".join(f"{old} to {new}" for old, new in new_ids.items())
        super().__init__(
            f"{' '.join(self.clashes)} Nothing was changed. "
            f"`lessonloop sync --renumber` moves your unpublished {self.offer}."
        )


def text_at(repository: Repository, commit: str, name: str) -> str:
    """Empty if there is no such commit or file."""
    status, text, _ = repository.attempt("show", f"{commit}:./{name}") if commit else (1, "", "")
    return "" if status else with_lf(text.removeprefix("\ufeff")) + "\n"


@contextmanager
def _scratch_copy(repository: Repository) -> Iterator[Repository]:
    below_root = repository.run("rev-parse", "--show-prefix")
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, ignore_cleanup_errors=True) as folder:
        tree = Path(folder).resolve() / "references"
        repository.run("worktree", "add", "--quiet", "--detach", str(tree), "HEAD")
        try:
            (tree / below_root).mkdir(parents=True, exist_ok=True)
            yield Repository(tree / below_root)
        finally:
            repository.attempt("worktree", "remove", "--force", str(tree))


def remove_scratch_copies(repository: Repository) -> None:
    """Those that a killed sync left behind."""
    for line in repository.run("worktree", "list", "--porcelain").splitlines():
        tree = Path(line.removeprefix("worktree "))
        if line.startswith("worktree ") and tree.parent.name.startswith(_SCRATCH):
            repository.attempt("worktree", "remove", "--force", "--force", str(tree))
            shutil.rmtree(tree.parent, ignore_errors=True)


def merge_commit(
    remote: Remote, catalog_name: str, base: str, *, renumber: bool
) -> tuple[str, dict[str, str]]:
    """A commit that holds both histories, and the new ids of the classes that had to move."""
    repository = remote.repository
    if not base and repository.run("rev-parse", "--show-prefix"):
        raise Refusal(f"{remote.name} shares no history with the repository around {repository.folder}.")
    common, ours, theirs = (
        Catalog(text_at(repository, at, catalog_name)) for at in (base, "HEAD", remote.tip)
    )
    highest = max(ours.highest_number, theirs.highest_number)
    new_ids = {
        old: class_id(number) for number, old in enumerate(clashing_ids(common, ours, theirs), highest + 1)
    }
    if new_ids and not renumber:
        raise NumberClash(new_ids, ours, theirs)
    with _scratch_copy(repository) as scratch:
        if new_ids:
            _renumber(scratch, new_ids)
        try:
            _merge(scratch, remote, catalog_name, base)
        except Disagreement as disagreement:
            raise Refusal(
                f"You and {remote.name} both changed {disagreement}. Nothing was changed. "
                "Make your copy agree and sync again, or merge by hand: "
                f"`git pull --no-rebase {remote.name} {remote.branch}` in {repository.folder}."
            ) from None
        _require_no_new_circle(Catalog(text_at(scratch, "HEAD", catalog_name)), ours, theirs, remote)
        return scratch.run("rev-parse", "HEAD"), new_ids


def _require_no_new_circle(merged: Catalog, ours: Catalog, theirs: Catalog, remote: Remote) -> None:
    """A circle that one side had already is for `doctor`: stopping here would not mend it."""
    for circle in circles(merged):
        if circle not in circles(ours) + circles(theirs):
            published = {each.id: each.heir for each in theirs.classes}
            mine = next(each for each in circle if published.get(each) != merged.get(each).heir)
            raise Refusal(
                f"You and {remote.name} merged classes in a circle, which would leave none of them in use: "
                f"{describe_circle(circle, mine)}. Nothing was changed. Undo your merge, or run "
                f"`lessonloop class reopen {mine}`. Then sync again."
            )


def _renumber(scratch: Repository, new_ids: dict[str, str]) -> None:
    files = [TextFile.read(path) for path in scratch.folder.glob("*.md") if not path.is_symlink()]
    changed = [file.path.name for file in files if file.save(renumbered(file.text, new_ids)) != file]
    moves = ", ".join(f"{old} to {new}" for old, new in new_ids.items())
    scratch.commit(changed, f"Renumber {moves}\n\nThe remote gave out the same number.\n\n{TRAILER}: sync")


def _changed_since(scratch: Repository, base: str, commit: str) -> set[str]:
    since = ("diff", "--relative", "--no-renames", base) if base else ("ls-tree", "-r")
    names = scratch.run(since[0], "--name-only", "-z", *since[1:], commit).split("\0")
    return {name for name in names if name.endswith(".md") and "/" not in name}


def _merge(scratch: Repository, remote: Remote, catalog_name: str, base: str) -> None:
    # Even where git sees no conflict it would get these wrong: two counts that each went from 5 to 6 make 7.
    joined: dict[str, bytes] = {}
    for name in sorted(_changed_since(scratch, base, "HEAD") & _changed_since(scratch, base, remote.tip)):
        file = TextFile.read(scratch.folder / name)
        texts = text_at(scratch, base, name), file.text, text_at(scratch, remote.tip, name)
        if not (texts[1] or texts[2]):
            continue
        try:
            text = merge_catalogs(*map(Catalog, texts)) if name == catalog_name else merge_lines(*texts)
        except Disagreement as disagreement:
            raise Disagreement(f"{disagreement} in {name}") from None
        joined[name] = file.encoded(text)
    identity = scratch.identity_options()
    scratch.attempt(
        *identity, "merge", "--quiet", "--no-ff", "--no-commit", "--allow-unrelated-histories", remote.tip
    )
    for name, data in joined.items():
        (scratch.folder / name).unlink(missing_ok=True)
        write_bytes(scratch.folder / name, data)
        scratch.run("add", "--force", "--", f":(literal){name}")
    if unmerged := scratch.run("diff", "--name-only", "--diff-filter=U").split("\n")[0]:
        raise Disagreement(unmerged)
    scratch.run("rev-parse", "--verify", "MERGE_HEAD")
    message = f"Merge the references of {remote.name}/{remote.branch}\n\n{TRAILER}: sync"
    scratch.run(*identity, "commit", "--quiet", "--cleanup=whitespace", "-m", message)
