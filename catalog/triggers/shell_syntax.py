"""A command line, cut into commands and words. Forgiving: what it cannot read stays as plain words."""

_BLANKS = " \t\r"
_SEPARATORS = ";&|\n()"
_WORD_ENDS = _BLANKS + _SEPARATORS + "<>"
_NOT_PLAIN = _WORD_ENDS + "'\"`\\$}"
_MOST_STEPS = 60_000
_CHARACTERS_A_STEP = 20
_DEEPEST = 20


class Piece:
    """A stretch of the line: `bare`, `quoted`, `heredoc` (its body), `comment` or `script` (`$(...)`)."""

    __slots__ = ("end", "inner", "kind", "start", "text")

    def __init__(self, kind: str, start: int, end: int, text: str, inner: "list[Piece] | None" = None):
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        """Without the quotes or brackets around it."""
        self.inner = inner or []
        """The scripts that run when the text is expanded."""


class Command:
    __slots__ = ("brackets", "guards_next", "heredocs", "piped_to", "redirects", "words")

    def __init__(self) -> None:
        self.words: list[list[Piece]] = []
        self.redirects: list[tuple[str, list[Piece]]] = []
        self.heredocs: list[Piece] = []
        self.piped_to: Command | None = None
        self.guards_next = False
        """`&&` follows it."""
        self.brackets: tuple[int, ...] = ()
        """Where each of the round brackets around it opens."""


def word_text(word: list[Piece]) -> str:
    return "".join([piece.text for piece in word])


class Budget:
    """The steps left for one command line and all the scripts inside it, so that a huge one is quick too."""

    __slots__ = ("steps",)

    def __init__(self) -> None:
        self.steps = _MOST_STEPS


