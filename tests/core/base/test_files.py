"""Writing a user's file: whole or not at all, and in its own form."""

import os
import stat

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile, append_lines

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and modes")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "notes.md").write_bytes(b"one\n")
    return tmp_path / "notes.md"


@pytest.mark.parametrize("theirs", [b"one\ntheirs\n", None])
@pytest.mark.parametrize("ours", ["ours\n", None])
def test_what_another_writer_did_meanwhile_is_not_overwritten(path, ours, theirs):
    file = TextFile.read(path)
    path.write_bytes(theirs) if theirs else path.unlink()
    with pytest.raises(Refusal, match="changed while it was being saved"):
        file.save(ours)
    assert TextFile.read(path).data == theirs


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(path):
    path.chmod(0o600)
    link = path.with_name("link.md")
    link.symlink_to(path)
    TextFile.read(link).save("two\n")
    assert link.is_symlink() and path.read_bytes() == b"two\n"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_read_only_file_is_not_replaced(path, monkeypatch):
    # Whoever runs the tests may be allowed everything.
    monkeypatch.setattr(os, "access", lambda asked, mode: asked != path)
    with pytest.raises(Refusal, match="read-only"):
        TextFile.read(path).save("two\n")
    assert path.read_bytes() == b"one\n"


def test_an_append_takes_the_files_line_ends(path):
    path.write_bytes(b"one\r\ntwo")
    append_lines(path, "three\nfour")
    assert path.read_bytes() == b"one\r\ntwo\r\nthree\r\nfour\r\n"
