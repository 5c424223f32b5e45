"""The first scan, and its findings in the Inbox."""

import threading

import pytest

from lessonloop.core.capture.scan import run as scanning
from lessonloop.core.clients import client_named
from lessonloop.core.demo.history import write_history
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.store.workspace import Workspace
from support.operator import LARGE, SMALL, workbench
from support.past import RIGHT, WRONG, own_history, save_own
from support.site import FIXTURES, git, run, run_json
from support.transcripts import Conversation

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


@pytest.fixture
def past(demo, monkeypatch):
    """The demo as the command opens it."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(demo.home))
    write_history(demo)
    return demo


@pytest.fixture
def shop(home):
    """A new user's project."""
    folder = home.parent / "shop"
    folder.mkdir()
    own_history(folder)
    return folder


@pytest.fixture
def forced_pushes(home):
    """No mistake repeats, but one starter class would speak in every conversation."""
    for name in ("shop", ".codex"):
        (home.parent / name).mkdir()
    for day in range(1, 5):
        save_own(Conversation(f"talk{day}", home.parent / "shop").run("git push --force origin main"), day)


def _is_halfway(progress):
    return progress.done > progress.total * 0.4


@pytest.fixture
def held_scan(monkeypatch):
    """The scan waits halfway, until this is set."""
    release, scan = threading.Event(), scanning.scan

    def held(workspace, progress, **options):
        def advanced(state):
            # The sizes of the transcripts depend on the scratch folder's name.
            progress(state._replace(done=1, total=2) if _is_halfway(state) else state)
            if _is_halfway(state):
                release.wait(30)

        return scan(workspace, progress=advanced, **options)

    monkeypatch.setattr(scanning, "scan", held)
    yield release
    release.set()


async def until_held(operator):
    for _ in range(600):
        if operator.app.scan_progress and _is_halfway(operator.app.scan_progress):
            operator.app.redraw_progress()
            return await operator.handled()
        await operator.pilot.pause(0.05)
    pytest.fail("The scan never got there.")


async def go_to(operator, words):
    for _ in operator.queue:
        if words in operator.lesson:
            return
        await operator.press("j")
    pytest.fail(f"No lesson has {words}.")


def test_welcome(shop, picture):
    async def story(operator):
        assert "past conversations of Claude Code" in operator.reads("#choices")
        assert not Workspace().state.exists()

    picture(story)


def test_the_scan_shows_its_progress_and_the_workbench_stays_usable(shop, held_scan, picture):
    async def story(operator):
        operator.send("enter")
        await until_held(operator)
        assert "1 project: shop" in operator.reads("#detail")
        operator.send("C")
        await operator.handled()
        assert operator.screen == "CatalogPage" and "scanning" in operator.reads("#tabs")
        operator.send("I")
        await operator.handled()

    picture(story)


async def test_a_mistake_is_stopped_in_three_keys_and_the_verdict_has_its_place(shop):
    async with workbench() as operator:
        await operator.press("enter")
        assert "1 repeated mistake in 4 conversations of 1 project. W connects your agents" in operator.status
        assert (Workspace().project("shop").folder, list(shop.iterdir())) == (shop, [])
        await operator.press("f")
        assert RIGHT in operator.reads("#detail")
        await operator.press("enter")
        assert "Health (M)" in operator.status
        await operator.press("y")
        assert install_status(Workspace()).installed
        assert "C-001 works through the hook. Health (M)" in operator.status
    assert verifications(Workspace())["C-001"].ok


async def test_a_scan_can_be_stopped_and_taken_up_again(shop, held_scan):
    async with workbench() as operator:
        operator.send("enter")
        await until_held(operator)
        operator.send("F")
        await operator.handled()
        held_scan.set()
        await operator.wait()
        assert (operator.queue, "was stopped" in operator.status) == ([], True)
        await operator.press("F")
        assert len(operator.queue) == 1


async def test_a_folder_that_only_holds_projects_is_not_registered(home):
    (home.parent / "src" / "shop").mkdir(parents=True)
    git(home.parent / "src" / "shop", "init", "-q")
    for number, folder in enumerate(("", "src", "src/shop")):
        own_history(home.parent / folder, prefix=f"talk{number}")
    async with workbench() as operator:
        await operator.press("enter")
    assert [each.name for each in Workspace().registered()] == ["shop"]


