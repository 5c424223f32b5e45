import pytest

from support.advisor import scripted_advisor
from support.doctrine import become, doctrine
from support.faults import KILLED, die_at, needs_fork, run_in_child
from support.site import git, run, run_json

VERDICT = ("L0", "--where", "before git add -A")


@pytest.fixture
def rule(site):
    return doctrine(site, "Stage by name.", "--class", "3", lesson="a migration was swept up")["rule_id"]


def state(rule):
    return run_json("doctrine", "show", rule)["review"]


def edit(site, old, new):
    path = site.references / "git.md"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_an_author_cannot_review_but_a_teammate_can(site, rule):
    assert "cannot judge their own" in run("doctrine", "review", rule, *VERDICT).stderr
    git(site.root, "config", "--global", "user.name", "Alias")
    assert "cannot judge their own" in run("doctrine", "review", rule, *VERDICT).stderr
    become(site, "Teammate")
    assert "Say where" in run("doctrine", "review", rule, "L0").stderr
    assert state(rule) == "unreviewed"
    run_json("doctrine", "review", rule, *VERDICT)
    assert "Teammate: L0 — before git add -A" in git(site.references, "show", "HEAD:git.md")
    assert state(rule) == "reviewed"
    run_json("undo")
    assert state(rule) == "unreviewed"


def test_a_rewording_needs_a_new_review_and_makes_an_author(site, rule):
    become(site, "Teammate")
    run_json("doctrine", "review", rule, *VERDICT)
    run_json("doctrine", "move", rule, "L1")
    edit(site, "**Rule.** Stage by", "**Rule.** Stage\nby")
    assert state(rule) == "reviewed"
    edit(site, "**Rule.** Stage", "**Rule.** Never stage")
    assert state(rule) == "unreviewed"
    assert "cannot judge their own" in run("doctrine", "review", rule, *VERDICT).stderr


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("operator: L1, always", "unreviewed"),
        ("to do", "unreviewed"),
        ("Teammate: at commit time", "reviewed"),
    ],
)
def test_a_review_typed_into_the_file(site, rule, typed, expected):
    edit(site, "**Source.**", f"**Review.** {typed}\n\n**Source.**")
    assert state(rule) == expected


def test_setting_an_identity_later_does_not_make_another_person(site, home):
    (home.parent / ".gitconfig").write_text("")
    rule = doctrine(site, "Stage by name.")["rule_id"]
    assert "git identity" in run("doctrine", "review", rule, *VERDICT).stderr
    become(site, "Operator")
    assert "cannot judge their own" in run("doctrine", "review", rule, *VERDICT).stderr


def test_the_advisor_is_shown_the_rule_alone(site, rule):
    assert "No advisor" in run("doctrine", "review", rule, "--advise").stderr
    advisor = scripted_advisor(site.workspace, '{"layer": "l0", "where": "at git add\\n## x <!-- y"}')
    assert run_json("doctrine", "review", rule, "--advise")["layer"] == "L0"
    [prompt] = advisor.prompts
    assert "Stage by name." in prompt and not any(word in prompt for word in ("migration", "C-003", "shop"))
    [shown] = run_json("doctrine", "list")
    assert (shown["review"], shown["reviews"][0]["by"]) == ("reviewed", "the advisor (a model)")


@pytest.mark.parametrize("answer", ["Looks fine.", "[]", '{"layer": "L7", "where": "x"}', '{"layer": "L1"}'])
def test_an_answer_that_names_no_place_is_no_review(site, rule, answer):
    scripted_advisor(site.workspace, answer)
    assert run("doctrine", "review", rule, "--advise").exit_code == 1
    assert state(rule) == "unreviewed"


def test_a_rule_that_would_surface_nowhere_is_a_finding(site):
    rule = doctrine(site, "Будьте внимательнее.")["rule_id"]
    scripted_advisor(site.workspace, '{"layer": "nowhere"}')
    run_json("doctrine", "review", rule, "--advise")
    assert "советник (модель): нигде" in (site.references / "git.md").read_text("utf-8")
    assert state(rule) == "nowhere" and "would surface nowhere" in run("doctor").stdout


@needs_fork
@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_killed_review_is_finished_once(site, rule, step):
    become(site, "Teammate")
    assert run_in_child(lambda: die_at(step), "doctrine", "review", rule, *VERDICT)[0] == KILLED
    assert len(run_json("doctrine", "show", rule)["reviews"]) == 1
