"""Rule 2: a fact about a platform, an OS or a shared tool concerns every project, so it may not be local."""

import re
from functools import lru_cache

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import fold
from lessonloop.core.store.config import Config, Setting

MORE_TERMS = Setting[list[str]](
    "platform_terms", [], "More words that mark a platform fact; `*` ends a stem."
)
IGNORED_TERMS = Setting[list[str]]("not_platform_terms", [], "Built-in words that should not mark one.")

_TERMS = """
windows, win32, linux, macos, ubuntu, debian, wsl, wsl2, posix, unix, ntfs, max_path, encoding, encodings,
utf-8, utf8, utf-16, cp1251, cp1252, cp866, windows-1251, unicode*, code page, codepage, bom, crlf,
line ending*, locale, symlink*, junction, job object, shell, shells, bash, zsh, powershell, pwsh, cmd.exe,
heredoc*, taskkill, robocopy, git, github, gitlab, hook, hooks, ollama, docker*, ssh, cron, crontab,
systemd, claude code, sudo, chmod,
виндо*, винда, винде, винды, винду, линукс*, макос*, убунт*, кодировк*, кодировок, юникод*,
кодовая страница, кодовой страниц*, перевод* строк*, окончани* строк*, симлинк*, оболочк*, шелл*, баш,
баше, баша, пауэршелл*, гит, гита, гите, гитом, гитхаб*, хук, хука, хуке, хуки, хуков, хуком, хуках,
хуками, оллам*, докер*, крон, операционн* систем*
"""
TERMS = tuple(term.strip() for term in _TERMS.split(","))


class PlatformFact(Refusal):
    def __init__(self, term: str) -> None:
        self.term = term
        super().__init__(
            f"The word “{term}” marks a fact about a platform or a shared tool, which may not stay local. "
            "Sort it as class or doctrine, or give --not-platform if the word is incidental."
        )


def platform_term(text: str, config: Config) -> str | None:
    """The first word of `text`, as written there, that marks a platform fact."""
    ignored = frozenset(map(fold, config.get(IGNORED_TERMS)))
    found = _pattern(tuple(config.get(MORE_TERMS)), ignored).finditer(text)
    return next((term[0] for term in found if fold(term[0]) not in ignored), None)


@lru_cache(maxsize=4)
def _pattern(more: tuple[str, ...], ignored: frozenset[str]) -> re.Pattern[str]:
    terms = (term for term in map(fold, (*TERMS, *more)) if term.strip("* ") and term not in ignored)
    words = "|".join(re.escape(term).replace(r"\*", r"\w*").replace("е", "[её]") for term in terms)
    return re.compile(rf"(?<!\w)(?:{words or '(?!)'})(?!\w)", re.IGNORECASE)
