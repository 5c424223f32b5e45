import json
from datetime import UTC, datetime

import pytest

from support.claims import conversation_of
from support.hook import Agent
from support.transcripts import Conversation


class Talk:
    """An agent at work in the project `shop`, with its transcript."""

    def __init__(self, site, agent=None):
        self.site = site
        self.hook = Agent(site.shop, "one", agent)
        self.rows = Conversation("one", site.shop, agent)
        self.main_path = site.root / "talks" / "one.jsonl"
        self.path = site.root / f"talks/one/subagents/agent-{agent}.jsonl" if agent else self.main_path

    def do(self, *steps):
        self.rows.common["timestamp"] = datetime.now(UTC).isoformat()
        conversation_of(steps, self.rows).save(self.path)
        return self

    def stop(self, answer, **fields):
        """The answer reaches the file only after the hook has run."""
        reply = self.hook.stop(answer, transcript_path=str(self.main_path), **fields)
        self.rows.answer(answer).save(self.path)
        return reply.denial

    def ledger(self, name):
        path = self.site.shop / "audit" / f"{name}.jsonl"
        return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


@pytest.fixture
def talk(site):
    return Talk(site)


@pytest.fixture
def subagent(site):
    return Talk(site, "a7")
