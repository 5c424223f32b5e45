from lessonloop.catalog.starter.classes import starter_mark
from lessonloop.core.guard.starters import offered_starters
from support.operator import workbench
from support.site import Site
from support.transcripts import Conversation


async def test_a_noisy_class_and_an_unticked_one_are_left_out(site, home):
    past = Conversation()
    for number in range(3):
        past.run(f"git push --force origin topic{number}")
    past.save(home / "projects" / "p" / "one.jsonl")
    async with workbench() as operator:
        await operator.press("C", "S", "space", "j", "j", "j", "j")
        assert "3 times in 1 conversation. That is noisy." in operator.reads("#detail")
        await operator.press("enter")
    assert [row.name for row in offered_starters(site.workspace.catalog())] == [
        "no-dry-run",
        "shared-history",
    ]


def test_an_update_is_shown_as_a_diff_and_can_be_declined(tmp_path, home, picture):
    site = Site(tmp_path, "starters-0.1.0.en.md")

    async def story(operator):
        await operator.press("C", "S", "n", "j", "j", "j", "j")
        assert "deleting the main branch" in operator.reads("#detail")

    picture(story)
    assert starter_mark(offered_starters(site.workspace.catalog())[0].new) == "hidden-failure"
