"""Marks for tests that only some systems can run."""

import os

import pytest

windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves this way")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs sh, #! lines, links or file modes")
