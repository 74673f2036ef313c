"""Keeps the latest scorer open between runs, so that a test suite loads its models once."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from groundsight.run.scoring.scorer import Scorer
from groundsight.settings.judging import JudgeSettings

# These load nothing, and must see each test's own keys, folder and cost limit.
_BUILT_AFRESH = ("python", "openai", "anthropic", "gemini", "http")
_lock = threading.RLock()
_kept: list[tuple[object, Scorer]] = []


@contextmanager
def warm_scorer(settings: JudgeSettings) -> Iterator[Scorer]:
    if callable(settings.judge) or settings.judge.partition(":")[0] in _BUILT_AFRESH:
        with Scorer(settings) as scorer:
            yield scorer
        return
    files = settings.cache_folder, settings.calibration
    key = [
        dict(settings.part(JudgeSettings)),
        [file.absolute() for file in files if file],
        files[1] and files[1].exists() and files[1].stat().st_mtime_ns,
    ]
    with _lock:
        if not _kept or _kept[0][0] != key:
            _release()
            _kept.append((key, Scorer(settings)))
        yield _kept[0][1]


@atexit.register
def _release() -> None:
    while _kept:
        _kept.pop()[1].close()
