from lessonloop.core.store.journals.numbers import taken_numbers
from support.site import run_json


def test_imported_entries_keep_their_numbers_while_they_wait_in_the_inbox(site):
    (site.root / "old-incidents.md").write_text(
        "### W-030 — The feed was empty\nNo rows.\n\n### P-012 — Prices were wrong\nRounded twice.\n", "utf-8"
    )
    entry, _ = run_json("import", "old-incidents.md", "--project", "shop")
    shop = site.workspace.project("shop")
    assert [max(taken_numbers(site.workspace, shop, kind)) for kind in "WP"] == [30, 12]
    (new,) = site.append("the coupon was applied twice")
    assert run_json("sort", new.id, "class", "--class", "C-001")["key"] == "shop:W-031"
    assert run_json("sort", entry["id"], "class", "--class", "C-001")["key"] == "shop:W-030"


def test_a_fence_left_open_is_not_closed_by_a_later_entrys_code(site):
    (site.shop / "audit/work-incidents.md").write_text(
        "### W-010 — one\n```\n\n### W-011 — two\n- **Lesson**: run\n  ```\n  make\n  ```\n", "utf-8"
    )
    assert max(taken_numbers(site.workspace, site.workspace.project("shop"), "W")) == 11


def test_a_stray_huge_number_does_not_end_the_numbering(site):
    def key_of(text):
        return run_json("sort", site.append(text)[0].id, "class", "--class", "C-001")["key"]

    number = int(key_of("the first").rpartition("-")[2])
    assert key_of("as in shop:W-999999") == "shop:W-999999"
    assert key_of("as in shop:W-500000") == "shop:W-500000"
    assert key_of("the next") == f"shop:W-{number + 1:03}"
