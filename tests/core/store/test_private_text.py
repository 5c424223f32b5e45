import os
import stat

import pytest

from support.site import git, run, run_json


@pytest.mark.skipif(os.name == "nt", reason="needs modes")
def test_only_the_user_can_read_the_decision_log(site):
    run_json("sort", site.append("one")[0].id, "trash")
    assert stat.S_IMODE(site.workspace.log.path.stat().st_mode) == 0o600


def test_a_secret_that_a_git_hook_prints_is_neither_shown_nor_logged(site):
    git(site.references, "init", "-q")
    hook = site.references / ".git/hooks/pre-commit"
    hook.write_bytes(b"#!/bin/sh\necho 'refused: password=hunter2hunter2' >&2\nexit 1\n")
    hook.chmod(0o755)
    result = run("sort", site.append("one")[0].id, "class", "--class", "C-001")
    assert "refused: password=" in result.stderr
    assert "hunter2" not in result.stderr + site.workspace.log.path.read_text("utf-8")
