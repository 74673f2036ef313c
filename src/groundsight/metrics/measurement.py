"""What a metric may ask for besides verdicts: hashes, embeddings, similarities."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self


class Measurement(ABC):
    """A value that is costly to find. The engine batches these by class and caches them."""

    stored: ClassVar[bool] = True
    """False where the value is not JSON or bytes, or `key` cannot tell when it is out of date."""

    @property
    @abstractmethod
    def key(self) -> str:
        """The `strict_json.digest` of all that decides the value."""

    @classmethod
    @abstractmethod
    def measure(cls, batch: Sequence[Self]) -> Iterable[tuple[int, Any]]:
        """Yields each position with its value, or with a `Failure`, which fails the metric."""
