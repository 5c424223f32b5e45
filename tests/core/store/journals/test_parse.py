import random
from datetime import date

import pytest

from lessonloop.core.store.journals import parse_journal
from support.shared import shared_file

DAY = date(2026, 8, 20)
FIRST = "### W-014 — first\n- **Date**: 2026-08-01\n\n"


def read(text):
    return parse_journal(text, "shop")


def labels(text):
    return [entry.key.label for entry in read(text).entries]


def missed(text):
    return {each.key.label: each.why for each in read(text).missed}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_sample_is_read_whole(saved):
    text = saved(shared_file("samples/project-incidents.ru.md").read_text(encoding="utf-8"))
    entries = read(text).entries
    assert [(each.key.number, each.date.day) for each in entries] == [
        (5, 16),
        (9, 17),
        (12, 17),
        (11, 17),
        (24, 22),
    ]
    assert entries[1].text.endswith("горизонтальной посадки.")
    assert entries[4].title.endswith("слабых по потоку звеньев")
    assert missed(text) == {"P-008": "addendum", "P-004": "mention", "W-007": "mention"}


@pytest.mark.parametrize(
    ("opening", "day"),
    [
        ("## ⚠ W-015 (20.08): the title", None),
        ("## ⚠️ W-015 (20.08.2026): the title", DAY),
        ("#### W-015. the title", None),
        ("### W-015 (updated): the title", None),
        ("## Format errors\n### W-015 — the title", None),
        ("### W-015 the title", None),
        ("###W-015 - the title", None),
        ("### **W‑015** — the title ###", None),
        ("### [W-015] the title", None),
        ("### [OPEN] w-15: the title", None),
        ("### W015 — the title", None),
        ("### Shop:W-015 — the title", None),
        ("### 3. Инцидент №W-015 — the title", None),
        ("### 2026-08-20 — W-015 — the title", DAY),
        ("### W-015 — 20 августа 2026 — the title", DAY),
        ("### W-015 — the title (Aug 20, 2026)", DAY),
        ("### the title (W-015)", None),
        ("W-015 — the title\n---", None),
        ("**W-015 — the title**", None),
        ("**W-015.** the title", None),
        ("**W-015** the title", None),
        ("W-015: the title", None),
        ("- **W-015** (2026-08-20) — the title", DAY),
        ("| W-015 | 2026-08-20 | the title |", DAY),
    ],
)
def test_the_heading_style_changes_halfway(opening, day):
    reading = read(f"{FIRST}{opening}\n\n{FIRST.replace('014', '016')}")
    assert [each.key.label for each in reading.entries] == ["W-014", "W-015", "W-016"]
    assert reading.entries[1].line == 4 + opening.count("\n#")
    assert reading.entries[1][1:3] == ("the title", day)
    assert (reading.entries[0].text, reading.missed) == (
        "- **Date**: 2026-08-01",
        [],
    )


@pytest.mark.parametrize(
    ("body", "day"),
    [
        ("- **Дата / контур**: 20.08.2026 / стенд", DAY),
        ("- **Owner**: me. **When:** 20 Aug 2026", DAY),
        ("- **Обнаружено**: 2026/08/20, вечером", DAY),
        ("Date: August 20, 2026", DAY),
        ("| Дата | 2026-08-20 |", DAY),
        ("_2026-08-20_\n\nIt broke.", DAY),
        ("- **Дата исправления**: 2026-09-01\n- **Дата**: 2026-08-20", DAY),
        ("- **Date**: 20.08. **Symptom**: the export of 2026-01-01 was empty", None),
        ("- **Date**: 20.08, found on 2026-09-01", None),
        ("- **Date**: 03/04/2026", None),
        ("- **Symptom**: the export of 2026-01-01 was empty\n- **Fixed**: 2026-09-01", None),
        ("```\nDate: 2026-01-01\n```", None),
    ],
)
def test_a_date_is_the_entrys_own_or_none(body, day):
    assert [each.date for each in read(f"### W-001 — The run of 2026-02-02 failed\n{body}\n").entries] == [
        day
    ]


def test_entries_grouped_under_a_day_have_that_day():
    text = "## 2026-08-20\n### W-001 — a\n### W-002 — b\n## August 2026\n### W-003 — c\n"
    assert [each.date for each in read(text).entries] == [DAY, DAY, None]


