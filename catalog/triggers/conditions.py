"""Whether one compiled trigger holds for an event, given what came earlier."""

import os

from lessonloop.catalog.triggers.engine import Searcher
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import DENIAL, FILE, WROTE, Memory, Moment, keep, now, recall
from lessonloop.catalog.triggers.subject import Subject, fits_tools
from lessonloop.catalog.triggers.text import digest, normal_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Body, Regex


class Conditions:
    def __init__(self, memory: Memory, own_marks: dict[str, Moment | None], call: Subject) -> None:
        """`own_marks` gives what `seen` held before this very `call` changed it."""
        self._call = call
        self.searcher = Searcher()
        self.counted = False
        self._memory = memory
        self._seen: dict[str, Moment | None] = {**memory.get("seen", {}), **own_marks}

    def hold(self, trigger: "Body", subject: Subject) -> bool:
        """Raises TimeoutError if one of the trigger's regexes is too slow."""
        self._subject = subject
        if not (self._fits_call(trigger) and self._fits_text(trigger) and self._fits_commands(trigger)):
            return False
        if trigger.get("within") == "edit":
            last_edit = self._last_write(trigger.get("edited"))
            if last_edit is None and "edited" in trigger:
                return False
            trigger["last_edit"] = last_edit[0] if last_edit else 0
        return self._is_nth(trigger) and self._fits_history(trigger) and self._fits_writes(trigger)

    def _fits_call(self, trigger: "Body") -> bool:
        event, path = self._subject.event, self._subject.path
        if trigger["projects"] and event.project.casefold() not in trigger["projects"]:
            return False
        if event.project.casefold() in trigger["unless_projects"]:
            return False
        # A client leaves out a switch that is off.
        if any(event.input.get(key, False) != value for key, value in trigger.get("input", {}).items()):
            return False
        if "path" in trigger and not (path and self.searcher.finds(trigger["path"], [path])):
            return False
        return "new_file" not in trigger or (bool(path) and self._is_new_file() == trigger["new_file"])

    def _is_new_file(self) -> bool:
        event = self._subject.event
        if event.new_file is None:
            return not os.path.exists(os.path.join(event.cwd, event.path))
        return event.new_file

    def _fits_text(self, trigger: "Body") -> bool:
        subject, finds, raw = self._subject, self.searcher.finds, trigger.get("raw", False)
        texts, call_texts = subject.texts(raw), subject.call_texts(raw)
        return (
            all(finds(regex, call_texts) for regex in trigger.get("call_pattern", ()))
            and all(finds(regex, texts) for regex in trigger.get("pattern", ()))
            and all(
                finds(regex, [subject.event.old_text]) and not finds(regex, call_texts)
                for regex in trigger.get("removes", ())
            )
            and all(
                subject.event.kind == "write"
                and finds(regex, call_texts)
                and not finds(regex, [subject.event.old_text])
                for regex in trigger.get("adds", ())
            )
            and not any(finds(regex, texts) for regex in trigger.get("unless_text", ()))
        )

    def _fits_commands(self, trigger: "Body") -> bool:
        if "command" not in trigger:
            return True
        from lessonloop.catalog.triggers.shell_conditions import matching_commands

        trigger["matched_commands"] = matching_commands(trigger, self._subject, self._memory, self.searcher)
        return bool(trigger["matched_commands"])

    def _is_nth(self, trigger: "Body") -> bool:
        count: int = trigger.get("count", 1)
        if count == 1:
            return True
        apart = {
            "path": self._subject.path,
            "text": self._subject.event.call_text or self._subject.event.text,
        }
        key = digest(trigger["class_id"], trigger["fingerprint"], apart.get(trigger.get("count_by", ""), ""))
        earlier = recall(self._memory, "counts", key) or []
        keep(self._memory, "counts", key, [*earlier, now(self._memory)][1 - count :])
        self.counted = True
        return sum(self._reaches(trigger, moment) for moment in earlier) + 1 >= count

    def _reaches(self, trigger: "Body", moment: Moment | None) -> bool:
        if moment is None:
            return False
        within = trigger.get("within")
        calls, turn = now(self._memory)
        if within == "edit":
            return moment[0] >= trigger["last_edit"]
        if isinstance(within, str):
            return moment[1] == turn
        # A prompt or an answer is not itself a call, so the latest call is already one back.
        back = calls - moment[0] + (self._subject.event.on in ("prompt", "stop"))
        return within is None or back <= within

    def _fits_history(self, trigger: "Body") -> bool:
        def happened(marks: list[str]) -> bool:
            return any(
                self._reaches(trigger, self._seen.get(mark)) or self._ran_in_same_line(trigger, mark)
                for mark in marks
            )

        required = trigger.get("unless_all_ran")
        return (
            (not trigger.get("after_block") or happened([DENIAL]))
            and ("after_ran" not in trigger or happened(trigger["after_ran"]))
            and ("after_output" not in trigger or happened(trigger["after_output"]))
            and not happened(trigger.get("unless_ran", []))
            and not (required and all(happened([each]) for each in required))
            and not (trigger["unless_tool"] and fits_tools(trigger["unless_tool"], self._marks(trigger)))
            and not any(self._is_of_this_turn(mark) for mark in trigger.get("unless_prompt", ()))
            and ("unless_read" not in trigger or self._names_unread_file(trigger))
        )

    def _marks(self, trigger: "Body") -> list[str]:
        return [mark for mark, moment in self._seen.items() if self._reaches(trigger, moment)]

    def _ran_in_same_line(self, trigger: "Body", watch: str) -> bool:
        """In `make lint && git commit`, the lint comes before the commit."""
        regex, subject = trigger.get("in_same_line", {}).get(watch), self._subject
        if regex is None or not subject.command:
            return False
        line = subject.call_texts(trigger.get("raw", False))[0]
        if not (start := line[: self.searcher.end_of(regex, line)]):
            return False
        # It came first if the line, cut after it, does not yet set the trigger off.
        if "command" in trigger:
            from lessonloop.catalog.triggers.shell_conditions import matching_commands

            cut = Event("before_tool", kind="shell", text=start, powershell=subject.event.powershell)
            return not matching_commands(
                trigger, Subject(cut, reads_commands=True), self._memory, self.searcher
            )
        patterns = trigger.get("call_pattern", [])
        if subject.event.on == "before_tool":
            patterns = patterns + trigger.get("pattern", [])
        return not all(self.searcher.finds(pattern, [start]) for pattern in patterns)

    def _last_write(self, glob: "Regex | None") -> Moment | None:
        writes = [(moment, mark) for mark, moment in self._seen.items() if moment and mark.startswith(WROTE)]
        for moment, mark in sorted(writes, reverse=True):
            if glob is None or self.searcher.finds(glob, [mark.removeprefix(WROTE)]):
                return moment
        return None

    def _fits_writes(self, trigger: "Body") -> bool:
        def wrote(glob: "Regex") -> bool:
            # The files of one patch have no order, so each counts as written before the others.
            others = [path for path in self._call.paths_written() if path != self._subject.path]
            return self._reaches(trigger, self._last_write(glob)) or self.searcher.finds(glob, others)

        return ("after_wrote" not in trigger or wrote(trigger["after_wrote"])) and not (
            "unless_wrote" in trigger and wrote(trigger["unless_wrote"])
        )

    def _is_of_this_turn(self, mark: str) -> bool:
        moment = self._seen.get(mark)
        return moment is not None and moment[1] == now(self._memory)[1]

    def _names_unread_file(self, trigger: "Body") -> bool:
        subject, command = self._subject, self._subject.command
        read = [mark.removeprefix(FILE) for mark in self._marks(trigger) if mark.startswith(FILE)]
        text = subject.texts(trigger.get("raw", False))[0]
        names = [name for regex in trigger["unless_read"] for name in self.searcher.found(regex, text)]
        folder_known = bool(command and subject.event.cwd and not command.changes_folder())
        return not all(self._was_read(name, read, folder_known) for name in names)

    def _was_read(self, found: str, read: list[str], folder_known: bool) -> bool:
        name = found.rpartition("=")[2].strip(" \t\n'\"`()[]<>,;")
        if normal_path(name, self._subject.event.cwd) in read:
            return True
        tail = normal_path(name)
        if name.startswith(("~", "$")):
            tail, folder_known = tail.partition("/")[2], False
        # A regex that stops at white space finds only the end of a path with a space in it.
        endings = (f" {tail}",) if folder_known else (f" {tail}", "/" + tail.lstrip("./"), f"/{tail}")
        return any(f"/{path}".endswith(endings) for path in read)
