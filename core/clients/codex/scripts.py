"""The scripts with which Codex calls its tools, and which calls one makes.

A script is JavaScript, such as `text(await tools.exec_command({cmd: "ls"}))`. It is read, never run.
"""

import json
import re
from contextlib import suppress

from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.tools import string

SCRIPT = "exec"
"""The tool that runs one."""

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|[\w$.]+|\S", re.DOTALL)
_FIELD = r"""\s*"?(\w+)"?\s*:\s*("(?:[^"\\\n]++|\\.)*+"|\d+|true|false)\s*,?"""
_PLAIN_FIELD = re.compile(_FIELD)
_ONE_PLAIN_CALL = re.compile(
    rf"[\w\s=(]*?\btools\.(?P<tool>\w+)\(\{{(?P<fields>(?:{_FIELD})*+)\s*\}}\)(?P<rest>.*)", re.DOTALL
)
"""Most scripts are such, and one match is much quicker than reading them word by word."""
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_BOOLEANS = {"true": True, "false": False}
_QUOTES = "\"'`"
_DEEPEST = 20


def calls_in(script: str) -> list[tuple[str, object]]:
    """Each tool's name and argument. A value that is computed when the script runs is None."""
    if (plain := _ONE_PLAIN_CALL.fullmatch(script)) and "tools." not in plain["rest"]:
        with suppress(ValueError):
            fields = _PLAIN_FIELD.findall(plain["fields"])
            return [(plain["tool"], {name: _plain_value(text) for name, text in fields})]
    reader = _Reader([token for token in _TOKEN.findall(script) if not token.startswith("//")])
    calls: list[tuple[str, object]] = []
    while token := reader.take():
        if token in ("const", "let", "var") and reader.peek(1) == "=":
            name, _ = reader.take(), reader.take()
            if reader.peek()[:1] in _QUOTES or (
                reader.peek() == "[" and not reader.peek(1).startswith("tools.")
            ):
                reader.constants[name] = reader.value()
        elif token.startswith("tools.") and reader.peek() == "(":
            reader.take()
            calls += reader.repeated(token.removeprefix("tools."), reader.value())
    return calls


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[1], found[1]), text)


def _plain_value(text: str) -> object:
    """A number stays as it is written, since it is only ever an id to us."""
    if text[0] != '"':
        return _BOOLEANS.get(text, text)
    return json.loads(text, strict=False) if "\\" in text else text[1:-1]


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens, self._at = tokens, 0
        self.constants: dict[str, object] = dict(_BOOLEANS)

    def peek(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else ""

    def take(self) -> str:
        self._at += 1
        return self.peek(-1)

    def repeated(self, tool: str, argument: object) -> list[tuple[str, object]]:
        """A command that is a variable stands in a loop over the latest list of commands."""
        if isinstance(argument, dict) and argument.get("cmd", "") is None:
            for values in reversed(self.constants.values()):
                if isinstance(values, list) and values and all(isinstance(each, str) for each in values):
                    return [(tool, argument | {"cmd": command}) for command in values]
        return [(tool, argument)]

    def value(self, depth: int = 0) -> object:
        token = self.take()
        if token in ("{", "[") and depth < _DEEPEST:
            return self._object(depth + 1) if token == "{" else self._list(depth + 1)
        if len(token) > 1 and token[0] in _QUOTES:
            text = self._string(token)
            while self.peek() == "+":
                self.take()
                text += "…" if depth >= _DEEPEST else string(self.value(depth + 1)) or "…"
            return text
        if token == "String.raw":
            return self.take()[1:-1]
        return token if token.isdecimal() else self.constants.get(token)

    def _string(self, token: str) -> str:
        if token[0] == '"':
            with suppress(ValueError):
                return string(json.loads(token))
        text = unescaped(token[1:-1])
        if token[0] == "`":
            return re.sub(
                r"\$\{(\w+)\}", lambda found: string(self.constants.get(found[1])) or found[0], text
            )
        return text

    def _object(self, depth: int) -> Row:
        fields: Row = {}
        while (name := self.take().strip(_QUOTES)) not in ("}", ""):
            if self.peek() == ":":
                self.take()
                fields[name] = self.value(depth)
            else:
                fields[name] = self.constants.get(name)
            self._skip_item()
        return fields

    def _list(self, depth: int) -> list[object]:
        values = []
        while self.peek() not in ("]", "}", ")", ""):
            values.append(self.value(depth))
            self._skip_item()
        self.take()
        return values

    def _skip_item(self) -> None:
        """Moves past the next comma, or up to the bracket that closes the list."""
        depth = 0
        while (token := self.peek()) and (depth or token not in ("]", "}", ")")):
            self.take()
            if token == "," and not depth:
                return
            depth += (token in ("[", "{", "(")) - (token in ("]", "}", ")"))
