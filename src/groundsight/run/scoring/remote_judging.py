"""Has a cluster do a judge's costly readings.

Only `ReadingJudge.read` leaves the driver. The cache, the output and every call to a hosted model
stay with it, so rate and cost limits hold without any coordination.
"""

import inspect
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from groundsight.cache import Cache
from groundsight.core.check import Check
from groundsight.core.errors import Failure, InputError
from groundsight.core.version import __version__
from groundsight.judges.base import Judge, ReadingJudge
from groundsight.judges.catalogue import build_judge
from groundsight.plugins.user_functions import load_function
from groundsight.run.scoring.cluster import Workers
from groundsight.settings.evaluation import EvalSettings

_CHECKS_A_BATCH = 32
_Batch = tuple[int, list[Check]]


@contextmanager
def on_cluster(judge: Judge, settings: EvalSettings) -> Iterator[int]:
    """Gives the number of workers. Without `--ray` that is 1, and nothing changes."""
    if not settings.ray:
        yield 1
        return
    readers = list(_portable(judge))
    signatures = [__version__, *(reader.signature() for reader in readers)]
    with Workers(
        settings, partial(_start, _for_workers(settings), _user_module(settings), signatures)
    ) as workers:
        for number, reader in enumerate(readers):
            reader.read_elsewhere = partial(_read, workers, number)
        yield workers.count


def _portable(judge: Judge) -> Iterator[ReadingJudge]:
    if isinstance(judge, ReadingJudge) and judge.portable:
        yield judge
    for part in judge.parts():
        yield from _portable(part)


def _for_workers(settings: EvalSettings) -> EvalSettings:
    """Workers build only what is portable, and so never see a key or an endpoint."""
    spec = "python" if callable(settings.judge) else settings.judge
    is_hosted = spec.partition(":")[0] in ("openai", "anthropic", "gemini", "http")
    bare: dict[str, Any] = {"api_key": None, "base_url": None, "calibration": None, "metrics": None}
    only_local = {"judge": "local", "cascade": False, "claims": "sentences"} if is_hosted else {}
    return settings.model_copy(update=bare | only_local)


def _user_module(settings: EvalSettings) -> tuple[str, bytes] | None:
    """The file of a `python:` judge, for nodes that do not have it."""
    if callable(settings.judge) or not settings.judge.startswith("python:"):
        return None
    module = inspect.getmodule(load_function(settings.judge.removeprefix("python:")))
    file = getattr(module, "__file__", None)
    return (Path(file).name, Path(file).read_bytes()) if file else None


def _start(
    settings: EvalSettings, module: tuple[str, bytes] | None, signatures: list[Any]
) -> Callable[[_Batch], list[tuple[int, Any]]]:
    if module:
        sys.path.append(folder := tempfile.mkdtemp(prefix="groundsight-"))
        Path(folder, module[0]).write_bytes(module[1])
    readers = list(_portable(build_judge(settings, Cache())))
    # A function passed as an object has a new identity in each process.
    if not callable(settings.judge) and signatures != [
        __version__,
        *(it.signature() for it in readers),
    ]:
        raise InputError(
            "a Ray worker has another version of groundsight, or of the judge's models"
        )
    return lambda batch: list(readers[batch[0]].read(batch[1]))


def _read(workers: Workers, reader: int, checks: Sequence[Check]) -> Iterator[tuple[int, Any]]:
    batches = list(_batches(checks, min(_CHECKS_A_BATCH, len(checks) // (4 * workers.count))))
    for number, readings in workers.map([(reader, [checks[at] for at in it]) for it in batches]):
        if isinstance(readings, Failure):
            yield from ((position, readings) for position in batches[number])
        else:
            yield from ((batches[number][at], reading) for at, reading in readings)


def _batches(checks: Sequence[Check], size: int) -> Iterator[list[int]]:
    """Checks that share a picture go to one worker, which then encodes it once."""
    groups: dict[object, list[int]] = defaultdict(list)
    group_of: dict[str, object] = {}
    for position, check in enumerate(checks):
        pictures = [piece.picture.digest for piece in check.evidence if piece.picture]
        group = next((group_of[it] for it in pictures if it in group_of), position)
        for picture in pictures:
            group_of.setdefault(picture, group)
        groups[group].append(position)
    batch: list[int] = []
    for members in groups.values():
        # One picture in every record, such as a logo, must not leave all work to one worker.
        for start in range(0, len(members), 8 * _CHECKS_A_BATCH):
            batch += members[start : start + 8 * _CHECKS_A_BATCH]
            if len(batch) >= size:
                yield batch
                batch = []
    if batch:
        yield batch
