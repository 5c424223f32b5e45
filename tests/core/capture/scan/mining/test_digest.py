import json
import random

from support.mistakes import Past, mine, pasts

SECRET = "ghp_" + "a1B2" * 9


def test_no_part_of_a_secret_is_kept_wherever_it_stands_or_is_cut():
    past = Past(0)
    for size in [*range(250, 310, 7), *range(360, 410, 7), *range(1460, 1510, 7)]:
        padded = f"{'x' * size} {SECRET}"
        past.run(f"echo {padded}", SECRET).fail(f"push {padded}", f"error: denied {padded}")
        past.run("push", refused=("person", padded)).miss(padded)
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIE/" * 13 + "\n-----END PRIVATE KEY-----"
    past.shown("AGENTS.md", f"Run `push {SECRET}`\n```\n{key}\n```")
    stored = json.dumps(past.digest.to_stored())
    assert ("ghp_a" in stored, "MIIE" in stored, "push ***" in stored) == (False, False, True)


def test_what_calls_print_or_write_is_not_kept():
    past = Past(0).run("cat <<END > a.txt\nthe body\nEND\ncat b.txt", "the output of a good call")
    past.call("write", "the new text", path="a.txt").say("the prompt")
    stored = json.dumps(past.digest.to_stored())
    assert [each for each in ("the body", "the output", "the new text", "the prompt") if each in stored] == []


def test_odd_commands_and_outputs_are_mined_without_a_crash():
    pieces = [
        *"'\"`\\|;&()<>$*?[]{}:/\n\t\r=…#",
        " ",
        " ",
        " ",
        "<<E",
        "cd ",
        "make ",
        "error: ",
        "a.py:1:2: ",
        "я",
    ]
    pieces += [
        "No such file",
        "bash: ",
        " (rule)",
        "\x1b[0m",
        "\0",
        "--x",
        "/home/ann/work/shop0",
        "../",
        "C:\\",
    ]
    for seed in range(40):
        chance = random.Random(seed)
        texts = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(40)]

        def write(past, day, texts=texts):
            for first, second in zip(texts[::2], texts[1::2], strict=True):
                past.fail(first, second).run(second, first).fail(
                    f"make {first}", f"make: {first}: No such file"
                )
                past.miss(first).run(second + "x", refused=("hook", first))

        findings = mine(pasts(write, range(3)), {"AGENTS.md": "\n".join(f"`{each}`" for each in texts)})
        assert findings, seed
        assert len({each.id for each in findings}) == len(findings), seed
