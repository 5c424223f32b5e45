import os
from datetime import datetime

import pytest
import time_machine

from support import released


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Lays out a release's workspace, enters it, and goes back to the day that it was written."""
    if os.name == "nt":
        pytest.skip("the stored workspace has a crontab and a shell script")
    root = tmp_path.resolve() / "site"

    def unpack(stored=released.RELEASED / "0.1.0"):
        for name, value in released.environment(root).items():
            monkeypatch.setenv(name, value)
        released.unpack(stored, root)
        monkeypatch.chdir(root)
        return root

    with time_machine.travel(datetime.fromisoformat(released.NOW)):
        yield unpack
