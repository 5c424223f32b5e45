import pytest

from support.instructions import Shop


@pytest.fixture
def shop(site, monkeypatch):
    monkeypatch.chdir(site.shop)
    return Shop(site)
