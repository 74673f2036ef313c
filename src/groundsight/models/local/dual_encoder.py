"""Pictures and texts in one vector space, from any CLIP or SigLIP model, behind the cache."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest, valid_unicode
from groundsight.models.local.base import LocalModel

if TYPE_CHECKING:
    from groundsight.models.local.networks.dual_towers import Towers

DEFAULT_MODEL = "google/siglip-base-patch16-224"
_ITEMS_A_BATCH = 16

Item = TypeVar("Item")
Vectors = NDArray[np.float32]


class DualEncoder(LocalModel["Towers"]):
    def __init__(self, model: str | None, cache: Cache, device: str | None = None) -> None:
        super().__init__(model or DEFAULT_MODEL, device, cache)

    def signature(self) -> dict[str, Any]:
        """All that decides a vector besides the input."""
        return {"model": self.name, "revision": self.model.revision}

    def embed_pictures(self, pictures: Sequence[Picture]) -> Vectors:
        """A row of unit length for each picture. Raises `RecordError` for an unreadable one."""
        keys = [digest("picture vector", self.signature(), it.digest) for it in pictures]
        return self._vectors(keys, pictures, lambda towers, batch: towers.pictures(batch))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text. A long one is the mean of its `windows`."""
        keys = [digest("text vector", self.signature(), text) for text in texts]
        readable = [valid_unicode(text) for text in texts]
        return self._vectors(keys, readable, lambda towers, batch: towers.texts(batch))

    def windows(self, text: str) -> list[str]:
        """All of `text`, in parts that the model can read whole."""
        return self._use(lambda towers: towers.windows(valid_unicode(text)))

    def own_logit(self) -> tuple[float, float] | None:
        """SigLIP's slope and intercept from a cosine to the log-odds of a match; CLIP has none."""
        return self._use(lambda towers: towers.own_logit)

    def _load(self) -> "Towers":
        from groundsight.models.local.networks.dual_towers import Towers
        from groundsight.models.local.networks.loading import Loader

        return Towers(Loader(self.model, "a CLIP or SigLIP model", self._device))

    def _vectors(
        self,
        keys: list[str],
        items: Sequence[Item],
        encode: Callable[["Towers", list[Item]], Vectors],
    ) -> Vectors:
        def compute(towers: "Towers", missing: list[Item]) -> Any:
            for start in range(0, len(missing), _ITEMS_A_BATCH):
                rows = encode(towers, missing[start : start + _ITEMS_A_BATCH])
                for at, row in enumerate(rows, start):
                    yield at, row.astype("<f4").tobytes()

        found = self._through(dict(zip(keys, items, strict=True)), compute)
        rows = [np.frombuffer(found[key], "<f4") for key in keys]
        return np.stack(rows) if rows else np.empty((0, 0), np.float32)