def test_look_alike_letters_suffixes_and_joined_numbers():
    text = "### Р-001 — a\n\n### W-034-доп — b\n\n### P-021+W-024 — c\nSee W-024 and Р-001.\n"
    assert labels(text) == ["P-001", "W-034-доп", "P-021"]
    assert [key.label for key in read(text).entries[2].also] == ["W-024"]
    assert missed(text) == {}


@pytest.mark.parametrize(
    "template",
    [
        "```markdown\n### W-001 — A real-looking title\n- **Date**: 2026-01-01\n```",
        "<!--\n### W-001 — A title\n-->",
        "<!-- W-001 was undone; the number is not given out again -->",
        "### W-NNN — title\n- **Date**: YYYY-MM-DD",
        "### W-000 — Copy me",
        "### W-001 — <what happened>\n- **Дата**: ГГГГ-ММ-ДД",
        "## Шаблон\n\n### W-001 — Что случилось\n- **Дата**:",
        "## Template\n\n```\n### W-001 — x\n```\n\n## W-014 – W-020",
        "- Keep P95 latency and the TCP-1 link out of this file.",
    ],
)
def test_templates_are_neither_read_nor_missed(template):
    text = f"# Journal\n\n{template}\n\n### W-014 — undated\n\n### W-020 — too\n"
    assert (labels(text), missed(text)) == (["W-014", "W-020"], {})


@pytest.mark.parametrize(
    "addendum",
    ["**W-014, приёмка 17.08 — не пройдена.**", "### W-014 (continued)", "### W-014 — update: it is back"],
)
def test_an_addendum_joins_its_own_entry(addendum):
    first, second = read(
        f"{FIRST}### W-015 — Update broke it\nIts text.\n\n{addendum}\n\nMore words.\n"
    ).entries
    assert first.text.endswith(f"{addendum}\n\nMore words.")
    assert (second.title, second.text) == ("Update broke it", "Its text.")


def test_an_entry_keeps_its_fences_subheadings_and_lists_of_related_ids():
    body = (
        "```\n---\n## x\n```\n\n#### W-015 in detail\n\n#### 2026-08-21, the next day\n\nRelated:\n"
        "- W-003: the same cause\n\n- W-014 — likewise\n\n**W-014 is** no different.\n\nThe end."
    )
    contents = "| W-014 | first |\n| W-015 | second |"
    text = f"{contents}\n\n{FIRST}### W-015 — second\n{body}\n\n---\n\n## Summary\nTwo."
    assert [each.text for each in read(text).entries] == ["- **Date**: 2026-08-01", body]
    assert missed(text) == {"W-003": "unread"}


def test_talk_of_the_other_journals_entries_makes_none():
    text = f"{FIRST}**P-002** — the defect behind it.\n\n## Still open\n\n- P-003 — see the other journal\n"
    assert labels(text) == ["W-014"]
    assert read(text).entries[0].text.endswith("the defect behind it.")


def test_what_was_not_read_is_named():
    text = (
        f"{FIRST}```\nnever closed\n\n### W-015 — swallowed\n```\n\n### old-name:W-016 — renamed\n\n"
        "### W-017 — forgot the date\n- **Date**: YYYY-MM-DD\n\n### What we saw in W-018 today\n\n"
        "See billing:W-019 and shop:W-020.\n"
    )
    assert labels(text) == ["W-014"]
    assert missed(text) == {
        "W-015": "fenced",
        "W-016": "foreign",
        "W-017": "template",
        "W-018": "unread",
        "W-020": "mention",
    }


def test_no_id_is_lost_in_silence():
    chance = random.Random(6)
    shapes = ["### {} — a", "## ⚠ {} (20.08): a", "**{}** a", "{}: a", "- {} — a", "| {} | a |", "> {} a"]
    shapes += ["**{}, приёмка**", "as in {}", "### a ({})", "  - {}", "### {} и {}", "### {}\nas in {}"]
    for _ in range(300):
        numbers = iter(chance.sample(range(1, 99), 24))
        lines = [chance.choice(shapes) for _ in range(12)]
        ids = [[f"W-{next(numbers):03}" for _ in range(line.count("{}"))] for line in lines]
        text = "".join(
            line.format(*each) + chance.choice(["\n", "\n\n", "\n- **A**: b\n", "\n---\n"])
            for line, each in zip(lines, ids, strict=True)
        )
        assert sorted([*labels(text), *missed(text)]) == sorted(each for some in ids for each in some), text
