"""What differs on Windows. Elsewhere its refusals are played by stand-ins."""

import errno
import os
import subprocess
import sys
import threading

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.advisor.process import located
from lessonloop.core.base import processes, sharing
from lessonloop.core.base.files import read_bytes, write_bytes
from support.site import PROGRAM
from support.systems import windows_only


def refuse(monkeypatch, owner, name, times):
    """As Windows does while another process has the file open."""
    real, tries = getattr(owner, name), []

    def refusing(*arguments, **options):
        tries.append(arguments)
        if len(tries) <= times:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, refusing)
    return tries


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "мои файлы" / "ошибки.md"
    write_bytes(path, b"old")
    return path


def test_a_file_that_is_held_for_a_moment_is_replaced_read_and_removed(file, monkeypatch):
    monkeypatch.setattr(sharing, "RETRY_SECONDS", 60)
    refuse(monkeypatch, os, "replace", 3)
    write_bytes(file, b"new")
    refuse(monkeypatch, type(file), "read_bytes", 3)
    assert read_bytes(file) == b"new"
    refuse(monkeypatch, type(file), "unlink", 3)
    write_bytes(file, None)
    assert not list(file.parent.iterdir())


def test_a_file_that_stays_held_is_named_and_left_whole(file, monkeypatch):
    monkeypatch.setattr(sharing, "RETRY_SECONDS", 0.05)
    refuse(monkeypatch, os, "replace", float("inf"))
    with pytest.raises(Refusal, match=r"ошибки\.md: Access is denied"):
        write_bytes(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


@windows_only
def test_a_reader_that_really_holds_the_file_is_waited_for(file):
    with file.open("rb") as reader:
        with pytest.raises(Refusal, match="Close any program that has it open"):
            write_bytes(file, b"new")
        threading.Timer(0.1, reader.close).start()
        write_bytes(file, b"new")
    assert file.read_bytes() == b"new"


APPENDER = """
import sys
from pathlib import Path
from lessonloop.core.base.files import append_lines
print(flush=True)
sys.stdin.read()
for number in range(500):
    append_lines(Path(sys.argv[1]), f"урок {sys.argv[2]}.{number}")
"""


def test_writers_that_append_at_once_overwrite_nothing(file):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", APPENDER, file, name], **pipes) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 4
    written = [f"урок {name}.{number}" for name in "abcd" for number in range(500)]
    assert sorted(filter(None, file.read_bytes().decode().split("\n"))) == ["old", *sorted(written)]


def program(folder, name):
    folder.mkdir(exist_ok=True)
    (folder / name).touch(0o755)
    return str(folder / name)


def test_the_advisor_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    name = "claude.CMD" if os.name == "nt" else "claude"
    program(tmp_path, name)
    installed = program(tmp_path / "bin", name)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(tmp_path / "bin")]))
    assert located("claude") == installed
    assert located("./claude") == str(tmp_path / name)


def test_of_npms_shims_windows_gets_the_one_that_it_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "ENDINGS", [".EXE", ".CMD"])
    program(tmp_path / "first", "claude")
    _, shim = (program(tmp_path / "npm", name) for name in ("claude", "claude.CMD"))
    folders = [str(tmp_path / "first"), str(tmp_path / "npm")]
    assert processes.find("claude", folders) == processes.find("claude.CMD", folders) == shim


@pytest.mark.parametrize("word", ["a&b", "a|b", "%PATH%", 'say "no"', "^", ">out", "two\nlines"])
def test_a_batch_file_is_given_nothing_that_cmd_would_act_on(word):
    with pytest.raises(OSError, match=r"cmd\.exe would act on"):
        processes.start([r"C:\npm\claude.CMD", "-p", word])


@pytest.mark.parametrize(
    "settings",
    [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1251"}, {"PYTHONIOENCODING": "cp866"}],
    ids=lambda settings: next(iter(settings.values())),
)
def test_pipes_carry_utf8_whatever_the_code_page(site, settings):
    def command(*arguments, given=b""):
        argv = [word for word in PROGRAM if word != "-I"] + ["--project", "shop", *arguments]
        return subprocess.run(argv, input=given, capture_output=True, env=os.environ | settings)

    text = "ждали ё → получили 語"
    assert command("add", "-", given=text.encode()).returncode == 0
    assert command("add", f"{text} снова").returncode == 0
    assert site.texts() == [text, f"{text} снова"]
    assert text.encode() in command("inbox").stdout
    assert "→".encode() in command("class", "show", "→").stderr


def test_a_program_is_started_with_its_words_as_they_are():
    words = ["с пробелом", 'a"b', "C:\\дом\\", "%PATH%", ""]
    script = "import sys; print(ascii(sys.argv[1:]))"
    with processes.start([sys.executable, "-c", script, *words], stdout=subprocess.PIPE) as process:
        assert process.stdout.read().decode().strip() == ascii(words)
