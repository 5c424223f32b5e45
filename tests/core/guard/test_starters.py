import pytest

from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import starter_classes, starter_mark
from lessonloop.core.doctor.classes import catalog_diagnoses
from support.site import Site, run, run_json
from support.transcripts import Conversation


@pytest.fixture
def old(tmp_path, home):
    return Site(tmp_path, "starters-0.1.0.en.md")


def rewrite(site, old, new):
    text = site.catalog_path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    site.catalog_path.write_text(text.replace(old, new), encoding="utf-8")


def in_use(site):
    return {starter_mark(each): each for each in site.workspace.catalog().classes if each.status != "RETIRED"}


def test_new_starters_give_doctor_nothing_to_report_until_one_is_edited(tmp_path):
    site = Site(tmp_path, None)
    run_json("init", site.shop, "--starter")
    assert list(catalog_diagnoses(site.workspace)) == []
    rewrite(site, "|--mirror|", "|")
    [diagnosis] = catalog_diagnoses(site.workspace)
    assert "unverified" in diagnosis.problem


def test_a_noisy_class_is_left_out_unless_it_is_named(tmp_path, home):
    site = Site(tmp_path, None)
    for number in range(4):
        past = Conversation(f"s{number}")
        past.run("git push --force origin topic")
        past.run("rm -rf ~/photos" if number == 0 else "ls")
        past.save(home / "projects" / "p" / f"{number}.jsonl")
    spoke = {
        row["name"]: (row["questions"], row["noisy"]) for row in run_json("starters") if row["questions"]
    }
    assert spoke == {"no-dry-run": (1, False), "shared-history": (4, True)}
    assert "4 times in 4 conversations" in run("starters", "--accept").stderr
    assert starter_classes().keys() - in_use(site).keys() == {"shared-history"}
    run_json("starters", "shared-history", "--accept")
    assert run_json("starters") == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_untouched_classes_become_todays_and_one_undo_takes_that_back(old, line_end):
    old.catalog_path.write_bytes(old.catalog_path.read_bytes().replace(b"\n", line_end.encode()))
    before = old.catalog_path.read_bytes()
    assert "newer version" in next(catalog_diagnoses(old.workspace)).problem
    assert "+command = 'git push" in run("starters", "shared-history").stdout
    assert old.catalog_path.read_bytes() == before
    run_json("starters", "--accept")
    assert in_use(old).keys() == starter_classes().keys()
    for name, updated in in_use(old).items():
        today = starter_classes()[name]
        assert (updated.question, updated.value("signature")) == (today.question, today.value("signature"))
        assert (updated.status, measures_of(updated)) == ("OPEN", [])
        assert len(triggers_of(updated)) == len(triggers_of(today))
        assert all(each in triggers_of(updated) for each in triggers_of(today))
    assert (run_json("starters"), list(catalog_diagnoses(old.workspace))) == ([], [])
    run_json("undo")
    assert old.catalog_path.read_bytes().startswith(before) and len(in_use(old)) == 12


def test_the_classes_of_the_second_release_become_todays(tmp_path, home):
    """A class that is changed needs a higher `version`, and its old one in `released.toml`."""
    site = Site(tmp_path, "starters-0.2.0.en.md")
    if run_json("starters"):
        run_json("starters", "--accept")
    for name, today in starter_classes().items():
        updated = in_use(site)[name]
        assert (updated.value("signature"), triggers_of(updated)) == (
            today.value("signature"),
            triggers_of(today),
        )
    assert (run_json("starters"), list(catalog_diagnoses(site.workspace))) == ([], [])


def test_the_owners_edits_are_kept(old):
    rewrite(
        old,
        'mode = "pause"\nfires = ["git push --force',
        '# Ours.\nmode = "block"\nfires = ["git push --force',
    )
    rewrite(old, "Would --force-with-lease do?", "Ask Ops first.")
    rewrite(old, "(?:pkill (?!-P )|killall )", "killall ")
    rewrite(old, "all (?:\\d+ |the )?tests", "all tests")
    edited = {name: triggers_of(in_use(old)[name]) for name in ("kill-by-name", "unrun-claim")}
    run_json("starters", "--accept")
    pushing = in_use(old)["shared-history"]
    [trigger] = triggers_of(pushing)
    assert (trigger["mode"], "command" in trigger, "pattern" in trigger) == ("block", True, False)
    assert pushing.question.endswith("Ask Ops first.") and "# Ours." in pushing.source
    assert {name: triggers_of(in_use(old)[name]) for name in edited} == edited


def test_a_declined_update_is_not_offered_again(old):
    before = triggers_of(in_use(old)["cut-output"])
    assert "C-004" in run_json("init", old.shop, "--starter")["updates"]
    run_json("starters", "cut-output", "--decline")
    assert "cut-output" not in [row["name"] for row in run_json("starters")]
    assert triggers_of(in_use(old)["cut-output"]) == before
    assert "is not on offer" in run("starters", "cut-output", "--accept").stderr
