from lessonloop.core.spread.doctrine.review import review
from lessonloop.core.spread.doctrine.rules import Place, find_rule, rules_in
from lessonloop.core.spread.sync.run import sync
from lessonloop.core.store.projects import forget, register
from lessonloop.core.triage.undo import undo
from support.doctrine import become, doctrine, notices_in
from support.shared import shared_file
from support.site import run_json
from support.team import decide, team


def test_a_notice_and_a_review_travel_with_the_rule(site):
    ours, mate, _ = team(site)
    web = mate.project("web").folder
    rule = doctrine(site, "Stage by name.")["rule_id"]
    path = site.references / "git.md"
    path.write_text(
        path.read_text("utf-8").replace("**Source.**", "**Projects.** web\n\n**Source.**"), "utf-8"
    )
    sync(ours)
    doctrine(site, "Written meanwhile.")

    become(site, "Teammate")
    sync(mate)
    assert len(notices_in(web)) == 1
    review(mate, find_rule(mate, rule), "L0", "before git add")
    sync(mate)

    become(site, "Operator")
    sync(ours)
    assert [each["review"] for each in run_json("doctrine", "list")] == ["reviewed", "unreviewed"]


def test_an_undo_on_another_machine_takes_back_an_unread_notice(site):
    ours, mate, _ = team(site)
    register(mate, site.shop, "shop")
    decide(mate, "it broke", "doctrine", topic="git", to=("shop",))
    next(site.shop.glob("audit/notices/*")).unlink()  # The teammate's own checkout.
    for expected in (1, 0):
        sync(mate)
        sync(ours)
        assert len(notices_in(site.shop)) == expected
        if expected:
            forget(mate, "shop")
            undo(mate)


def test_a_real_hand_written_file_reads_as_its_lessons():
    text = shared_file("samples/pitfalls.ru.md").read_text("utf-8")
    assert len(rules_in(Place("pitfalls"), text)) == 20
