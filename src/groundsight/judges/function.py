"""A user's own `function(image_path, text)` as the judge."""

import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from groundsight.cache import Cache
from groundsight.core.check import Check, Ground, Modality, Status, Verdict
from groundsight.core.errors import Failure, RunStopped, describe, shorten
from groundsight.core.estimate import Estimate
from groundsight.core.picture import Picture
from groundsight.judges.base import Judge, ReadingJudge
from groundsight.plugins.user_functions import load_function, source_digest
from groundsight.settings.judging import JudgeSettings
from groundsight.text.absence import states_absence

PASS_FROM = 0.5
ScoringFunction = Callable[[str, str], Any]
_TOKENS: WeakKeyDictionary[ScoringFunction, str] = WeakKeyDictionary()


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> Judge:
    if callable(settings.judge):
        function = settings.judge
        name = getattr(function, "__qualname__", type(function).__qualname__)
        return FunctionJudge(function, name, source_digest(function), _token(function), cache)
    function = load_function(argument)
    source = source_digest(function, argument)
    return FunctionJudge(function, str(argument), source, source or _token(function), cache)


def _token(function: ScoringFunction) -> str:
    """A function passed as an object can close over anything, so only it shares its verdicts."""
    token = uuid.uuid4().hex
    with suppress(TypeError):  # not hashable, or not weakly referable
        return _TOKENS.setdefault(function, token)
    return token


class _OnePicture(ReadingJudge):
    """Calls the function once for each claim and picture, however many checks share them."""

    def __init__(self, function: ScoringFunction, key: list[str], cache: Cache) -> None:
        super().__init__(cache)
        self._function = function
        self._key = key

    def signature(self) -> dict[str, Any]:
        return {"function": self._key}

    def identity(self, check: Check) -> Any:
        return [self.signature(), check.claim, _picture(check).digest]

    def read(self, checks: Sequence[Check]) -> Iterator[tuple[int, Any]]:
        with tempfile.TemporaryDirectory(prefix="groundsight-") as scratch:
            for position, check in enumerate(checks):
                try:
                    path = _file(_picture(check), Path(scratch))
                    yield position, as_probability(self._function(str(path), check.claim))
                except RunStopped:
                    raise
                except (Exception, SystemExit) as error:
                    yield position, Failure(f"the judge function raised {describe(error)}")

    def verdict(self, check: Check, reading: Any) -> Verdict:
        return Verdict(Status.SUPPORTED if reading >= PASS_FROM else Status.UNSUPPORTED, reading)


class FunctionJudge(Judge):
    """The best picture decides, except that an absence must hold in every picture."""

    modalities = frozenset({Modality.IMAGE})

    def __init__(
        self, function: ScoringFunction, name: str, source: str | None, version: str, cache: Cache
    ) -> None:
        self._signature = {"name": f"python:{name}", "source": source}
        self._each = _OnePicture(function, [name, version], cache)

    def signature(self) -> dict[str, Any]:
        return self._signature

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        owners, singles = _by_picture(checks)
        found: list[dict[int, Verdict]] = [{} for _ in checks]
        for single, verdict in self._each.decide(singles):
            position, piece = owners[single]
            found[position][piece] = verdict
            if len(found[position]) == len(checks[position].evidence):
                yield position, _combine(checks[position], found[position])

    def parts(self) -> Sequence[Judge]:
        return (self._each,)

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        return self._each.estimate(_by_picture(checks)[1])


def _by_picture(checks: Sequence[Check]) -> tuple[list[tuple[int, int]], list[Check]]:
    owners = [
        (position, piece)
        for position, check in enumerate(checks)
        for piece in range(len(check.evidence))
    ]
    singles = [Check(checks[at].claim, (checks[at].evidence[piece],)) for at, piece in owners]
    return owners, singles


def _combine(check: Check, verdicts: dict[int, Verdict]) -> Verdict:
    pieces = sorted(verdicts)
    for piece in pieces:
        if verdicts[piece].status is Status.ERROR:
            return verdicts[piece]
    choose = min if len(pieces) > 1 and states_absence(check.claim) else max
    piece = choose(pieces, key=lambda piece: verdicts[piece].probability or 0.0)
    return replace(verdicts[piece], grounds=(Ground(piece),))


def _picture(check: Check) -> Picture:
    picture = check.evidence[0].picture
    assert picture is not None, "the engine passes only the modalities that a judge declares"
    return picture


def _file(picture: Picture, scratch: Path) -> Path:
    """The user's own file if it is already upright RGB, else a copy that is, under its name."""
    if picture.plain_path:
        return picture.plain_path
    copy = scratch / picture.digest / f"{Path(picture.name or 'picture').stem[:100]}.png"
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        picture.open().save(copy, compress_level=1)
    return copy


def as_probability(value: Any) -> float | Failure:
    if getattr(value, "ndim", None) == 0:  # NumPy and torch scalars
        value = value.item()
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value)
    return Failure(f"the judge function returned {shorten(repr(value))}, not a number from 0 to 1")
