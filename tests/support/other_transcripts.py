"""Writing transcripts in the shapes of Codex, Gemini CLI, Copilot CLI and OpenCode.

Each has `prompt`, `run`, `deny` (a hook stops the command), `answer`, and `save_own` for its native place.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

AT = "2026-03-02T10:00:00.000Z"
MILLISECONDS = 1772445600000


class _Lines:
    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.rows).encode())
        return path

    def next_id(self):
        return f"{self.session}-call-{len(self.rows)}"


class Codex(_Lines):
    def __init__(self, session="one", cwd="/p", **header):
        self.session, self.rows = session, []
        self.add("session_meta", id=session, cwd=str(cwd), **header)

    def add(self, kind, **payload):
        self.rows.append({"timestamp": AT, "type": kind, "payload": payload})
        return self

    def prompt(self, *texts):
        self.add("event_msg", type="task_started", turn_id=self.next_id())
        return self.add(
            "response_item", type="message", role="user", content=[{"text": each} for each in texts]
        )

    def answer(self, text):
        self.add("response_item", type="message", role="assistant", content=[{"text": text}])
        return self.add("event_msg", type="task_complete")

    def call(self, name, arguments, output, call_id=None):
        call_id = call_id or self.next_id()
        self.add(
            "response_item", type="function_call", name=name, arguments=json.dumps(arguments), call_id=call_id
        )
        return self.add("response_item", type="function_call_output", call_id=call_id, output=output)

    def custom(self, name, text, output, call_id=None, items=()):
        call_id = call_id or self.next_id()
        self.add("response_item", type="custom_tool_call", name=name, input=text, call_id=call_id)
        for item in items:
            self.add("event_msg", type="item_completed", item=item)
        return self.add("response_item", type="custom_tool_call_output", call_id=call_id, output=output)

    def script(self, text, *printed, state="completed", **more):
        return self.custom("exec", text, script_output(state, *printed), **more)

    def run(self, command, output="ok", status=0):
        return self.call("exec_command", {"cmd": command}, framed(output, f"exited with code {status}"))

    def deny(self, command, reason):
        return self.call("exec_command", {"cmd": command}, f"Command blocked by PreToolUse hook: {reason}")

    def save_own(self):
        return self.save(Path.home() / f".codex/sessions/2026/03/02/rollout-2026-{self.session}.jsonl")


def framed(output, state):
    return (
        f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess {state}\nOriginal token count: 1\nOutput:\n{output}"
    )


def script_output(state, *printed):
    texts = [each if isinstance(each, str) else json.dumps({"chunk_id": "1a", **each}) for each in printed]
    return [{"text": text} for text in [f"Script {state}\nWall time 0.1 seconds\nOutput:\n", *texts]]


class Gemini(_Lines):
    def __init__(self, session="one", cwd="/p", **header):
        self.session, self.cwd = session, str(cwd)
        self.rows = [{"sessionId": session, "projectHash": "0", **header}]

    def add(self, kind, content, **fields):
        self.rows.append({"id": self.next_id(), "timestamp": AT, "type": kind, "content": content, **fields})
        return self

    def prompt(self, text):
        return self.add("user", [{"text": text}])

    def answer(self, text):
        return self.add("gemini", text)

    def call(self, name, arguments, status="success", **response):
        """Written three times, as the client does."""
        call = {"id": self.next_id(), "name": name, "args": arguments}
        first = self.add("gemini", "Let me see.").rows[-1]
        result = [{"functionResponse": {"response": response}}]
        self.rows.append(first | {"toolCalls": [call | {"status": "scheduled"}]})
        self.rows.append(first | {"toolCalls": [call | {"status": status, "result": result}]})
        return self.add("user", result)

    def run(self, command, output="ok", status=0):
        ending = f"\nExit Code: {status}" if status else ""
        text = f"<untrusted_context>\nOutput: {output}{ending}\nProcess Group PGID: 7\n</untrusted_context>"
        return self.call("run_shell_command", {"command": command}, output=text)

    def deny(self, command, reason):
        return self.call(
            "run_shell_command", {"command": command}, "error", error=f"Tool execution blocked: {reason}"
        )

    def save_document(self, path):
        messages = list({row["id"]: row for row in self.rows[1:]}.values())
        path.write_text(json.dumps(self.rows[0] | {"messages": messages}, indent=2), encoding="utf-8")
        return path

    def save_own(self):
        folder = Path.home() / ".gemini/tmp" / Path(self.cwd).name
        path = self.save(folder / f"chats/session-2026-{self.session}.jsonl")
        (folder / ".project_root").write_text(self.cwd, encoding="utf-8")
        return path


class Copilot(_Lines):
    def __init__(self, session="one", cwd="/p"):
        self.session, self.rows = session, []
        self.add("session.start", sessionId=session, context={"cwd": str(cwd)})

    def add(self, kind, **data):
        self.rows.append({"type": kind, "data": data, "id": self.next_id(), "timestamp": AT})
        return self

    def prompt(self, text):
        return self.add("user.message", content=text)

    def answer(self, text):
        return self.add("assistant.message", content=text, toolRequests=[])

    def call(self, name, arguments, **ending):
        call_id = self.next_id()
        self.add("assistant.message", content="Let me see.", toolRequests=[{"toolCallId": call_id}])
        self.add("tool.execution_start", toolCallId=call_id, toolName=name, arguments=arguments)
        return self.add(
            "tool.execution_complete", toolCallId=call_id, success="error" not in ending, **ending
        )

    def run(self, command, output="ok", status=0):
        content = f"{output}\n<shellId: 0 completed with exit code {status}>"
        return self.call("bash", {"command": command}, result={"content": content})

    def deny(self, command, reason):
        error = {"message": f"Denied by preToolUse hook: {reason}", "code": "denied"}
        return self.call("bash", {"command": command}, error=error)

    def save_own(self):
        return self.save(Path.home() / ".copilot/session-state" / self.session / "events.jsonl")


class OpenCode:
    def __init__(self, session="one", cwd="/p", parent=None):
        self.session, self.messages = session, []
        self.info = {"id": session, "directory": str(cwd), "parentID": parent}

    def add(self, role, **part):
        name = f"{self.session}-{len(self.messages):03}"
        info = {"id": f"msg-{name}", "role": role, "time": {"created": MILLISECONDS}}
        self.messages.append(
            {"info": info, "parts": [{"id": f"prt-{name}", "callID": f"call-{name}", **part}]}
        )
        return self

    def prompt(self, text):
        return self.add("user", type="text", text=text)

    def answer(self, text):
        return self.add("assistant", type="text", text=text)

    def call(self, name, arguments, **state):
        status = "error" if "error" in state else "completed"
        return self.add(
            "assistant", type="tool", tool=name, state={"status": status, "input": arguments, **state}
        )

    def run(self, command, output="ok", status=0):
        return self.call("bash", {"command": command}, output=output, metadata={"exit": status})

    def deny(self, command, reason):
        return self.call("bash", {"command": command}, error=reason)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            json.dumps({"info": self.info, "messages": self.messages}, indent=2), encoding="utf-8"
        )
        return path

    def save_own(self):
        path = Path.home() / ".local/share/opencode/opencode.db"
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_TABLES)
            header = [self.session, self.info["parentID"], self.info["directory"]]
            database.execute("REPLACE INTO session VALUES (?, ?, ?)", header)
            for message in self.messages:
                info, (part,) = message["info"], message["parts"]
                common = [self.session, MILLISECONDS]
                database.execute(
                    "REPLACE INTO message VALUES (?, ?, ?, ?)", [info["id"], *common, json.dumps(info)]
                )
                database.execute(
                    "REPLACE INTO part VALUES (?, ?, ?, ?, ?)",
                    [part["id"], info["id"], *common, json.dumps(part)],
                )
        return path


_TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory);
CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data);
CREATE TABLE IF NOT EXISTS credential (value);
"""