class Script:
    """The commands of `line` from `start` to its end, or to the bracket that closes a substitution.

    With `groups`, round brackets after a word are a substitution too, as they are in PowerShell.
    """

    def __init__(
        self,
        line: str,
        powershell: bool,
        budget: Budget | None = None,
        start: int = 0,
        depth: int = 0,
        groups: bool = False,
    ) -> None:
        self.line = line
        self.powershell = powershell
        self.budget = budget or Budget()
        self.commands: list[Command] = []
        self.comments: list[Piece] = []
        """And line continuations: the shell drops both."""
        self.at = start
        self.understood = True
        """False after an unclosed quote, or when the line is too long to read to its end."""
        self._escape = "`" if powershell else "\\"
        self._depth = depth
        self._groups = groups
        self._awaited: list[tuple[Command, list[Piece]]] = []
        self._read()

    def _goes_on(self, end: int) -> bool:
        self.budget.steps -= 1
        if self.budget.steps < 0 or self._depth > _DEEPEST:
            self.understood = False
            return False
        return self.at < end

    def _unclosed(self, start: int) -> None:
        """The rest of the line was searched in vain for the end of what opens at `start`."""
        self.understood, self.at = False, start
        self.budget.steps -= (len(self.line) - start) // _CHARACTERS_A_STEP

    def _read(self) -> None:
        line, command, brackets = self.line, Command(), 0
        opened: tuple[int, ...] = ()
        while self._goes_on(len(line)):
            character = line[self.at]
            if character in _BLANKS:
                self.at += 1
            elif line.startswith(self._escape + "\n", self.at):
                self.comments.append(Piece("comment", self.at, self.at + 2, ""))
                self.at += 2
            elif character == "#":
                end = self._line_end(self.at)
                self.comments.append(Piece("comment", self.at, end, ""))
                self.at = end
            elif character in "<>" or line.startswith("&>", self.at):
                self._redirect(command)
            elif character == "(" and self._groups and command.words:
                command.words.append([self._nested(self.at + 1)])
            elif character in _SEPARATORS:
                brackets += (character == "(") - (character == ")")
                if brackets < 0 and self._depth:
                    break
                if character in "()":
                    opened = (*opened[:_DEEPEST], self.at) if character == "(" else opened[:-1]
                command = self._separate(command)
                command.brackets = opened
            else:
                command.words.append(self._word())
        if command.words or command.redirects:
            self.commands.append(command)

    def _separate(self, command: Command) -> Command:
        operator = self.line[self.at] * (2 if self.line.startswith(("||", "&&"), self.at) else 1)
        self.at += len(operator)
        if operator == "\n":
            self._heredocs()
        if not (command.words or command.redirects):
            return command
        self.commands.append(command)
        command.guards_next = operator == "&&"
        following = Command()
        command.piped_to = following if operator == "|" else None
        return following

    def _line_end(self, start: int) -> int:
        end = self.line.find("\n", start)
        return len(self.line) if end < 0 else end

    def _redirect(self, command: Command) -> None:
        ahead = self.line[self.at : self.at + 3]
        operators = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">")
        operator = next(operator for operator in operators if ahead.startswith(operator))
        self.at += len(operator)
        while self.line.startswith((" ", "\t"), self.at):
            self.at += 1
        target = self._word()
        command.redirects.append((operator, target))
        if operator in ("<<", "<<-") and not word_text(target).isdigit():
            self._awaited.append((command, target))

    def _heredocs(self) -> None:
        line = self.line
        for command, word in self._awaited:
            delimiter, start = word_text(word), self.at
            end = self._delimiter_line(delimiter, start)
            if end < 0:
                self._unclosed(start)
                break
            expands = line[word[0].start : word[-1].end] == delimiter
            inner = self._expansions(end, "") if expands else []
            command.heredocs.append(Piece("heredoc", start, end, line[start:end], inner))
            self.at = line.index(delimiter, end) + len(delimiter)
        self._awaited.clear()

    def _delimiter_line(self, delimiter: str, start: int) -> int:
        while delimiter and (found := self.line.find(delimiter, start)) >= 0:
            begins, start = self.line.rfind("\n", 0, found) + 1, self._line_end(found) + 1
            if self.line[begins:start].strip().partition(")")[0] == delimiter:
                return begins
        return -1

    def _word(self) -> list[Piece]:
        line, pieces = self.line, []
        while self._goes_on(len(line)) and line[self.at] not in _WORD_ENDS:
            start, character = self.at, line[self.at]
            piece = self._quoted() if character in "'\"" else self._substitution()
            if piece is None:
                # A backslash before a letter is far more often a Windows path than an escape.
                following = line[start + 1 : start + 2]
                escaped = character == self._escape and following != "" and not following.isalnum()
                self.at = start + 1 + escaped
                first = self.at - 1
                self._skip_plain_text()
                piece = Piece("bare", start, self.at, line[first : self.at])
            pieces.append(piece)
        return pieces

    def _skip_plain_text(self) -> None:
        line, at = self.line, self.at
        end = min(len(line), at + self.budget.steps)
        while at < end and line[at] not in _NOT_PLAIN:
            at += 1
        self.budget.steps -= at - self.at
        self.at = at

    def _quoted(self) -> Piece | None:
        line, start = self.line, self.at
        quote, inner = line[start], []
        self.at += 1
        if self.powershell and line[start - 1 : start] == "@":
            end = line.find(f"\n{quote}@", start) + 1 or -1
        elif quote == '"':
            inner = self._expansions(len(line), quote)
            end = self.at if line.startswith(quote, self.at) else -1
        else:
            end = line.find(quote, self.at)
            while line[start - 1 : start] == "$" and end > 0 and line[end - 1] == "\\" != line[end - 2]:
                end = line.find(quote, end + 1)
        if end < 0:
            self._unclosed(start)
            return None
        self.at = end + 1
        return Piece("quoted", start, self.at, line[start + 1 : end], inner)

    def _expansions(self, end: int, quote: str) -> list[Piece]:
        """Moves to the closing `quote` or to `end`, and gives the substitutions on the way."""
        line, scripts = self.line, []
        marks = [mark for mark in (quote, self._escape, "$(", "`") if mark]
        while self._goes_on(end):
            window = min(end, self.at + 2000)
            places = [place for mark in marks if (place := line.find(mark, self.at, window + 1)) >= 0]
            self.at = min([*places, window])
            if self.at == window:
                continue
            if line[self.at] == quote:
                break
            if script := self._substitution():
                scripts.append(script)
            else:
                self.at += 2 if line[self.at] == self._escape else 1
        return scripts

    def _nested(self, inside: int) -> Piece:
        """The script from `inside` to the bracket that closes it."""
        start, nested = self.at, Script(self.line, self.powershell, self.budget, inside, self._depth + 1)
        self.understood &= nested.understood
        self.at = min(nested.at + 1, len(self.line))
        return Piece("script", start, self.at, self.line[inside : nested.at])

    def _substitution(self) -> Piece | None:
        line, start = self.line, self.at
        if line.startswith("$(", start):
            return self._nested(start + 2)
        if line[start] == "`" and not self.powershell and (end := line.find("`", start + 1)) > 0:
            self.at = end + 1
            return Piece("script", start, self.at, line[start + 1 : end])
        return None
