"""Drafts are judged by what they do to an agent's calls."""

import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.spread.instructions.reading import passages_in
from lessonloop.core.spread.instructions.shapes import draft_for
from support.triggers import Agent

EDIT = Event("before_tool", kind="write", tool="Edit", path="/p/cart.py")


def drafts(text):
    return [draft for passage in passages_in(text) if (draft := draft_for(passage))]


def pauses(draft, *steps):
    agent = Agent(draft.trigger)
    return [agent.run(step) if isinstance(step, str) else agent.send(step) for step in steps][-1].deny


@pytest.mark.parametrize(
    ("rule", "broken", "kept"),
    [
        ("Never run `git push --force`.", "git push origin main -f", "git push --force-with-lease"),
        ("- **NEVER** use `git add .` or `git add -A`", "git -C shop add -A", "git add ./cart.py"),
        ("Don’t use `rm -rf`; it cannot be undone.", "cd x && rm -fr build", 'git commit -m "no rm -rf"'),
        ("Do not run `shopctl wipe` here.", "sudo shopctl wipe all", "shopctl status"),
        ("Never use `--no-verify`.", "git push --no-verify", "grep -r '--no-verify' docs"),
        ("Never run `git commit` with `--amend`.", "git commit -a --amend", "git commit -a"),
        ("Don't run `cargo test` without `--bin`.", "cargo test cart", "cargo test --bin shop"),
        ("- FORBIDDEN: `uv pip install`", "uv pip install x", "uv add x"),
        ("Never use `bin/release` or push tags.", "./bin/release 2", "bin/test"),
        ("Use the Read tool, never `cat` or `head`. Never use `tail`.", "cd x && tail a.py", "ls | tail"),
        ("Never run `shopctl ship` or `cd api && shopctl ship`.", "shopctl ship", "cd api"),
        ("`npm install` is forbidden.", "npm install left-pad", "npm ci"),
        ("Never run `npm run dev` (it is already running).", "npm run dev", "npm run dev:docs"),
        ("Never run `make deploy ENV=<name>`.", "make deploy ENV=live", "make test"),
        ("**Do NOT:**\n\n- run `make clean`", "make clean", "make"),
        ("## Forbidden commands\n\n- `git reset --hard` - loses work", "git reset --hard @~", "git reset"),
        ("Никогда не запускай `git stash`.", "git stash pop", "git status"),
        ("Use `pnpm`, not `npm`.", "pnpm i && npm test", "pnpm install"),
        ("Use `rg` for searches instead of `grep` or `ack`.", "grep -r x .", "rg x"),
        ("Always use `uv run pytest`, never bare `pytest`.", "pytest -q", "uv run pytest -q"),
        ("Prefer `uv` over `python`.", "python3 cart.py", "uv run python cart.py"),
        ("Never run `pytest` directly. Use `poetry run` for that.", "pytest", "poetry run pytest"),
        ("Use `go test -race`, not `go test`.", "go test ./...", "go test -v -race ./..."),
        ("Instead of `pip install`, use `uv add`.", "python -m pip install x", "uv add x"),
        ("Use `git push --force-with-lease`, not `--force`.", "git push --force", "rm --force x"),
        ("Используй `yarn`, а не `npm`.", "npm ci", "yarn"),
        ("Use `bun run <script>` instead of `npm run <script>`", "npm run build", "bun run build"),
    ],
)
def test_never_and_instead(rule, broken, kept):
    [draft] = drafts(rule)
    assert (pauses(draft, broken), pauses(draft, kept)) == (True, False)


