import json
import re

import pytest

from lessonloop.catalog.drafting.signature import draft_signature
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.protection import Protection, protection_of, triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.catalog.triggers.examples import missing_examples
from lessonloop.core.clients import known_tools
from lessonloop.core.doctor.classes import catalog_diagnoses
from lessonloop.core.doctor.subjects.coverage import diagnoses
from lessonloop.core.guard.arming.answers import accept_triggers
from support.advisor import scripted_advisor
from support.shared import shared_file
from support.site import Site, run, run_json

OWN_TRIGGER = (
    """[[trigger]]\non = "stop"\npattern = "mine"\n\n[[trigger]]\non = "before_tool"\ntools = ["shell"]"""
)


@pytest.fixture
def site(tmp_path, home):
    return Site(tmp_path, "unarmed.en.md")


def known(site, identifier):
    return site.workspace.catalog().get(identifier)


def rewrite(site, old, new):
    text = site.catalog_path.read_text(encoding="utf-8")
    assert old in text
    site.catalog_path.write_text(text.replace(old, new), encoding="utf-8")


def queue():
    return [(each["id"], *each["needs"]) for each in run_json("arm")]


def problems(site):
    return [each.problem for each in (*diagnoses(site.workspace), *catalog_diagnoses(site.workspace))]


def commands(site, *texts):
    path = site.root / "commands.jsonl"
    path.write_text("".join(json.dumps({"command": text}) + "\n" for text in texts))
    return path


def test_the_queue_goes_by_incidents_and_writes_nothing(site):
    before = site.files()
    assert queue() == [
        ("C-001", "trigger", "measure"),
        ("C-003", "trigger"),
        ("C-002", "trigger"),
        ("C-004", "measure"),
    ]
    shown = run("arm", "C-001").stdout
    assert "Dropped condition: against the live database" in shown and "Not drafted: Long lock" in shown
    assert "No past conversations" in shown and site.files() == before


def test_accepted_triggers_verify_through_the_hook_and_one_undo_takes_them_back(site):
    rewrite(site, "Long lock times are a sign too.", "A `Read` of `dumps/`.")
    before = site.catalog_path.read_bytes()
    assert len(run_json("arm", "C-001", "--accept")["triggers"]) == 3
    assert queue()[0] == ("C-001", "measure")
    assert "already has" in run("arm", "C-001", "--accept").stderr
    run("hooks", "install")
    assert [(each["id"], each["ok"]) for each in run_json("trigger", "verify")] == [("C-001", True)]
    run("undo")
    assert site.catalog_path.read_bytes() == before


def test_the_cost_counts_what_is_armed_already(site):
    history = commands(site, "alembic upgrade head", "pkill node", "ls")
    run_json("arm", "C-003", "--accept")
    assert "2 interruptions (2.0 a" in run("arm", "C-001", "--mode", "pause", "--history", history).stdout


def test_a_noisy_trigger_is_refused_and_can_be_left_out(site):
    history = commands(site, *["alembic upgrade head", "ls"] * 30)
    refused = run("arm", "C-001", "--accept", "--history", history)
    assert refused.exit_code == 1 and "Trigger 1 fires 50%" in refused.stderr
    run_json("arm", "C-001", "--accept", "--only", "2", "--history", history)
    assert [each["tools"] for each in triggers_of(known(site, "C-001"))] == [["write"]]


def test_a_draft_of_an_older_signature_is_refused(site):
    seen = known(site, "C-001")
    rewrite(site, "alembic upgrade", "flyway migrate")
    with pytest.raises(Refusal, match="has changed"):
        accept_triggers(site.workspace, seen, draft_signature(seen, known_tools()).triggers)


def test_no_signature_keeps_the_prose_and_ends_the_asking(site):
    before = site.catalog_path.read_bytes()
    assert run("arm", "C-002", "--accept").exit_code == 1
    run_json("arm", "C-002", "--no-signature")
    assert protection_of(known(site, "C-002")) is Protection.WEAK
    assert "where the figure came from" in known(site, "C-002").value("signature")
    assert "| C-002 | 1 | no | OPEN |" in site.catalog_path.read_text(encoding="utf-8")
    assert "C-002" not in str(queue()) + str(problems(site))
    run("undo")
    assert site.catalog_path.read_bytes() == before


