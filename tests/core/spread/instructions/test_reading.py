from lessonloop.core.spread.instructions.reading import passages_in

FILE = """\
---
alwaysApply: true
---
# Shop

Prices are kept
in cents.
Dates are in UTC.

<!-- for people:
not a rule -->
<rules>
Keep these:
- one, which
  wraps
  - nested
1. two
</rules>

| Task | Does |
|---|---|
| `make` | builds |

## Tests (`tests/`)

Run them so:

```sh
$ make test  # all
```
"""


def test_each_rule_has_its_lines_and_what_stands_above_it():
    read = [(each.line, each.last_line, each.prose, each.lead_in) for each in passages_in(FILE)]
    assert read == [
        (6, 7, "Prices are kept in cents.", ""),
        (8, 8, "Dates are in UTC.", ""),
        (13, 13, "Keep these:", ""),
        (14, 15, "one, which wraps", "Keep these:"),
        (16, 16, "nested", "one, which wraps"),
        (17, 17, "two", ""),
        (22, 22, "`make` | builds", ""),
        (24, 24, "Tests (`tests/`)", ""),
        (26, 30, "Run them so:", ""),
    ]
    assert passages_in(FILE)[-1].commands() == [(29, "make test")]


def test_a_fence_that_is_never_closed_and_deep_nesting_do_no_harm():
    assert [each.line for each in passages_in("Rule.\n\n```\nmake")] == [1, 3]
    assert passages_in("- " * 30 + "deep\n\nRule.")[-1].prose == "Rule."
