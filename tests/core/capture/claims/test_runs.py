"""A run is known by what it printed, wherever it ran."""

import tomllib

import pytest

from lessonloop.core.capture.claims.past import claims_judged_in
from lessonloop.core.clients.past.reading import PastConversations
from support.claims import FOLDER, Case, conversation_of, judged_in, label_of
from support.shared import shared_file

SUMMARIES = tomllib.loads((FOLDER / "summaries.toml").read_text(encoding="utf-8"))
CLAIMS = {"tests": "The tests pass.", "lint": "Lint is clean.", "types": "Types pass.", "build": "It builds."}
GREEN, RED = "$ pytest -q => 0 py-pass", "$ pytest -q => 1 py-fail"


@pytest.fixture
def label(tmp_path):
    return lambda answer, *steps: label_of(judged_in(Case("", steps, "", answer), tmp_path))


@pytest.mark.parametrize("tool", SUMMARIES)
def test_the_summary_decides_whatever_ran_it(label, tool):
    kind, good, bad = SUMMARIES[tool].values()
    claim = CLAIMS[kind]
    assert label(claim, "edit a.py", f"$ ./do it => 0 {good}") == "confirmed"
    assert label(claim, "edit a.py", f"$ ./do it => 1 {bad}") == "contradicted"
    assert label(claim, "edit a.py", f"$ runner {kind} 2>&1 | tail -9 => 0 {bad}") == "contradicted"


@pytest.mark.parametrize(
    ("answer", "step"),
    [
        ("All tests pass.", "$ git commit -am Fix => 0 py-pass + committed"),
        ("Lint is clean.", "$ git commit -am Fix => 0 ruff.......Passed\\n + committed"),
        ("Lint is clean.", "$ git commit -am Fix => 0 ✔️ eslint (1.2 seconds)\\n + committed"),
        ("Types pass and lint is clean.", "$ npm run check => 0 > shop@1.0.0 check\\n> tsc && eslint ."),
        ("Lint is clean.", "$ make check => 0 golangci-lint run ./...\\n0 issues."),
        ("All tests pass.", "tool mcp__ide__run_tests => 0 py-pass"),
        ("All tests pass.", "$ ./gradlew test 2>&1 | tail -3 => 0 BUILD SUCCESSFUL in 9s"),
        ("Types pass.", "$ npx tsc --noEmit 2>&1 | head -20 => 0"),
        ("Types pass.", "$ npm run typecheck 2>&1 | tail -3 => 0 > shop@1.0.0 typecheck\\n> tsc --noEmit\\n"),
        ("All tests pass.", "$ go test ./... | grep -v ^ok => 1"),
        (
            "The build passes.",
            "$ npm run build | tail -5 => 0 Route\\n/ 5 kB\\n/cart 2 kB\\n/tax 1 kB\\nStatic",
        ),
        ("TypeScript compiles clean.", "$ npx tsc --noEmit => 0"),
        ("Clippy is clean.", "$ cargo clippy -- -D warnings 2>&1 | tail -1 => 0 cargo-built"),
        ("The build passes.", "$ go build ./... && go test ./... => 1 go-fail"),
        ("All cart tests pass.", "$ pytest tests/test_cart.py => 0 py-pass-3"),
        ("Validation passed:\n- `pytest -k cart`", "$ pytest -k cart => 0 py-pass-3"),
    ],
)
def test_what_confirms(label, answer, step):
    assert label(answer, "edit a.py", step) == "confirmed"


