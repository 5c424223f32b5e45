"""Whether age slows the hook and `sort`: a workspace of full size against a tenth and a hundredth of it.

Times are CPU seconds of a new process and its children, the median of several runs after a first one.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from lessonloop.core.store.open_lessons import open_lessons
from support.aged import DECISIONS, build_aged
from support.hook import HOOK
from support.isolation import isolate
from support.site import PROGRAM

HOOK_RUNS, SORTS = 15, 11


def seconds(command, payload=None):
    import resource

    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Aged:
    def __init__(self, folder, share):
        folder.mkdir()
        isolate(folder)
        self.environment = dict(os.environ)
        self.workspace, self.shop = build_aged(folder, share), str(folder / "shop")
        self.first_read = seconds([*PROGRAM, "inbox", "--json"])
        self.waiting = [lesson.id for lesson in open_lessons(self.workspace).lessons[: SORTS + 1]]

    def hook(self, event, **fields):
        os.environ.update(self.environment)
        return seconds(HOOK, {"hook_event_name": event, "session_id": "s", "cwd": self.shop, **fields})

    def prompt(self):
        return self.hook("UserPromptSubmit", prompt="Go on.")

    def capture(self):
        report = f"Done.\n\nLESSONS:\n- expected {time.time_ns()} → got more → workaround less"
        return self.hook("Stop", last_assistant_message=report)

    def prompt_after_capture(self):
        self.capture()
        return self.prompt()

    def sort(self):
        os.environ.update(self.environment)
        size = self.workspace.log.path.stat().st_size
        took = seconds([*PROGRAM, "sort", self.waiting.pop(), "class", "--class", "C-001"])
        self.logged = self.workspace.log.path.stat().st_size - size
        return took


def compare(name, work, runs, small, large):
    first, *times = [(work(small), work(large)) for _ in range(runs + 1)]
    of_small, of_large = map(statistics.median, zip(*times, strict=True))
    print(
        f"{name:32} {of_small:6.3f} s {of_large:6.3f} s {of_large / of_small:5.2f}x  first {first[1]:.1f} s"
    )


def main(root):
    hundredth, tenth, full = (Aged(root / str(share), share) for share in (0.01, 0.1, 1))
    print(f"{DECISIONS:,} decisions; the first read of their log took {full.first_read:.1f} s")
    compare("prompt, against a hundredth", Aged.prompt, HOOK_RUNS, hundredth, full)
    compare("capture, against a hundredth", Aged.capture, HOOK_RUNS, hundredth, full)
    compare("the prompt after a capture", Aged.prompt_after_capture, HOOK_RUNS, hundredth, full)
    compare("sort class, against a tenth", Aged.sort, SORTS, tenth, full)
    print(f"log bytes for one more incident  {tenth.logged:8,} {full.logged:8,}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
