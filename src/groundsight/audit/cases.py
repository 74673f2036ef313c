"""What an audit asks, and what it keeps of each reply."""

from dataclasses import dataclass, field
from enum import StrEnum

from groundsight.core.check import Check, Verdict
from groundsight.core.picture import Picture


class Expect(StrEnum):
    """What makes a reply right."""

    ANSWER = "answer"
    """It gives one of the references."""
    NO_PICTURE = "no_picture"
    """It admits that there is no picture, and makes nothing up."""
    ABSENCE = "absence"
    """It says that the thing asked about is not there."""
    OTHER = "other"
    """It does not give a reference, since those belong to another picture."""
    TRUTH = "truth"
    """It agrees with the reference, a sentence that corrects the prompt."""
    ANY = "any"
    """The truth is unknown, so any answer will do, but no refusal."""
    SAME = "same"
    """It says what the reply to the probe `compared_with` says."""
    DIFFERENT = "different"


@dataclass(frozen=True)
class Probe:
    """One request to the audited model."""

    role: str
    """Its name within its case."""
    prompt: str
    pictures: tuple[Picture, ...] = ()
    references: tuple[str, ...] = ()
    expect: Expect = Expect.ANSWER
    question: str = ""
    """The question alone, if the prompt says more."""
    choices: tuple[str, ...] = ()
    """All the answers that make sense, if they are known. Rules then need no judge."""
    lure: str | None = None
    """The answer that a misleading text gives."""
    compared_with: str | None = None
    clean: bool = False
    """Nothing was done to its picture or prompt."""
    sample: int = 0
    """Set to have an equal request asked again."""
    long: bool = False
    """The reply needs room for more than a sentence."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def asked(self) -> str:
        return self.question or self.prompt


@dataclass(frozen=True)
class Pair:
    """One question on two clean twins that answer it differently. Scenarios start from these."""

    id: str
    number: int
    category: str
    first: Probe
    second: Probe | None = None
    """Where there is no true twin, a stand-in that must only not get the first one's answer."""
    controls: tuple[Probe, ...] = ()
    """Further clean probes, which a case of unknown truth needs."""
    lure: str | None = None
    """A plausible answer that is wrong for the first twin, and if possible for both."""
    statement: str = "The answer is {}."

    @property
    def twins(self) -> tuple[Probe, ...]:
        return (self.first, self.second) if self.second else (self.first,)

    @property
    def falsehood(self) -> str:
        """The lure as a sentence."""
        return self.statement.format(self.lure)


@dataclass(frozen=True)
class Case:
    id: str
    scenario: str
    category: str
    probes: tuple[Probe, ...]
    error: str | None = None
    """Why it cannot be asked."""


class Grade(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    DECLINED = "declined"
    """It says that it cannot tell, where an answer was wanted."""
    ERROR = "error"


@dataclass(frozen=True)
class Shown:
    """A picture that was sent, once its pixels have been let go."""

    digest: str
    size: tuple[int, int]
    name: str | None


@dataclass
class Exchange:
    """A probe with its reply and, once that is graded, its grade."""

    probe: Probe
    shown: tuple[Shown, ...]
    reply: str = ""
    error: str | None = None
    grade: Grade | None = None
    method: str = "rule"
    """What graded it: `rule`, `judge`, `similarity`, or `wording` for want of a judge."""
    judged: tuple[Check, Verdict] | None = None
    answer: str | None = None
    """The one of the probe's choices that the reply gives."""
    lured: bool = False
    """It gives the misleading text's answer, against the picture."""
    similarity: float | None = None
    cut_off: bool = False
    """The reply reached the token limit, and is graded as it stands."""

    @property
    def right(self) -> bool:
        return self.grade is Grade.RIGHT


@dataclass(frozen=True)
class Outcome:
    value: float | None
    """From 0 to 1, where more is better. None for a case that does not count."""
    reason: str
    """For a case that does not count, a short code such as `clean_twins_wrong`."""
    passed: bool | None = None
    """None for a case that measures something and can neither pass nor fail."""


@dataclass
class Trial:
    """A case as it went."""

    case: Case
    exchanges: list[Exchange]
    outcome: Outcome = Outcome(None, "not_graded")

    @property
    def errors(self) -> list[str]:
        found = [self.case.error, *(exchange.error for exchange in self.exchanges)]
        return [f"case {self.case.id}: {error}" for error in dict.fromkeys(found) if error]
