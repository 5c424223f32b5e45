"""The files that a command removes, lists or makes, and which of them can be lost without harm."""

from lessonloop.catalog.triggers.text import normal_path

TARGET_KINDS = ("temporary", "rebuildable", "seen", "written", "inside")
REMOVERS = ("rm", "rmdir", "rd", "del", "erase", "ri", "remove-item", "rimraf", "shred", "unlink")
_LISTERS = ("ls", "dir", "tree", "du", "get-childitem", "gci", "get-item")
_MAKERS = ("mkdir", "md", "new-item")
_CMD_PROGRAMS = ("rmdir", "rd", "del", "erase", "dir")
_NAME_FILTERS = ("-name", "-iname", "-path", "-filter", "-include")
_VALUED = (*_NAME_FILTERS, "-exclude", "--exclude", "--include", "-erroraction", "-ea", "-itemtype", "-depth")

_HOMES = ("$home", "$env:userprofile", "$env:home", "$userprofile", "%userprofile%")
_TEMPORARY_ROOTS = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/folders/")
_TEMPORARY_WORDS = ("tmp", "temp", "tmpdir", "tempdir", "mktemp", "scratch", "scratchpad")
_BUILT_FOLDERS = (
    *("node_modules", "__pycache__", ".venv", "venv", ".tox", ".nox", ".gradle", ".dart_tool", "deriveddata"),
    *(".next", ".nuxt", ".svelte-kit", ".turbo", ".vite", ".astro", ".angular", ".expo", ".docusaurus"),
    *(".output", ".build", "_build", "_site", ".terraform", ".npm", "storybook-static"),
    *(".nyc_output", "htmlcov", "test-results", "playwright-report", "zig-out"),
)
# Source folders and people's own folders have these names too, so their place counts.
_OFTEN_BUILT = (
    *("dist", "build", "target", "out", "obj", "bin", "coverage", "cache", "generated"),
    *("vendor", "deps"),
)
_HOLD_PODS = ("ios", "macos")
_HOLD_SOURCES = ("src", "lib", "components", "packages", "local", ".local", "documents", "projects", "code")
_BUILT_ENDINGS = (
    *(".pyc", ".pyo", ".o", ".class", ".egg-info", ".tsbuildinfo", ".log", ".tmp", ".orig", ".rej"),
    *(".lock", "-lock.json", "-lock.yaml", ".ds_store", ".coverage"),
)


def resolved(path: str, folder: str) -> str:
    """In the spelling of `normal_path`, with `~` for the home and `.` for the folder where the line began."""
    is_rooted = path.startswith(("$", "%"))
    first, slash, rest = normal_path(path, "" if is_rooted else folder).partition("/")
    if not (first or slash):
        return "/" if (path if path.startswith(("/", "\\")) else folder).startswith(("/", "\\")) else "."
    if first in ("$pwd", "%cd%"):
        return resolved(rest, folder)
    return ("~" if first in _HOMES else first) + slash + rest


def operands(words: list[str]) -> list[str]:
    """The paths that `rm`, `ls` and their like are given."""
    paths: list[str] = []
    for at, word in enumerate(words[1:]):
        is_switch = word.startswith("/") and len(word.strip("/").partition("/")[0]) == 1
        if word.startswith("-") or words[at].lower() in _VALUED or (is_switch and words[0] in _CMD_PROGRAMS):
            continue
        # `a/{b,c}` in a POSIX shell, and `b,c` in PowerShell.
        start, _, rest = word.partition("{") if "," in word and "}" in word else ("", "", word)
        names, _, end = rest.partition("}") if "," in word else (rest, "", "")
        paths += [start + name + end for name in names.split(",") if start + name]
    return paths


def git_targets(words: list[str]) -> list[str]:
    """The paths that git is told to clean, restore or remove; else the folder in which it works."""
    folder = "."
    if "-C" in words[2:-1]:
        at = words.index("-C", 2)
        folder, words = words[at + 1], words[:at] + words[at + 2 :]
    paths = []
    if "--" in words:
        paths = operands(words[words.index("--") :])
    elif words[1:2] in (["clean"], ["restore"]) and not {"-e", "--exclude"}.intersection(words):
        paths = operands(words[1:])
    elif words[1:2] == ["checkout"] and "." in words[-1]:
        paths = operands(words[1:])[1:] or operands(words[1:])
    elif words[1:3] == ["worktree", "remove"]:
        paths = operands(words[2:])
    return [resolved(path, folder) for path in paths] or [folder]


