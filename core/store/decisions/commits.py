"""Committing decisions. A commit that fails costs nothing: the decision stands, and it is tried again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.text import cut
from lessonloop.core.base.files import TextFile, with_lf
from lessonloop.core.base.secrets import find_secrets
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.git import GitFailure, Repository
from lessonloop.core.store.steps import Append, ChangeClass, Step
from lessonloop.core.store.workspace import Workspace

TRAILER = "Lessonloop"
"""Ends the message of every commit of ours."""
# A command line is limited to 32,000 characters on Windows.
_MESSAGE_LIMIT = 20_000


def _committed_paths(workspace: Workspace, steps: Iterable[Step]) -> list[Path]:
    return list(dict.fromkeys(workspace.path("", step.file) for step in steps if step.is_committed))


def locate(workspace: Workspace, path: Path) -> tuple[Repository, str]:
    """A file that links into another repository, such as one of dotfiles, is committed there."""
    target = path.resolve()
    if path.is_symlink() and (elsewhere := Repository(target.parent)).tracks(target.name):
        return elsewhere, target.name
    return Repository.of_references(workspace.references), path.relative_to(workspace.references).as_posix()


def _require_no_new_secret(repository: Repository, name: str, decisions: Iterable[Decision] = ()) -> None:
    path = repository.folder / name
    text = TextFile.read(path).text
    committed = with_lf(repository.committed_text(name) or "")
    known = set(committed.split("\n"))
    # Searching a large catalog whole would take a second.
    if suspects := find_secrets("\n".join(line for line in text.split("\n") if line not in known)):
        suspects -= find_secrets(committed)
    if suspects:
        suspects = suspects.difference(*map(_lookalikes, decisions))
    if suspects:
        line = text.count("\n", 0, min(text.find(each.partition("\n")[0]) for each in suspects)) + 1
        raise GitFailure(
            f"{path} has a hand edit at line {line} that looks like a secret. "
            "Remove it, or commit it yourself if it is none."
        )


def commit_hand_edits(workspace: Workspace, paths: Iterable[Path]) -> None:
    """Gives what others changed in these files a commit of its own. If that fails, ours will say why."""
    waiting = [step for decision in workspace.log.uncommitted.values() for step in decision.file_steps]
    for path in paths:
        if path.exists() and path not in _committed_paths(workspace, waiting):
            with suppress(GitFailure):
                repository, name = locate(workspace, path)
                if repository.is_changed(name):
                    _require_no_new_secret(repository, name)
                    is_new = repository.committed_text(name) is None
                    subject = f"Add {path.name} as it was found" if is_new else f"Hand edits to {path.name}"
                    repository.commit([name], f"{subject}\n\n{TRAILER}: hand edits")


def commit_pending(workspace: Workspace) -> list[Decision]:
    """Commits all waiting decisions together, and gives them. The caller holds the lock."""
    pending = list(workspace.log.refreshed().uncommitted.values())
    if pending:
        try:
            commit, note = _commit(workspace, pending)
        except Refusal as refusal:
            commit, note = None, str(refusal)
        for decision in pending:
            if (commit, note) != (decision.commit, decision.commit_note):
                # If this line cannot be written, the next try finds the commit already made.
                with suppress(Refusal):
                    workspace.log.write("commit", decision.number, commit=commit, note=note)
    return pending


def _commit(workspace: Workspace, pending: list[Decision]) -> tuple[str | None, str]:
    steps = [step for decision in pending for step in decision.file_steps]
    names: dict[Repository, list[str]] = {}
    touched: list[str] = []
    for path in _committed_paths(workspace, steps):
        repository, name = locate(workspace, path)
        _require_no_new_secret(repository, name, workspace.log.history())
        touched.append(name)
        if not path.exists():
            # A killed run may have staged the removal, after which git no longer lists the file.
            repository.attempt("reset", "--quiet", "--", f":(literal){name}")
        if path.exists() or repository.tracks(name):
            names.setdefault(repository, []).append(name)
        elif not names:
            names[repository] = []
    commit = note = ""
    for repository, files in names.items():
        commit, note = (
            repository.commit(files, _message(pending)) if files else (repository.last_commit(touched), "")
        )
    return commit, note


def _lookalikes(decision: Decision) -> set[str]:
    """What it wrote that only looks like a secret: a trigger's example, or masked text cut for a title.

    What it copied from another class, or brought back as an undo, may have been typed by hand.
    """
    written: set[str] = set()
    as_found: dict[str, str] = {}
    for step in () if decision.undoes else decision.file_steps:
        if isinstance(step, ChangeClass):
            as_found.setdefault(step.class_id, step.before)
            written |= find_secrets(ErrorClass(step.after).value("machine"))
        elif isinstance(step, Append):
            written |= find_secrets(step.block)
    return written.difference(*map(find_secrets, as_found.values()))


def _message(pending: list[Decision]) -> str:
    messages = [decision.message or decision.summary for decision in pending]
    if len(pending) > 1:
        messages.insert(0, f"Commit {len(pending)} decisions that were waiting")
    if any(decision.commit_note for decision in pending):
        messages.append("This commit had to wait, so it also holds any hand edits to its files.")
    text = cut("\n\n".join(messages), _MESSAGE_LIMIT)
    return f"{text}\n\n{TRAILER}: {pending[-1].action}"
