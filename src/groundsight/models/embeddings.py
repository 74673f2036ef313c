"""Text embeddings, from a local encoder or an endpoint, behind the cache."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundsight.cache import Cache
from groundsight.core.errors import Failure, RunStopped
from groundsight.core.strict_json import digest, valid_unicode
from groundsight.models.backends import open_backend
from groundsight.models.calling.budget import budget_for
from groundsight.models.calling.caller import Call, Caller
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.calling.meter import Meter
from groundsight.models.calling.prices import Prices
from groundsight.models.local.base import LocalModel
from groundsight.models.local.hub import PINNED
from groundsight.models.tokens import Tokens, text_tokens
from groundsight.settings.calls import CallSettings

if TYPE_CHECKING:
    from groundsight.models.local.networks.sentence_encoder import SentenceEncoder

LOCAL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_TEXTS_A_BATCH = 32

Vectors = NDArray[np.float32]


def open_embedder(
    spec: str, settings: CallSettings, cache: Cache, *, pooling_from_files: bool = True
) -> "Embedder":
    """`spec` is `local`, `local:MODEL`, `openai:MODEL`, `gemini:MODEL` or `http:MODEL`.

    `pooling_from_files` is off only for indexes made before a local model's files were followed.
    """
    provider, _, model = spec.partition(":")
    if provider in ("local", "hf"):
        return _Local(model or LOCAL_MODEL, settings.device, cache, pooling_from_files)
    return _Hosted(spec, settings, cache)


class Embedder(ABC):
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text. Raises `RunStopped` if an endpoint fails."""
        identity = self.signature()
        keys = [digest("embedding", identity, text) for text in texts]
        found = self._cache.get_many(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        by_length = sorted(missing, key=lambda key: len(missing[key]))  # less padding
        batches = [
            {key: valid_unicode(missing[key]) for key in by_length[at : at + _TEXTS_A_BATCH]}
            for at in range(0, len(by_length), _TEXTS_A_BATCH)
        ]
        for stored in self._compute(batches) if batches else ():
            found |= stored
        if not keys:
            return np.empty((0, 0), np.float32)
        return np.stack([np.frombuffer(found[key], "<f4") for key in keys])

    @abstractmethod
    def signature(self) -> dict[str, Any]:
        """All that decides a vector besides the text, as JSON and with no secret."""

    def usage(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _compute(self, batches: list[dict[str, str]]) -> Iterator[dict[str, bytes]]:
        """Embeds each batch of texts by key, and yields what `_store` makes of it."""

    def _store(self, batch: dict[str, str], vectors: ArrayLike) -> dict[str, bytes]:
        rows = np.asarray(vectors, np.float32)
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
        stored = {key: row.astype("<f4").tobytes() for key, row in zip(batch, rows, strict=True)}
        for key, value in stored.items():
            self._cache.put(key, value)
        return stored


class _Local(LocalModel["SentenceEncoder"], Embedder):
    def __init__(self, name: str, device: str | None, cache: Cache, from_files: bool) -> None:
        super().__init__(name, device, cache)
        self._from_files = from_files

    def signature(self) -> dict[str, Any]:
        # The pinned encoders take the mean either way, so their stored vectors stay good.
        pooling = {"pooling": "from files"} if self._from_files and self.name not in PINNED else {}
        return {"name": f"local:{self.name}", "revision": self.model.revision, **pooling}

    def _load(self) -> "SentenceEncoder":
        from groundsight.models.local.networks.loading import Loader
        from groundsight.models.local.networks.sentence_encoder import SentenceEncoder

        loader = Loader(self.model, "a text encoder", self._device)
        return SentenceEncoder(loader, pooling_from_files=self._from_files)

    def _compute(self, batches: list[dict[str, str]]) -> Iterator[dict[str, bytes]]:
        for batch in batches:
            yield self._store(batch, self._use(methodcaller("encode", list(batch.values()))))


class _Hosted(Embedder):
    def __init__(self, spec: str, settings: CallSettings, cache: Cache) -> None:
        super().__init__(cache)
        self._name = spec
        self._backend = open_backend(spec, settings)
        prices = Prices(self._backend.listing, settings.input_price, settings.output_price)
        self._meter = Meter(spec, prices, budget_for(settings.max_cost))
        self._caller = Caller(spec, settings, self._meter, self._backend.threads)

    def signature(self) -> dict[str, Any]:
        return {"name": self._name, "endpoint": self._backend.identity().get("endpoint")}

    def usage(self) -> dict[str, Any]:
        return self._meter.usage()

    def close(self) -> None:
        self._caller.halt()
        self._backend.close()

    def _compute(self, batches: list[dict[str, str]]) -> Iterator[dict[str, bytes]]:
        self._backend.prepare()
        calls = [Call(partial(self._attempt, batch), _expected(batch)) for batch in batches]
        failure = None
        for _, result in self._caller.run(calls):
            if isinstance(result, Failure):
                failure = result
            else:
                yield result
        if failure:
            raise RunStopped(f"some texts could not be embedded: {failure.message}")

    def _attempt(self, batch: dict[str, str]) -> tuple[dict[str, bytes], Tokens]:
        vectors, tokens = self._backend.embed([text or " " for text in batch.values()])
        if len(vectors) != len(batch) or len(set(map(len, vectors))) != 1:
            message = f"{len(batch)} texts got {len(vectors)} vectors, or vectors of unequal length"
            raise CallError(Trouble.GARBLED, message)
        return self._store(batch, vectors), Tokens(tokens, 0) if tokens else _expected(batch)


def _expected(batch: dict[str, str]) -> Tokens:
    return Tokens(sum(map(text_tokens, batch.values())), 0)
