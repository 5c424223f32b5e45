"""The simple commands that a line runs, each in one spelling, so that a trigger can judge it on its own."""

from lessonloop.catalog.triggers.shell import (
    DATABASES,
    INTERPRETERS,
    SHELLS,
    calls_a_shell,
    is_assignment,
    is_code_flag,
    program_of,
)
from lessonloop.catalog.triggers.shell_programs import (
    RUN_ELSEWHERE,
    inline_code,
    program_name,
    with_verb_first,
    wrapped_command,
)
from lessonloop.catalog.triggers.shell_syntax import Budget, Command, Piece, Script, word_text
from lessonloop.catalog.triggers.shell_targets import (
    REMOVERS,
    FailedCd,
    folder_of,
    git_targets,
    listed_paths,
    made_paths,
    operands,
    resolved,
)

SPACE = "␣"
"""Stands for the white space inside one word, so that a message cannot pass for options."""

_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "export", "local", "readonly", "set")
_CHANGE_FOLDER = ("cd", "pushd", "chdir", "set-location", "push-location", "sl")
_JOIN_THEIR_WORDS = ("ssh", "watch")
_RUN_THEIR_ARGUMENTS = ("eval", "iex", "invoke-expression")
_FOUND_FILE = ("{}", "$_", "$_.fullname")
_UNKNOWN = "$unknown"
_DEEPEST = 8
_MOST_VALUES = 20
_LONGEST_VALUE = 2_000


class SimpleCommand:
    """
    text     the program's name, its verbs, then its other words, with one space between them
    targets  the paths that it removes or restores; for any other command, the folder in which it works
    made     the paths that hold only the agent's own files once it has run
    listed   the folders whose contents it shows
    environment  each `NAME=value` that the line sets for it
    """

    __slots__ = ("environment", "listed", "made", "targets", "text")

    def __init__(
        self, text: str, environment: list[str], targets: list[str], made: list[str], listed: list[str]
    ) -> None:
        self.text = text
        self.environment = environment
        self.targets = targets
        self.made = made
        self.listed = listed


def simple_commands(line: str, powershell: bool = False) -> list[SimpleCommand]:
    """In order. `sudo rm x` gives both itself and `rm x`."""
    shell = _Shell([], Budget(), powershell, ".", {}, 0)
    shell.run(line, {})
    return shell.found


class _Input:
    """What a command reads from a pipe or a heredoc: as text, and as the paths that a search has found."""

    __slots__ = ("paths", "text")

    def __init__(self, text: str = "", paths: list[str] | None = None) -> None:
        self.text = text
        self.paths = paths or []


