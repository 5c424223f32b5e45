"""What a start does about work that a killed run left half done."""

from lessonloop.core.store.workspace import Workspace


def settle_all(workspace: Workspace, *, retry: bool = False) -> list[str]:
    """Gives what the operator should know. `retry` adds the commits that failed."""
    log, notes = workspace.log.refreshed(), []
    if log.unfinished or log.uncommitted:
        from lessonloop.core.store.decisions.engine import settle

        notes += settle(workspace, retry=retry)
    if workspace.unfinished_sync.exists():
        from lessonloop.core.spread.sync.finishing import finish_interrupted_sync

        notes += finish_interrupted_sync(workspace)
    return notes
