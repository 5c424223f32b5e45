"""Installs five real clients with npm, and runs the tests that need them. It needs no account.

python tests/real_client/run.py [PYTEST ARGS]

They go into build/clients. Delete that folder to get newer versions.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support.real_client import PACKAGES, VARIABLE  # noqa: E402


def main(arguments):
    if sys.platform != "linux" or not (shutil.which("npm") and shutil.which("unshare")):
        sys.exit("This needs Linux, with npm and unshare.")
    folder = ROOT / "build" / "clients"
    if not all((folder / "node_modules" / ".bin" / name).exists() for name in PACKAGES):
        install = ["npm", "install", "--no-audit", "--no-fund", "--prefix", folder, *PACKAGES.values()]
        if status := subprocess.call(install):
            sys.exit(status)
    tests = [sys.executable, "-m", "pytest", "-v", "tests/real_client", *arguments]
    sys.exit(subprocess.call(tests, cwd=ROOT, env={**os.environ, VARIABLE: str(folder)}))


if __name__ == "__main__":
    main(sys.argv[1:])
