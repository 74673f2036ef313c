"""Pictures and texts in one vector space, from any CLIP or SigLIP model, behind the cache."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest, valid_unicode
from groundsight.models import hub

if TYPE_CHECKING:
    from groundsight.models.dual_towers import Towers

DEFAULT_MODEL = "google/siglip-base-patch16-224"
_ITEMS_A_BATCH = 16

Item = TypeVar("Item")
Vectors = NDArray[np.float32]


class DualEncoder:
    """The model loads only when something is asked that the cache does not hold."""

    def __init__(self, model: str | None, cache: Cache, device: str | None = None) -> None:
        self.name = model or DEFAULT_MODEL
        self._cache = cache
        self._device = device

    def signature(self) -> dict[str, Any]:
        """All that decides a vector besides the input."""
        return {"model": self.name, "revision": self._pretrained.revision}

    def embed_pictures(self, pictures: Sequence[Picture]) -> Vectors:
        """A row of unit length for each picture. Raises `RecordError` for an unreadable one."""
        keys = [digest("picture vector", self.signature(), it.digest) for it in pictures]
        return self._through(keys, pictures, lambda batch: self._towers.pictures(batch))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text. A long one is the mean of its `windows`."""
        keys = [digest("text vector", self.signature(), text) for text in texts]
        readable = [valid_unicode(text) for text in texts]
        return self._through(keys, readable, lambda batch: self._towers.texts(batch))

    def windows(self, text: str) -> list[str]:
        """All of `text`, in parts that the model can read whole."""
        return self._towers.windows(valid_unicode(text))

    def own_logit(self) -> tuple[float, float] | None:
        """SigLIP's slope and intercept from a cosine to the log-odds of a match; CLIP has none."""
        return self._towers.own_logit

    def close(self) -> None:
        vars(self).pop("_towers", None)

    @cached_property
    def _pretrained(self) -> hub.Pretrained:
        return hub.find(self.name)

    @cached_property
    def _towers(self) -> "Towers":
        from groundsight.models.dual_towers import Towers

        return Towers(self._pretrained, self._device)

    def _through(
        self, keys: list[str], items: Sequence[Item], encode: Callable[[list[Item]], Vectors]
    ) -> Vectors:
        def compute(missing: list[Item]) -> Any:
            for start in range(0, len(missing), _ITEMS_A_BATCH):
                for at, row in enumerate(encode(missing[start : start + _ITEMS_A_BATCH]), start):
                    yield at, row.astype("<f4").tobytes()

        found = dict(self._cache.through(dict(zip(keys, items, strict=True)), compute))
        rows = [np.frombuffer(found[key], "<f4") for key in keys]
        return np.stack(rows) if rows else np.empty((0, 0), np.float32)
