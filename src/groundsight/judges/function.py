"""A user's own `function(image_path, text)` as the judge, or one that takes `passages`."""

import inspect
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
ScoringFunction = Callable[..., Any]
_OFFERED = ("claim", "passages", "image_paths", "question")
_TOKENS: WeakKeyDictionary[ScoringFunction, str] = WeakKeyDictionary()


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> Judge:
    if callable(function := settings.judge):
        name = getattr(function, "__qualname__", type(function).__qualname__)
        source, version = source_digest(function), _token(function)
    else:
        function, name = load_function(argument), str(argument)
        source = source_digest(function, argument)
        version = source or _token(function)
    kind = WholeEvidenceJudge if "passages" in _keywords(function) else FunctionJudge
    judge = kind(function, name, source, version, cache)
    judge.threads = settings.concurrency or 1
    return judge


def _keywords(function: ScoringFunction) -> list[str]:
    """The names by which it wants to be called, if they are all ones that we have."""
    with suppress(ValueError, TypeError):  # some built-in callables have no signature
        parameters = inspect.signature(function).parameters
        if all(name in _OFFERED or it.default is not it.empty for name, it in parameters.items()):
            return [name for name in parameters if name in _OFFERED]
    return []


def _token(function: ScoringFunction) -> str:
    """A function passed as an object can close over anything, so only it shares its verdicts."""
    token = uuid.uuid4().hex
    with suppress(TypeError):  # not hashable, or not weakly referable
        return _TOKENS.setdefault(function, token)
    return token


class _Calling(ReadingJudge):
    """Calls the function once for a claim and its one picture, however many checks share them."""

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
                    yield position, as_probability(self._call(check, Path(scratch)))
                except RunStopped:
                    raise
                except (Exception, SystemExit) as error:
                    yield position, Failure(f"the judge function raised {describe(error)}")

    def verdict(self, check: Check, reading: Any) -> Verdict:
        return Verdict(Status.SUPPORTED if reading >= PASS_FROM else Status.UNSUPPORTED, reading)

    def _call(self, check: Check, scratch: Path) -> Any:
        return self._function(str(_file(_picture(check), scratch)), check.claim)


class WholeEvidenceJudge(_Calling):
    """Calls the function once for each claim, with all the evidence of the kinds that it names."""

    def __init__(
        self, function: ScoringFunction, name: str, source: str | None, version: str, cache: Cache
    ) -> None:
        super().__init__(function, [name, version], cache)
        self._signature = {"name": f"python:{name}", "source": source}
        self._keywords = _keywords(function)
        if "image_paths" not in self._keywords:
            self.modalities = frozenset({Modality.TEXT})

    def signature(self) -> dict[str, Any]:
        return self._signature

    def identity(self, check: Check) -> Any:
        return [self._key, check.key]

    def _call(self, check: Check, scratch: Path) -> Any:
        offered = {
            "claim": check.claim,
            "passages": [piece.text for piece in check.evidence if piece.text],
            "image_paths": [str(_file(it.picture, scratch)) for it in check.evidence if it.picture],
            "question": check.dialogue,
        }
        return self._function(**{name: offered[name] for name in self._keywords})


class FunctionJudge(Judge):
    """The best picture decides, except that an absence must hold in every picture."""

    modalities = frozenset({Modality.IMAGE})

    def __init__(
        self, function: ScoringFunction, name: str, source: str | None, version: str, cache: Cache
    ) -> None:
        self._signature = {"name": f"python:{name}", "source": source}
        self._each = _Calling(function, [name, version], cache)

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
