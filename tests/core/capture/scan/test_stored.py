"""Clients delete old transcripts, so what a scan has stored of them must open in every later release.

If a test here fails after a change of format, make the code read the old form too. Never make the file anew.
"""

import json
import sqlite3
from contextlib import closing

from lessonloop.core.capture.scan.run import scan
from lessonloop.core.store.scanned import folder_of, make_private_file, stored_findings
from support.past import ERROR, RIGHT, WRONG, own_history
from support.site import FIXTURES, run_json
from support.transcripts import Conversation


def test_the_first_stored_format_gives_its_findings_without_the_transcripts(site):
    make_private_file(path := folder_of(site.workspace) / "transcripts.db")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FIXTURES / "scan" / "first-format.sql").read_text("utf-8"))
    found = {each["kind"]: each for each in run_json("scan")}
    failure, correction = found["failure"], found["correction"]
    assert (failure["project"], failure["fix"]) == ("shop", RIGHT)
    assert failure["calls"] == ["talk1-5", "talk2-5", "talk3-5"]
    assert (failure["examples"][0]["text"], failure["examples"][0]["output"]) == (WRONG, ERROR)
    assert (failure["source"]["file"], failure["source"]["line"]) == ("CLAUDE.md", 3)
    assert (failure["first_seen"][:10], failure["last_seen"][:10]) == ("2026-03-01", "2026-03-03")
    assert (correction["conversations"], correction["examples"][0]["text"]) == (3, "Spaces, not tabs!")


def as_from_an_earlier_release(site):
    folder = folder_of(site.workspace)
    with closing(sqlite3.connect(folder / "transcripts.db")) as connection, connection:
        connection.execute("UPDATE parts SET version = 'earlier'")
    results = json.loads((folder / "findings.json").read_bytes())
    (folder / "findings.json").write_text(json.dumps(results | {"basis": "other code"}))


def test_a_new_format_reads_again_what_exists_and_keeps_the_rest(site):
    deleted, *_ = own_history(site.shop)
    run_json("scan")
    deleted.unlink()
    as_from_an_earlier_release(site)
    report = scan(site.workspace)
    assert (report.read, [each.conversations for each in report.findings]) == (3, [4])


def test_scanning_one_path_in_a_new_format_keeps_the_other_projects(site, tmp_path):
    own_history(site.shop)
    (earlier,) = run_json("scan")
    as_from_an_earlier_release(site)
    run_json("scan", Conversation("other", tmp_path).prompt("Go").run("ls").save(tmp_path / "other.jsonl"))
    assert [each.id for each in stored_findings(site.workspace)] == [earlier["id"]]
    assert run_json("scan") == [earlier]
