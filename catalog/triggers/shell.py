"""What a command line runs, as against what it only mentions."""

from lessonloop.catalog.triggers.shell_syntax import Budget, Command, Piece, Script, word_text
from lessonloop.catalog.triggers.text import word_set

SHELLS = word_set("bash sh zsh dash ksh fish su pwsh powershell cmd")
INTERPRETERS = word_set("python py node perl ruby php deno bun")
_RUN_ANY_ARGUMENT = word_set("eval ssh watch wsl trap parallel foreach iex invoke-expression")
DATABASES = word_set(
    "psql mysql mariadb sqlite sqlcmd invoke-sqlcmd duckdb mongosh mongo redis-cli clickhouse-client"
)
_SEARCHERS = word_set("grep egrep fgrep rg ag ack findstr select-string")
_PRINTERS = word_set("echo printf lessonloop")
_READERS = word_set("cat head tail less more bat nl sed type get-content gc")
_CALLS_A_SHELL = word_set("system popen run call check_call check_output exec execsync")
_CODE_FLAGS = word_set("-e --eval -command --command /c /k")
_MESSAGE_FLAGS = word_set("-m -am --message --title --body --grep")
_HARMLESS_TARGETS = word_set("1 2 /dev/null $null nul")
_DEEPEST = 6
_LONGEST_WRAPPER = 20
_LONGEST_PIPELINE = 8


