"""What must hold of any file, however damaged. Any error but a refusal fails too."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.catalog.manifestations import ROLES
from lessonloop.catalog.markdown import gap_after, opens_block, scan
from lessonloop.catalog.protection import protection_of
from lessonloop.catalog.section import ORDER, join_parts
from lessonloop.catalog.validation import defects_of
from lessonloop.core.base.files import TextFile, with_lf
from lessonloop.core.capture.importing.formats import read_file
from lessonloop.core.spread.doctrine.layers import L1_BUDGET, placed
from lessonloop.core.spread.doctrine.pointers import pointer_line
from lessonloop.core.spread.doctrine.rules import Place, rules_in
from lessonloop.core.store import config
from lessonloop.core.store.inbox.lesson import as_item, is_nothing, tidy
from lessonloop.core.store.inbox.parse import parse_inbox
from lessonloop.core.store.journals import parse_journal, writing
from support.fuzz import chances, mistyped
from support.hostile import FORMS, hostile_text
from support.saved import INBOX, JOURNAL, LOCAL, TOPIC
from support.site import FIXTURES

CATALOGS = [(FIXTURES / f"catalog.{name}.md").read_text("utf-8") for name in ("en", "ru")]
IMPORTS = sorted(path for path in (FIXTURES / "importing").rglob("*") if path.is_file())
KEY, DAY = Key("shop", "W", 7001), date(2026, 5, 17)


def damaged_text(chance, *texts):
    return with_lf(mistyped(chance, chance.choice(texts)))


def is_closed(text):
    """Whether no fence or comment is left open, to be closed by whatever is written later."""
    return not any(opens_block(line.text) and not line.literal for line in scan(text))


def hostile_lesson(chance):
    """A line that starts or ends with `-->` does close a comment that was left open above it."""
    return tidy(hostile_text(chance).replace("-->", "a --> b"))


def test_a_tick_is_one_byte_and_changes_no_lesson():
    for chance in chances(1500):
        data = bytearray(mistyped(chance, INBOX).encode())
        if chance.random() < 0.3:
            data[chance.randrange(len(data))] = chance.randrange(256)
        lessons = parse_inbox("shop", bytes(data)).lessons
        for lesson in lessons.values():
            assert re.match("\\[(?:[ xX]|\xa0|х|Х)\\]".encode(), data[lesson.box - 1 :]), data
            if data[lesson.box] == ord(" "):
                data[lesson.box] = ord("x")
        assert parse_inbox("shop", bytes(data)).lessons == lessons, data


def test_an_appended_lesson_is_never_lost():
    for chance in chances(1500):
        before, text = mistyped(chance, INBOX) + "\n", hostile_lesson(chance)
        was = parse_inbox("shop", before.encode())
        data = f"{before}{as_item(text, '2026-05-17 source=test')}\n".encode()
        now = parse_inbox("shop", data)
        assert list(now.lessons.values())[:-1] == list(was.lessons.values()), data
        assert list(now.lessons.values())[-1].text == tidy(text), data


def test_a_file_is_written_back_byte_for_byte():
    for chance in chances(1000):
        data = chance.choice(list(FORMS.values()))(mistyped(chance, TOPIC).encode())
        file = TextFile(Path("git.md"), data)
        assert file.encoded(file.text) == data


def test_an_edit_of_a_class_touches_only_its_field():
    for chance in chances(600):
        catalog = Catalog(damaged_text(chance, *CATALOGS))
        for known in catalog.classes:
            assert join_parts(known.parts) == known.source
            assert protection_of(known) and all(defect.message for defect in defects_of(known))
            if known.id in catalog.duplicate_ids:
                continue
            assert catalog.replacing(known).text == catalog.text
            name = chance.choice(["title", "statement", "question", "measure"])
            if known.value(name) and is_closed(catalog.text):
                saved = catalog.replacing(known.edited(**{name: "Иначе?"}))
                new = saved.get(known.id)
                assert new.value(name).strip("«»") == "Иначе?", known.source
                assert all(new.value(other) == known.value(other) for other in ORDER if other != name)
                assert saved.text.replace(new.source, known.source) == catalog.text


def test_a_joined_key_reads_back_and_changes_no_other():
    def read(error_class):
        return [(each.keys, each.role, each.date) for each in error_class.manifestations]

    for chance in chances(2000):
        known = chance.choice(Catalog(chance.choice(CATALOGS)).classes)
        known = known.edited(manifestations=damaged_text(chance, known.value("manifestations")))
        role = chance.choice(ROLES)
        with suppress(Refusal):
            joined = known.joined_by_all([(KEY, DAY)], role)
            assert read(joined) == [*read(known), ((KEY,), role, DAY)], joined.value("manifestations")


def test_the_summary_changes_in_one_row_alone():
    for chance in chances(1000):
        classes, heading, table = chance.choice(CATALOGS).rpartition("\n## ")
        catalog = Catalog(classes + heading + damaged_text(chance, table))
        if catalog.duplicate_ids:
            continue
        known = catalog.get("C-001")
        new = known.joined_by_all([(KEY, DAY)]).edited(status="RETIRED")
        saved, row = catalog.replacing(new), catalog.row("C-001")
        text = saved.text.replace(new.source, known.source)
        changed = [
            pair for pair in zip(catalog.text.split("\n"), text.split("\n"), strict=True) if len({*pair}) > 1
        ]
        assert changed in ([], [(row, saved.row("C-001"))]), catalog.text
        if row and (count := catalog.summary.figures("C-001")[0]) is not None:
            assert saved.summary.figures("C-001")[0] == count + 1


def test_an_entry_added_to_a_journal_reads_back_beside_the_others():
    def read(text):
        return [(each.key, each.title, each.date) for each in parse_journal(text, "shop").entries]

    russian = (FIXTURES / "importing/work-incidents.md").read_text("utf-8")
    for chance in chances(700):
        before = damaged_text(chance, JOURNAL, russian)
        entry = writing.entry(KEY, DAY, hostile_lesson(chance), ["C-001"], "incident", "en")
        after = f"{before}{gap_after(before)}{entry}\n"
        *others, (key, _, day) = read(after)
        assert (key, day) == (KEY, DAY), after
        assert others == read(before), after


def test_moving_a_rule_changes_its_layer_alone():
    def read(rule):
        return rule.id, rule.title, rule.text, rule.date, rule.keys, rule.classes, rule.projects

    for chance in chances(1000):
        place, text = chance.choice([(Place("git"), TOPIC), (Place(project="shop"), LOCAL)])
        text = damaged_text(chance, text)
        rules = rules_in(place, text)
        for rule in rules:
            assert text[rule.start :].startswith(rule.source) and "\n" not in pointer_line(rule)
            moved = text[: rule.start] + placed(rule, "L1").source + text[rule.start + len(rule.source) :]
            now = rules_in(place, moved)
            assert list(map(read, now)) == list(map(read, rules)), text
            assert now[rule.index].layer == "L1", text


def test_all_that_is_imported_reads_back_from_the_inbox(site):
    for chance in chances(500):
        source = chance.choice(IMPORTS)
        path = site.root / source.name
        path.write_bytes(mistyped(chance, source.read_text("utf-8")).encode())
        with suppress(Refusal):
            found = read_file(site.workspace, site.workspace.project("shop"), path).lessons
            texts = [tidy(each.text) for each in found if not is_nothing(tidy(each.text))]
            data = "".join(as_item(text, "source=import") + "\n" for text in texts).encode()
            assert [each.text for each in parse_inbox("shop", data).lessons.values()] == texts


def test_no_entry_of_an_import_is_dropped_in_silence(site):
    path, names = site.root / "notes.md", [f"marker{letter}" for letter in "abcdef"]
    shapes = ["- The {} broke.\n", "## 2026-03-14 — The {} broke\n\nSo it did.\n\n", "**Mistake:** {}\n\n"]
    for chance in chances(700):
        text = damaged_text(chance, "# Lessons\n\n" + "".join(chance.choice(shapes).format(n) for n in names))
        path.write_bytes(text.encode())
        with suppress(Refusal):
            reading = read_file(site.workspace, None, path)
            kept = " ".join(f"{each.topic} {each.text}" for each in reading.lessons)
            for number, line in enumerate(text.split("\n"), 1):
                if line.startswith("- The ") and (name := next((n for n in names if n in line), None)):
                    assert name in kept or any(each.line <= number for each in reading.skipped), text


def test_storing_a_setting_changes_that_setting_alone(tmp_path):
    path = tmp_path / "config.toml"
    clean = (
        "# моё\nformat = 1\n\n[Settings]\nl1_budget = 5 # few\n\n[projects]\nshop = 'a'\nnew.api = \"b\"\n"
    )
    for chance in chances(2000):
        data = mistyped(chance, clean).encode()
        path.write_bytes(data)
        try:
            before = config.Config.parse(TextFile.read(path))
            projects = before.strings("projects")
            config.store(path, "settings", L1_BUDGET.name, 7)
        except Refusal as refusal:
            assert str(path) in str(refusal) and path.read_bytes() == data
            continue
        for name in list(projects)[-1:]:
            config.store(path, "projects", name, None)
            del projects[name]
        after = config.Config.parse(TextFile.read(path))
        assert after.table("settings") == before.table("settings") | {L1_BUDGET.name: 7}, data
        assert after.strings("projects") == projects, data
