"""Paths and tasks that a rule cites and that do not exist."""

import json

import pytest

from support.site import git

FILES = {
    "src/shop/cart.py": "",
    "src/shop/tax.py": "",
    "src/shop/db.ts": "",
    "docs/guide.md": "",
    "scripts/check.sh": "",
    ".lint.yaml": "",
    ".gitignore": "/shop\n*.gen.py\nreports/\n",
    "package.json": json.dumps({"scripts": {"lint:fix": "x"}, "devDependencies": {"typescript": "5"}}),
    "web/package.json": json.dumps({"scripts": {"dev": "x"}}),
    "Makefile": "CC := cc\nbuild check: x\n\tgo test\nimage-%:\n",
    "justfile": "alias t := test\ntest *args:\n  x\n",
    "Taskfile.yml": "tasks:\n  docs:\n    cmds: [x]\n",
    "mise.toml": '[tasks."test:ci"]\nalias = "ci"\nrun = "x"\n',
    "mise-tasks/lint/go.sh": "",
}


@pytest.mark.parametrize("in_git", [True, False], ids=["git", "plain"])
def test_what_is_missing_is_named(shop, in_git):
    missing = {
        "- `shop/orders/`: the orders": "`shop/orders/` does not exist.",
        "Follow `.lint.yml`.": "`.lint.yml` does not exist. There is `.lint.yaml`.",
        "Taxes are in `src/tax.py:12`.": "`src/tax.py` does not exist. There is `src/shop/tax.py`.",
        "Models live in `src\\shop\\models\\`.": "`src\\shop\\models\\` does not exist.",
        "Read [the plan](docs/plan%20b.md#start).": "`docs/plan b.md` does not exist.",
        "Never edit `docs/api.md` by hand.": "`docs/api.md` does not exist.",
        "See docs/setup.md first.": "`docs/setup.md` does not exist.",
        "See `ops/runbook.md`.": "`ops/runbook.md` does not exist.",
        "@docs/gone.md": "`docs/gone.md` does not exist.",
        "```sh\n./scripts/ship.sh examples/input.txt\n```": "`./scripts/ship.sh` does not exist.",
        "* `cart.py` - a\n* `tax.py` - b\n* `vat.py` - c": "`vat.py` does not exist.",
        "```\nsrc/\n└── shop/\n    ├── cart.py\n    ├── tax.py\n    └── pay/  # money\n```": (
            "`src/shop/pay/` does not exist."
        ),
        "Run `npm run lint`.": "`npm run lint`: no package.json has this task.",
        "Run `pnpm lint:fixes`.": "`pnpm lint:fixes`: no package.json has this task. There is `lint:fix`.",
        "Run `cd src && make test`.": "`make test`: no Makefile has this task.",
        "Run `just bench`.": "`just bench`: no justfile has this task.",
        "Run `task ship`.": "`task ship`: no Taskfile has this task.",
        "```bash\nmise run fmt  # first\n```": "`mise run fmt`: no mise configuration has this task.",
    }
    (shop.commit if in_git else shop.write)({**FILES, "CLAUDE.md": "\n\n".join(missing)})
    assert shop.problems() == list(missing.values())


@pytest.mark.parametrize("in_git", [True, False], ids=["git", "plain"])
def test_what_only_looks_missing_is_not(shop, in_git):
    rules = """\
    See `shop/cart.py`, `cart.py`, `./docs/Guide.md`, `src/shop/db` and [the site](https://example.com/a.md).
    Reports are in `reports/last.json`, stubs in `src/shop/api.gen.py`, and bundles in `dist/main.js`.
    Name tests `src/shop/test_<unit>.py` or `src/**/*.spec.ts`, as in `src/path/to/file.py`.
    Create `docs/plan.md` before you start.
    Put helpers in a module, e.g. `src/shop/helpers.py`.
    `src/shop/old.py` was removed.
    Work on a branch such as `docs/typos`, and push to `origin/main`.
    It uses `github.com/spf13/cobra`, `Next.js`, `console.log`, `application/json` and `/api/orders`.
    The program keeps its settings in `config.toml` and `~/.shop/state.json`.
    The layout is in `_layouts/page.html` of the manual's own repo.
    Ask @sam, or use @types/node.
    Run `npm run dev`, `pnpm lint:fix`, `pnpm install`, `bun run tsc`, `bun test` and `yarn eslint .`.
    Run `make check`, `make image-web`, `just t`, `task docs`, `mise run ci` and `mise run lint:go`.
    Run `npm run <script>` or `make [target]`.
    Use `make build`, not `make all`.
    Never run `npm run deploy`.
    Run `composer run start`.
    """
    (shop.commit if in_git else shop.write)({**FILES, "CLAUDE.md": rules})
    assert len(shop.rules()) == 17
    assert shop.problems() == []


def test_a_bare_name_is_named_once_git_shows_that_it_was_a_file_here(shop):
    shop.commit({"CLAUDE.md": "Rates come from `rates.py` and `prices.py`.", "src/rates.py": ""})
    assert shop.problems() == []
    git(shop.folder, "rm", "--quiet", "src/rates.py")
    assert shop.problems() == ["`rates.py` does not exist."]


def test_the_users_own_rules_are_not_held_to_one_project(shop):
    rules = "See `docs/style.md`.\nRun `make lint`.\nSee `~/notes/go.md`.\n"
    shop.write({**FILES, "~/.claude/CLAUDE.md": rules})
    assert shop.problems() == ["`~/notes/go.md` does not exist."]


def test_a_broken_manifest_raises_no_alarm(shop):
    shop.write({**FILES, "package.json": "{", "CLAUDE.md": "Run `npm run lint`."})
    assert shop.problems() == []
