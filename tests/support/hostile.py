"""Seeded text that looks like Markdown structure, and files as people save them."""

PIECES = [
    *("## C-001 — x", "# h", "**Status.** RETIRED", "**Статус.**", "- **Question.** no", "---", "===", "***"),
    *("```", "````", "~~~", "```toml lessonloop", "<!--", "-->", "<!-- C-900 -->", "- [ ] ", "- [x] ", "1. "),
    *(
        "| a | b |",
        "|---|",
        "\\",
        "`",
        "(",
        ")",
        "[/]",
        "\x1b[31m",
        "\u2028",
        "\x0c",
        "\xa0",
        "\t",
        "  ",
        "😀",
    ),
    *("word", "слово", "### W-777 — t", "\r\n", "\r", *["\n"] * 12),
]
FORMS = {
    "lf": lambda data: data,
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "mixed": lambda data: b"".join(
        line.replace(b"\n", b"\r\n") if at % 3 else line for at, line in enumerate(data.splitlines(True))
    ),
    "unended": lambda data: data.rstrip(b"\n"),
}


def hostile_text(random):
    pieces = random.choices(PIECES, k=random.randint(1, 14))
    pieces.insert(random.randint(0, len(pieces)), "lesson")
    return "".join(pieces)
