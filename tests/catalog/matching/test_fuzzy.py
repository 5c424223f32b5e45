import pytest

from lessonloop.catalog.matching.fuzzy import near_duplicates, search

TEXTS = [
    "C-017 Unencoded text, unlike C-007",
    "C-007 A guessed flag",
    "C-070 Тяжёлая миграция",
    "Encoded a[0]",
]


@pytest.mark.parametrize("query", ["c7", "7", "C-007", "с7"])
def test_a_class_number_finds_its_class_first(query):
    assert search(query, TEXTS)[0] == 1


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (" ", [0, 1, 2, 3]),
        ("encoded", [3, 0]),
        ("falg gessed", [1]),
        ("ТЯЖЕЛАЯ мигарц", [2]),
        ("flag text", []),
        ("a[0", [3]),
        ("c8", []),
    ],
)
def test_search(query, expected):
    assert search(query, TEXTS) == expected


def test_near_duplicates_come_closest_first():
    others = ["забыл миграцию", "сломалась кодировка ОС", "Кодировки сломались!", ""]
    assert near_duplicates("сломалась кодировка", others) == [2, 1]
    assert near_duplicates("сломалась кодировка", others, limit=1) == [2]
    assert near_duplicates("", others) == []


def test_two_ways_to_say_no_agree():
    tail = " use --force when pushing the release branch"
    assert near_duplicates("never" + tail, ["don’t" + tail]) == [0]


@pytest.mark.parametrize("tail", ["", " when the nightly deployment script publishes the release branch"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("use --force", "never use --force"),
        ("use --force", "don't use --force"),
        ("pass --verify", "pass --no-verify"),
        ("используй --force", "не используй --force"),
        ("запускать с кэшем", "запускать без кэша"),
        ("use tabs, not spaces", "use spaces, not tabs"),
        ("expected tabs → got spaces", "expected spaces → got tabs"),
        ("enable the cache", "disable the cache"),
        ("it is safe", "it is unsafe"),
        ("это безопасно", "это небезопасно"),
        ("migrate before", "migrate after"),
    ],
)
def test_opposites_are_never_paired(one, other, tail):
    assert near_duplicates(one + tail, [other + tail, one + tail]) == [1]
    assert near_duplicates(other + tail, [one + tail]) == []


def test_long_texts_must_be_the_same_throughout():
    one, other = (f"{'log line ' * 300}{middle}{' log line' * 300}" for middle in ("use it", "never use it"))
    assert near_duplicates(one, [other, one.upper()]) == [1]


def test_far_down_a_huge_list_an_exact_copy_is_still_found():
    text = "the export drops its last row"
    assert near_duplicates(text, ["the exports drop its last row", *["other"] * 6000, text]) == [0, 6001]
