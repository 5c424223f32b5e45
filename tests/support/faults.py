"""Runs a command in a forked child that is killed, or meets a fault, part of the way through."""

import io
import os
import re
import sys
import traceback

import pytest

from support.site import run

KILLED = 137
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the child is forked, to start quickly")


def start_child(work):
    """Gives a function that waits for the child's exit status and the text that `work` returned with it."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        status, said = 99, ""
        try:
            status, said = work()
        except BaseException:
            said = traceback.format_exc()
        finally:
            os.write(writing, said.encode())
            os._exit(status)
    os.close(writing)

    def wait():
        with io.FileIO(reading) as pipe:
            said = pipe.read().decode()
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), said

    return wait


def run_in_child(prepare, *arguments, stdin=None):
    def work():
        prepare()
        result = run(*arguments, stdin=stdin)
        return result.exit_code, result.stderr

    return start_child(work)()


def die_at(step):
    """Ends this process, with no clean-up, at the nth of: each sync, each rename, each write of git's."""
    passed = 0

    def point():
        nonlocal passed
        passed += 1
        if passed == step:
            os._exit(KILLED)

    def after(function):
        return lambda *arguments: (function(*arguments), point())[0]

    def before_git(event, arguments):
        # The look for a rebase comes before the decision has begun.
        words = set(arguments[1]) if event == "subprocess.Popen" else set()
        if {"add", "commit", "rev-parse"} & words and "--absolute-git-dir" not in words:
            point()

    os.fsync, os.replace = after(os.fsync), after(os.replace)
    sys.addaudithook(before_git)


def less_retired_numbers(files):
    """Users' files without the comments that keep undone numbers taken."""
    comment = rb"(?m)^(?:\r?\n)*<!-- [CWP]-\d+ [^\r\n]*-->\r?\n"
    kept = {name: re.sub(comment, b"", data) for name, data in files.items()}
    # Of two like separators with unlike line ends, nothing tells which came with an undone class.
    kept = {name: re.sub(rb"(?m)^---\r$", b"---", data) for name, data in kept.items()}
    # A journal with no last line end needs one before its comment.
    return {name: data.rstrip() if "incidents" in name else data for name, data in kept.items()}
