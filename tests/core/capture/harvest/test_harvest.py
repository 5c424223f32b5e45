import json
import subprocess

import pytest

from lessonloop.core.store.journals import read_entries
from lessonloop.core.store.workspace import Workspace
from support.estate import build_estate
from support.hook import armed_class, write_catalog
from support.site import PROGRAM, run, run_json

DATED = "### W-101 — The feed was empty\n- **Date**: 20.08.2026\n- **Cause**: as in billing:W-003\n\n"
UNDATED = "## ⚠ W-102 (21.08): The cache was stale\nThe dump of 2026-01-01 was read.\n\n"


def journal(site, text, name="audit/work-incidents.md", project="shop"):
    path = site.workspace.project(project).folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def brought(*options):
    return [each["key"] for each in run_json("harvest", *options)["brought"]]


def lose_cursors(site):
    (site.workspace.state / "harvest.json").write_text('{"format": 1, "proj')


def test_an_entry_is_sorted_under_its_own_key_and_date(site):
    path = journal(site, DATED + UNDATED, "audit/incidents-2026-01-01.md")
    assert brought() == ["shop:W-101", "shop:W-102"]
    keys = [run_json("sort", each.id, "class", "--class", 1, "--kind", "P")["key"] for each in site.open()]
    assert keys == ["shop:W-101", "shop:W-102"]
    listed = site.workspace.catalog().get("1").manifestations[-2:]
    assert [each.remark for each in listed] == ["2026-08-20", ""]
    assert path.read_text(encoding="utf-8") == DATED + UNDATED
    assert sorted(each.name for each in path.parent.glob("*incidents*")) == [path.name]


def test_with_nothing_new_it_says_and_writes_nothing(site):
    journal(site, DATED + "See W-050.\n")
    assert "shop:W-050 is mentioned but has no entry" in run("harvest").stderr
    before = site.files()
    again = run("harvest")
    assert (again.exit_code, again.output, site.files()) == (0, "", before)
    assert [each["key"] for each in run_json("harvest")["missed"]] == ["shop:W-050"]
    assert "W-050" in run("harvest", "--rescan").stderr


def test_an_empty_home_is_left_alone(home):
    assert run("harvest").exit_code == 0
    assert not home.exists()


@pytest.mark.parametrize(
    "bucket", [None, ["trash"], ["local", "--not-platform"], ["doctrine", "--topic", "t"]]
)
def test_nothing_comes_twice_after_an_edit_a_move_and_lost_cursors(site, bucket):
    path = journal(site, DATED)
    assert brought() == ["shop:W-101"]
    if bucket:
        run_json("sort", site.open()[0].id, *bucket)
        site.inbox_path().write_bytes(b"")
    path.unlink()
    journal(site, DATED.replace("feed was empty", "export had no rows") + UNDATED, "audit/old/incidents.md")
    lose_cursors(site)
    assert brought() == ["shop:W-102"]


def test_an_item_cleared_out_by_hand_stays_out(site):
    journal(site, DATED)
    brought()
    site.inbox_path().write_bytes(b"")
    journal(site, DATED + UNDATED)
    assert brought() == ["shop:W-102"]


def test_listed_waiting_and_our_own_entries_are_not_brought(site):
    write_catalog(site.catalog_path, armed_class(101).replace("shop:", "Shop:"))
    journal(site, DATED + UNDATED + "### W-103 — Only mentioned\n")
    *_, own = site.append("W-102: the cache again", "much like W-103", "a new one")
    assert run_json("sort", own.id, "doctrine", "--topic", "t")["key"] == "shop:W-104"
    assert brought() == ["shop:W-103"]
    write_catalog(site.catalog_path, armed_class(1))
    assert brought() == ["shop:W-101"]


def test_an_undone_sorting_reopens_the_lesson_once(site):
    journal(site, DATED)
    brought()
    run_json("sort", site.open()[0].id, "class", "--class", 1)
    run_json("undo")
    lose_cursors(site)
    assert (brought(), len(site.open())) == ([], 1)
    assert site.read("work-incidents.md") == DATED


