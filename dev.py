"""Set up a private environment in .venv, and run a task in it.

python dev.py demo            open the workbench on a sample workspace
python dev.py test [ARGS]     run the tests; ARGS go to pytest
python dev.py lint            ruff, mypy and import-linter
python dev.py bench [NAME]    run one benchmark of tests/benchmarks, or all
python dev.py screenshots     remake screenshots/ and the snapshots
python dev.py docs            remake the generated reference pages
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str | Path) -> None:
    status = subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def install(requirement: str) -> None:
    recipe = (ROOT / "pyproject.toml").read_bytes() + requirement.encode() + bytes(ROOT)
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv ...", flush=True)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", requirement)
    stamp.touch()


def lint() -> None:
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    mirror = ROOT / "build" / "typing" / "lessonloop"
    shutil.rmtree(mirror, ignore_errors=True)
    for layer in ("catalog", "core", "tui"):
        shutil.copytree(ROOT / layer, mirror / layer, ignore=shutil.ignore_patterns("__pycache__"))
    run("mypy")
    run("lint-imports")


def main(task: str = "", *arguments: str) -> None:
    if task not in ("demo", "test", "lint", "bench", "screenshots", "docs"):
        sys.exit(__doc__)
    install("." if task == "demo" else ".[dev]")
    if task == "demo":
        run("lessonloop", "demo")
    elif task == "test":
        run("pytest", *(arguments or ("-n", "auto")))
    elif task == "lint":
        lint()
    elif task == "bench":
        name, *options = arguments or ("*",)
        for script in sorted((ROOT / "tests" / "benchmarks").glob(f"bench_{name}.py")):
            run("python", script, *options)
    elif task == "screenshots":
        run("pytest", "tests/tui", "-n", "auto", "--snapshot-update")
        run("python", "tests/make_screenshots.py")
    else:
        run("python", "tests/make_reference.py")


if __name__ == "__main__":
    main(*sys.argv[1:])
