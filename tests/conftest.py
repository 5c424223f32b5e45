import pytest

from support.isolation import scratch_environment


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a scratch home, and starts in a scratch folder."""
    wanted, unwanted = scratch_environment(tmp_path)
    for name in unwanted:
        if not name.startswith("TEXTUAL_SNAPSHOT"):
            monkeypatch.delenv(name)
    for name, value in wanted.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "user" / ".claude"


@pytest.fixture
def site(tmp_path, home):
    from support.site import Site

    return Site(tmp_path)
