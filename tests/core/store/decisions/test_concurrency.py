from lessonloop.core.store.open_lessons import add_lesson
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from support.faults import needs_fork, start_child
from support.site import run_json

pytestmark = needs_fork


def test_eight_writers_lose_nothing_while_lessons_are_sorted(site):
    path, project = site.inbox_path(), site.workspace.project("shop")

    def write(writer):
        for number in range(50):
            if writer % 2:
                add_lesson(Workspace(), project, f"lesson {writer}.{number}")
            else:
                with path.open("ab") as inbox:
                    inbox.write(f"- [ ] lesson {writer}.{number}\n".encode())
        return 0, ""

    writers = [start_child(lambda writer=writer: write(writer)) for writer in range(8)]
    trashed = []
    while len(trashed) < 40:
        for lesson in site.open()[-1:]:
            trashed += [each.text for each in sort(site.workspace, [lesson], Sorting("trash")).lessons]
    assert [wait() for wait in writers] == [(0, "")] * 8
    assert sorted(trashed + site.texts()) == sorted(f"lesson {w}.{n}" for w in range(8) for n in range(50))


def test_two_processes_never_give_out_the_same_number(site):
    lessons = site.append(*(f"lesson {number}" for number in range(10)))

    def sort_all(share):
        return 0, " ".join(run_json("sort", each.id, "class", "--class", "1")["key"] for each in share)

    children = [start_child(lambda half=half: sort_all(lessons[half::2])) for half in (0, 1)]
    keys = sorted(key for wait in children for key in wait()[1].split())
    assert keys == [f"shop:W-{number:03}" for number in range(3, 13)]
    assert run_json("class", "show", "1")["incidents"][2:] == keys
