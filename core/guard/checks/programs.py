"""What a check's argv means in one folder: the program that starts, and the scripts that it would run."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.processes import find, searched

SCRIPT_LIMIT = 256 * 2**20

_INTERPRETER = re.compile(
    r"(?:py|python|pypy|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|rscript|(?:ba|da|z|k|fi)?sh|pwsh|powershell)"
    r"[\d.]*w?"
)
_INLINE = re.compile(r"-[a-z]{0,3}c|--eval|-command", re.IGNORECASE)
_MODULE = re.compile(r"-[bBdEiIOPqRsSuvx]*m.*")
# Python's -m, and make's -C and -f, may follow other letters and have their value attached.
_JOINED = re.compile(r"-[a-zA-Z]*?([mCf])(.*)")
_SCRIPT_NAME = re.compile(
    r".\.(?:py[wz]?|(?:ba|z|k)?sh|fish|ps1|bat|cmd|[cm]?[jt]s|rb|pl|php|lua|r|awk|go|java|jar|mk)$",
    re.IGNORECASE,
)
_TAKE_A_SCRIPT = ("make", "awk", "gawk", "sed", "jq", "just")
_IMPLIED = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "tox": ("tox.ini",),
    "nox": ("noxfile.py",),
    "rake": ("Rakefile",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}
_PIECE = re.compile(r""""([^"]+)"|'([^']+)'|([^\s"'`;&|<>()=,]+)""")


class Missing(Refusal):
    """The program or its script is not there, or cannot be read."""


class Program(NamedTuple):
    argv: list[str]
    """Its first word is a full path."""
    folder: str
    search_path: str
    scripts: dict[str, str]
    """The SHA-256 of each, by its path: a relative one for a file in `folder`."""

    @property
    def pins_a_script(self) -> bool:
        """A project's own `python`, or a shim for one, is pinned too, but is not the check's code."""
        return not all(map(_is_interpreter, self.scripts))

    def seal(self, *more: str) -> str:
        """The same in two folders only if the same command would run the same scripts."""
        words = [within(self.argv[0], self.folder), *self.argv[1:]]
        return hashlib.sha256(ascii((words, sorted(self.scripts.items()), more)).encode()).hexdigest()


def resolve(written: list[str], folder: str, references: str, search_path: str) -> Program:
    """A relative script is looked for in `folder`, then beside the catalog. Raises Missing."""
    argv = [os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word for word in written]
    search = searched(search_path)
    is_named = not os.path.dirname(argv[0])
    start = find(argv[0], search if is_named else [folder, references])
    if start is None:
        raise Missing(f"{written[0]} is not {'on PATH' if is_named else 'there'}")
    # An upgrade of Python or git is no change of script. What git can bring always counts.
    travels = any(not os.path.isabs(within(os.path.realpath(start), each)) for each in (folder, references))
    is_installed = (is_named or _is_interpreter(start)) and _is_binary(start)
    paths = [] if is_installed and not travels else [start]
    if at := _script_place(argv, folder):
        if not (found := _existing(argv[at], _folders(_words(argv[1:at]), folder))):
            argv[at] = os.path.join(references, argv[at])
            found = _existing(argv[at], [folder])
        if not found:
            raise Missing(f"{written[at]} is not there")
        paths += (path for script in found for path in _entry_points(script))
    paths += _other_scripts(argv, folder, search)
    scripts = {within(path, folder): _sum(path) for path in paths if os.path.isfile(path)}
    return Program([start, *argv[1:]], folder, os.pathsep.join(search), scripts)


def _name(word: str) -> str:
    return os.path.basename(word).lower().removesuffix(".exe").removesuffix(".cmd")


def _is_interpreter(word: str) -> bool:
    return bool(_INTERPRETER.fullmatch(_name(word)))


def _takes_no_file(interpreter: str, option: str) -> bool:
    is_module = _name(interpreter).startswith("py") and _MODULE.fullmatch(option)
    return bool(is_module or _INLINE.fullmatch(option))