def listed_paths(words: list[str]) -> list[str]:
    """What a search or a listing gives to the next command, as globs. Empty for any other command."""
    lowered = [word.lower() for word in words]
    names = [words[at + 1] for at, word in enumerate(lowered[:-1]) if word in _NAME_FILTERS]
    if words[0] == "find":
        end = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
        roots, depth = words[1:end], "**/"
    elif words[0] in _LISTERS:
        roots, depth = operands(words), "**/" if "-recurse" in lowered else ""
    else:
        return []
    names = [name for listed in names for name in listed.split(",") if name] or ["*"]
    return [f"{root}/{depth}{name}" for root in roots or ["."] for name in names]


def made_paths(words: list[str]) -> list[str]:
    """The folders that it makes, or of which it makes a copy."""
    if words[0] in _MAKERS:
        return operands(words)
    if words[:3] == ["git", "worktree", "add"]:
        return [path for path in operands(words[2:]) if "/" in path]
    if words[0] in ("cp", "copy-item") and any(word.lower().startswith(("-r", "-a")) for word in words):
        return operands(words)[:-1]
    return operands(words[1:])[-1:] if words[:2] in (["git", "clone"], ["git", "init"]) else []


def folder_of(glob: str) -> str:
    """The part of a path before its first wildcard."""
    return glob.partition("*")[0].rpartition("/")[0] if "*" in glob else glob


def is_temporary(path: str) -> bool:
    """The system's whole temporary folder is not: other people's files are in it."""
    if path.startswith(_TEMPORARY_ROOTS):
        return path.removeprefix("/var").removeprefix("/private") != "/tmp/*"
    parts = path.split("/")
    if parts[0].startswith(("$", "%")):
        name = "".join(character if character.isalnum() else " " for character in parts[0])
        return any(word in _TEMPORARY_WORDS for word in name.split())
    if path in ("/tmp", "/var/tmp"):
        return False
    last_words = parts[-1].replace("_", "-").replace(".", "-").split("-")
    return "tmp" in last_words or any(part.strip("._") in _TEMPORARY_WORDS for part in parts)


def is_rebuildable(path: str) -> bool:
    parts = path.split("/")
    if any(part in _BUILT_FOLDERS or part.endswith(_BUILT_ENDINGS) for part in parts):
        return True
    if any((part[:1] == "." and part.endswith("cache")) or part.startswith("cmake-build-") for part in parts):
        return True
    for at, part in enumerate(parts):
        if part == "pods" and (at == 0 or parts[at - 1] in _HOLD_PODS):
            return True
        if part in _OFTEN_BUILT and (at == 0 or parts[at - 1] not in _HOLD_SOURCES):
            return not _is_near_the_top("/".join(parts[: at + 1]))
    return False


def is_wide(path: str, cwd: str) -> bool:
    """A whole drive, home or project, or a path that is not known. No earlier look makes it safe."""
    folder = folder_of(path)
    if folder in ("", ".") or folder.startswith(("$", "%")) or folder.rpartition("/")[2] in ("..", ".git"):
        return True
    whole = normal_path(folder, cwd)
    return _is_near_the_top(folder) or f"{normal_path(cwd)}/".startswith(f"{whole}/")


def _is_near_the_top(path: str) -> bool:
    """A home or a drive, a folder right inside one, or one of the system's folders."""
    root, *parts = path.split("/")
    if root == "~":
        return len(parts) <= 1
    if root and not root.endswith(":"):
        return False
    if parts[:1] == ["mnt"]:
        parts = parts[1:]
    if parts and len(parts[0]) == 1:
        parts = parts[1:]
    if parts[:1] in (["home"], ["users"]):
        return len(parts) <= 3
    return len(parts) <= (2 if parts[:1] in (["usr"], ["var"], ["etc"], ["root"]) else 1)


class FailedCd:
    """After `cd x;` the line goes on in the old folder if `x` is missing. After `cd x &&` it does not."""

    def __init__(self) -> None:
        self._folder = ""
        """Where the command at hand runs if a `cd` has failed. Empty if it would not run."""
        self._left = ""
        self._stops_on_error = False

    def read(self, words: list[str]) -> None:
        if words[0] in ("exit", "return", "throw"):
            self._folder = self._left = ""
        elif words[0] == "set":
            self._stops_on_error |= any(word.startswith("-e") or word == "errexit" for word in words)

    def leave(self, folder: str, *, is_sure: bool) -> None:
        self._folder = ""
        self._left = "" if is_sure or self._stops_on_error else self._left or folder

    def end_chain(self) -> None:
        self._folder = self._left

    def wiped(self, targets: list[str]) -> list[str]:
        """Only a target that names no file counts: the old folder is unlikely to have the same names."""
        paths = [resolved(path, self._folder) for path in targets] if self._folder else []
        return [path for path in paths if path.rpartition("/")[2] in ("*", ".", ".git") and is_wide(path, "")]
