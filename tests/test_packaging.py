"""What users install: built from a clean copy of the tracked files, and run outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support.site import git

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ("catalog/", "core/", "tui/")
# pip's own settings, such as its index, are under the real home; the product never gets to see it.
PIP_ENVIRONMENT = dict(os.environ)

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(*arguments):
    call(sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments, env=PIP_ENVIRONMENT)


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for name in git(ROOT, "-c", "safe.directory=*", "ls-files", "-z").split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


def install_and_use(requirement, folder):
    venv.create(folder)
    places = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    programs = Path(places["scripts"])
    python = shutil.which("python", path=programs)
    pip("--python", python, "install", "--no-deps", "--no-compile", requirement)
    # Our dependencies, but not our editable install: a .pth file's folder has its own .pth files ignored.
    Path(places["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    program = shutil.which("lessonloop", path=programs)
    call(program, "init", "--name", "here")
    (added,) = json.loads(call(program, "add", "урок", "--json"))
    assert json.loads(call(program, "sort", added["id"], "doctrine", "--topic", "t", "--json"))["commit"]
    where = call(python, "-c", "import lessonloop.core as core; print(core.__file__)")
    assert Path(where.strip()).is_relative_to(folder)


def test_a_wheel_holds_every_file_and_runs(source, tmp_path):
    names = (path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file())
    wanted = {f"lessonloop/{name}" for name in names if name.startswith(LAYERS)}
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
    install_and_use(wheel, tmp_path / "environment")


def test_an_install_from_a_git_url_runs(source, tmp_path):
    git(source, "init", "-q")
    git(source, "add", ".")
    git(source, "commit", "-qm", "All")
    install_and_use(f"git+{source.as_uri()}", tmp_path / "environment")