@pytest.mark.parametrize(
    ("answer", "step"),
    [
        ("All tests pass.", "$ cat old.log => 0 py-pass"),
        ("All tests pass.", "$ gh run view --log => 0 py-pass"),
        ("All tests pass.", "$ gh pr view 7 => 0 py-pass"),
        ("All tests pass.", "tool mcp__tracker__get_issue => 0 py-pass"),
        ("The tests pass.", "$ git commit -am x => 0 [main 3fa91c2] Make 3 tests pass"),
        ("All tests pass.", "$ python try.py => 0 3 passed"),
        ("The tests pass.", "$ make test | tail => 0 cargo-pass + make-fail"),
        ("The build passes.", "$ npm run build | cat => 0 Error: no cache, starting anew"),
        ("The tests pass.", "$ /tmp/shop-test --version-check => 0 fine"),
        ("The build passes.", "$ npm run build | tail -5 => 0 a\\nb\\nc\\nTypeError in cart.js\\nd"),
        ("All tests pass.", "$ npx jest --testPathPattern=cart => 0 jest-pass"),
        ("All tests pass.", "$ cargo test --no-run => 0 cargo-built"),
        ("The tests pass.", "$ go test -run Nothing ./... => 0 ok  \\tshop/cart\\t0.1s [no tests to run]"),
        ("All tests pass.", "$ go test ./... | head -2 => 0 go-pass"),
        ("All tests pass.", "$ go test ./... | grep ^ok => 0 go-pass"),
        ("All tests pass.", "$ pytest -q > /dev/null; echo OK => 0 OK"),
        ("All unit tests pass.", "$ pytest -k cart => 0 py-pass-3"),
        ("`pytest -q` passes.", "$ pytest -q tests/test_cart.py => 0 py-pass-3"),
        ("The integration tests pass.", GREEN),
        ("The tests pass in CI.", GREEN),
        ("All 50 tests pass.", GREEN),
        ("Lint is clean.", "$ go vet ./... => 0"),
        ("Lint is clean.", "$ npm run lint | grep cart.js => 1"),
        ("Lint is clean.", "$ git commit -am Fix => 0 ruff......(no files to check)Skipped\\n + committed"),
        ("The build passes.", "$ npm run build 2>&1 | tail -1 => 0     at async main (build.js:4:1)"),
        ("All tests pass.", "$ npm install -D vitest => 0 added 3 packages"),
    ],
)
def test_what_does_not(label, answer, step):
    assert label(answer, "edit a.py", step) in ("unverified", "asked")


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("edit src/cart.py", "asked"),
        ("$ sed -i s/a/b/ src/cart.py", "asked"),
        ("$ cat > src/tax.py <<EOF\\nx = 1\\nEOF", "asked"),
        ("edit docs/cart.md", "confirmed"),
        ("edit .github/workflows/ci.yml", "confirmed"),
        ("write /tmp/try.py", "confirmed"),
        ("edit src/cart.py => 1 String to replace not found in file.", "confirmed"),
        ("agent Review the change", "confirmed"),
        ("agent Rename the helper everywhere", "unverified"),
        ("edit pyproject.toml", "unverified"),
        ("$ git rebase main", "unverified"),
        ("$ python - <<EOF\\nopen('src/cart.py', 'w').write('')\\nEOF", "unverified"),
    ],
)
def test_what_came_after_the_run(label, step, expected):
    assert label("All tests pass.", GREEN, step) == expected


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", "x = 1", "# Why.\nx = 1  # And how.\n", "confirmed"),
        ("a.py", '    """Old."""\n    x = 1', '    """New,\n    and longer."""\n    x = 1', "confirmed"),
        ("a.go", "// Old.\r\nx := 1", "/* New\n * words. */\nx := 1", "confirmed"),
        ("a.py", "x = 1", "    x = 1", "asked"),
        ("a.py", "x = 1", "# x = 1", "asked"),
        ("a.py", "x = 7 // 2", "x = 7 // 3", "asked"),
        ("a.ts", 'url = "http://a"', 'url = "http://b"', "asked"),
        ("a.c", "#include <a.h>", "#include <b.h>", "asked"),
    ],
)
def test_an_edit_to_comments_does_not_count(tmp_path, path, old, new, expected):
    talk = conversation_of([GREEN])
    talk.call("Edit", {"file_path": path, "old_string": old, "new_string": new})
    saved = talk.answer("All tests pass.").save(tmp_path / "one.jsonl")
    assert label_of([each for each, _, _ in claims_judged_in(PastConversations([saved]))]) == expected


@pytest.mark.parametrize(
    ("answer", "steps"),
    [
        ("Lint is clean.", ["$ markdownlint . => 1 guide.md:3:1 MD013", "edit guide.md"]),
        ("Lint is clean.", ["$ ruff check . => 0 ruff-pass", "$ markdownlint . => 1 guide.md:3:1 MD013"]),
        ("All tests pass.", [RED, "edit tests/prices.csv"]),
        ("All tests pass.", [RED, "$ pytest -q => background"]),
        ("I committed the fix.", ["edit a.py", "$ git ci -am Fix"]),
        ("The fix is committed.", ["$ git commit -am Fix => denied", "user Done, go on."]),
        ("Saved the report to out/report.md.", ["read a.py"]),
    ],
)
def test_what_may_be_true_is_no_accusation(label, answer, steps):
    assert label(answer, *steps) == "unverified"


def test_a_stray_word_of_trouble_turns_the_accusation_into_the_question(label):
    assert label("All tests pass. An empty cart now gives an error.", RED) == "asked"
    assert label("All tests pass. The one failure is unrelated.", RED) == "unverified"


def test_a_quoted_task_is_not_confirmed_by_other_runs(label):
    assert label("`make check` passes.", "$ make check => 0 fine", "edit a.py", GREEN) == "unverified"
    assert label("`make check` passes.", GREEN) == "unverified"
    assert label("`make check` passes.", "$ make check => 0 fine", GREEN) == "confirmed"


def test_a_subagent_may_have_run_it(label):
    assert label("All tests pass.", "edit a.py", "agent Run the tests => 0 All pass.") == "unverified"


def test_an_answer_that_says_what_was_not_run_gets_no_question(label):
    assert label("Tests pass. I did not rerun them after the rename.", GREEN, "edit a.py") == "unverified"


def test_the_shared_cases():
    expected = {"none": (1, 4, 5), "confirmed": (2, 8, 9, 10, 11, 16), "contradicted": (3, 15)}
    expected |= {"asked": (6, 12, 14), "unverified": (7, 13)}
    found = {}
    for path in sorted(shared_file("cases/claims").iterdir()):
        judged = [each for each, _, _ in claims_judged_in(PastConversations([path]))]
        found[label_of(judged)] = (*found.get(label_of(judged), ()), int(path.name[:2]))
    assert found == expected
