"""What is written into Russian files, or said to an agent that writes Russian, is Russian and plain."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from lessonloop.catalog.language import language_of
from lessonloop.catalog.measures import Measure
from lessonloop.core.capture import russian
from lessonloop.core.spread.doctrine.rules import Place, rules_in
from lessonloop.core.store.inbox.lesson import Parts, joined, parts_of
from lessonloop.core.store.journals.parse import parse_journal
from support.hook import Agent, armed_class, question_of, write_catalog
from support.mistakes import mine, pasts
from support.past import own_history
from support.site import Site, run_json

LABELLED = "тест упал\n  **Причина.** спешка\n  - **Цена**: два часа\n\n  **Вывод:** не спешить"


@pytest.fixture
def site(home):
    made = Site(home.parent, "catalog.ru.md")
    made.inbox_path().with_name("work-incidents.md").write_text("# Журнал\n", "utf-8")
    return made


def english_in(text):
    """Latin words outside code, quoted output and machine blocks."""
    return re.findall(r"[A-Za-z]+ [A-Za-z]+", re.sub(r"(?s)```.*?```|`.*?`|«[^«А-я]*»", "·", text))


def fields_in(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_each_phrase_has_its_russian_with_the_same_fields():
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(russian.__file__).parent.rglob("*.py"))
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    used = {call.args[0].value for call in calls if getattr(call.func, "id", "") == "phrase"}
    assert used == set(russian.RUSSIAN)
    assert [each for each in used if fields_in(each) != fields_in(russian.RUSSIAN[each])] == []


def test_a_finding_and_its_hint_are_worded_in_russian():
    def wrong_flag(past, day):
        past.fail(f"swift test --quick --filter Cart{day}", "error: unknown option '--quick'")
        past.run(f"swift test --filter Cart{day}")

    [finding] = mine(pasts(wrong_flag), language="ru")
    assert finding.title == "`swift test --quick` падает: unknown option '--quick'"
    assert finding.got == "Вызов упал с ошибкой «unknown option '--quick'»."
    assert finding.question == "Ты убрал `--quick`, с которым здесь будет ошибка?"
    assert finding.trigger["hint"].startswith("Сработало без `--quick`, например: `swift test")


def test_a_finding_follows_the_catalog_into_russian(site):
    own_history(site.workspace.project("shop").folder)
    site.inbox_path().with_name("work-incidents.md").unlink()
    catalog = site.catalog_path.read_bytes()
    site.catalog_path.unlink()
    [first] = run_json("scan")
    site.catalog_path.write_bytes(catalog)
    [second] = run_json("scan")
    assert (first["id"], first["expected"][:9], second["expected"][:5]) == (
        second["id"],
        "The agent",
        "Агент",
    )
    run_json("sort", second["id"], "fix")
    new = site.workspace.catalog().classes[-1]
    assert english_in(f"{new.value('statement')} {new.question} {new.value('measure')}") == []
    assert "- **Урок**: Агент ожидал, что" in site.read("work-incidents.md")


def test_bold_labels_get_no_backslash_and_cut_no_field(site):
    caught, local, rule = site.append(LABELLED, f"и {LABELLED}", f"ещё {LABELLED}")
    run_json("sort", caught.id, "class", "--class", "C-001", "--as", "caught")
    run_json("sort", local.id, "local")
    run_json("sort", rule.id, "doctrine", "--topic", "тесты", "--rule", rule.text)
    journal, topic = site.read("work-incidents.md"), (site.references / "тесты.md").read_text("utf-8")
    founded = site.workspace.catalog().classes[0].edited(statement=caught.text)
    for written in (journal, site.read("lessons.md"), topic, founded.value("statement")):
        assert "\\" not in written and "**Вывод:** не спешить" in written
    assert "- **Учтён как**: пойман мерой\n" in journal
    rules = rules_in(Place(topic="тесты"), topic)
    assert [each.text.endswith("не спешить") for each in rules] == [True]


def test_a_label_that_the_file_uses_itself_stays_text(site):
    error_class = site.workspace.catalog().classes[0]
    assert error_class.edited(statement="x\n**Статус.** RETIRED").status == error_class.status
    [lesson] = site.append("x\n  - **W-077** — чужая запись")
    run_json("sort", lesson.id, "class", "--class", "C-001")
    assert 77 not in [
        each.key.number for each in parse_journal(site.read("work-incidents.md"), "shop").entries
    ]


def test_a_rule_in_the_lessons_own_words_is_not_also_its_observation(site):
    run_json("sort", site.append("Пиши в UTF-8.")[0].id, "doctrine", "--topic", "кодировки")
    topic = (site.references / "кодировки.md").read_text("utf-8")
    assert "**Правило.** Пиши в UTF-8." in topic and "Наблюдение" not in topic


def test_a_measure_that_is_only_prose_is_named_without_a_riddle():
    assert Measure("", "class").label == "strength not recorded, class"


def test_a_russian_question_comes_with_russian_words_around_it(site):
    trigger = {"on": "before_tool", "pattern": "deploy", "mode": "pause", "hint": "Сначала стенд."}
    write_catalog(site.catalog_path, armed_class(1, trigger).replace(question_of(1), "Ты уверен?"))
    assert Agent(site.workspace.project("shop").folder).shell("deploy").denial.split("\n") == [
        "[lessonloop C-001] Ты уверен?",
        "Подсказка: Сначала стенд.",
        "Этот вызов приостановлен и не выполнен. Ответь на вопрос; повтор того же вызова пройдёт.",
    ]


def test_an_armed_instruction_is_quoted_in_its_own_language(site):
    (site.shop / "CLAUDE.md").write_text("- Никогда не запускай `git push --force`.\n", "utf-8")
    run_json("instructions", "arm", "CLAUDE.md:1", "--project", "shop")
    [trigger] = site.workspace.catalog().classes[-1].machine()["trigger"]
    assert trigger["hint"] == "В CLAUDE.md сказано: Никогда не запускай `git push --force`."


def test_no_sentence_of_ours_loses_its_first_word_as_a_lessons_label():
    sentences = [each for each in russian.RUSSIAN.values() if each.endswith(".")]
    assert [each for each in sentences if parts_of(joined(Parts(*[each] * 3))) != (each,) * 3] == []


def test_code_does_not_outweigh_the_words_around_it():
    assert language_of("Запускал `npm run test unit watch false`?") == "ru"
    assert language_of("`npm test`", "ru") == "en"


def test_an_entry_is_headed_as_deep_as_the_owners_last(site):
    journal = site.inbox_path().with_name("work-incidents.md")
    journal.write_text("# Журнал\n\n## ⚠ W-015 (20.08): стёрт индекс\n\n### Причина\n\nфлаг\n", "utf-8")
    run_json("sort", site.append("хук молчал")[0].id, "class", "--class", "C-001")
    assert "\n## W-016 — хук молчал\n" in journal.read_text("utf-8")
