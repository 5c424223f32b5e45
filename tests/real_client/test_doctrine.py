"""What the real Claude Code loads of L1 and L2, and that a notice reaches the model once."""

from support.doctrine import doctrine, rules_file
from support.real_client import converse, needs_real_client
from support.site import run_json

pytestmark = needs_real_client


def test_pointers_are_always_loaded_and_references_are_not(site):
    run_json("hooks", "install")
    rules_file().parent.mkdir()
    rules_file().with_name("private.txt").write_text("ATTACHED-FILE")
    doctrine(site, "GLOBAL-POINTER holds, see @private.txt and **@./private.txt**", "--layer", "L1")
    doctrine(site, "ONLY-ON-LOOK-UP holds.")
    run_json("sort", site.append("LOCAL-POINTER holds.")[0].id, "local", "--layer", "L1")
    (site.shop / "src").mkdir()
    [here] = converse(site.shop / "src", ["Done."]).heard()
    [elsewhere] = converse(site.project("billing"), ["Done."]).heard()
    assert "GLOBAL-POINTER" in here and "LOCAL-POINTER" in here
    assert "GLOBAL-POINTER" in elsewhere and "LOCAL-POINTER" not in elsewhere
    assert "ONLY-ON-LOOK-UP" not in here and "ATTACHED-FILE" not in here


def test_a_notice_reaches_the_model_once(site):
    billing = site.project("billing")
    run_json("hooks", "install")
    doctrine(site, "NOTICED-RULE holds.", "--to", "billing")
    first, second = converse(billing, ["One.", "Two."], prompts=["Go.", "Go on."]).heard()
    assert first.count("NOTICED-RULE") == second.count("NOTICED-RULE") == 1
    assert "NOTICED-RULE" not in converse(billing, ["Done."]).heard()[0]
