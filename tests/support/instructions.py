"""A project with instruction files in git, and past conversations in it."""

import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.site import git, run_json
from support.transcripts import Conversation

EDIT = ("Edit", {"file_path": "cart.py", "old_string": "a", "new_string": "b"})


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


class Shop:
    def __init__(self, site):
        self.site = site
        self.folder = site.shop
        self._conversations = 0

    def write(self, files):
        """A name that starts with ~ is in the user's own folder."""
        for name, text in files.items():
            path = self.folder / Path(name).expanduser()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def commit(self, files, at=None):
        self.write(files)
        git(self.folder, "init", "--quiet")
        git(self.folder, "add", "--all")
        dated = {**os.environ, "GIT_AUTHOR_DATE": (at or days_ago(0)).isoformat(timespec="seconds")}
        subprocess.run(["git", "commit", "--quiet", "-m", "Change"], cwd=self.folder, env=dated, check=True)

    def converse(self, at, *steps, cwd=None, **fields):
        """A step is a command, or a tool with its input. `fields` are those of the last step's result."""
        self._conversations += 1
        conversation = Conversation(f"s{self._conversations}", cwd or self.folder).prompt("Mend the cart.")
        for number, step in enumerate(steps, 1):
            tool, given = ("Bash", {"command": step}) if isinstance(step, str) else step
            conversation.call(tool, given, **(fields if number == len(steps) else {}))
        for row in conversation.rows:
            row["timestamp"] = at.isoformat()
            for block in row["message"]["content"]:
                for key in {"id", "tool_use_id"} & set(block) if isinstance(block, dict) else ():
                    block[key] = f"{block[key]}-{self._conversations}"
        return conversation.save(
            self.site.workspace.home / "projects" / "p" / f"s{self._conversations}.jsonl"
        )

    def rules(self, *options):
        return run_json("instructions", *options)

    def problems(self):
        return [rule["problem"] for rule in self.rules() if rule["problem"]]
