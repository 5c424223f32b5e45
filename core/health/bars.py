"""The bars of every small plot."""

from math import ceil

CLEAN = "·"
_BARS = "▁▂▃▄▅▆▇█"


def bar(count: int, most: int, level: int = 0, height: int = 1) -> str:
    """One character of a bar. `most` fills a plot that is `height` lines high, and level 0 is its lowest."""
    if not count:
        return " " if level else CLEAN
    filled = ceil(count * height * len(_BARS) / most) - level * len(_BARS)
    return _BARS[min(filled, len(_BARS)) - 1] if filled > 0 else " "