def test_journals_that_each_start_at_one(site):
    names = [
        "audit/project-incidents.md",
        "audit/Project-Incidents-pump.md",
        "parts/valve/audit/incidents.md",
    ]
    for number, name in enumerate(names[:2]):
        journal(site, f"### P-001 — Defect {number}\n", name)
    result = run_json("harvest")
    assert ([each["key"] for each in result["brought"]], result["ambiguous"]) == (
        ["shop:P-001"] * 2,
        ["shop:P-001"],
    )
    run_json("sort", site.open()[0].id, "class", "--class", 1)
    journal(site, "### Р-001 — A third\n", names[2])
    journal(site, "### P-001 — Defect 0\n", "audit/incidents-index.md")
    lose_cursors(site)
    assert [each["title"] for each in run_json("harvest")["brought"]] == ["A third"]
    assert any("shop:P-001 fits 3" in each["problem"] for each in json.loads(run("doctor", "--json").stdout))


def test_the_date_beside_a_listed_key_tells_which_entry_is_meant(site):
    write_catalog(site.catalog_path, armed_class(1))
    journal(site, "### W-001 — Listed (2026-03-02)\n\n### W-001 — Another (2026-05-05)\n")
    assert [each["title"] for each in run_json("harvest")["brought"]] == ["Another"]


def test_a_nested_project_keeps_its_entries(site):
    site.project("inner", "shop/inner")
    journal(site, DATED, project="inner")
    assert read_entries(site.workspace.project("shop")).entries == []
    assert (brought("--project", "shop"), brought()) == ([], ["inner:W-101"])


def test_a_bad_project_or_journal_stops_no_other(site):
    gone = site.project("gone")
    gone.rename(gone.with_name("moved"))
    site.project("billing")
    journal(site, DATED, project="billing")
    journal(site, UNDATED)
    bad = journal(site, "", "audit/project-incidents.md")
    bad.write_bytes("### P-001 — Сбой".encode("cp1251"))
    for _ in range(2):
        result = run("harvest")
        assert result.exit_code == 1
        assert f"{bad} is not UTF-8" in result.stderr and "The folder of gone is missing" in result.stderr
    assert [each.project for each in site.open()] == ["shop", "billing"]


def test_a_body_stays_one_lesson_with_its_secrets_masked(site):
    body = "- [ ] a task\n\n```\n---\n## x\n- [ ] quoted\n```\npostgres://app:FAKEpw@db/x <!-- 2020-01-01 -->"
    journal(site, f"### W-101 — A\n{body}\n\n### W-102 — B\n{'word ' * 30_000}end\n")
    brought()
    first, long = site.open()
    assert (first.text, first.date) == (f"shop:W-101 — A\n{body.replace('FAKEpw', '***')}", None)
    assert "characters cut" in long.text and long.text.endswith("word end")


def test_owed_notices_are_written(site):
    billing = site.project("billing")
    run_json("sort", site.append("a rule")[0].id, "doctrine", "--topic", "t", "--to", "billing")
    (notice,) = (billing / "audit/notices").iterdir()
    notice.unlink()
    (site.workspace.state / "notices.json").unlink()
    assert (run_json("harvest")["notices"], run_json("harvest")["notices"]) == ([str(notice)], [])


def test_runs_at_once_after_a_torn_append_bring_each_entry_once(tmp_path):
    estate = build_estate(tmp_path, projects=3, classes=5, incidents=300)
    brought("--project", "project-0")
    (estate.workspace.state / "harvest.json").unlink()
    inbox = Workspace().inbox(estate.workspace.project("project-0")).path
    data = inbox.read_bytes()
    inbox.write_bytes(data[: data.index(b"**Symptom**", len(data) // 2)])
    runs = [subprocess.Popen([*PROGRAM, "harvest"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait(60) for each in runs] == [0, 0, 0]
    assert sorted(each["text"].split()[0] for each in run_json("inbox")) == sorted(map(str, estate.unlisted))
