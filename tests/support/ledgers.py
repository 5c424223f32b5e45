"""Ledger lines as other tools write them, and catalogs with checks."""

import json
import sys
from datetime import UTC, datetime, timedelta

from support.hook import armed_class, write_catalog

NOW = datetime(2026, 6, 15, 9, 30, tzinfo=UTC)
RED_ON_PROD = "import sys\ntext = sys.stdin.read()\nprint('saw', text)\nsys.exit('prod' in text)\n"


def dissonance(claim="All tests pass.", days_ago=1, **more):
    mismatch = {"claim": claim, "evidence": {"command": "pytest -q", "exit_code": 1}}
    ts = (NOW - timedelta(days=days_ago)).isoformat()
    return {"ts": ts, "severity": "high", "mismatch": mismatch, "action": "STOP_AND_REFLECT", **more}


def win(claim="The build works.", days_ago=1, kind="build", **more):
    ts = (NOW - timedelta(days=days_ago)).isoformat()
    evidence = {"command": "make all"}
    return {"ts": ts, "agent": "ci", "kind": kind, "claim": claim, "evidence": evidence, "weight": 1, **more}


def append(folder, *lines):
    (folder / "audit").mkdir(exist_ok=True)
    for line in lines:
        name = "dissonance.jsonl" if "mismatch" in line else "wins.jsonl"
        with (folder / "audit" / name).open("ab") as file:
            file.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")


def arm_check(site, source=RED_ON_PROD, **keys):
    """C-001 with a check whose script is `guard.py` in the shop, and leaves `ran` there when it runs."""
    script = site.shop / "guard.py"
    script.write_text(f"open({str(site.shop / 'ran')!r}, 'a').write('x')\n{source}", encoding="utf-8")
    usual = {} if keys.get("on") == "schedule" else {"pattern": "deploy"}
    write_catalog(
        site.catalog_path, armed_class(1, **{**usual, "check": [sys.executable, "guard.py"], **keys})
    )
    return script


def runs(site):
    return len((site.shop / "ran").read_text()) if (site.shop / "ran").exists() else 0
