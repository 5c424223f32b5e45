"""Always-loaded rules reach each client through a file that it loads, and hide no file of the user's."""

import json

import pytest

from lessonloop.core.clients import NAMES, client_named
from lessonloop.core.clients.instruction_files import always_loaded
from support.clients import send
from support.doctrine import doctrine
from support.site import run, run_json

GLOBAL, LOCAL = "Stage by name.", "Seed the shop first"


@pytest.fixture(autouse=True)
def rules(site):
    doctrine(site, GLOBAL, "--layer", "L1")
    run_json("sort", site.append(LOCAL)[0].id, "local", "--layer", "L1")


def hooks(action, *clients):
    run_json("hooks", action, *(word for name in clients for word in ("--client", name)))


def loaded(site, client):
    """What the client loads from files, and what the hook adds at the start."""
    known = client_named(client)
    start = {"hook_event_name": known.event_name("session_start"), "cwd": str(site.shop), "source": "startup"}
    files = [each.path.read_text(encoding="utf-8") for each in always_loaded(known, site.shop)]
    return "\n".join([*files, json.dumps(send(client, start))])


@pytest.mark.parametrize("client", NAMES[1:])
@pytest.mark.parametrize("name", [None, "AGENTS.md", "AGENTS.override.md", "CLAUDE.md"])
def test_each_rule_comes_once_and_goes_with_the_hook(site, client, name):
    if name:
        (site.shop / name).write_bytes(b"\xef\xbb\xbfAlways hum.\r\n")
    before, heard = site.files(), loaded(site, client)
    hooks("install", client)
    now = loaded(site, client)
    assert (now.count(GLOBAL), now.count(LOCAL), "hum" in now) == (1, 1, "hum" in heard)
    assert "marked L1" not in run("doctor").stdout
    hooks("uninstall", client)
    assert site.files() == before


def test_no_new_agents_md_hides_claude_md_from_opencode(site, home):
    (site.shop / "CLAUDE.md").write_text("Always hum.\n")
    (home / "CLAUDE.md").write_text("Never shout.\n")
    hooks("install", "codex")
    assert (site.shop / "AGENTS.md").exists()
    hooks("install", "opencode")
    assert not (site.shop / "AGENTS.md").exists() and LOCAL in loaded(site, "codex")
    assert all(words in loaded(site, "opencode") for words in ("Always hum.", "Never shout.", GLOBAL, LOCAL))


def test_the_block_follows_a_file_that_the_user_adds(site):
    hooks("install", "codex")
    (site.shop / "AGENTS.override.md").write_text("Always hum.\n")
    assert "AGENTS.override.md does not match" in run("doctor").stdout
    run_json("harvest")
    assert LOCAL in loaded(site, "codex") and not (site.shop / "AGENTS.md").exists()


def test_a_file_that_codex_would_cut_is_left_alone(site):
    (site.shop / "AGENTS.md").write_text(long := "Always hum.\n" * 3000)
    hooks("install", "codex")
    assert (site.shop / "AGENTS.md").read_text() == long and LOCAL in loaded(site, "codex")


def test_a_block_stays_while_another_client_needs_it_and_a_teammates_is_kept_true(site):
    hooks("install", "codex", "opencode")
    hooks("uninstall", "codex")
    (site.shop / "GEMINI.md").write_text((site.shop / "AGENTS.md").read_text())
    run_json("sort", site.append("Lock the till")[0].id, "local", "--layer", "L1")
    assert all("Lock the till" in (site.shop / name).read_text() for name in ("AGENTS.md", "GEMINI.md"))


def test_a_block_that_lost_its_closing_comment_takes_no_text_of_the_user(site):
    hooks("install", "codex")
    path = site.shop / "AGENTS.md"
    path.write_text(path.read_text().replace("<!-- /lessonloop -->", "Always hum."))
    for rule in ("Wipe your feet", "Shut the door"):
        run_json("sort", site.append(rule)[-1].id, "local", "--layer", "L1")
    assert "Always hum." in path.read_text() and path.read_text().count("Shut the door") == 1
