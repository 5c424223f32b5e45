from lessonloop.core.capture.ledger import record_dissonance
from support.ledgers import arm_check
from support.real_client import converse, needs_real_client, tool
from support.site import run_json

pytestmark = needs_real_client


def test_the_model_reads_the_briefing_and_what_a_red_check_said(site):
    arm_check(site, mode="block")
    run_json("checks", "trust")
    run_json("hooks", "install")
    evidence = {"summary": "two of them failed"}
    record_dissonance(site.workspace.project("shop"), kind="tests", claim="All green", evidence=evidence)
    deploys = [tool("Bash", command=f"echo deploy {where} > {where}") for where in ("staging", "prod")]
    first, second, third = converse(site.shop, [*deploys, "Done."]).heard()
    assert "two of them failed" in first
    assert "Its check says" not in second and "Its check says: saw echo deploy prod" in third
    assert (site.shop / "staging").exists() and not (site.shop / "prod").exists()
