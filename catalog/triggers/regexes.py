"""Whether a user's regex can be compiled, and within bounds: compiling has no deadline."""

REGEX_LIMIT = 5_000
REPEAT_LIMIT = 20_000

_TOKEN = (
    r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<blank>\s|\(\?\#[^)]*\))"
    r"|\{\s*(?P<least>\d{1,12})\s*(?P<more>,[\d\s]*)?\}|."
)


def regex_problem(source: str) -> str:
    """To follow the name of its key; empty if nothing is wrong."""
    import regex

    if len(source) > REGEX_LIMIT:
        return f"is longer than the limit of {REGEX_LIMIT:,} characters."
    if "\b" in source:
        return "holds a backspace: in double quotes TOML reads \\b that way. Put the regex in single quotes."
    if _compiled_size(source) > REPEAT_LIMIT:
        return f"asks for more than the limit of {REPEAT_LIMIT:,} repeats."
    try:
        regex.compile(source)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        return f"is not a valid regex: {error}."
    return ""


def _compiled_size(source: str) -> int:
    """In pieces. The engine copies one for each repeat that must match, so `(a{900}){900}` swells."""
    import regex

    sizes, last = [0], 0
    for token in regex.finditer(_TOKEN, source):
        if token["blank"]:
            continue  # It may stand between a piece and its count.
        if token[0] == "(":
            sizes.append(last := 0)
        elif token["least"] or token[0] == "+":
            copies = max(1, int(token["least"]) + bool(token["more"])) if token["least"] else 2
            sizes[-1] += last * (copies - 1)
            last *= copies
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)
