"""Our task in Task Scheduler. It is given as XML: `/TR` takes 261 characters and skips runs on battery."""

import re
import tempfile
from binascii import crc32
from collections.abc import Sequence
from html import escape
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.upkeep.scheduler import MINUTES, ask, require_success

_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Runs `lessonloop tick`. {signature}</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT2H</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler:
    title = "Task Scheduler"

    def install(self, name: str, command: Sequence[str]) -> bool:
        program = _without_console(command[0])
        if re.search("%.+%", program):
            raise Refusal(f"Task Scheduler would read a variable in {program}. Install lessonloop elsewhere.")
        arguments = " ".join(map(_quoted, command[1:]))
        # A query answers in the console's code page, where only ASCII is sure to come back as it was.
        signature = f"({crc32(f'{program} {arguments} {MINUTES}'.encode(errors='replace')):08x})"
        present = ask("schtasks", "/Query", "/TN", name, "/XML")
        said = present.stdout.replace(b"\0", b"")
        if not present.returncode and signature.encode() in said and b"<Enabled>false" not in said:
            return False
        task = _TASK.format(
            signature=signature,
            minutes=MINUTES,
            program=escape(f'"{program}"', quote=False),
            arguments=escape(arguments, quote=False),
        )
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "task.xml")
            file.write_bytes(task.encode("utf-16"))
            require_success(ask("schtasks", "/Create", "/TN", name, "/XML", str(file), "/F"))
        return True

    def uninstall(self, name: str) -> bool:
        if ask("schtasks", "/Query", "/TN", name).returncode:
            return False
        require_success(ask("schtasks", "/Delete", "/TN", name, "/F"))
        return True


def _without_console(python: str) -> str:
    windowless = Path(python).with_name("pythonw.exe")
    return str(windowless) if windowless.exists() else python


def _quoted(word: str) -> str:
    """`%NAME%` would be expanded and has no escape. With quotes inside it, it names no variable."""
    if re.fullmatch(r"[\w.-]+", word):
        return word
    return "%".join('"' + re.sub(r"(\\+)$", r"\1\1", piece) + '"' for piece in word.split("%"))
