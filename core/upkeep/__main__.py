"""What the scheduler runs: `python -I -m lessonloop.core.upkeep tick --home HOME`. It prints nothing."""

import os
import subprocess
import sys
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import home_in
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep.schedule import MODULE, read_receipt


def main(arguments: list[str]) -> int:
    if arguments[:1] != ["tick"] or not home_in(arguments):
        print(f"Usage: python -m {MODULE} tick --home HOME", file=sys.stderr)
        return 2
    python = Path(sys.executable)
    if python.name.lower() == "pythonw.exe":
        # With no console at all, git and each check would open a window. They share this hidden one.
        command = [str(python.with_name("python.exe")), "-I", "-m", MODULE, *arguments]
        return subprocess.call(command, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
    workspace = Workspace(Path(home_in(arguments)))
    if not workspace.home.is_dir():
        return 1
    receipt = read_receipt(workspace)
    os.environ.update(receipt.environment if receipt else {}, LESSONLOOP_HOME=str(workspace.home))

    from lessonloop.core.upkeep.tick import Busy, tick

    try:
        return int(any(outcome.problems for outcome in tick(workspace).values()))
    except Busy:
        return 0
    except Refusal:
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
