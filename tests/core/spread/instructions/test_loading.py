"""Which rules each client loads, and what they cost."""

import codecs
import json
import os

import pytest

from support.site import run, run_json


def loaded(shop):
    return {rule["text"]: rule["clients"] for rule in shop.rules()}


def test_imports_are_followed_and_what_is_not_loaded_is_left_out(shop, home):
    shop.write(
        {
            "CLAUDE.md": "Ask @sam. See @docs/style.md, but not `@docs/other.md`.\n@~/mine.md\n",
            "docs/style.md": "Style.\n\n@deeper.md\n\n```\n@other.md\n```\n",
            "docs/deeper.md": "Deeper.\n\n@../CLAUDE.md\n",
            "docs/other.md": "Other.\n",
            "~/mine.md": "Mine.\n",
            "~/.claude/CLAUDE.md": "Everywhere.\n",
            "~/.claude/references/topic.md": "On look-up.\n",
            ".claude/rules/a/always.md": "Always.\n",
            ".claude/rules/api.md": "---\npaths:\n  - api/**\n---\nScoped.\n",
            "src/CLAUDE.md": "Nested.\n",
        }
    )
    assert [(rule["file"], rule["line"]) for rule in shop.rules()] == [
        (str(home / "CLAUDE.md"), 1),
        ("CLAUDE.md", 1),
        ("docs/style.md", 1),
        ("docs/style.md", 5),
        ("docs/deeper.md", 1),
        (str(home.parent / "mine.md"), 1),
        (".claude/rules/a/always.md", 1),
    ]


def test_each_client_loads_its_own_files(shop):
    shop.write(
        {
            "CLAUDE.md": "Claude.",
            "AGENTS.md": "Agents.\n\n@more.md",
            "more.md": "Imported.",
            "GEMINI.md": "Gemini.",
            ".github/copilot-instructions.md": "Copilot.",
            ".github/instructions/go.instructions.md": '---\napplyTo: "**/*.go"\n---\nScoped.',
            ".cursor/rules/all.mdc": "---\nalwaysApply: true\n---\nCursor.",
            ".cursor/rules/some.mdc": "---\nalwaysApply: false\n---\nScoped.",
            "opencode.json": json.dumps({"instructions": ["guides/*.md"]}),
            "guides/one.md": "Listed.",
            "~/.codex/AGENTS.md": "Hidden.",
            "~/.codex/AGENTS.override.md": "Override.",
        }
    )
    assert loaded(shop) == {
        "Claude.": ["claude", "copilot"],
        "Agents.": ["codex", "copilot", "opencode", "cursor"],
        "Imported.": ["copilot"],
        "Gemini.": ["gemini", "copilot"],
        "Copilot.": ["copilot"],
        "Cursor.": ["cursor"],
        "Listed.": ["opencode"],
        "Override.": ["codex"],
    }


def test_settings_can_name_another_file_and_claude_falls_back_on_agents_md(shop):
    shop.write({"AGENTS.md": "Rule.", ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'})
    assert {"claude", "gemini"} <= set(loaded(shop)["Rule."])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_linked_file_is_listed_once(shop):
    shop.write({"AGENTS.md": "Rule."})
    (shop.folder / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [rule["file"] for rule in shop.rules()] == ["AGENTS.md"]


def test_what_lies_past_a_clients_limit_is_not_loaded_by_it(shop):
    shop.write(
        {
            "AGENTS.md": "First.\n\n" + "x" * 50 + "\n\nLast.",
            "~/.codex/config.toml": "project_doc_max_bytes = 30",
        }
    )
    assert ["codex" in loaded(shop)[text] for text in ("First.", "Last.")] == [True, False]
    assert "does not read the last" in run("instructions").stderr


def test_a_file_as_windows_saves_it_reads_the_same(shop):
    text = "# Правила\n\n- Никогда не запускай `git stash`.\n- См. `docs/старый.md`.\n"
    shop.write({"CLAUDE.md": text, "docs/a.md": ""})
    clean = shop.rules()
    shop.write({"CLAUDE.md": codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()})
    assert shop.rules() == clean
    assert [(bool(rule["trigger"]), bool(rule["problem"])) for rule in clean] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("data", "cause"), [("Rule".encode("utf-16"), "UTF-8"), (b"x" * 2**21, "limit")], ids=["utf16", "big"]
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_is_listed(shop, data, cause):
    shop.write({"CLAUDE.md": data, "AGENTS.md": "Rule."})
    result = run("instructions", "--json")
    assert [rule["text"] for rule in json.loads(result.stdout)] == ["Rule."]
    assert "CLAUDE.md" in result.stderr and cause in result.stderr


def test_the_budget_counts_the_users_own_files(shop):
    shop.write(
        {"CLAUDE.md": "word " * 4000, "~/.claude/CLAUDE.md": "word " * 400, "GEMINI.md": "word " * 8000}
    )
    budget = run_json("instructions", "budget")
    assert (budget["client"], budget["tokens"], budget["clients"]["gemini"]) == ("claude", 5500, 10000)
    assert "5,500 tokens in every conversation: over the budget of 3,000" in run("instructions").stdout
    for options in ((), ("--project", "shop")):
        assert run_json("doctrine", "budget", *options)["tokens"] == 5500
        assert "0 of 20 lines + 5,500 tokens of your own" in run("doctrine", "budget", *options).stdout


def test_a_project_is_found_from_a_subfolder_and_need_not_be_registered(shop, tmp_path, monkeypatch):
    shop.folder = tmp_path / "other"
    shop.commit({"AGENTS.md": "Rule.", "src/a.py": ""})
    monkeypatch.chdir(shop.folder / "src")
    assert [rule["file"] for rule in shop.rules()] == ["AGENTS.md"]
    assert shop.rules("--project", "shop") == []
    assert "No project is named" in run("instructions", "--project", "nope").stderr


@pytest.mark.parametrize("piece", ["a/", "`", "[", "never `git x` ", "@a "])
def test_a_line_of_pasted_data_is_counted_but_not_searched(shop, piece):
    shop.write({"CLAUDE.md": f"Data: {piece * 20_000}\n\nNever run `git stash`."})
    data, rule = shop.rules()
    assert (data["tokens"] > 5000, data["trigger"], rule["shape"]) == (True, None, "never")
