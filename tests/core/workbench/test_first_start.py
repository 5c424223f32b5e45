import os
from pathlib import Path
from unittest import mock

from lessonloop.core.capture.scan.run import scan
from lessonloop.core.clients import all_clients
from lessonloop.core.demo.history import write_history
from lessonloop.core.demo.workspace import build_demo, confine_to
from lessonloop.core.workbench import setup
from support.past import own_history


def test_starter_classes_are_tried_on_the_latest_part_of_a_long_history(home, monkeypatch):
    paths = own_history(home.parent)
    for age, path in enumerate(paths):
        os.utime(path, (1000 - age, 1000 - age))
    assert setup.latest_transcripts() == []
    monkeypatch.setattr(setup, "_BYTES_TO_WAIT_FOR", paths[0].stat().st_size * 2 + 10)
    assert setup.latest_transcripts() == paths[:2]


@mock.patch.dict(os.environ)
def test_the_demo_scans_its_own_history_and_none_of_the_users(home, tmp_path):
    own_history(home.parent)
    before = sorted(home.parent.rglob("*"))
    confine_to(folder := tmp_path / "demo")
    workspace = build_demo(folder)
    write_history(workspace)
    report = scan(workspace)
    assert all(Path(client.folder()).is_relative_to(folder) for client in all_clients())
    assert sorted(each.name for each in report.projects) == ["billing", "shop"]
    assert report.findings[0].source.file == "CLAUDE.md"
    assert sorted(home.parent.rglob("*")) == before
