"""A finding: one mistake with one cause, seen in several past conversations."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from lessonloop.catalog.language import Language, language_of

Kind = Literal["failure", "refusal", "correction"]
Remedy = Literal["instruction", "trigger", "rule"]
Table = dict[str, Any]


@dataclass
class Occurrence:
    """One call that went wrong, or one correction that the person typed."""

    call: str
    """The client's own id of the call. For a correction, the id of the prompt's record."""
    conversation: str
    at: str
    """ISO 8601, or empty."""
    project: str = ""
    transcript: str = ""
    """The file that held it, which the client may since have deleted."""
    agent: str = ""


@dataclass
class Example:
    text: str
    output: str
    call: str = ""
    fix: str = ""
    """What worked next in that conversation."""


@dataclass
class Source:
    """The line of an instruction, skill or agent file that sends the agent into the mistake."""

    file: str
    """Relative to the project when inside it."""
    line: int
    text: str = ""
    corrected: str | None = None
    """The whole line as it should read, if the history shows that."""
    on_disk: bool = True
    """False if only a transcript showed the line. It cannot be corrected from here then."""


@dataclass
class Cost:
    """What was spent until the agent got past the mistake, over all occurrences."""

    calls: int = 0
    seconds: int = 0
    interventions: int = 0
    """How often a person had to step in."""


@dataclass
class Finding:
    """All text is masked, and paths inside a project are relative.

    expected, got, workaround  whole sentences. `workaround` is empty if nothing is known to have worked
    projects                   all that show it, the most affected first. Several: a candidate for doctrine
    occurrences                oldest first
    score                      what the findings are ranked by, highest first
    no_longer_seen             later conversations should have shown it, and do not
    trigger, symptom           drafts of a `[[trigger]]` and a `[[symptom]]` table, with `fires` and `quiet`
    """

    id: str
    kind: Kind
    title: str
    expected: str
    got: str
    workaround: str
    question: str
    projects: list[str]
    occurrences: list[Occurrence]
    examples: list[Example]
    remedy: Remedy = "rule"
    score: float = 0.0
    cost: Cost = field(default_factory=Cost)
    no_longer_seen: bool = False
    fix: str | None = None
    reasons: list[str] = field(default_factory=list)
    """What the person, the permission or the hook said when refusing."""
    source: Source | None = None
    trigger: Table | None = None
    symptom: Table | None = None
    rule: str = ""
    """Drafted for a file that the agent always loads. Empty if the other sentences say it as well."""

    @property
    def project(self) -> str:
        return self.projects[0] if self.projects else ""

    @property
    def language(self) -> Language:
        """Its first word is always ours, while the rest may be mostly code."""
        return language_of(self.expected.partition(" ")[0])

    @property
    def conversations(self) -> int:
        return len({each.conversation for each in self.occurrences})

    @property
    def calls(self) -> list[str]:
        return (
            [] if self.kind == "correction" else list(dict.fromkeys(each.call for each in self.occurrences))
        )

    @property
    def first_seen(self) -> str:
        return min((each.at for each in self.occurrences if each.at), default="")

    @property
    def last_seen(self) -> str:
        return max((each.at for each in self.occurrences), default="")

    def to_stored(self) -> Table:
        return asdict(self)

    @classmethod
    def from_stored(cls, stored: Table) -> "Finding":
        """Raises KeyError or TypeError if `stored` is not what `to_stored` gave."""
        parts: Table = {
            "occurrences": [Occurrence(**each) for each in stored["occurrences"]],
            "examples": [Example(**each) for each in stored["examples"]],
            "cost": Cost(**stored["cost"]),
            "source": stored["source"] and Source(**stored["source"]),
        }
        return cls(**(stored | parts))

    def to_json(self) -> Table:
        """As `scan --json` prints it."""
        counted = ("project", "conversations", "calls", "first_seen", "last_seen")
        return self.to_stored() | {name: getattr(self, name) for name in counted}
