import pytest


@pytest.fixture
def frozen_clock():
    """Unlike the screens, commands are tested on the real clock."""