async def test_declining_scans_nothing_and_asks_for_a_project(shop):
    async with workbench() as operator:
        await operator.press("escape")
        assert operator.screen == "ProjectsForm"
        await operator.press("escape")
        assert not Workspace().state.exists()
        await operator.press("F")
        assert len(operator.queue) == 1


async def test_after_the_command_the_workbench_opens_on_the_findings_and_keeps_them_current(shop):
    run_json("scan")
    async with workbench() as operator:
        assert (operator.screen, "4 conv." in operator.reads("#list")) == ("InboxPage", True)
    own_history(shop, conversations=6)
    async with workbench() as operator:
        assert "6 conv." in operator.reads("#list")


async def test_a_scan_with_no_finding_goes_on_to_the_set_up(home):
    (home.parent / "shop").mkdir()
    own_history(home.parent / "shop", conversations=1)
    async with workbench() as operator:
        await operator.press("enter")
        assert operator.screen == "Offer" and "No repeated mistake" in operator.status


def test_every_client_and_each_starters_cost_fit_a_small_terminal(forced_pushes, picture):
    async def story(operator):
        await operator.press("enter", "escape", "W", "G")
        assert "[x] Install the hook in Claude Code" in operator.reads("#list")
        assert "[ ] Install the hook in Codex" in operator.reads("#list")
        assert "4×, left out" in operator.reads("#detail") and "▐" not in operator.reads("#detail")

    picture(story)


async def test_noisy_starters_are_left_out_even_if_enter_comes_before_their_cost(forced_pushes):
    async with workbench() as operator:
        await operator.press("enter", "escape")
        await operator.type_ahead("W", "space", "j", "space", "enter")
        await operator.wait()
    titles = [each.title for each in Workspace().catalog().classes]
    assert len(titles) > 5 and not [each for each in titles if "Shared history" in each]
    assert install_status(Workspace(), client_named("codex")).installed
    assert not install_status(Workspace()).installed


@both_sizes
def test_a_finding(past, picture, size):
    async def story(operator):
        await operator.press("enter")
        for words in ("25 of 42 conversations", "2026-05-04", "CLAUDE.md:8", "correct that line"):
            assert words in operator.reads("#detail")
        assert operator.reads("#keys").startswith("f fix it  o real calls")

    picture(story, size)


def test_the_demo_has_a_mistake_that_stopped(past, picture):
    async def story(operator):
        await operator.press("enter", "M", "j")
        assert "1 mistake stopped, 1 goes on" in operator.reads("#lead")
        assert "Not once in 20 conversations" in operator.reads("#detail")

    picture(story, LARGE)


@both_sizes
def test_the_real_calls(past, picture, size):
    async def story(operator):
        await operator.press("enter", "o", "j")
        assert "▶ ✗ npm run test:unit" in operator.reads("#detail")

    picture(story, size)


async def test_kept_examples_stand_in_for_a_deleted_transcript(shop):
    run_json("scan")
    for path in own_history(shop):
        path.unlink()
    async with workbench() as operator:
        await operator.press("o")
        assert "cannot be read any more" in operator.reads("#detail") and WRONG in operator.reads("#detail")


@both_sizes
def test_correcting_an_instruction(past, picture, size):
    async def story(operator):
        await operator.press("enter", "f")
        assert "+ - Run `npm run test` before" in operator.reads("#detail")

    picture(story, size)


def test_pausing_the_call(past, picture):
    async def story(operator):
        await operator.press("enter", "f", "right", "tab")
        await operator.write(" Ask me.")
        assert "Ask me." in operator.reads("#detail") and "Lets through" in operator.reads("#detail")

    picture(story)


def test_the_question_about_the_hook(shop, picture):
    async def story(operator):
        await operator.press("enter", "n")
        assert RIGHT in operator.reads("#detail")
        await operator.press("ctrl+s")
        assert "Claude Code" in operator.reads("#choices")

    picture(story)