def program_of(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe").rstrip("0123456789.")


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def arguments_of(command: Command) -> list[str]:
    """From the program's name on."""
    words = [word_text(word) for word in command.words]
    return words[next((at for at, word in enumerate(words) if not is_assignment(word)), len(words)) :]


def is_code_flag(word: str) -> bool:
    short = word.startswith("-") and len(word) < 6 and word[1:].isalpha() and word.endswith("c")
    return short or word.lower() in _CODE_FLAGS


def calls_a_shell(word: list[Piece], line: str) -> bool:
    """In an interpreter's script, `os.system("...")` and its like run their text."""
    is_call = bool(word) and line.startswith("(", word[-1].end)
    return is_call and word_text(word).rpartition(".")[2].lower() in _CALLS_A_SHELL


def _is_mention(text: str, role: str) -> bool:
    """Several words in quotes are prose or data, unless they are a path. So is an option searched for."""
    if role == "message" or (role == "sought" and text.startswith("-")):
        return True
    is_path = text.startswith(("/", "~/", "./", "../", ".\\", "$HOME/")) or text[1:3] in (":\\", ":/")
    words = text.split(None, 4)
    if 1 < len(words) < 4 and " -" not in text:
        is_path = is_path or "." in words[-1].replace("\\", "/").partition("/")[2]
    return len(words) > 1 and ("\n" in text or not is_path)


def _input_role(command: Command | None) -> str:
    """What becomes of the text that `command` reads: it is run as `code`, as a `query`, or is `data`."""
    for _ in range(_LONGEST_PIPELINE):
        if command is None:
            break
        words = arguments_of(command)
        programs = [program_of(word) for word in words]
        if programs and programs[0] not in _SEARCHERS | _PRINTERS | _READERS:
            if DATABASES.intersection(programs):
                return "query"
            for at, program in enumerate(programs[:_LONGEST_WRAPPER]):
                rest = words[at + 1 :]
                no_script = "-" in rest or "-s" in rest or all(w[:1] == "-" or w.isdigit() for w in rest)
                if program in _RUN_ANY_ARGUMENT or (program in SHELLS | INTERPRETERS and no_script):
                    return "code"
        command = command.piped_to
    return "data"


class CommandLine:
    """
    texts  what patterns search: the line without its mentions (quoted prose, heredoc bodies, comments),
           then each script that it hands to a shell or an interpreter
    """

    def __init__(
        self, line: str, powershell: bool = False, depth: int = 0, budget: Budget | None = None
    ) -> None:
        self._script = Script(line, powershell, budget)
        self._depth = depth
        self._edits = [(comment.start, comment.end, "") for comment in self._script.comments]
        self.texts = [""]
        caller: list[Piece] = []
        for command in self._script.commands:
            self._strip_mentions(command, calls_a_shell(caller, line))
            caller = command.words[-1] if command.words else []
        parts, at = [], 0
        for start, end, replacement in sorted(self._edits):
            parts += [line[at:start], replacement]
            at = end
        self.texts[0] = "".join(parts) + line[at:]

    def is_own(self) -> bool:
        """Whether this is one `lessonloop` command that runs nothing else and redirects into no file."""
        if len(self._script.commands) != 1 or len(self.texts) > 1 or not self._script.understood:
            return False
        command = self._script.commands[0]
        words = arguments_of(command)
        if words[:2] in (["uv", "run"], ["pipx", "run"], ["poetry", "run"]):
            words = words[2:]
        writes = any(
            ">" in operator and word_text(target).lower() not in _HARMLESS_TARGETS
            for operator, target in command.redirects
        )
        return bool(words) and program_of(words[0]) == "lessonloop" and not writes

    def files_read(self) -> list[str]:
        """The files that `cat` and its like print."""
        files = []
        for command in self._script.commands:
            words = arguments_of(command)
            if words and program_of(words[0]) in _READERS and not any(w.startswith("-i") for w in words):
                files += [word for word in words[1:] if word[:1] != "-" and ("." in word or "/" in word)]
        return files

    def changes_folder(self) -> bool:
        return any(arguments_of(command)[:1] in (["cd"], ["pushd"]) for command in self._script.commands)

    def _strip_mentions(self, command: Command, is_code: bool) -> None:
        first = program_of((arguments_of(command) or [""])[0])
        only_talks = first in _SEARCHERS or first in _PRINTERS
        role = _input_role(command.piped_to) if first in _PRINTERS else "code" if is_code else "data"
        takes_code, previous = False, ""
        for word in command.words:
            text = word_text(word)
            word_role = role
            if takes_code and is_code_flag(previous):
                word_role = "code"
            elif role == "data" and (first in _SEARCHERS or previous in _MESSAGE_FLAGS):
                word_role = "sought" if first in _SEARCHERS else "message"
            self._strip(word, word_role)
            if not only_talks and text != "--":
                program, previous = program_of(text), text
                takes_code = takes_code or program in SHELLS or program in INTERPRETERS
                role = "query" if program in DATABASES else "code" if program in _RUN_ANY_ARGUMENT else role
        for operator, target in command.redirects:
            self._strip(target, _input_role(command) if operator == "<<<" else "query")
        if command.heredocs:
            self._strip(command.heredocs, _input_role(command))

    def _strip(self, pieces: list[Piece], role: str) -> None:
        for piece in pieces:
            if piece.kind == "bare":
                continue
            if piece.kind == "script":
                shown = f"$({self._run(piece.text)})"
            elif role == "code":
                shown = self._enclosed(piece, self._run(self._unescaped(piece)))
            elif role == "query":
                for script in piece.inner:
                    self._run(script.text)
                continue
            elif piece.kind == "heredoc" or piece.inner or _is_mention(piece.text, role):
                shown = self._enclosed(piece, " ".join(f"$({self._run(s.text)})" for s in piece.inner))
            elif piece.text.startswith("-"):
                shown = piece.text
            else:
                continue
            self._edits.append((piece.start, piece.end, shown))

    def _enclosed(self, piece: Piece, text: str) -> str:
        quote = self._script.line[piece.start] if piece.kind == "quoted" else ""
        return quote + text + quote

    def _unescaped(self, piece: Piece) -> str:
        return piece.text.replace('\\"', '"') if self._script.line[piece.start] == '"' else piece.text

    def _run(self, script: str) -> str:
        """Adds a script that the line runs to `texts`, and gives it without its own mentions."""
        outer, texts = self._script, [script]
        if outer.understood and self._depth < _DEEPEST:
            texts = CommandLine(script, outer.powershell, self._depth + 1, outer.budget).texts
        self.texts += texts
        return texts[0]
