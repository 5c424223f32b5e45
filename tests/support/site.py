"""A scratch workspace for tests, driven as a user would: through files, git and the command line."""

import json
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.main import lessonloop

PROGRAM = [sys.executable, "-I", "-c", "from lessonloop.tui.cli.main import main; main()"]
FIXTURES = Path(__file__).parents[1] / "fixtures"


def run(*arguments, stdin=None):
    """A command in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(lessonloop, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run_json(*arguments, stdin=None):
    result = run(*arguments, "--json", stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.strip()


class Site:
    """A home with a catalog and the project `shop`."""

    def __init__(self, root, catalog="catalog.en.md"):
        self.root = root
        self.workspace = Workspace()
        self.catalog_path = self.workspace.catalog_path
        self.references = self.workspace.references
        if catalog:
            self.references.mkdir(parents=True, exist_ok=True)
            self.catalog_path.write_bytes((FIXTURES / catalog).read_bytes())
        self.shop = self.project("shop")

    def project(self, name, folder=None):
        folder = self.root / (folder or name)
        folder.mkdir(parents=True, exist_ok=True)
        return register(self.workspace, folder, name).folder

    def inbox_path(self, project="shop"):
        return self.workspace.inbox(self.workspace.project(project)).path

    def append(self, *texts, project="shop"):
        """Appends as an agent's bare `>>` does, and gives the new lessons."""
        with self.inbox_path(project).open("ab") as inbox:
            inbox.write("".join(f"- [ ] {text}\n" for text in texts).encode())
        return self.open(project)[-len(texts) :]

    def open(self, project=None):
        return open_lessons(Workspace(), project).lessons

    def texts(self, project=None):
        return [lesson.text for lesson in self.open(project)]

    def read(self, name, project="shop"):
        return (self.workspace.project(project).folder / "audit" / name).read_text(encoding="utf-8")

    def subjects(self):
        return git(self.references, "log", "--format=%s").splitlines()

    def files(self):
        """The bytes of every file of the user's."""
        state = self.workspace.state
        paths = (path for path in self.root.rglob("*") if path.is_file() and not path.is_relative_to(state))
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in paths
            if ".git" not in path.parts
        }
