"""Two homes that share their references through a bare repository."""

from lessonloop.core.spread.sync.run import sync
from lessonloop.core.store.open_lessons import add_lesson
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from support.site import git


def team(site):
    """The site's own workspace and a teammate's, in step, and the bare repository."""
    bare = site.root / "shared.git"
    git(site.root, "init", "--bare", "-b", "main", bare)
    git(site.references, "init", "-b", "main")
    git(site.references, "remote", "add", "origin", bare)
    sync(site.workspace)
    mate = Workspace(site.root / "mate")
    git(site.root, "clone", bare, mate.references)
    (site.root / "web").mkdir()
    register(mate, site.root / "web")
    return site.workspace, mate, bare


def decide(workspace, text, bucket="class", **choice):
    lesson = add_lesson(workspace, workspace.registered()[0], text)
    return sort(workspace, [lesson], Sorting(bucket, **choice))
