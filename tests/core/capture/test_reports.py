import pytest

from lessonloop.core.capture.reports import lessons_in
from lessonloop.core.dispatch.jobs.brief import REQUESTS

ONE = "expected a list → got a dict → read the schema"
TWO = "ожидал UTF-8 -> оказалось cp1251 -> передавать encoding"


@pytest.mark.parametrize(
    "label",
    [
        *("LESSONS:", "Lessons:", "lessons:", "**LESSONS:**", "**LESSONS**:", "**Lessons**", "__LESSONS:__"),
        *("## LESSONS", "### Lessons learned", "## **LESSONS:**", "## 4. Lessons", "`LESSONS:`", "LESSONS"),
        *("УРОКИ:", "**Уроки:**", "## Уроки", "## Извлечённые уроки", "LESSONS (2):", "## 💡 Lessons"),
    ],
)
@pytest.mark.parametrize(
    "bullets", [("-", "-"), ("*", "*"), ("1.", "2."), ("- [ ]", "- [ ]"), ("  •", "  •")]
)
def test_a_section_is_found_however_it_is_written(label, bullets):
    report = f"Done.\n- not a lesson\n\n{label}\n{bullets[0]} {ONE}\n{bullets[1]} {TWO}\n"
    assert lessons_in(report) == [ONE, TWO]
    assert lessons_in(report.replace("\n", "\r\n\r\n")) == [ONE, TWO]


@pytest.mark.parametrize(
    "report, lessons",
    [
        (f"LESSONS: {ONE}", [ONE]),
        (f"All done. LESSONS: {ONE}", [ONE]),
        (f"**LESSONS:** {ONE}\n\nAnything else?", [ONE]),
        (f"LESSONS: - {ONE}\n- {TWO}", [ONE, TWO]),
        (f"LESSONS:\n{ONE}\n{TWO}", [ONE, TWO]),
        (f"LESSONS:\nTwo came up:\n- {ONE}\n- {TWO}", [ONE, TWO]),
        (f"LESSONS:\n- {ONE}\n\nShall I go on?\n- yes", [ONE]),
        (f"LESSONS:\n- {ONE}\n## Next steps\n- deploy", [ONE]),
        (f"LESSONS:\n- {ONE}\n**Files changed:**\n- a.py", [ONE]),
        (f"LESSONS:\n- {ONE}\nSTATUS: done", [ONE]),
        (f"LESSONS:\n- {ONE}\n- {ONE}\n- none", [ONE]),
        ("LESSONS:\n- a long\n  line\n  - its detail\n- b", ["a long\nline\n- its detail", "b"]),
        ("LESSONS:\n- run\n  ```\n  ## x\n  - y\n  ```", ["run\n```\n## x\n- y\n```"]),
        ("LESSONS:\n- None is returned for a missing key", ["None is returned for a missing key"]),
        ("LESSONS:\n- нет прав на запись в /opt", ["нет прав на запись в /opt"]),
        ("LESSONS: Nothing, not even sudo, helped → chattr", ["Nothing, not even sudo, helped → chattr"]),
        ("LESSONS: `rm` follows no links", ["`rm` follows no links"]),
        ("LESSONS:\n- a\n- b\n- c\n- d", list("abcd")),
    ],
)
def test_items_are_whole_and_the_section_ends(report, lessons):
    assert lessons_in(report) == lessons


@pytest.mark.parametrize(
    "report",
    [
        *(
            "LESSONS: none",
            "LESSONS:\n- None.",
            "**LESSONS:** _none_",
            "## Уроки\nнет",
            "LESSONS:",
            "LESSONS: —",
        ),
        *("LESSONS: none - it all went as planned", "УРОКИ: нет, всё штатно", "LESSONS: nothing to report."),
        "LESSONS: none\n\nFiles:\n- a.py",
        "LESSONS: none\n- a.py was changed",
        f"```\nLESSONS:\n- {ONE}\n```",
        f"> LESSONS:\n> - {ONE}",
        "The lessons: table has three columns.\n- id",
        "Tables:\n- lessons: 12 rows\n- users: 3 rows",
        "## Lesson 3\n- verbs",
        "LESSONS:\n- expected X → got Y → workaround Z",
        *REQUESTS.values(),
    ],
)
def test_nothing_is_made_up(report):
    assert lessons_in(report) == []
