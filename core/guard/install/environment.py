"""Whether this Python will still be there when a client or the scheduler starts it."""

import sys
from pathlib import Path

from lessonloop.catalog.errors import Refusal


def require_lasting_environment() -> None:
    """`uvx` and `pipx run` keep their environments in a cache, which they mark with CACHEDIR.TAG."""
    for folder in Path(sys.prefix).resolve().parents[:2]:
        if folder.name.startswith(("archive-v", "builds-v")) or (folder / "CACHEDIR.TAG").exists():
            raise Refusal(
                f"This lessonloop runs from a cache ({folder}), as under `uvx` or `pipx run`, and would stop "
                "working when the cache is cleaned. Install it with `uv tool install` or `pipx install`, "
                "in the place of `uvx` or `pipx run`, then repeat this command."
            )
