"""A sorter is killed two hundred times at random moments, while agents append."""

import os
import random
import re
import signal
import threading
import time
from collections import Counter
from itertools import count

from lessonloop.core.store.decisions.engine import settle
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.undo import undo
from support.faults import needs_fork, start_child
from support.site import git, run, run_json

pytestmark = needs_fork
KILLS = 200
CHOICES = [
    Sorting("trash"),
    Sorting("local"),
    Sorting("class", classes=("C-001",)),
    Sorting("doctrine", topic="kills", classes=("C-001",)),
]


def sort_until_killed(seed):
    chance, workspace = random.Random(seed), Workspace()
    settle(workspace)
    threading.Timer(chance.uniform(0, 0.06), os.kill, (os.getpid(), signal.SIGKILL)).start()
    while True:
        if chance.random() < 0.2 and any(each.can_be_undone for each in workspace.log.history()):
            undo(workspace)
        elif lessons := open_lessons(workspace).lessons:
            sort(workspace, [chance.choice(lessons)], chance.choice(CHOICES))


def append_until(stop, path, agent):
    for number in count():
        with path.open("ab") as inbox:
            inbox.write(f"- [ ] lesson {agent}x{number}x\n".encode())
        time.sleep(0.06)
        if stop.exists():
            break
    return 0, str(number + 1)


def marks_in(text):
    return Counter(re.findall(r"lesson \dx\d+x", text))


def test_every_lesson_is_open_or_wholly_sorted(site):
    # Loads all that a decision needs, so that the kills land in the work and not in imports.
    for lesson, choice in zip(site.append(*(f"lesson 9x{n}x" for n in range(4))), CHOICES, strict=True):
        sort(site.workspace, [lesson], choice)
    stop, path = site.root / "stop", site.inbox_path()
    agents = [start_child(lambda agent=agent: append_until(stop, path, agent)) for agent in range(2)]
    try:
        for seed in range(KILLS):
            assert start_child(lambda seed=seed: sort_until_killed(seed))() == (-signal.SIGKILL, "")
    finally:
        stop.touch()
        written = {9: 4} | {agent: int(wait()[1]) for agent, wait in enumerate(agents)}
    # The last sorter's git may outlive it for a moment, and hold the index.
    assert any(run("commit").exit_code == 0 or time.sleep(0.2) for _ in range(50))

    standing = [each for each in Workspace().log.history() if each.can_be_undone]

    def sorted_as(*buckets):
        return [each.lessons[0] for each in standing if each.action in buckets]

    def texts(*buckets):
        return Counter(lesson.text for lesson in sorted_as(*buckets))

    everything = Counter(f"lesson {agent}x{n}x" for agent, total in written.items() for n in range(total))
    assert Counter(site.texts()) + texts("trash", "local", "class", "doctrine") == everything
    assert marks_in(site.read("lessons.md")) == texts("local")
    entries = re.findall(r"(?m)^### (W-\d+) — (.*)", site.read("work-incidents.md"))
    keyed = [(lesson.key, lesson.text) for lesson in sorted_as("class", "doctrine")]
    assert [(f"shop:{number}", title) for number, title in entries] == keyed
    assert run_json("class", "show", "1")["incidents"][2:] == [key for key, _ in keyed]
    headings = re.findall(r"(?m)^## .*", (site.references / "kills.md").read_text(encoding="utf-8"))
    assert marks_in("\n".join(headings)) == texts("doctrine")
    assert git(site.references, "status", "--porcelain") == ""
    assert len(standing) > 20
