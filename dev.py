"""Set up a private environment in .venv, and run a task in it.

python dev.py setup           only set up; again after adding a module, so that editors find it
python dev.py demo            open the workbench on a sample workspace
python dev.py test [ARGS]     run the tests; ARGS go to pytest
python dev.py lint            ruff, mypy and import-linter
python dev.py bench [NAME]    run one benchmark of tests/benchmarks, or all
python dev.py clients [ARGS]  install five real clients with npm, and run the loop in each
python dev.py screenshots     remake screenshots/ and the snapshots
python dev.py docs            remake the generated reference pages
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
LAYERS = ("catalog", "core", "tui")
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


def write_stubs() -> None:
    """No static tool follows setup.py's mapping of `lessonloop.core` to the folder `core`.

    So each module gets a stub in .venv that leads to the real file. Python itself ignores them.
    """
    places = sysconfig.get_paths("venv", vars={"base": ENVIRONMENT, "platbase": ENVIRONMENT})
    stubs = Path(places["purelib"], "lessonloop-stubs")
    wanted = {stubs / "__init__.pyi": ""}
    for source in (path.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        module = ".".join(source.with_suffix("").parts).removesuffix(".__init__")
        beside = (ROOT / source).parent.glob("[!_]*.py") if source.stem == "__init__" else ()
        names = ["*", *(f"{path.stem} as {path.stem}" for path in beside)]
        wanted[stubs / source.with_suffix(".pyi")] = "".join(
            f"from {module} import {name}\n" for name in names
        )
    if set(stubs.rglob("*.pyi")) != set(wanted):
        shutil.rmtree(stubs, ignore_errors=True)
        for stub, text in wanted.items():
            stub.parent.mkdir(parents=True, exist_ok=True)
            stub.write_text(text, encoding="utf-8")


def lint() -> None:
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")


def main(task: str = "", *arguments: str) -> None:
    if task not in ("setup", "demo", "test", "lint", "bench", "clients", "screenshots", "docs"):
        sys.exit(__doc__)
    install("." if task == "demo" else ".[dev]")
    write_stubs()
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
    elif task == "clients":
        run("python", "tests/real_client/run.py", *arguments)
    elif task == "screenshots":
        run("pytest", "tests/tui", "-n", "auto", "--snapshot-update")
        run("python", "tests/make_screenshots.py")
    elif task == "docs":
        run("python", "tests/make_reference.py")


if __name__ == "__main__":
    main(*sys.argv[1:])
