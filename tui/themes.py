"""The two themes, and the named tones that text is styled with in either."""

import zlib

from rich.style import Style
from rich.theme import Theme as Tones
from textual.color import Color
from textual.theme import Theme

from lessonloop.core.store.config import Setting

THEME = Setting("theme", "dark", "The workbench's colours.", ("dark", "light"))

THEMES = {
    "dark": Theme(
        name="lessonloop-dark",
        dark=True,
        primary="#7fb2f5",
        secondary="#c0a3f2",
        accent="#f0b866",
        success="#8fd19a",
        warning="#f0b866",
        error="#f28b8b",
        foreground="#d9dee8",
        background="#161a22",
        surface="#1c212b",
        panel="#272e3b",
        variables={"line": "#3a4456"},
    ),
    "light": Theme(
        name="lessonloop-light",
        dark=False,
        primary="#1f5fbf",
        secondary="#7440bd",
        accent="#9a5b00",
        success="#1e7a3c",
        warning="#9a5b00",
        error="#bf2f35",
        foreground="#232933",
        background="#fafaf7",
        surface="#f1f1ec",
        panel="#e2e4e6",
        variables={"line": "#b9bfc7"},
    ),
}
_PROJECT_HUES = (0.33, 0.48, 0.15, 0.07, 0.58, 0.92, 0.75)


def project_tone(name: str) -> str:
    return f"project{zlib.crc32(name.encode()) % len(_PROJECT_HUES)}"


def tones_of(theme: Theme) -> Tones:
    ink, paper = Color.parse(theme.foreground or ""), Color.parse(theme.background or "")
    primary = Color.parse(theme.primary)
    lightness = (0.45, 0.68) if theme.dark else (0.7, 0.32)
    projects = {
        f"project{index}": Style(color=Color.from_hsl(hue, *lightness).hex)
        for index, hue in enumerate(_PROJECT_HUES)
    }
    return Tones(
        {
            "muted": Style(color=ink.blend(paper, 0.38).hex),
            "faint": Style(color=theme.variables["line"]),
            "strong": Style(bold=True),
            "name": Style(color=theme.primary, bold=True),
            "key": Style(color=theme.accent, bold=True),
            "code": Style(color=theme.secondary),
            "good": Style(color=theme.success),
            "warn": Style(color=theme.warning),
            "bad": Style(color=theme.error),
            "hit": Style(underline=True),
            "cursor": Style(bgcolor=paper.blend(primary, 0.22 if theme.dark else 0.15).hex),
            "tab": Style(color=paper.hex, bgcolor=theme.primary, bold=True),
            **projects,
        }
    )
