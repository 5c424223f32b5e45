"""Spotting and masking credentials, before text leaves the inbox."""

import re

MASK = "***"

_NAME = r"(?:secret|token|(?:api ?|access|secret|private|account)[_-]?key|credentials?|токен\w{0,2}|секрет)"
_PASSWORD = r"(?:pass(?:word|wd|phrase)|(?<![a-z])pass(?==)|(?<=[_;])pwd|парол[ьяеи]м?)"
# A variable, a placeholder, a regex or a mask stands for a secret but is none.
_LITERAL = r"(?![$%<{\[(\\*.]|(?:none|null|true|false)\b|os\.|process\.)"
_VALUE = rf"""(?:"{_LITERAL}([^"\n]+)"|'{_LITERAL}([^'\n]+)'|{_LITERAL}([^\s"'`,;&)]+))"""
# After "password:" in prose comes a sentence. Any other plain word could be the password itself.
_PROSE = (
    r"(?!(?:an?|the|it|its|this|that|we|you|i|is|was|not|no|never|always|use|see|ask|only|if|when|and|or"
    r"|required|optional|missing|empty|wrong|invalid|incorrect|expired|str|string"
    r"|не|нет|он|его|это|в|из|и|или|если|нужен|нужно|надо|только|неверный|пустой|обязателен)"
    r"[.,;:!?)]?(?:\s|$)|[…→—–-]+(?:\s|$))"
)
_UNLIKE_A_WORD = r"""(?=["'][^"'\n]{4}|(?=[^\s\d]{0,60}\d)\S{6})"""

_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z))",
        rf"://[^\s:/@]{{0,200}}:{_LITERAL}(?!\d+/)([^\s`]{{1,200}})@(?=[\w\[])",
        rf"\b(?:bearer|authorization: *(?:basic|token)) +{_LITERAL}"
        r"(?=\S{0,60}[\d=]|\S{20})([\w.~+/=-]{8,})",
        rf"""(?:{_NAME}|{_PASSWORD})["']?=(?!=){_VALUE}""",
        rf"""{_PASSWORD}["']?[ \t]*(?::|=(?!=))[ \t]*{_PROSE}{_VALUE}""",
        rf"""{_NAME}["']?[ \t]*(?::|=(?!=))[ \t]*{_UNLIKE_A_WORD}{_VALUE}""",
        rf"--(?:password|token|api-key|secret) +(?!-){_UNLIKE_A_WORD}{_VALUE}",
        rf"\bcurl\b[^\n]{{0,300}}? (?:-u|--user) +[\"']?[^\s:]{{1,100}}:{_LITERAL}([^\s\"'`]+)",
        r"\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|pypi-AgE)[\w-]{16,})",
        r"\b((?:sk-|hf_|npm_)(?=[\w-]{0,60}\d|(?-i:[\w-]{0,60}[a-z][A-Z]))[\w-]{20,})",
        r"(?-i:\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|\d{8,10}:AA[\w-]{33}))",
        r"(?-i:(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}))",
    )
]


def mask(text: str) -> str:
    for pattern in _SECRETS:
        text = pattern.sub(_masked, text)
    return text


def _masked(found: re.Match[str]) -> str:
    start, end = found.span(found.lastindex or 0)
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]


def find_secrets(text: str) -> set[str]:
    return {found[found.lastindex or 0] for pattern in _SECRETS for found in pattern.finditer(text)}
