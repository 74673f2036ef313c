"""What a judge is."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from groundsight.cache import Cache, Vet
from groundsight.core.check import (
    Assessment,
    Check,
    Decision,
    Judged,
    Kind,
    Modality,
    Status,
    Verdict,
)
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure, InputError
from groundsight.core.estimate import Estimate
from groundsight.core.strict_json import digest


@dataclass(frozen=True)
class Accuracy:
    """How well a judge agreed with labels on one kind of evidence, on data it was not fitted on."""

    auc: float
    balanced_accuracy: float
    rows: int
    source: str
    """The data, and who labelled it, in a few words."""
    answers: dict[str, Any] | None = None
    """The rates on whole answers, as `stats.answer_rates` names them, with `rows` and `source`."""


class Judge(ABC):
    """Answers checks. Building one is cheap: models load when the first check needs them."""

    kinds: frozenset[Kind] = frozenset({Kind.SUPPORT})
    modalities: frozenset[Modality] = frozenset({Modality.TEXT, Modality.IMAGE})
    """The engine takes from a check whatever evidence is not of these, and says so."""
    threads: int = 1
    """How many threads may be in `decide` at once. With 1, checks from many are batched."""

    @abstractmethod
    def signature(self) -> dict[str, Any]:
        """All that decides its verdicts, as JSON and with no secret: `name`, models, prompts, …"""

    @abstractmethod
    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        """Yields one verdict for each check, with the check's position, as soon as it is known.

        A check that fails gets an `error` verdict. `RunStopped` ends the run, resumably.
        """

    @abstractmethod
    def estimate(self, checks: Sequence[Check]) -> Estimate:
        """What `decide` would spend on these checks, without spending it."""

    def assess(self, judged: Judged) -> Assessment:
        """The verdict on a whole answer, from those of its claims, of which each has a credit.

        By default a sure failure fails it, a close call needs review, and it is as likely to be
        supported as its weakest claim.
        """
        verdicts = [verdict for _, verdict in judged]
        chances = [it.probability for it in verdicts if it.probability is not None]
        probability = min(chances) if len(chances) == len(verdicts) else None
        if any(it.status is not Status.SUPPORTED and not it.close_call for it in verdicts):
            return Assessment(Decision.FAIL, probability)
        is_unsure = any(it.close_call for it in verdicts)
        return Assessment(Decision.REVIEW if is_unsure else Decision.PASS, probability)

    def doubts(self, judged: Judged) -> list[int]:
        """The positions of the claims on which it wants to be asked for a second opinion."""
        return []

    def split_claims(
        self, answers: Sequence[tuple[str, Sequence[Claim]]]
    ) -> list[list[Claim] | Failure]:
        """For each answer and its sentences, the atomic facts."""
        raise InputError("--claims atomic needs a chat model as the judge")

    def estimate_split(self, answers: Sequence[tuple[str, Sequence[Claim]]]) -> Estimate:
        """What `split_claims` would spend."""
        return Estimate()

    def accuracy(self) -> Mapping[str, Accuracy]:
        """Its measured figures by `Verdict.domain`. Runs report any other domain as unmeasured."""
        return {}

    def usage(self) -> dict[str, Any]:
        """What it has spent so far, as JSON for the run's summary."""
        return {}

    def notices(self) -> list[str]:
        """Sentences that the run's reader should see, such as that a parameter was dropped."""
        return []

    def parts(self) -> Sequence["Judge"]:
        """The judges that it is made of."""
        return ()

    def prepare(self) -> None:
        """Loads now what the first check would load."""
        for part in self.parts():
            part.prepare()

    def close(self) -> None:  # noqa: B027
        """Releases models, connections and temporary files."""


class ReadingJudge(Judge):
    """A judge in two steps: a costly raw reading, which is cached, and a free verdict from it.

    Thresholds and calibrations belong in the second step, so that changing them repeats no work.
    """

    portable: bool = True
    """Whether `read` may run on a cluster's workers. Not so if it spends money or a rate limit."""
    read_elsewhere: Callable[[Sequence[Check]], Iterable[tuple[int, Any]]] | None = None
    """Set by the engine, to stand in for `read`."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache

    @abstractmethod
    def identity(self, check: Check) -> Any:
        """All that decides the reading, as JSON: content hashes, model revision, prompt, …"""

    @abstractmethod
    def read(self, checks: Sequence[Check]) -> Iterable[tuple[int, Any]]:
        """Yields each check's position with its reading (JSON) or a `Failure`, as they finish.

        The checks are distinct and uncached, and those with the same evidence are adjacent.
        """

    @abstractmethod
    def verdict(self, check: Check, reading: Any) -> Verdict: ...

    def is_sound(self, check: Check, reading: Any) -> bool:
        """Whether a reading that was cached with no checksum may be used. It may also raise."""
        self.verdict(check, reading)
        return True

    def estimate_reading(self, checks: Sequence[Check]) -> Estimate:
        return Estimate(checks=len(checks))

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        positions = self._positions_by_key(checks)
        distinct = {key: checks[same[0]] for key, same in positions.items()}
        read, vet = self.read_elsewhere or self.read, self._vet(checks, positions)
        for key, reading in self.cache.through(distinct, read, vet):
            for position in positions[key]:
                if isinstance(reading, Failure):
                    yield position, failed(reading)
                else:
                    yield position, self.verdict(checks[position], reading)

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        positions = self._positions_by_key(checks)
        cached = self.cache.get_many(positions, self._vet(checks, positions))
        return self.estimate_reading(
            [checks[same[0]] for key, same in positions.items() if key not in cached]
        )

    def _vet(self, checks: Sequence[Check], positions: Mapping[str, list[int]]) -> Vet:
        return lambda key, reading: self.is_sound(checks[positions[key][0]], reading)

    def _positions_by_key(self, checks: Sequence[Check]) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, check in enumerate(checks):
            positions[digest("reading", self.identity(check))].append(position)
        return positions


def assess_answer(judge: Judge, judged: Judged) -> Assessment | None:
    """None if no claim was judged. An answer with a claim in error never passes."""
    decided = [(check, verdict) for check, verdict in judged if verdict.credit is not None]
    if not decided:
        return None
    found = judge.assess(decided)
    if found.decision is not Decision.FAIL and any(it.status is Status.ERROR for _, it in judged):
        return Assessment(Decision.REVIEW)
    return found


def failed(failure: Failure) -> Verdict:
    details: dict[str, object] = {} if failure.raw is None else {"raw": failure.raw}
    return Verdict(Status.ERROR, reason=failure.message, details=details)
