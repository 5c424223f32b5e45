"""The hook uses private parts of Python and `regex` for speed. An upgrade may change any of them."""

import subprocess
import sys

import pytest

from lessonloop.core.store.firings import read_firings
from support.hook import Agent, armed_class, run_hook, write_catalog

PICKLER = "import copyreg, regex; copyreg.dispatch_table[type(regex.compile(''))] = "
CHANGES = {
    "no _blake2": "import hashlib; sys.modules['_blake2'] = None",
    "another _blake2": "import hashlib, _blake2; _blake2.blake2b = lambda: None",
    "no re._parser": "import re; sys.modules['re._parser'] = None",
    "another re._parser": (
        "import re, types; sys.modules['re._parser'] = types.SimpleNamespace("
        "parse=lambda source: [(types.SimpleNamespace(name='LITERAL'), 0x71)])"
    ),
    "no _json scanner": "import json, _json; del _json.make_scanner",
    "regex pickles itself": "import copyreg, regex; del copyreg.dispatch_table[type(regex.compile(''))]",
    "regex pickles objects": PICKLER + "lambda pattern: (print, (object(),))",
    "regex pickles its source": PICKLER + "lambda pattern: (regex.compile, (pattern.pattern, 0))",
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_triggers_act_and_are_logged_as_before(site, change):
    write_catalog(site.catalog_path, armed_class(1, pattern=r"alpha\s+(one|two)", mode="block"))
    agent = Agent(site.shop)
    script = f"import sys; {change}; from lessonloop.core.hook import main; main([])"
    changed = [sys.executable, "-I", "-c", script]
    assert run_hook(agent.shell_payload("alpha two"), changed).denial
    assert run_hook(agent.shell_payload("alpha three"), changed).silent
    # The cache that it left works without the change too, and the trigger has kept its fingerprint.
    assert run_hook(agent.shell_payload("alpha one"), [*changed[:3], script.replace(change, "pass")]).denial
    (site.workspace.state / "cache" / "last-good").unlink()
    (site.workspace.state / "cache" / "registry").unlink()
    assert agent.shell("alpha one").denial
    fingerprints = [firing.trigger for firing in read_firings(site.workspace)]
    assert fingerprints == fingerprints[:1] * 3


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_doctor_finds_no_fault_in_the_trigger(site, change):
    write_catalog(site.catalog_path, armed_class(1, pattern="alpha", fires="alpha", quiet="beta"))
    script = f"import sys; {change}; from lessonloop.tui.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-I", "-c", script, "doctor", "--json"], capture_output=True)
    assert b"Traceback" not in done.stderr
    assert "C-001: unverified" in done.stdout.decode() and "machine block" not in done.stdout.decode()
