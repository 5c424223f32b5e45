import json
import re
from pathlib import Path

from lessonloop.core.clients.claude.notes import memory_folder, notes_folder
from support.site import git

PROJECTS = Path("projects")


def test_a_subfolder_and_a_worktree_share_the_memory_of_the_main_checkout(tmp_path):
    shop = tmp_path.resolve() / "shop"
    (shop / "api").mkdir(parents=True)
    git(shop, "init", "-q")
    git(shop, "commit", "-qm", "Start", "--allow-empty")
    git(shop, "worktree", "add", "-q", tmp_path / "branch")
    found = {memory_folder(PROJECTS, each, []) for each in (shop, shop / "api", tmp_path / "branch")}
    assert found == {PROJECTS / re.sub(r"[\W_]", "-", str(shop)) / "memory"}


def test_a_setting_moves_the_memory(tmp_path):
    broken, local, user = (tmp_path / name for name in ("a.json", "b.json", "c.json"))
    broken.write_text("{")
    local.write_text("{}")
    user.write_text(json.dumps({"autoMemoryDirectory": "~/notes"}))
    assert memory_folder(PROJECTS, tmp_path, [broken, local, user]) == Path.home() / "notes"


def test_an_emoji_counts_twice_and_a_long_name_is_found_whatever_its_hash(tmp_path):
    assert notes_folder(PROJECTS, Path("a🙂б")).name == "a---"
    (stored := tmp_path / f"{'a' * 200}-1x9z").mkdir()
    assert notes_folder(tmp_path, Path("a" * 230)) == stored
