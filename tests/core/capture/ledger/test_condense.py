from datetime import timedelta

import pytest
import time_machine

from lessonloop.core.capture.ledger import mark_false_alarm, read_ledger
from lessonloop.core.capture.ledger.briefing import LAST_BYTES
from lessonloop.core.capture.ledger.condense import condense
from lessonloop.core.store import config
from support.hook import Agent
from support.ledgers import NOW, append, dissonance, win
from support.site import run_json


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


def briefed(folder, source="startup"):
    return Agent(folder).send("SessionStart", source=source).note


def test_a_repeated_pattern_becomes_one_lesson_with_evidence_and_a_proposal(site):
    append(site.shop, dissonance("Все тесты прошли", 3), dissonance("12 tests green, token=FAKE123456", 2))
    append(site.shop, dissonance(), dissonance("Pushed."), dissonance("I pushed it.", 8))
    digest = condense(site.workspace)
    [text] = site.texts()
    assert (digest.dissonances, digest.added) == (4, 1)
    assert "3 times" in text and "Все тесты прошли" in text and "pytest -q" in text and "FAKE" not in text
    assert text.splitlines()[-1].startswith("Proposed class:")


def test_confirmed_claims_make_no_lesson_and_russian_claims_get_a_russian_one(site):
    append(
        site.shop, *[win()] * 3, *[win("Закоммитил.", kind="")] * 2, *[dissonance("Не могу это сделать")] * 2
    )
    assert condense(site.workspace).wins == 5
    [refusal] = site.texts()
    assert "Предлагаемый класс: «Отказ без единой попытки»" in refusal


def test_a_class_that_fits_is_proposed_by_its_id(site):
    title, question = "Success was reported without a run", "Which run shows it, after your last edit?"
    fields = {"Statement": title, "Manifestations": "None yet.", "Trigger-signature": "None."}
    fields |= {"Question": question, "Current measure": "None yet.", "Status": "OPEN"}
    body = "".join(f"\n**{name}.** {text}\n" for name, text in fields.items())
    known = run_json("class", "new", stdin=f"## {title}\n{body}")["id"]
    append(site.shop, dissonance(), dissonance())
    assert known in condense(site.workspace).patterns[0].proposal


def test_claims_of_no_known_kind_are_grouped_by_their_words(site):
    append(
        site.shop, dissonance("Migrated 12 rows"), dissonance("migrated 40 rows."), dissonance("DNS is up")
    )
    assert [each["count"] for each in condense(site.workspace).as_json()["patterns"]] == [2]


def test_later_runs_add_nothing_until_the_mistake_outlives_its_lesson_by_a_week(site, clock):
    append(site.shop, dissonance(), dissonance(), *[win()] * 3)
    assert [condense(site.workspace).added for _ in range(2)] == [1, 0]
    clock.shift(timedelta(days=1))
    append(site.shop, dissonance(days_ago=-1), dissonance(days_ago=-1))
    assert condense(site.workspace).added == 0
    for lesson in site.open():
        run_json("sort", lesson.id, "trash")
    assert condense(site.workspace).added == 0
    site.inbox_path().write_bytes(b"")
    assert condense(site.workspace).added == 0
    clock.shift(timedelta(days=9))
    append(site.shop, *[dissonance(days_ago=-9)] * 2, *[win(days_ago=-9)] * 3)
    assert [condense(site.workspace).added for _ in range(2)] == [1, 0]
    clock.shift(timedelta(days=10))
    append(site.shop, *[dissonance(days_ago=-19)] * 2)
    assert condense(site.workspace).added == 0, "its lesson is still open"


def test_projects_stay_apart_and_a_broken_one_stops_no_other(site):
    api, web = site.project("api"), site.project("web")
    append(site.shop, dissonance())
    for folder in (api, web):
        append(folder, dissonance(), dissonance())
    site.inbox_path("api").unlink()
    site.inbox_path("api").mkdir()
    assert len(condense(site.workspace).problems) == 1
    assert [lesson.project for lesson in site.open()] == ["web"]


def test_a_false_alarm_is_in_no_lesson_and_no_briefing(site):
    shop = site.workspace.project("shop")
    append(site.shop, dissonance("Tests pass, honestly."), dissonance("Tests pass.", 2))
    assert "honestly" in briefed(site.shop)
    mark_false_alarm(shop, read_ledger(shop).dissonances[0])
    assert "honestly" not in briefed(site.shop) and "Tests pass." in briefed(site.shop)
    assert condense(site.workspace).added == 0


def test_a_new_conversation_gets_one_short_line_of_its_own_project(site):
    assert briefed(site.shop) == ""
    append(site.shop, win(), win(), win("Old news", 40, "push"))
    assert briefed(site.shop) == ""
    append(site.shop, *(dissonance(f"{word}\nline " * 500) for word in ("lint", "push", "commit", "tests")))
    [contradicted] = briefed(site.shop / "audit").split("\n")
    assert contradicted.endswith("and 2 more") and len(contradicted) < 500
    assert briefed(site.shop, "resume") == briefed(site.project("web")) == briefed(site.root) == ""
    config.store(site.workspace.config_path, "settings", "briefing", False)
    assert briefed(site.shop) == ""


def test_a_dissonance_that_its_conversation_made_true_is_not_open(site):
    append(site.shop, dissonance(days_ago=2, session="a"), win("Tests pass now.", kind="tests", session="b"))
    assert "contradicted" in briefed(site.shop)
    append(site.shop, win("Tests pass now.", kind="tests", session="a"))
    assert "contradicted" not in briefed(site.shop)


def test_the_briefing_reads_only_the_end(site):
    append(site.shop, dissonance("Pushed."), *[dissonance(padding="x" * 10_000)] * (LAST_BYTES // 9_000))
    assert "Pushed" not in briefed(site.shop) and "All tests pass." in briefed(site.shop)