class _Shell:
    """Follows one script as far as the text tells: its variables, and its changes of folder."""

    def __init__(
        self,
        found: list[SimpleCommand],
        budget: Budget,
        powershell: bool,
        folder: str,
        variables: dict[str, list[str]],
        depth: int,
    ) -> None:
        self.found = found
        self._budget = budget
        self._powershell = powershell
        self._folder = folder
        self._variables = variables
        self._depth = depth
        self._environment: dict[str, str] = {}
        """Of the command at hand."""
        self._failed_cd = FailedCd()

    def run(self, line: str, environment: dict[str, str]) -> None:
        start, piped = self._folder, _Input()
        scopes = [(self._folder, environment)]
        brackets: tuple[int, ...] = ()
        for command in Script(line, self._powershell, self._budget, groups=self._powershell).commands:
            # A `cd` or an `export` in round brackets ends with them.
            shared = sum(a == b for a, b in zip(brackets, command.brackets, strict=False))
            scopes = scopes[: shared + 1] + [scopes[shared]] * (len(command.brackets) - shared)
            brackets, (self._folder, exported) = command.brackets, scopes[-1]
            self._environment = exported
            given = _Input(self._text_given_to(command) or piped.text, piped.paths)
            for typed in self._statements(command, line):
                exported = _exported_after(typed, exported)
                self._failed_cd.read(typed)
                if rest := self._without_assignments(typed):
                    self._environment = _with_assignments(exported, typed[: -len(rest)])
                    words = _named(rest)
                    self._change_folder(words, start)
                    given = self._add(words, given, 0)
            if not (command.guards_next or command.piped_to):
                self._failed_cd.end_chain()
            scopes[-1], piped = (self._folder, exported), given if command.piped_to else _Input()

    def _change_folder(self, words: list[str], start: str) -> None:
        if words[0] in ("popd", "pop-location") or words == ["cd", "-"]:
            self._folder = start
        elif words[0] in _CHANGE_FOLDER:
            left, self._folder = (
                self._folder,
                resolved([*operands(["dir", *words[1:]]), "~"][0], self._folder),
            )
            made = (path for each in self.found[-_MOST_VALUES:] for path in each.made)
            self._failed_cd.leave(left, is_sure=self._folder == "$mktemp" or self._folder in made)

    def _run_inner(self, script: str, powershell: bool) -> None:
        if self._depth < _DEEPEST and self._budget.steps > 0:
            variables = dict(self._variables)
            shell = _Shell(self.found, self._budget, powershell, self._folder, variables, self._depth + 1)
            shell.run(script, self._environment)

    def _text_given_to(self, command: Command) -> str:
        for piece in [piece for word in command.words for piece in word] + command.heredocs:
            for script in [piece] if piece.kind == "script" else piece.inner:
                self._run_inner(script.text, self._powershell)
        for method, arguments in zip(command.words, command.words[1:], strict=False):
            if word_text(method).lower().endswith("io.directory]::delete"):
                path, _, recursive = word_text(arguments).rpartition(",")
                if recursive.strip().lower() == "$true":
                    self._run_inner(f"Remove-Item -Recurse {path}", powershell=True)
        strings = [word_text(word) for operator, word in command.redirects if operator == "<<<"]
        return "\n".join([*strings, *(piece.text for piece in command.heredocs)])

    def _statements(self, command: Command, line: str) -> list[list[str]]:
        """Curly brackets part one command from the next."""
        blocks: list[list[str]] = [[]]
        for word in filter(None, command.words):
            text = word_text(word)
            if text.isdigit() and line.startswith((">", "<"), word[-1].end):
                continue  # The 2 of `2>file`.
            if text.startswith("{") and word[0].kind == "bare" and "}" not in text:
                blocks.append([text[1:]] if text[1:] else [])
            elif word[-1].text == "}" and word[-1].kind == "bare" and text.count("}") > text.count("{"):
                blocks[-1] += self._expanded(word[:-1]) if word[:-1] else []
                blocks.append([])
            else:
                blocks[-1] += self._expanded(word)
        return [words for words in blocks if words]

    def _without_assignments(self, words: list[str]) -> list[str]:
        if words[:1] == ["for"] and words[2:3] == ["in"]:
            self._variables[words[1].lower()] = words[3 : 3 + _MOST_VALUES]
            return []
        if words[1:2] == ["="] and words[0].startswith("$"):
            self._variables[words[0][1:].lower()] = [_value_of(words[2:])]
            return words[2:]
        if [word.lower() for word in words[:2]] == ["if", "exist"]:
            words = words[3:]
        elif words[:1] == ["for"] and "do" in words:
            words = words[words.index("do") :]
        for at, word in enumerate(words):
            if is_assignment(word.removeprefix("$")):
                name, _, value = word.removeprefix("$").partition("=")
                self._variables[name.lower()] = [value]
            elif word not in _KEYWORDS:
                return words[at:]
        return []

    def _expanded(self, word: list[Piece]) -> list[str]:
        """With the values of the variables that this line has set. A loop's variable gives several words."""
        text = ""
        for piece in word:
            part = f"$({piece.text})" if piece.kind == "script" else piece.text
            for script in [piece] if piece.kind == "script" else piece.inner[:_MOST_VALUES]:
                part = part.replace(f"$({script.text})", _output_of(script.text))
            text += part
        if "$" not in text or len(text) > _LONGEST_VALUE:
            return [text]
        first, *references = text.split("$")
        texts = [first]
        for reference in references:
            name, rest = _variable_at(reference)
            values = self._variables.get(name.lower()) or [f"${name}"]
            texts = [(begun + value + rest)[:_LONGEST_VALUE] for begun in texts for value in values]
            del texts[_MOST_VALUES:]
        return texts

    def _add(self, words: list[str], given: _Input, wrappers: int) -> _Input:
        """Adds the command and those that it runs, and gives what it passes down a pipe."""
        ordered, program = with_verb_first(words), program_of(words[0])
        found = listed_paths(words)
        if program == "xargs" and not given.paths:
            given = _Input(given.text, [f"{_UNKNOWN}/**"])
        if program in REMOVERS:
            named = [path for path in operands(words) if path.lower() not in _FOUND_FILE]
            ordered = ordered if named else ordered + given.paths
            targets = named or given.paths or [_UNKNOWN]
        elif program == "find" and "-delete" in words:
            targets = found
        elif program in ("rsync", "robocopy"):
            targets = (operands(words)[-1:] if program == "rsync" else operands(words)[1:2]) or [_UNKNOWN]
        else:
            targets = git_targets(ordered) if program == "git" else ["."]
        if program in DATABASES:
            text = " ".join(" ".join([*ordered, given.text]).split())
        else:
            text = " ".join([SPACE.join(word.split()) for word in ordered])
        made = made_paths(ordered) + (targets if program in REMOVERS else [])
        paths = (targets, made, list(map(folder_of, found)))
        environment = [f"{name}={value}" for name, value in self._environment.items()]
        added = SimpleCommand(
            text, environment, *([resolved(p, self._folder) for p in each] for each in paths)
        )
        if program in REMOVERS or (program == "find" and "-delete" in words):
            added.targets += [path for path in self._failed_cd.wiped(targets) if path not in added.targets]
        self.found.append(added)
        output = _Input(
            " ".join(words[1:]) if program in ("echo", "printf") else given.text, found or given.paths
        )
        inner = _executed_by_find(words) if program == "find" else wrapped_command(words)
        if inner:
            inherited = {} if program in RUN_ELSEWHERE else self._environment
            self._environment = _with_assignments(inherited, words[: -len(inner)])
        if inner and (program in _JOIN_THEIR_WORDS or inner[0].count(" ") > 1):
            self._run_inner(" ".join(inner), powershell=False)
        elif inner and wrappers < _DEEPEST:
            return self._add(_named(inner), output, wrappers + 1)
        else:
            self._run_script_of(words, given.text)
        return output

    def _run_script_of(self, words: list[str], given: str) -> None:
        program = program_of(words[0])
        if program in _RUN_THEIR_ARGUMENTS or words[:3] == ["git", "submodule", "foreach"]:
            arguments = words[3:] if program == "git" else words[1:]
            self._run_inner(" ".join(arguments).removeprefix("--recursive") or given, self._powershell)
        elif program == "trap":
            self._run_inner(" ".join(words[1:2]), self._powershell)
        elif program in SHELLS or program == "ssh":
            # The escapes of cmd are nearer to PowerShell's than to those of a POSIX shell.
            on_windows = program in ("cmd", "pwsh", "powershell")
            flags = [at for at, word in enumerate(words) if is_code_flag(word.replace("//", "/"))]
            script = [word for word in words[flags[0] + 1 :] if word != "--"] if flags else [given]
            if program == "powershell" and not (flags or given):
                script = words[-1:]
            self._run_inner(" ".join(script if on_windows else script[:1]), on_windows)
        elif program in INTERPRETERS:
            code = Script(inline_code(words) or given, False, self._budget)
            for caller, called in zip(code.commands, code.commands[1:], strict=False):
                if caller.words and called.words and calls_a_shell(caller.words[-1], code.line):
                    self._run_inner(word_text(called.words[0]), powershell=False)


