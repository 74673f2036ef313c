"""What every local model shares: it is found, loaded and run on demand, behind the cache."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from groundsight.cache import Cache
from groundsight.models.local.hub import Pretrained, find
from groundsight.models.local.precision import Precision, choose_precision

Network = TypeVar("Network")
Item = TypeVar("Item")


class LocalModel(ABC, Generic[Network]):
    """Safe from many threads, which take turns: one call already keeps every core busy."""

    def __init__(self, name: str, device: str | None, cache: Cache) -> None:
        self.name = name
        self._device = device
        self._cache = cache
        self._network: Network | None = None
        self._lock = threading.RLock()

    @cached_property
    def model(self) -> Pretrained:
        return find(self.name)

    @cached_property
    def precision(self) -> Precision:
        return choose_precision(self._precisions(), self._device, self._cache)

    def load(self) -> None:
        self._use(lambda _: None)

    def close(self) -> None:
        with self._lock:
            self._network = None

    def _precisions(self) -> Sequence[Precision]:
        """The formats that it may use in place of float32, best first."""
        return ()

    @abstractmethod
    def _load(self) -> Network: ...

    def _use(self, work: Callable[[Network], Item]) -> Item:
        with self._lock:
            if self._network is None:
                self._network = self._load()
            return work(self._network)

    def _through(
        self,
        items: Mapping[str, Item],
        compute: Callable[[Network, list[Item]], Iterable[tuple[int, Any]]],
    ) -> dict[str, Any]:
        """`Cache.through`, which loads the network only if something is missing."""

        def run(missing: list[Item]) -> Iterable[tuple[int, Any]]:
            return self._use(lambda network: compute(network, missing))

        with self._lock:  # `compute` is a generator, so it runs after `_use` has returned
            return dict(self._cache.through(items, run))
