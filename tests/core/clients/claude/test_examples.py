import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.claude.examples import payload_of


@pytest.mark.parametrize(("path", "text"), [("a.py", ""), ("a.py", "its content"), ("", "a.py")])
def test_a_read_names_its_file(path, text):
    event = Event("before_tool", kind="read", tool="Read", path=path, text=text)
    assert payload_of(event)["tool_input"] == {"file_path": "a.py"}
