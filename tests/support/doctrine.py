"""Writing doctrine as the operator does, and looking at what follows from it."""

import os
from pathlib import Path

from support.hook import armed_class, write_catalog
from support.site import git, run_json


def doctrine(site, rule, *options, topic="git", lesson="it broke"):
    return run_json("sort", site.append(lesson)[0].id, "doctrine", "--topic", topic, "--rule", rule, *options)


def rules_file():
    return Path(os.environ["CLAUDE_CONFIG_DIR"]) / "rules/lessonloop.md"


def notices_in(folder):
    return sorted(path.name for path in folder.glob("audit/notices/*"))


def arm(site, **keys):
    """C-001 has a trigger that can be verified, and C-002 has none."""
    armed = armed_class(1, pattern="reset --hard", fires=["git reset --hard"], quiet=["git reset"], **keys)
    unarmed = armed_class(2, pattern="x")
    write_catalog(site.catalog_path, armed, unarmed[: unarmed.index("```")] + unarmed.rpartition("```\n")[2])


def become(site, name):
    git(site.root, "config", "--global", "user.name", name)
    git(site.root, "config", "--global", "user.email", f"{name.lower()}@example.invalid")


def set_budget(site, lines):
    from lessonloop.core.store.config import store

    store(site.workspace.config_path, "settings", "l1_budget", lines)