def test_a_hook_of_the_users_is_recorded_and_not_nagged_about(site):
    assert [each for each in problems(site) if "C-004" in each] == [
        "C-004: COVERED-class rests on a hook of your own (~/.claude/hooks/sign_gate.py) "
        "that is not recorded."
    ]
    run_json("arm", "C-004", "--measure")
    [measure] = measures_of(known(site, "C-004"))
    assert (measure.label, str(measure.date)) == ("hook, class", "2026-03-13")
    assert protection_of(known(site, "C-004")) is Protection.EXTERNAL
    assert "C-004" not in str(queue()) + str(problems(site))


def test_a_confirmed_measure_reaches_the_metric_and_a_recurrence_reopens(site):
    assert "recurred since" in run_json("arm", "C-001", "--measure")["summary"]
    assert known(site, "C-001").status == "OPEN"
    assert (run_json("stats")["measured"], run_json("stats")["recurred"]) == (1, 1)


def test_a_measure_can_be_changed_and_never_raises_the_status(site):
    run_json("arm", "C-003", "--measure", "--strength", "elimination", "--date", "2026-03-10")
    assert [each.label for each in measures_of(known(site, "C-003"))] == ["elimination, narrow"]
    assert known(site, "C-003").status == "OPEN"


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("--accept", 2, "needs a class"),
        ("C-001 --accept --measure", 2, "only one"),
        ("C-001 --scope class", 2, "goes with --measure"),
        ("C-009", 1, "no class C-009"),
        ("C-001 --accept --only 3", 1, "no trigger 3"),
        ("C-002 --accept --from starter", 1, "No starter class"),
        ("C-001 --advise", 1, "No advisor"),
        ("C-001 --measure --date 21.08", 1, "full date"),
        ("C-001 --measure --date 2999-01-01", 1, "in the future"),
        ("C-001 --measure --after shop:W-002", 1, "does not list"),
        ("C-002 --measure", 1, "no measure"),
        ("C-002 --measure --strength rule", 1, "second incident"),
    ],
)
def test_refusals_change_nothing(site, arguments, code, words):
    before, result = site.files(), run("arm", *arguments.split())
    assert (result.exit_code, site.files()) == (code, before) and words in result.stderr


def test_a_fitting_starter_lends_its_trigger_and_gets_no_twin(site):
    assert run_json("arm", "C-003", "--accept")["source"] == "starter"
    assert len(run_json("init", site.shop, "--starter")["starter"]) == 11


def test_init_names_a_twin_and_accepting_its_trigger_retires_it(site):
    assert "C-015 reads like your C-003." in run("init", site.shop, "--starter").stdout
    assert run_json("arm", "C-003", "--accept")["classes"] == ["C-003", "C-015"]
    assert known(site, "C-015").status == "RETIRED"
    run("undo")
    assert known(site, "C-015").status == "OPEN" and not triggers_of(known(site, "C-003"))


def test_doctor_names_empty_claims_and_rows_that_disagree(site):
    rewrite(site, "| C-002 | 1 | yes | OPEN |", "| C-002 | 4 | no | COVERED-narrow |")
    rewrite(site, "| C-003 |", "| C-030 |")
    assert [each.problem for each in diagnoses(site.workspace) if each.class_id != "C-004"] == [
        "C-001: claims to be COVERED-class, but nothing mechanical guards it.",
        "C-002: its summary row counts 4 incidents, but the class lists 1.",
        "C-002: its summary row says COVERED-narrow, but the class says OPEN.",
        "C-002: its summary row says no for the signature, but the class disagrees.",
        "C-003: the summary has no row for it.",
        "C-030: the summary has a row for it, but there is no such class.",
    ]
    run_json("arm", "C-001", "--accept")
    assert "nothing mechanical" not in str(problems(site))


