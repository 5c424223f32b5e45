"""The sync key."""

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.spread.sync.run import sync
from support.operator import workbench
from support.site import git
from support.team import decide, team


def clash(site):
    ours, mate, _ = team(site)
    for workspace, title in ((mate, "A stale cache"), (ours, "A lost update")):
        decide(
            workspace,
            title,
            new_class=ErrorClass.draft("en", title=title, statement="It is.", question="Is it?"),
        )
    sync(mate)


def test_a_clash_is_put_as_a_question(site, picture):
    clash(site)

    async def story(operator):
        await operator.press("Y")
        assert (operator.screen, "one number" in operator.status) == ("InboxPage", True)
        await operator.press("Y")
        assert "C-004 to C-005" in operator.reads("#choices")

    picture(story)


async def test_renumbering_and_pushing_foreign_commits_each_take_a_yes(site):
    clash(site)
    git(site.references, "commit", "--allow-empty", "-m", "Private notes")
    async with workbench() as operator:
        await operator.press("Y", "Y", "y", "Y")
        assert "Private notes" in operator.reads("#choices")
        await operator.press("y")
        assert "pushed: 4" in operator.status
        assert operator.app.overview.catalog.get("C-005").title == "A lost update"


async def test_what_a_sync_left_out_is_shown_as_text(site):
    team(site)
    (site.references / "[b]draft.md").write_text("Draft", encoding="utf-8")
    async with workbench() as operator:
        await operator.press("Y")
        (shown,) = operator.app._notifications
        assert "[b]draft.md" in shown.message and not shown.markup
