"""Lets several metrics follow one series of requests, whose work is then done once."""

from typing import Any, Generic

from groundsight.metrics.base import Asking, Result


class Shared(Generic[Result]):
    def __init__(self, steps: Asking[Result]) -> None:
        self._steps = steps
        self._rounds: list[Any] = []
        self._end: Exception | None = None

    def follow(self) -> Asking[Result]:
        """Asks what `steps` asks. Whichever follower is answered first moves `steps` on."""
        turn, replies = 0, None
        while True:
            if turn == len(self._rounds) and self._end is None:
                try:
                    self._rounds.append(self._steps.send(replies))  # type: ignore[arg-type]
                except Exception as end:
                    self._end = end
            if turn == len(self._rounds):
                break
            replies = yield self._rounds[turn]
            turn += 1
        if isinstance(self._end, StopIteration):
            result: Result = self._end.value
            return result
        assert self._end is not None
        raise self._end
