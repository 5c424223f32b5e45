"""An environment in which the product cannot reach the real home."""

import os


def scratch_environment(folder):
    """The variables to set, and the names to unset, so that everything stays under `folder`."""
    user = folder / "user"
    user.mkdir(parents=True, exist_ok=True)
    (user / ".gitconfig").write_text("[user]\nname = Operator\nemail = operator@example.invalid\n")
    wanted = {
        "HOME": str(user),
        "USERPROFILE": str(user),
        "XDG_CONFIG_HOME": str(user / ".config"),
        "APPDATA": str(user / "AppData" / "Roaming"),
        "LOCALAPPDATA": str(user / "AppData" / "Local"),
        "LESSONLOOP_HOME": str(user / ".claude"),
        "CLAUDE_CONFIG_DIR": str(user / ".claude"),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    clients = ("CLAUDE", "ANTHROPIC_", "CODEX", "GEMINI", "COPILOT", "OPENCODE", "CURSOR")
    inherited = (*clients, "XDG_", "GIT_", "LESSONLOOP_", "TEXTUAL", "NO_COLOR", "EMAIL")
    return wanted, [name for name in os.environ if name.startswith(inherited) and name not in wanted]


def isolate(folder):
    """For scripts; tests get the same from an automatic fixture."""
    wanted, unwanted = scratch_environment(folder)
    for name in unwanted:
        del os.environ[name]
    os.environ.update(wanted)
