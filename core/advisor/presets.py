"""The commands that we know how to run safely, and where each sends its text."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from urllib.parse import urlsplit

from lessonloop.catalog.errors import Refusal

# An empty argument would not survive every Windows shim, hence `--tools=`.
# `--safe-mode` leaves out hooks, plugins and CLAUDE.md; unlike `--bare`, it keeps the user's sign-in.
_CLAUDE = (
    *("claude", "-p", "--tools=", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands"),
    *("--no-session-persistence", "--system-prompt", "Answer with JSON alone and no code fence."),
)
_OLLAMA_PORT = 11434
_ANSWER_TOKENS = 4096
_THIS_MACHINE = re.compile(r"(?:https?://)?(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|)(?::\d+)?/?")


def claude(model: str) -> tuple[tuple[str, ...], str]:
    return (
        (*_CLAUDE, *(("--model", model) if model else ())),
        "The text leaves this machine, with secrets masked: Claude Code sends it, under your account, "
        "to Anthropic or to the provider that it is set up for.",
    )


def ollama(model: str) -> tuple[tuple[str, ...], str]:
    host = os.environ.get("OLLAMA_HOST", "").strip()
    if model.endswith((":cloud", "-cloud")):
        where = f"The text leaves this machine, with secrets masked: {model} runs in Ollama's cloud."
    elif _THIS_MACHINE.fullmatch(host):
        where = f"The text stays on this machine: it goes to {model} in your own Ollama."
    else:
        server = host.rpartition("@")[2]
        where = f"The text leaves this machine, with secrets masked: OLLAMA_HOST sends it to {server}."
    return ("ollama", "run", model, "--nowordwrap", "--format", "json"), where


def ollama_request(model: str, prompt_size: int) -> tuple[str, ...]:
    """What really runs in the place of `ollama run`."""
    host = os.environ.get("OLLAMA_HOST", "").strip()
    try:
        given = urlsplit(host if "://" in host else f"//{host}")
        port = given.port or {"http": 80, "https": 443}.get(given.scheme, _OLLAMA_PORT)
    except ValueError as error:
        raise Refusal(f"OLLAMA_HOST is not an address: {error}.") from None
    # The server's "every address" is no address to call.
    name = given.hostname if given.hostname and given.hostname not in ("0.0.0.0", "::") else "127.0.0.1"
    place = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
    url = f"{given.scheme or 'http'}://{place}{given.path.rstrip('/')}/api/generate"
    # Ollama silently cuts a prompt that exceeds its context. Russian takes about a token for two characters.
    tokens = prompt_size // 2 + _ANSWER_TOKENS
    return (sys.executable, "-I", "-m", f"{__package__}.ollama", url, model, str(tokens))


def command(argv: Sequence[str]) -> tuple[tuple[str, ...], str]:
    return (
        tuple(argv),
        f"The text, with secrets masked, goes to `{as_typed(argv)}`, and may leave this machine from there.",
    )


def as_typed(argv: Sequence[str]) -> str:
    return shlex.join(argv)


def split_typed(line: str) -> list[str]:
    """Quotes keep words together. A backslash is itself, as in a Windows path. Raises ValueError."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)
