import random
from datetime import date

import pytest

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.document import Catalog, read_section
from lessonloop.catalog.keys import Key
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.section import ORDER, join_parts
from support.hostile import hostile_text
from support.shared import shared_file
from support.site import FIXTURES

RU, EN = (Catalog((FIXTURES / f"catalog.{name}.md").read_text("utf-8")) for name in ("ru", "en"))
KEY = Key("shop", "W", 70)


@pytest.fixture(params=["ru", "en", "sample"])
def catalog(request):
    if request.param == "sample":
        return Catalog(shared_file("samples/error-classes.ru.md").read_text("utf-8-sig"))
    return RU if request.param == "ru" else EN


def draft(language="en", **fields):
    return ErrorClass.draft(language, **{"title": "T", "statement": "S.", "question": "Q?", **fields})


def test_an_untidy_russian_catalog_is_read():
    first, second = RU.classes
    assert [(each.id, each.status) for each in RU.classes] == [("C-001", "OPEN"), ("C-002", "COVERED-class")]
    assert first.statement.endswith("**доказательством** того, что он отработал.")
    assert first.question == "Ты видел результат своими глазами или только отсутствие ошибок?"
    assert first.other_paragraphs == ["**Приём.** Печатать число строк."]
    assert [(str(each.key), each.role, each.date) for each in first.manifestations] == [
        ("склад:W-003", "incident", date(2026, 1, 12)),
        ("склад:P-004", "incident", None),
        ("касса:W-012-доп", "incident", None),
        ("касса:W-013", "caught", date(2026, 2, 1)),
    ]
    assert (second.title, second.statement) == ("Путь собран вручную", "Разделитель вписан в строку.")
    assert RU.highest_number == 2


def test_the_real_sample_is_read():
    sample = Catalog(shared_file("samples/error-classes.ru.md").read_text("utf-8-sig"))
    statuses = [each.status for each in sample.classes]
    assert [statuses.count(each) for each in ("OPEN", "COVERED-narrow", "COVERED-class")] == [16, 3, 3]
    assert all(each.statement and each.question and sample.row(each.id) for each in sample.classes)


def test_saving_one_field_changes_its_bytes_alone(catalog):
    for known in catalog.classes:
        assert join_parts(known.parts) == known.source
        assert known.edited(**{name: known.typed(name) for name in ORDER}) == known
        saved = catalog.replacing(known.edited(statement="Иначе.")).text
        assert saved == catalog.text.replace(known.value("statement"), "Иначе.")


def test_the_summary_follows_count_and_status_and_nothing_else():
    changed = RU.replacing(RU.get("1").joined_by_all([(KEY, None)]).edited(status="RETIRED"))
    assert changed.row("C-001") == r"| C-001 | Тишина \| успех | 8 (было 7: с чужими) | есть | RETIRED |"
    assert changed.get("1").value("status") == "RETIRED (мера обсуждается)"
    assert changed.text.endswith(RU.text[RU.text.index("| **C-002**") :])
    assert RU.replacing(RU.get("1").joined_by_all([(KEY, None)], "note")).row("C-001") == RU.row("C-001")


def test_no_break_spaces_in_a_heading_hide_no_class():
    pasted = Catalog(EN.text.replace("## C-001 — ", "##\xa0C-001\xa0—\xa0"))
    assert [each.title for each in pasted.classes] == [each.title for each in EN.classes]


def test_a_row_of_dashes_is_no_divider():
    dashed = Catalog(EN.text.replace("| C-003 |", "| - | - | - | - | - |\n| C-003 |"))
    assert dashed.summary.figures("C-003") == (1, "OPEN")


def test_a_new_class_gets_a_row_and_is_withdrawn_but_for_its_number(catalog):
    added = catalog.adding(draft(catalog.language(), title="a|b").numbered("C-050"))
    assert added.classes[:-1] == catalog.classes
    assert added.row("C-050").startswith(r"| C-050 | a\|b | 0 |")
    withdrawn = added.withdrawing("C-050")
    assert withdrawn.highest_number == 50
    assert [line for line in withdrawn.text.split("\n") if "C-050" not in line] == catalog.text.split("\n")


def test_a_replacement_keeps_the_depth_of_its_heading():
    deep = Catalog(EN.text.replace("## C-", "### C-"))
    assert deep.replacing(read_section(EN.get("1").source)).text == deep.text


def test_a_quoted_machine_block_arms_nothing():
    block = "```toml lessonloop\nirreversible = true\n```"
    assert draft(statement=f"See:\n{block}").machine() == {}
    assert ErrorClass(f"## C-001 — T\n\n**Statement.** See:\n````\n{block}\n````").machine() == {}


@pytest.mark.parametrize("seed", range(5))
def test_hostile_text_stays_in_its_field(seed):
    chance = random.Random(seed)
    for _ in range(120):
        catalog = chance.choice([RU, EN])
        known = chance.choice(catalog.classes)
        for name in chance.choices(["title", "statement", "signature", "question", "measure"], k=3):
            text = hostile_text(chance)
            edited = known.edited(**{name: text})
            saved = catalog.replacing(edited)
            assert saved.get(known.id) == edited, repr(text)
            assert [each.id for each in saved.classes] == [each.id for each in catalog.classes], repr(text)
            assert [part.name for part in edited.parts] == [part.name for part in known.parts], repr(text)
            assert all(edited.value(other) == known.value(other) for other in ORDER if other != name)
            assert "lesson" in edited.value(name) and "\x1b" not in saved.text
            assert saved.highest_number == catalog.highest_number, repr(text)
            known = edited


@pytest.mark.parametrize(
    "text", ["2026-03-14", "14.03.2026", "3/14/2026", "14 марта 2026", "March 14th, 2026", "2026/3/14"]
)
def test_date_spellings(text):
    assert find_date(text) == date(2026, 3, 14)


@pytest.mark.parametrize("text", ["14.03", "01/02/2026", "2026-02-30"])
def test_a_doubtful_date_is_none(text):
    assert find_date(text) is None


@pytest.mark.parametrize("start", ["C002", "C 002", "Class C-002", "2. C-002", "Класс С—002"])
def test_a_loosely_typed_heading_hides_no_class(start):
    loose = Catalog(EN.text.replace("## C-002", f"## {start}"))
    assert [(each.id, each.title) for each in loose.classes] == [(each.id, each.title) for each in EN.classes]


def test_a_row_keeps_the_number_of_a_class_that_is_gone():
    assert Catalog(EN.text.replace(EN.get("3").source, "")).highest_number == 3


def test_a_cut_falls_between_words_unless_there_are_none():
    assert shorten("alpha bravo charlie delta echo foxtrot golf", 28) == "alpha bravo … golf"
    assert shorten("x" * 40, 12) == "xxxxx … xxxx"
