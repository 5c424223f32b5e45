"""Layouts that people and agents keep lessons in. Each case gives the first lines of its lessons."""

import random
import re
from pathlib import Path
from textwrap import dedent

import pytest

from lessonloop.core.capture.importing.markdown import read_markdown
from lessonloop.core.capture.importing.reading import Reading


def read(text):
    return read_markdown(Reading(Path("lessons.md")), dedent(text).lstrip("\n"))


LAYOUTS = {
    "folded entries": (
        "# Lessons\n<details><summary>Stale lock</summary>\n\nIt hung.\n\n- delete it\n</details>\n"
        "<details open>\n  <summary><b>Slow tests</b></summary>\n\nShare the database.\n\n</details>\n"
        "<details><summary>Port in use</summary>Stop the old server.</details>",
        ["Stale lock", "Slow tests", "Port in use"],
    ),
    "folded topics, and a bullet after them": (
        "# Lessons\n<details><summary>Git</summary>\n\n- fetch first\n- no force\n</details>\n\n- cache it",
        ["fetch first", "no force", "cache it"],
    ),
    "a folded log inside an entry": (
        "# Lessons\n## Stale lock\nIt hung.\n\n<details><summary>Log</summary>\n\nwaiting\n</details>\n"
        "## Slow tests\nShare the database.",
        ["Stale lock", "Slow tests"],
    ),
    "links that say nothing themselves": (
        "# Pitfalls\n## Stale lock\nIt hung.\n## Slow tests\nShare it.\n## See also\n- [Runbook](run.md)\n"
        "## Elsewhere\n<https://example.com/a>, [[Wiki]]\n\nhttps://example.com/b",
        ["Stale lock", "Slow tests"],
    ),
    "links among bullets": (
        "- [Runbook](run.md)\n- See also: [Wiki](w.md)\n- read [the guide](g.md) before a release\n"
        "- [Never deploy on a Friday evening](f.md)",
        ["read [the guide](g.md) before a release", "[Never deploy on a Friday evening](f.md)"],
    ),
    "bullets of every kind": (
        "* pin the base image\n+ warm the cache\n1. drain the node\n2) then reboot it",
        ["pin the base image", "warm the cache", "drain the node", "then reboot it"],
    ),
    "wrapped and nested bullets": (
        "# Lessons\n- pin the image\nby digest\n  - also in CI\n\n  and locally\n- warm the cache",
        ["pin the image", "warm the cache"],
    ),
    "a title of any words over bullets": (
        "# Things that I got wrong on the billing project\n\n- round once\n- store cents",
        ["round once", "store cents"],
    ),
    "topics of bullets": (
        "# Lessons\n## Git\n- fetch first\n- no force\n## CI\n- cache it\n"
        "## Working with the old database layer\n- lock it\n- be quick",
        ["fetch first", "no force", "cache it", "lock it", "be quick"],
    ),
    "a topic with an introduction among topics": (
        "# Lessons\n## Git\n- fetch first\n- no force\n## Docker\nFrom the move:\n- pin it\n- prune it\n"
        "## CI\n- cache it",
        ["fetch first", "no force", "pin it", "prune it", "cache it"],
    ),
    "labels that are topics": (
        "# Lessons\n- **Git**: fetch first\n- **CI**: cache it\n- **Git**: no force\n- **Docker**: pin it",
        ["**Git**: fetch first", "**CI**: cache it", "**Git**: no force", "**Docker**: pin it"],
    ),
    "a day of bullets": (
        "# Lessons\n## 2026-03-30\n- one thing\n- another\n## March 31, 2026\n- a third",
        ["one thing", "another", "a third"],
    ),
    "a session of bullets": (
        "# Lessons\n## Session 2026-03-30: the checkout\n- one thing\n- another",
        ["one thing", "another"],
    ),
    "a session of numbered lessons": (
        "# Lessons\n## Session 2026-02-04: Accounts\n### Lesson 1: Plans\n- write one\n- keep it\n"
        "### Lesson 2: Dates\nUse UTC.",
        ["Lesson 1: Plans", "Lesson 2: Dates"],
    ),
    "a rule with its points": (
        "# Lessons\n## Never deploy on a Friday\n- nobody is there\n- rollbacks are slow",
        ["Never deploy on a Friday"],
    ),
    "labels in an unknown language": (
        "# Opit\n## Välimuisti\n- **Oire**: hidas\n- **Korjaus**: tyhjennä\n## Portti\n"
        "- **Oire**: varattu\n- **Korjaus**: vaihda\n"
        "## Lokit\n- kierrätä\n- pakkaa",
        ["Välimuisti", "Portti", "Lokit"],
    ),
    "subheadings in an unknown language": (
        "# Opit\n## Välimuisti\n### Oire\nhidas\n### Korjaus\ntyhjennä\n## Portti\n### Oire\nvarattu\n"
        "### Korjaus\nvaihda",
        ["Välimuisti", "Portti"],
    ),
    "parts at the entry's own depth": (
        "## 2026-01-05 Stale lock\n## Problem\nIt hung.\n## Fix\nRemove it.\n## 2026-01-06 Full disk\n"
        "## Problem\nIt died.",
        ["2026-01-05 Stale lock", "2026-01-06 Full disk"],
    ),
    "one lesson in a file": (
        "# The lock outlived its process\n## Problem\nIt hung.\n## Solution\nUse a lease.",
        ["The lock outlived its process"],
    ),
    "a title for each lesson": (
        "# Stale lock\nIt hung.\n# Full disk\nIt died.",
        ["Stale lock", "Full disk"],
    ),
    "an entry with a subheading of its own": (
        "# Log\n## 2026-01-05 Stale lock\nIt hung.\n### How we noticed\nBy the graph.",
        ["2026-01-05 Stale lock"],
    ),
    "lessons at several depths": (
        "# Pitfalls\n## Stale lock\nIt hung.\n## Disks\n### Full\nIt died.\n### Slow\n#### On NFS\n"
        "It crawled.",
        ["Stale lock", "Full", "On NFS"],
    ),
    "a numbered group": (
        "# Lessons\n## 1. Frontend\n### Stale lock\nIt hung.\n### Full disk\nIt died.",
        ["Stale lock", "Full disk"],
    ),
    "labelled paragraphs with no headings": (
        "# Lessons\n\n**Mistake:** a\n**Rule:** b\n\n**Mistake:** c\n\n**Rule:** d\n- and e",
        ["**Mistake:** a", "**Mistake:** c"],
    ),
    "labelled bullets under a day": (
        "# Уроки\n## 02.03.2026\n- Ошибка: раз\n- Правило: два\n- Ошибка: три\n- Правило: четыре",
        ["Ошибка: раз", "Ошибка: три"],
    ),
    "bold lines for headings": (
        "# Lessons\n\n**Stale lock**\nIt hung.\n\n**Full disk**\nIt died.",
        ["Stale lock", "Full disk"],
    ),
    "underlined headings": (
        "Lessons\n=======\n\nStale lock\n----------\nIt hung.\n\nFull disk\n---------\nIt died.",
        ["Stale lock", "Full disk"],
    ),
    "dated lines": (
        "# Lessons\nFormat: date | area | lesson\n\n2026-01-05 | ci | cache it\n2026-01-06 | db | lock it",
        ["2026-01-05 | ci | cache it", "2026-01-06 | db | lock it"],
    ),
    "plain paragraphs": (
        "It hung on\nthe lock.\n\nIt died of a full disk.",
        ["It hung on", "It died of a full disk."],
    ),
    "a table": (
        "# Errors\n| Date | Error | Fix |\n|---|---|---|\n| YYYY-MM-DD | what | how |\n"
        "| 2026-01-05 | a \\| b | c |",
        ["Error: a | b"],
    ),
    "another inbox": (
        "- [x] sorted long ago\n- [ ] still open <!-- 2026-01-05 source=operator -->\n- [ ] none\n- [ ]",
        ["still open"],
    ),
    "policy above headed entries": (
        "# Log\n- be brief\n- be honest\n## Stale lock\nIt hung.",
        ["Stale lock"],
    ),
    "policy under its own heading": (
        "# Log\n## Rules\n- be brief\n- be honest\n## Entries\n### 2026-01-05 Stale lock\nIt hung.",
        ["2026-01-05 Stale lock"],
    ),
    "policy above a rule": (
        "# Lessons\n- One lesson a line.\n- Be brief.\n\n---\n\n- pin the image",
        ["pin the image"],
    ),
    "policy above dated bullets": (
        "# Lessons\n- Be brief.\n- Newest first.\n- 2026-01-05: pin the image",
        ["2026-01-05: pin the image"],
    ),
    "rules that are the lessons": ("# Lessons\n## Rules\n- pin it\n- warm it", ["pin it", "warm it"]),
    "dated bullets above headed entries": (
        "# Log\n- 2026-01-04: pin it\n## 2026-01-05 Stale lock\nIt hung.",
        ["2026-01-04: pin it", "2026-01-05 Stale lock"],
    ),
    "entries appended under the template": (
        "# Log\n## Template\n### YYYY-MM-DD - title\nWhat failed:\n- say it\n### 2026-01-05 - Stale lock\n"
        "It hung.",
        ["2026-01-05 - Stale lock"],
    ),
    "bullets appended below the format": (
        "# Log\n## Format\n- what happened\n- the rule\n\n---\n\n- pin it\n- warm it",
        ["pin it", "warm it"],
    ),
    "an example with a real date": (
        "# Log\n## 2026-01-01 — Example entry\nSay it.\n## 2026-01-05 Example app hung\nOn a lock.",
        ["2026-01-05 Example app hung"],
    ),
    "templates of many kinds": (
        "# Log\n## [Date] - [Title]\nx y\n## ДД.ММ.ГГГГ — суть\nx y\n## L-NNN: name\nx y\n"
        "## Session YYYY-MM-DD\n- x y\n"
        "## Some title\n- **Mistake**: [what]\n- **Rule**: <how>\n<!--\n## 2026-01-01 Example\nx y\n-->",
        [],
    ),
    "lessons that only speak of templates": (
        "# Log\n## Dates must be YYYY-MM-DD in the feed\nIt refused.\n## Use YYYY-MM-DD\nIt sorts.\n"
        "## `<title>` is escaped twice\nIt showed.\n## Template literals break the minifier\nIt died.",
        [
            "Dates must be YYYY-MM-DD in the feed",
            "Use YYYY-MM-DD",
            "`<title>` is escaped twice",
            "Template literals break the minifier",
        ],
    ),
    "contents": (
        "# Log\n## Contents\n- [Stale lock](#stale-lock)\n## Stale lock\nIt hung.",
        ["Stale lock"],
    ),
    "a file that was never used": (
        "# Lessons\nFor corrections.\n\nAdd an entry when:\n\n- it happened twice\n\nRules:\n\n- be brief\n\n"
        "## Entries\n\n(none yet)",
        [],
    ),
    "only an introduction": ("# Уроки\n\nЧто пошло не так.\n\n_Добавлять в формате: дата, урок._", []),
    "an unclosed fence": (
        "## Stale lock\n```\nIt hung.\n## Full disk\nIt died.",
        ["Stale lock", "Full disk"],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout):
    text, first_lines = LAYOUTS[layout]
    assert [lesson.text.partition("\n")[0] for lesson in read(text).lessons] == first_lines


def test_a_bullet_keeps_all_that_hangs_on_it():
    lessons = read(
        "- pin it\nby digest\n  - in CI\n\n  ```\n  ---\n  ## x\n  ```\n```sh\n- y\n```\n- next"
    ).lessons
    assert len(lessons) == 2
    assert lessons[0].text == "pin it\nby digest\n  - in CI\n\n  ```\n  ---\n  ## x\n  ```\n```sh\n- y\n```"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("## [2026-01-05] Lock\nIt hung.", "2026-01-05"),
        ("## Lock (5 января 2026)\nIt hung.", "2026-01-05"),
        ("## Lock\n- **Päivä**: 05.01.2026\n- **Oire**: jumi\n\nIt hung.", "2026-01-05"),
        ("## Lock\n**Date:** January 5, 2026\n\nIt hung.", "2026-01-05"),
        ("## 2026-01-05\n### Locks\n#### Stale\nIt hung.", "2026-01-05"),
        ("## 2026-01-04\n- **2026-01-05** it hung", "2026-01-05"),
        ("- it hung (2026-01-05)", "2026-01-05"),
        ("- [ ] it hung <!-- 2026-01-05T10:00:00+03:00 source=x -->", "2026-01-05"),
        ("## [LRN-20260105-A3F] lock\nIt hung.", "2026-01-05"),
        ("- the certificate ends on 2027-01-05, so renew it", "None"),
        ("## Lock (20.08)\nIt hung.", "None"),
    ],
)
def test_a_lesson_has_its_own_date_or_none(text, day):
    assert [str(lesson.day) for lesson in read(text).lessons] == [day]


