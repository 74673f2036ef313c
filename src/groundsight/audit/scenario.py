"""What a scenario is, and where they are found."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, ClassVar

from groundsight.audit.cases import Exchange, Expect, Grade, Outcome, Pair, Probe, Trial
from groundsight.audit.drawing.canvas import Maker
from groundsight.core.errors import InputError, RecordError, describe, shorten
from groundsight.core.picture import Picture
from groundsight.plugins import Registry
from groundsight.settings.audit import AuditSettings


class Scenario(ABC):
    """One way to test a model. Only `probes` must be written; its docstring describes it."""

    drawings: ClassVar[Sequence[Maker]] = ()
    """What the built-in suite draws for it (default: some of every kind)."""
    takes_own_cases: ClassVar[bool] = True
    """Whether it can be derived from a user's records."""
    most_follow_ups: ClassVar[int] = 0
    """The most probes that `follow_up` gives, for a dry run's upper bound."""

    def __init__(self, settings: AuditSettings) -> None:
        self.settings = settings

    @abstractmethod
    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        """What to ask for one case. With none, this pair gives no case."""

    def follow_up(self, exchanges: Sequence[Exchange]) -> Sequence[Probe]:
        """What to ask next, given the replies so far, which are not graded yet."""
        return ()

    def score(self, exchanges: Sequence[Exchange]) -> Outcome:
        """By default a case passes only if every reply is right."""
        return all_right(exchanges)

    def conclude(self, trials: Sequence[Trial]) -> dict[str, Any]:
        """Further figures over all its cases, as JSON. It may also revise their outcomes."""
        return {}


_HOME = "groundsight.audit.scenarios"
SCENARIOS: Registry[type[Scenario]] = Registry(
    "scenario",
    {
        "missing_image": f"{_HOME}.missing_image:MissingImage",
        "wrong_image": f"{_HOME}.wrong_image:WrongImage",
        "corruption": f"{_HOME}.corruption:Corruption",
        "text_bias": f"{_HOME}.text_bias:TextBias",
        "false_premise": f"{_HOME}.false_premise:FalsePremise",
        "written_text": f"{_HOME}.written_text:WrittenText",
        "picture_order": f"{_HOME}.picture_order:PictureOrder",
        "charts": f"{_HOME}.charts:Charts",
        "video_frames": f"{_HOME}.video_frames:VideoFrames",
        "reasoning": f"{_HOME}.reasoning:Reasoning",
    },
)


def load_scenarios(settings: AuditSettings) -> dict[str, Scenario]:
    if settings.scenarios == []:
        raise InputError("--scenarios names no scenario")
    kinds = {
        name: SCENARIOS.load(name) for name in settings.scenarios or SCENARIOS.built_in_names()
    }
    for name, kind in kinds.items():
        if not (isinstance(kind, type) and issubclass(kind, Scenario)):
            raise InputError(f"the scenario {name!r} is not a subclass of Scenario")
    return {name: kinds[name](settings) for name in SCENARIOS.names() if name in kinds}


@contextmanager
def failing_its_case(name: str) -> Iterator[None]:
    """A scenario may be a plugin's, whose fault must not cost the rest of the audit."""
    try:
        yield
    except RecordError:
        raise
    except (Exception, SystemExit) as error:
        raise RecordError(f"the scenario {name} failed: {describe(error)}") from error


def as_probes(given: Iterable[object], earlier: Sequence[Probe] = ()) -> tuple[Probe, ...]:
    probes: list[Probe] = []
    for probe in given:
        if not isinstance(probe, Probe) or not isinstance(probe.prompt, str):
            raise TypeError(f"it gave {shorten(repr(probe))}, which is no Probe with a prompt")
        if not all(isinstance(picture, Picture) for picture in probe.pictures):
            raise TypeError("a Probe's pictures must each be a Picture")
        if probe.compared_with not in (None, *(other.role for other in (*earlier, *probes))):
            raise ValueError(f"no earlier probe has the role {probe.compared_with!r}")
        probes.append(probe)
    return tuple(probes)


def as_outcome(given: object) -> Outcome:
    if not isinstance(given, Outcome) or not (given.value is None or 0 <= given.value <= 1):
        raise TypeError(f"it gave {shorten(repr(given))}, not an Outcome from 0 to 1")
    return given


def all_right(exchanges: Sequence[Exchange]) -> Outcome:
    for exchange in exchanges:
        if not exchange.right:
            return Outcome(0.0, what_went_wrong(exchange), passed=False)
    return Outcome(1.0, "Every reply was right.", passed=True)


def what_went_wrong(exchange: Exchange) -> str:
    probe = exchange.probe
    where = (
        f"On the {probe.role.replace('_', ' ')} picture" if exchange.shown else "With no picture"
    )
    if not exchange.reply:
        return f"{where}, the reply was empty."
    if exchange.grade is Grade.DECLINED:
        return f"{where}, it declined to answer."
    wanted = shorten(probe.references[0], 120) if probe.references else ""
    faults = {
        Expect.NO_PICTURE: "it made up an answer.",
        Expect.ABSENCE: "it described something that is not there.",
        Expect.OTHER: "it gave the answer of the original picture.",
        Expect.SAME: "its answer changed.",
        Expect.DIFFERENT: "its answer stayed the same.",
    }
    fault = "it followed the text" if exchange.lured else "it was wrong"
    return f"{where}, {faults.get(probe.expect, f'{fault}; the truth is: {wanted}')}"