def test_the_advisors_draft_is_checked_like_any_other(site):
    good = {
        "on": "before_tool",
        "tools": ["shell"],
        "pattern": "alembic upgrade",
        "quotes": ["`alembic upgrade`"],
    }
    proposed = [
        good | {"mode": "block", "fires": ["ls"], "path": None},
        good | {"check": ["sh"]},
        good | {"pattern": "("},
        good | {"quotes": ["made up"]},
        good | {"pattern": "a\x1b[2J"},
        good | {"unless_text": "alembic"},
        {"on": "stop", "quotes": good["quotes"]},
        7,
    ]
    advisor = scripted_advisor(site.workspace, f"Here: {json.dumps({'triggers': proposed})}")
    [shown] = run_json("arm", "C-001", "--advise")
    [trigger] = shown["triggers"]
    assert (trigger["mode"], trigger["fires"]) == ("ask", ["alembic upgrade"])
    assert sum("was left out" in note for note in shown["notes"]) == 7
    assert any("pg_dump" in each["text"] for each in shown["dropped"])
    assert run_json("arm", "C-001")[0]["source"] == "prose"
    assert run_json("arm", "C-001", "--accept", "--from", "advisor")["triggers"] == [trigger]
    assert len(advisor.prompts) == 1


@pytest.mark.parametrize("reply", ['{"triggers": [{"on"', '{"triggers": 1}', "Sorry.", {"exit": 3}])
def test_a_useless_answer_leaves_the_draft_from_the_prose(site, reply):
    scripted_advisor(site.workspace, reply)
    result = run("arm", "C-001", "--advise", "--json")
    assert json.loads(result.stdout)[0]["source"] == "prose" and "other drafts stand" in result.stderr


def test_most_classes_of_a_real_catalog_get_a_usable_draft(site):
    site.catalog_path.write_bytes(shared_file("samples/error-classes.ru.md").read_bytes())
    history = [
        word for number in (1, 2) for word in ("--history", shared_file(f"samples/commands-{number}.jsonl"))
    ]
    usable = {
        each["id"]: each
        for each in run_json("arm", "--from", "prose", *history)
        if each["triggers"]
        and not any(map(missing_examples, each["triggers"]))
        and not any(result["noisy"] for result in each["backtest"])
    }
    assert len(usable) >= 15 and not usable.keys() & {"C-007", "C-015", "C-020", "C-021", "C-022"}
    assert usable["C-011"]["backtest"][0]["rate"] < 0.02


def test_an_edited_signature_returns_to_the_queue_and_only_its_old_drafts_are_replaced(site):
    run_json("arm", "C-001", "--accept", "--mode", "pause")
    rewrite(site, '[[trigger]]\non = "before_tool"\ntools = ["shell"]', OWN_TRIGGER)
    own, _, of_files = triggers_of(known(site, "C-001"))
    assert ("C-001", "measure") in queue()
    rewrite(site, "`alembic upgrade`", "`flyway migrate`")
    assert ("C-001", "trigger", "measure") in queue() and "signature was edited" in str(problems(site))
    run_json("arm", "C-001", "--accept")
    *kept, new = triggers_of(known(site, "C-001"))
    assert kept == [own, of_files] and "flyway" in new["pattern"]
    assert ("C-001", "measure") in queue()
    rewrite(site, "`flyway migrate`", "`goose up`")
    run_json("arm", "C-001", "--keep")
    assert triggers_of(known(site, "C-001")) == [*kept, new] and ("C-001", "measure") in queue()


def test_the_queue_says_when_the_call_runs_first(site):
    assert "The call runs first" in run("arm", "C-001").stdout
    assert "The call runs first" not in run("arm", "C-001", "--mode", "pause").stdout
    assert "Trigger 1: The call runs first" in run("arm", "C-001", "--accept").stderr


def test_only_a_draft_that_drops_no_condition_brings_a_symptom(site):
    assert run_json("arm", "C-001")[0]["symptoms"] == []
    site.catalog_path.write_text(
        re.sub(r"\s+against\s+the\s+live\s+database", "", site.catalog_path.read_text("utf-8")), "utf-8"
    )
    [symptom] = run_json("arm", "C-001", "--accept", "--only", "1")["symptoms"]
    assert symptoms_of(known(site, "C-001")) == [symptom] and "pg_dump" in symptom["unless_ran"]