@pytest.mark.parametrize(("key", "command"), [("enter", RIGHT), ("escape", WRONG)])
async def test_a_new_class_offers_the_correction_too_and_one_undo_takes_both_back(shop, key, command):
    (shop / "CLAUDE.md").write_text(f"Run `{WRONG}`.\n")
    run("hooks", "install")
    async with workbench() as operator:
        await operator.press("enter", "n", "ctrl+s", key)
        assert (shop / "CLAUDE.md").read_text() == f"Run `{command}`.\n"
        assert len(Workspace().catalog().classes) == 1
        await operator.press("u")
        assert (len(operator.queue), Workspace().catalog().classes) == (1, [])
    assert (shop / "CLAUDE.md").read_text() == f"Run `{WRONG}`.\n"


async def test_a_mistake_of_several_projects_is_offered_as_doctrine(past):
    async with workbench() as operator:
        await operator.press("enter")
        await go_to(operator, "docker-compose")
        assert "make it doctrine" in operator.reads("#detail")
        await operator.press("d")
        await operator.write("docker")
        await operator.press("ctrl+s")
    assert len(past.log.history()[-1].details["to"]) == 1


async def test_a_class_that_counts_the_mistake_is_suggested(shop):
    (finding,) = run_json("scan")
    draft = run_json("sort", finding["id"], "fix", "--by", "watch", "--dry-run")["class"]
    run_json("class", "new", stdin=draft)
    async with workbench() as operator:
        assert operator.reads("#suggestions").startswith("1 C-001")
        assert "counts this mistake" in operator.reads("#suggestions")


async def test_a_mistake_with_a_measure_has_a_verdict_and_is_no_new_finding(past):
    async with workbench() as operator:
        await operator.press("enter")
        titles = "".join(each.title for each in operator.app.sitting.shown)
        assert "test:unit" in titles and "make migrate" not in titles
    verdicts = {each["id"]: each["observed"]["verdict"] for each in run_json("stats")["classes"]}
    assert (verdicts["C-013"], verdicts["C-014"]) == ("held", "recurred")


def test_when_no_class_fits_the_pane_says_what_next(site, picture):
    site.append("expected the first run to be quick → got a wait after it → waited")

    async def story(operator):
        assert operator.reads("#suggestions").startswith("No class fits")
        assert "none" not in operator.reads("#suggestions")
        assert "Expected the first run to be quick, got a wait" in operator.reads("#list")

    picture(story)


def test_an_edit_lasts_is_what_gets_sorted_and_can_be_undone(site, picture):
    site.append("it broke")

    async def story(operator):
        await operator.press("e")
        await operator.write(" the cart with password=FAKEpw")
        await operator.press("enter")
        assert operator.queue == site.texts() == ["it broke the cart with password=***"]
        await operator.press("l", "l")
        assert "the cart" in site.read("lessons.md")
        await operator.press("u", "u")
        assert operator.queue == ["it broke"]
        await operator.press("e")

    picture(story)


async def test_a_refused_trigger_layer_keeps_the_keys_on_that_step(site):
    site.append("mangled text again")
    async with workbench() as operator:
        await operator.type_ahead("d", *"text", "enter", "enter", "0", "enter", *"Mangled", "enter", "enter")
        assert "trigger" in operator.status and operator.status.startswith("✗")
        await operator.press("2", "enter")
    assert "L2" in (site.references / "text.md").read_text(encoding="utf-8")


async def test_a_lesson_that_names_its_class_has_it_first(site):
    site.append("I guessed a flag's meaning from its name <!-- 2026-06-01 source=scan class=C-003 -->")
    async with workbench() as operator:
        assert operator.reads("#suggestions").startswith("1 C-003")


async def test_a_catalogs_own_names_for_its_projects_come_before_the_scan(home, monkeypatch):
    Workspace().references.mkdir(parents=True)
    Workspace().catalog_path.write_bytes((FIXTURES / "catalog.en.md").read_bytes())
    (folder := home.parent / "storefront").mkdir()
    own_history(folder)
    monkeypatch.chdir(folder)
    async with workbench() as operator:
        await operator.type_ahead("tab", *"shop", "ctrl+s")
        assert "[x] Find repeated mistakes" in operator.reads("#list")
        await operator.press("enter")
        assert [each.project for each in operator.app.sitting.shown] == ["shop"]