def test_a_folded_entry_keeps_its_line_and_loses_its_tags():
    text = "<details>\n<summary>\nLock\n</summary>\nIt hung.</details>\n"
    text += "<details><summary>Port</summary>In use.</details>"
    found = [(lesson.line, lesson.text) for lesson in read(text).lessons]
    assert found == [(1, "Lock\n\nIt hung."), (6, "Port\n\nIn use.")]


def test_whatever_the_layout_no_text_is_dropped_unsaid_or_taken_twice():
    chance = random.Random(4)
    starts = [
        "# ",
        "## ",
        "### ",
        "## 2026-01-05 ",
        "- ",
        "  - ",
        "",
        "",
        "**Rule:** ",
        "- **Fix**: ",
        "2026-01-06 ",
    ]
    for _ in range(400):
        lines = [f"{chance.choice(starts)}word{at}x" + "\n" * chance.randrange(2) for at in range(10)]
        reading = read("\n".join(lines))
        taken = re.findall(r"word\d+x", " ".join(lesson.text for lesson in reading.lessons))
        assert len(taken) == len(set(taken)), lines
        said = {*taken, *re.findall(r"word\d+x", " ".join(each.excerpt for each in reading.skipped))}
        cut = any("…" in each.excerpt for each in reading.skipped)
        lost = [line for at, line in enumerate(lines) if f"word{at}x" not in said and line[0] != "#"]
        assert cut or not lost, "\n".join(lines)