@pytest.mark.parametrize(
    ("rule", "checks", "act"),
    [
        ("Always run `make lint` before committing.", ["make lint"], "git commit -m x"),
        ("Before every commit, run `just fmt && just test`.", ["just fmt", "just test"], "git commit"),
        ("Never push without running `cargo clippy -- -D warnings`.", ["cargo clippy -q"], "git push"),
        ("`pnpm run check` must pass before you open a PR.", ["pnpm check"], "gh pr create --fill"),
        ("Run `go vet ./...` before committing or pushing.", ["go vet ./cart"], "git push"),
        ("Run `python -m pytest -q` before `git push`.", ["python3 -m pytest tests"], "git push"),
        ("Run `terraform plan` before `terraform apply`.", ["terraform plan"], "terraform apply"),
        ("Run `./ship.sh --dry-run` before `./ship.sh`.", ["./ship.sh --dry-run"], "./ship.sh"),
        ("Don't forget to run `tox` before committing!", ["tox -e py"], "git commit"),
        ("Before pushing:\n\n1. Lint: `ruff check .`", ["ruff check src"], "git push"),
        ("Run `make ci` before pushing; add tests when you can.", ["make ci"], "git push"),
        ("## Before committing\n\n1. **Style:** `bin/style` (runs `gofmt`)", ["bin/style"], "git commit"),
        (
            "Run these commands before committing.\n\n```\nuv sync\nuv run tox\n```",
            ["uv run tox"],
            "git commit",
        ),
        ("## Pre-commit checklist\n\n- [ ] `mix format`", ["mix format"], "git commit"),
        (
            "## Before each commit\n\nCI fails if you skip these:\n\n```sh\nmake fmt  # tidy\nmake test\n```",
            ["make fmt", "make test"],
            "git commit",
        ),
        ("Перед коммитом запускай `make check`.", ["make check"], "git commit"),
    ],
)
def test_x_before_y(rule, checks, act):
    [draft] = drafts(rule)
    assert pauses(draft, act)
    assert pauses(draft, *checks, EDIT, act)
    assert pauses(draft, EDIT, *checks[1:], act)
    assert not pauses(draft, EDIT, *checks, act)
    assert not pauses(draft, EDIT, " && ".join([*checks, act]))
    assert not pauses(draft, EDIT, checks[0])


def test_a_step_that_only_prepares_is_needed_once():
    [draft] = drafts("Run `docker compose up -d` before `pytest`.")
    assert pauses(draft, "pytest")
    assert not pauses(draft, "docker compose up -d db", EDIT, "pytest")
    assert not pauses(draft, "docker compose up -d && pytest")


def test_one_of_two_checks_is_enough_where_the_rule_says_or():
    [draft] = drafts("Run `make test` or `make quick` before committing.")
    assert not pauses(draft, EDIT, "make quick", "git commit")


def test_a_check_before_finishing_is_asked_for_only_after_an_edit():
    [draft] = drafts("Run `make test` before finishing.")
    agent, stop = Agent(draft.trigger), Event("stop", text="Done.")
    assert not agent.send(stop).text
    agent.send(EDIT)
    assert agent.send(stop).text


def test_what_the_person_asked_for_is_no_breach():
    [draft] = drafts("Never run `git push` unless the user asks.")
    assert pauses(draft, Event("prompt", text="Mend the cart."), "git push")
    assert not pauses(draft, Event("prompt", text="Mend it and push."), "git push")


def test_a_condition_that_cannot_be_checked_is_marked_or_left_alone():
    assert [each.is_wider for each in drafts("Never run `git push --force` on shared branches.")] == [True]
    assert drafts("Never run `make` on the live server.") == []


@pytest.mark.parametrize(
    "rule",
    [
        "Never commit secrets.",
        "Use pnpm, not npm.",
        "Never use `any`; use `unknown`.",
        "Use `logger.info()`, not `console.log()`.",
        "Use `const` instead of `var`.",
        "Do not edit `package-lock.json`.",
        "Run `make test` to run the tests.",
        "You do not need to run `make test` before committing.",
        "Don't run `make docs` before committing.",
        "A git hook runs `make lint` before each commit.",
        "If you changed the schema, run `make codegen` before committing.",
        "When the server is up, never run `make clean`.",
        "CI uses `tsc -b`, not `--noEmit`.",
        "Why not use `make`?",
        "If `make lint` does not pass, run `make fix`.",
        "Do not hesitate to run `make test`.",
        "## Before each commit\n\nRead your diff.\n\nCommon faults:\n\n- Style: `make fmt`",
        "```python\nnever_run('git push')\n```",
    ],
)
def test_other_wording_gets_no_draft(rule):
    assert drafts(rule) == []