def _script_place(argv: list[str], folder: str) -> int | None:
    """Where the file that an interpreter is given stands, whatever its name."""
    first = next((at for at, word in enumerate(argv) if _is_interpreter(word)), len(argv))
    folders = _folders(_words(argv[1:first]), folder)
    for at, word in enumerate(argv[first + 1 :], first + 1):
        if _takes_no_file(argv[first], word):
            break
        is_name = _SCRIPT_NAME.search(word) and (os.path.isabs(word) or not re.search(r"[\s'\"(]", word))
        if not word.startswith("-") and (is_name or _existing(word, folders)):
            return at
    return None


def _other_scripts(argv: list[str], folder: str, search: list[str]) -> Iterator[str]:
    """Files that may be code: named anywhere, inline shell included, or implied, as a Makefile is."""
    words = [argv[0], *_words(argv[1:])]
    folders = _folders(words[1:], folder)
    takes_a_script = any(_name(word) in _TAKE_A_SCRIPT for word in words)
    interpreter = ""  # One that still waits for its file.
    for previous, word in pairwise(words):
        if _is_interpreter(previous):
            interpreter = previous
        elif interpreter and (_takes_no_file(interpreter, previous) or _existing(previous, folders)):
            interpreter = ""
        is_run = (
            interpreter or previous in (".", "source") or (takes_a_script and previous in ("-f", "--file"))
        )
        for path in () if _is_interpreter(word) else _existing(word, folders):
            if is_run or _SCRIPT_NAME.search(word) or _head(path).startswith((b"#!", b"\x7fELF")):
                yield from _entry_points(path)
        if previous == "-m":
            yield from (path for name in _module_files(word) for path in _existing(name, folders))
        if word.isprintable() and not os.path.dirname(word) and (named := find(word, search)):
            yield from [named] if _head(named).startswith(b"#!") else []
    for word in words:
        yield from (path for name in _IMPLIED.get(_name(word), ()) for path in _existing(name, folders))


def _words(texts: Iterable[str]) -> Iterator[str]:
    """In order, each text whole and then in every piece that a shell or an option parser may make of it."""
    for text in texts:
        yield text
        pieces = ["".join(groups) for groups in _PIECE.findall(text)]
        if pieces != [text]:
            yield from _words(pieces)
        elif (joined := _JOINED.fullmatch(text)) and len(text) > 2:
            yield from filter(None, (f"-{joined[1]}", joined[2]))


def _folders(words: Iterable[str], folder: str) -> list[str]:
    """Each tool has its own way to change folder, so any folder that is named may become the working one."""
    folders = {os.path.realpath(folder): folder}
    for word in words:
        for path in filter(os.path.isdir, _existing(word, folders.values())):
            folders.setdefault(os.path.realpath(path), path)
    return list(folders.values())


def _existing(name: str, folders: Iterable[str]) -> list[str]:
    name = os.path.expanduser(name)
    return [path for folder in folders if os.path.exists(path := os.path.join(folder, name))]


def _entry_points(script: str) -> list[str]:
    return [script, os.path.join(script, "__main__.py"), os.path.join(script, "index.js")]


def _module_files(module: str) -> Iterator[str]:
    path = ""
    for name in module.split("."):
        path = os.path.join(path, name)
        yield os.path.join(path, "__init__.py")
    yield from (f"{path}.py", os.path.join(path, "__main__.py"))


def within(path: str, folder: str) -> str:
    path, root = os.path.normpath(path), os.path.join(os.path.normpath(folder), "")
    return path[len(root) :] if os.path.normcase(path).startswith(os.path.normcase(root)) else path


def _is_binary(path: str) -> bool:
    # The Microsoft Store's `python.exe` is an alias, which has no size and cannot be read.
    return b"\0" in _head(path) or (path.lower().endswith(".exe") and not os.path.getsize(path))


def _head(path: str) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            head = file.read(1024)
    except OSError:
        return b""
    # A script may carry a binary payload, and a UTF-16 one is full of NULs.
    return head[:2] if head.startswith((b"#!", b"\xff\xfe")) else head


def _sum(path: str) -> str:
    try:
        if os.path.getsize(path) > SCRIPT_LIMIT:
            raise Missing(f"{path} is larger than the limit of {SCRIPT_LIMIT // 2**20} MB")
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Missing(f"{path} cannot be read ({error.strerror})") from None