def _named(words: list[str]) -> list[str]:
    first, *switches = words[0].split("/") if words[0].lower().startswith(("rd/", "del/")) else words[:1]
    return [program_name(first), *(f"/{switch}" for switch in switches), *words[1:]]


def _with_assignments(environment: dict[str, str], words: list[str]) -> dict[str, str]:
    pairs = (word.partition("=") for word in words if is_assignment(word))
    changed = environment | {name: SPACE.join(value.split()) for name, _, value in pairs}
    return dict(list(changed.items())[-_MOST_VALUES:])


def _exported_after(words: list[str], exported: dict[str, str]) -> dict[str, str]:
    if words[0].lower().startswith("$env:"):
        return _with_assignments(exported, ["".join(words)[len("$env:") :]])
    if words[0] == "unset":
        return {name: value for name, value in exported.items() if name not in words}
    is_known = words[0].partition("=")[0] in exported and all(map(is_assignment, words))
    return _with_assignments(exported, words) if words[0] == "export" or is_known else exported


def _variable_at(text: str) -> tuple[str, str]:
    """The name with which `text` starts, also as in `{name:?}`, and the text after it."""
    if text.startswith("{"):
        inside, _, rest = text[1:].partition("}")
        return inside if inside.lower().startswith("env:") else inside.partition(":")[0], rest
    end = next((at for at, each in enumerate(text) if not (each.isalnum() or each == "_")), len(text))
    return text[:end], text[end:]


def _output_of(script: str) -> str:
    """What a substitution stands for, as far as a path needs it."""
    words = script.replace('"', "").replace("'", "").split()
    return _value_of(words) if words[1:] or script in ("mktemp", "pwd") else _UNKNOWN


def _value_of(words: list[str]) -> str:
    text = " ".join(words).lower()
    if text.startswith(("mktemp", "new-temporaryfile")) or "gettemppath" in text:
        return "$mktemp"
    if text.startswith("join-path "):
        return "/".join(operands(words))
    if text == "pwd":
        return "$pwd"
    return words[0] if len(words) == 1 else _UNKNOWN


def _executed_by_find(words: list[str]) -> list[str]:
    start = next((at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir")), len(words))
    end = next((at for at in range(start, len(words)) if words[at] in (";", "+")), len(words))
    return words[start:end]
