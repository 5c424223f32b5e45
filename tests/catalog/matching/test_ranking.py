from dataclasses import replace

import pytest

from lessonloop.catalog.matching.ranking import Profile, Ranker

PROFILES = [
    Profile("C-003", "A retry repeated a side effect", "A request is sent again after a timeout."),
    Profile("C-001", "Сломалась кодировка", ""),
    Profile("C-002", "Забыл миграцию", "Схема базы отстала от кода."),
    Profile("C-004", "Тяжёлый отчёт", ""),
]


def best(text, **options):
    return Ranker(PROFILES).rank(text, **options)[0]


def test_russian_matches_across_endings_and_only_where_it_should():
    first, second, *_ = Ranker(PROFILES).rank("Кодировки сломались")
    assert (first.id, first.strength, set(first.words)) == ("C-001", "strong", {"Кодировки", "сломались"})
    assert (second.id, second.strength) == ("C-002", "none")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("forgot the migration", "C-002"),
        ("повторный запрос", "C-003"),
        ("doRetry", "C-003"),
        ("max_retries", "C-003"),
        ("ТЯЖЕЛЫЙ", "C-004"),
        ("log line\n" * 12_000 + "забыл миграцию", "C-002"),
    ],
    ids=lambda value: value[:20],
)
def test_finds_the_class(text, expected):
    assert best(text).id == expected


@pytest.mark.parametrize("text", ["", "→ !", "expected the → got a", "zebra"])
def test_no_match_lists_the_whole_catalog_by_id(text):
    ranked = [(found.id, found.score, found.strength) for found in Ranker(PROFILES).rank(text)]
    assert ranked == [(f"C-00{number}", 0, "none") for number in (1, 2, 3, 4)]


def test_one_shared_word_in_a_long_lesson_is_weak():
    found = best("the purple banner overlapped our checkout button on narrow tablets during one side scroll")
    assert (found.id, found.strength, found.words) == ("C-003", "weak", ("side",))


@pytest.mark.parametrize("citation", ["C-004", "c-4", "С-004"])
def test_cited_then_raised_then_best(citation):
    ranked = Ranker(PROFILES).rank(f"a retry, see {citation}, C-099, RFC-001", 3, {"C-002": "fired"})
    assert [(s.id, s.reason) for s in ranked] == [("C-004", "cited"), ("C-002", "fired"), ("C-003", "")]


def test_learning_equals_rebuilding():
    lesson = "the webhook retry charged a card twice"
    ranker = Ranker(PROFILES)
    assert ranker.rank("card charged")[0].strength == "none"
    ranker.learn("C-003", lesson)
    ranker.learn("C-099", lesson)
    rebuilt = Ranker([replace(PROFILES[0], examples=(lesson,)), *PROFILES[1:]])
    assert ranker.rank("card charged")[0].id == "C-003"
    assert ranker.rank("retry charged") == rebuilt.rank("retry charged")


def test_a_lesson_in_another_language_is_learned_but_does_not_draw_all_of_that_language():
    ranker = Ranker(PROFILES)
    ranker.learn("C-004", "the nightly dashboard job hogged the replica")
    assert ranker.rank("dashboard hogged the replica")[0].id == "C-004"
    assert ranker.rank("nightly migration")[0].id == "C-002"


def test_empty_catalog_and_empty_class():
    assert Ranker([]).rank("retry") == []
    assert Ranker([Profile("C-001", "", "")]).rank("retry")[0].score == 0


def test_one_rare_word_outweighs_two_that_nearly_every_class_has():
    common = [Profile(f"C-{number:03}", "script failed", "") for number in range(1, 20)]
    ranker = Ranker([*common, Profile("C-020", "mutex starved", "")])
    assert ranker.rank("script failed: mutex")[0].id == "C-020"
