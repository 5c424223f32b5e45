"""The workbench in a real pseudo-terminal of 120x40, beside an empty Textual app and a bare list app.

A frame counts once the terminal has received the current lesson's own mark. Keys come 60 to 200 ms
apart, so some land while matching or a write is under way. POSIX only.
"""

import fcntl
import os
import pty
import random
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from support import aged
from support.isolation import isolate

WORKBENCH = [sys.executable, "-I", "-c", "from lessonloop.tui.cli.main import main; main()"]
YARDSTICK = [sys.executable, "-I", str(Path(__file__).with_name("yardsticks.py"))]
STARTS, KEYS, CLASSES = 7, 100, 500


class Terminal:
    def __init__(self, command):
        self.fd, child_end = pty.openpty()
        fcntl.ioctl(child_end, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        self.started = time.perf_counter()
        environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.process = subprocess.Popen(
            command, stdin=child_end, stdout=child_end, stderr=child_end, env=environment
        )
        os.close(child_end)

    def wait_for(self, row):
        seen = b""
        while f"mark{row}x".encode() not in seen:
            if not select.select([self.fd], [], [], 30)[0]:
                raise TimeoutError(f"row {row} was never drawn")
            seen += os.read(self.fd, 1 << 16)
        return time.perf_counter()

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.fd], [], [], left)[0]:
                os.read(self.fd, 1 << 16)

    def press(self, key, row):
        pressed = time.perf_counter()
        os.write(self.fd, key.encode())
        return (self.wait_for(row) - pressed) * 1000

    def close(self):
        """Gives the peak memory in MB."""
        self.process.kill()
        peak = os.wait4(self.process.pid, 0)[2].ru_maxrss
        os.close(self.fd)
        return peak / (2**20 if sys.platform == "darwin" else 2**10)


def lay_out(folder, lessons):
    isolate(folder)
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("etaoinshrdlucmfpg", k=chance.randint(3, 10))) for _ in range(5000)]

    def words(count):
        return " ".join(vocabulary[int(len(vocabulary) * chance.random() ** 3)] for _ in range(count))

    workspace = Workspace()
    workspace.references.mkdir(parents=True)
    drafts = (
        ErrorClass.draft("en", title=words(7), statement=words(45), question=f"{words(10)}?")
        for _ in range(CLASSES)
    )
    sections = (draft.numbered(f"C-{number:03}").source for number, draft in enumerate(drafts, 1))
    workspace.catalog_path.write_text("\n\n".join(sections))
    (folder / "shop").mkdir()
    with workspace.inbox(register(workspace, folder / "shop")).path.open("w") as inbox:
        for row in range(lessons):
            inbox.write(
                f"- [ ] expected {words(7)} → got {words(9)} → {words(4)} mark{row}x <!-- 2026-06-01 -->\n"
            )


def first_frame(command):
    terminal = Terminal(command)
    took = terminal.wait_for(0) - terminal.started
    terminal.close()
    return took * 1000


def key_times(command):
    """The 95th percentile of moving and of trashing, and the peak memory."""
    terminal, chance = Terminal(command), random.Random(2)
    terminal.wait_for(0)
    terminal.rest(3)
    times = {"j": [], "t": []}
    for row, key in enumerate("j" * KEYS + "t" * KEYS, 1):
        times[key].append(terminal.press(key, row))
        terminal.rest(chance.uniform(0.06, 0.2))
    return *(statistics.quantiles(each, n=20)[-1] for each in times.values()), terminal.close()


def measure(lessons, is_aged=False):
    with tempfile.TemporaryDirectory() as folder:
        if is_aged:
            isolate(Path(folder))
            # The first reading of a log is a one-off: it leaves the checkpoint.
            open_lessons(aged.build_aged(Path(folder), 1))
        else:
            lay_out(Path(folder), lessons)
        starts = [(first_frame(WORKBENCH), first_frame([*YARDSTICK, "empty"])) for _ in range(STARTS)]
        ours, empty = map(statistics.median, zip(*starts, strict=True))
        move, trash, memory = key_times(WORKBENCH)
        bare_move, bare_trash, _ = key_times([*YARDSTICK, "list", str(lessons)])
    age = f"{aged.CLASSES:,} classes, {aged.DECISIONS:,} decisions" if is_aged else f"{CLASSES} classes"
    print(f"{lessons:,} lessons, {age}")
    for name, mine, theirs in (
        ("first frame", ours, empty),
        ("move, p95", move, bare_move),
        ("trash, p95", trash, bare_trash),
    ):
        print(f"  {name:12} {mine:7.1f} ms against {theirs:6.1f} ms  {mine / theirs:5.2f}x")
    print(f"  peak memory  {memory:7.0f} MB", flush=True)


if __name__ == "__main__":
    for size in sys.argv[1:] or ("10000", "aged"):
        measure(aged.LESSONS, is_aged=True) if size == "aged" else measure(int(size))
