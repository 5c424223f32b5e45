import random

import pytest

from lessonloop.core.store.inbox import packed
from lessonloop.core.store.inbox.parse import parse_inbox


@pytest.fixture
def lessons(monkeypatch):
    monkeypatch.setattr(packed, "_ROWS", 4)
    stamps = ["source=import entry=W-7" if number == 9 else "source=agent" for number in range(22)]
    text = "".join(f"- [ ] урок {number} <!-- {stamp} -->\n" for number, stamp in enumerate(stamps))
    return parse_inbox("shop", text.encode()).lessons


def test_each_packed_lesson_is_found_alone_and_the_order_is_kept(lessons):
    for identifier, lesson in lessons.items():
        assert packed.Lessons(lessons.packed())[identifier] == lesson
    restored = packed.Lessons(lessons.packed())
    for identifier in random.Random(1).sample(list(lessons), 3):
        assert restored.copy()[identifier] == restored[identifier]
    assert list(restored.boxes()) == list(lessons.boxes())
    assert list(restored.values()) == list(lessons.values())


def test_asking_for_one_lesson_leaves_the_other_parts_packed(lessons):
    ids, boxes, parts = lessons.packed()
    only_the_third = [part if number == 2 else b"" for number, part in enumerate(parts)]
    assert packed.Lessons((ids, boxes, only_the_third))[ids[8]].text == "урок 8"
    assert [each.text for each in packed.Lessons((ids, boxes, only_the_third)).stamped_with("entry=")] == [
        "урок 9"
    ]
