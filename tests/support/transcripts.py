"""Writing transcripts in Claude Code's shape."""

import json


class Conversation:
    def __init__(self, session="one", cwd="/p", agent=None):
        self.common = {"sessionId": session, "cwd": str(cwd), "isSidechain": bool(agent), "agentId": agent}
        self.rows = []

    def add(self, kind, content, message=(), **fields):
        uuid = f"{self.common['sessionId']}-{self.common['agentId']}-{len(self.rows)}"
        message = {"id": uuid, "content": content, **dict(message)}
        self.rows.append({"type": kind, "uuid": uuid, "message": message, **self.common, **fields})
        return self

    def prompt(self, text, **fields):
        return self.add("user", text, **fields)

    def answer(self, text, stop_reason="end_turn"):
        return self.add("assistant", [{"type": "text", "text": text}], {"stop_reason": stop_reason})

    def call(self, tool, tool_input, output="ok", is_error=False, **fields):
        call_id = f"call-{len(self.rows)}"
        self.add("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": tool_input}])
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": is_error}
        return self.add("user", [result], **fields)

    def run(self, command, output="ok", **fields):
        return self.call("Bash", {"command": command}, output, **fields)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.rows).encode())
        return path
