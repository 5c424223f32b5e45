"""A file that cannot be read or written gives a message that names it, and the lesson is kept."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.faults import needs_fork, run_in_child
from support.site import run, run_json

NOBODY = 65534


def test_a_missing_project_hides_no_other(site):
    site.project("billing")
    site.append("kept", project="billing")
    (lesson,) = site.append("away")
    away = site.shop.rename(site.root / "away")
    assert "folder of shop is missing" in run("sort", lesson.id, "local").stderr
    assert site.texts() == ["kept"] and not site.shop.exists()
    run_json("init", away, "--name", "shop")
    assert site.open("shop") == [lesson]


@needs_fork
@pytest.mark.parametrize("locked", ["audit", "audit/lessons-inbox.md"])
def test_a_read_only_project(site, locked, request):
    # A folder that a plain user can reach, unlike pytest's own.
    folder = Path(tempfile.mkdtemp()).resolve()
    request.addfinalizer(lambda: ((folder / "audit").chmod(0o755), shutil.rmtree(folder)))
    site.project("open", folder)
    (lesson,) = site.append("one", project="open")
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o777)
    (folder / locked).chmod(0o555)

    def as_a_plain_user():
        if os.getuid() == 0:
            # Root may write anything. Only the real user changes, as the scratch folders are root's alone.
            os.setresuid(NOBODY, 0, 0)

    status, said = run_in_child(as_a_plain_user, "sort", lesson.id, "local")
    assert status == 1 and f"{folder / locked} is read-only" in said
    assert os.listdir(folder / "audit") == ["lessons-inbox.md"] and site.open() == [lesson]


@pytest.mark.parametrize("failing", [2, 3, 4])
def test_a_disk_that_fills_part_of_the_way(site, monkeypatch, failing):
    (lesson,), before = site.append("one"), site.files()
    sync, calls = os.fsync, iter(range(1, 100))

    def full(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", full)
    result = run("sort", lesson.id, "class", "--class", "1")
    assert result.exit_code == 1 and "Free some space" in result.stderr
    assert site.open() == [lesson] and site.files() == before


@needs_fork
@pytest.mark.parametrize("short", [1, 2, 40, 200])
def test_a_log_that_cannot_grow_leaves_the_decision_whole_or_not_begun(site, short):
    import resource

    first, second = site.append("one", "two")
    log, lessons = site.workspace.log.path, site.shop / "audit/lessons.md"
    run_json("sort", first.id, "local")
    limit = log.stat().st_size - short
    run_json("undo")
    log.unlink()
    status, said = run_in_child(
        lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)), "sort", second.id, "local"
    )
    assert (status, said) == (0, "") if short == 1 else f"Cannot write {log}" in said
    run("inbox")
    assert (second in site.open()) != lessons.exists()
    run_json("sort", first.id, "trash")


def test_a_journal_in_another_encoding_is_named_and_untouched(site):
    (site.shop / "audit/work-incidents.md").write_bytes("### W-009 — сбой".encode("cp1251"))
    (lesson,), before = site.append("one"), site.files()
    assert "work-incidents.md is not UTF-8" in run("sort", lesson.id, "class", "--class", "1").stderr
    assert site.files() == before


def test_a_log_of_a_newer_format_is_refused(site):
    site.workspace.log.path.write_text('{"event": "begun", "number": 1, "format": 2}\n')
    assert "Upgrade lessonloop" in run("inbox").stderr
