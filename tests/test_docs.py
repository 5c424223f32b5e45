"""The manual matches the code, and its links lead somewhere."""

import re
from pathlib import Path

import click
import make_reference
import make_screenshots
import pytest

from lessonloop.tui.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def stale(wanted):
    return [path.name for path, text in wanted.items() if path.read_text(encoding="utf-8") != text]


def test_the_generated_pages_are_current():
    assert stale(make_reference.pages()) == [], "run `python dev.py docs`"


def test_the_screenshots_are_current():
    assert stale(make_screenshots.pictures()) == [], "run `python dev.py screenshots`"


def prose_of(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose_of(PAGES[0])] == []


def test_every_screenshot_is_shown():
    manual = "".join(map(prose_of, PAGES))
    assert [name for name in make_screenshots.SHOWN if f"screenshots/{name}.svg)" not in manual] == []


def test_every_benchmark_has_a_section():
    names = {path.stem.removeprefix("bench_") for path in (ROOT / "tests" / "benchmarks").glob("bench_*.py")}
    assert set(re.findall(r"(?m)^### .*: `(\w+)", prose_of(ROOT / "docs" / "benchmarks.md"))) == names


def test_every_command_that_a_message_or_a_page_names_exists():
    sources = [path for layer in ("catalog", "core", "tui") for path in (ROOT / layer).rglob("*.py")]
    unknown = []
    for path in [*sources, *PAGES]:
        for named in re.findall(r"`lessonloop((?: [a-z][a-z-]*)+)", path.read_text(encoding="utf-8")):
            command = main
            for word in named.split():
                if isinstance(command, click.Group):
                    command = command.get_command(click.Context(command), word)
            if command is None:
                unknown.append((path.name, named))
    assert unknown == []
