"""What turns documents and queries into vectors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from groundsight.cache import Cache
from groundsight.core.errors import InputError, RunStopped, describe
from groundsight.core.picture import Picture
from groundsight.core.storage import is_stored
from groundsight.models.embeddings import Embedder, open_embedder
from groundsight.models.local.dual_encoder import DEFAULT_MODEL as PICTURE_MODEL
from groundsight.models.local.dual_encoder import DualEncoder
from groundsight.models.ocr import Ocr
from groundsight.plugins.user_functions import load_function, source_digest
from groundsight.settings.calls import CallSettings
from groundsight.settings.rag_index import IndexSettings

TEXT_MODEL = "intfloat/e5-small-v2"
_HOSTED = ("openai:", "gemini:", "http:")
_PREFIXES = {
    r"\be5-(small|base|large)": ("query: ", "passage: "),
    r"\bbge-\w+-en\b": ("Represent this sentence for searching relevant passages: ", ""),
}
"""What these families were trained to find before a query and before a passage."""
_ITEMS_A_CALL = 16

Vectors = NDArray[np.float32]
Item = tuple[str, Picture | None]


class Space(StrEnum):
    TEXT = "text"
    PICTURE = "picture"
    JOINT = "joint"
    """One space for both, from the user's own encoder."""


@dataclass(frozen=True)
class EncoderSpec:
    """All that a worker needs to encode documents. It can be pickled."""

    models: dict[Space, str]
    query_prefix: str = ""
    passage_prefix: str = ""
    modality: str = "mixed"
    ocr: bool = True
    device: str | None = None
    allow_urls: bool = False
    base_url: str | None = field(default=None, repr=False)
    store: str | None = None
    """The corpus's URL, if it is in object storage. Pictures in its bucket may be read."""
    pooling_from_files: bool = True

    @classmethod
    def chosen(cls, settings: IndexSettings, *, has_pictures: bool) -> Self:
        models = {}
        if settings.encoder:
            models[Space.JOINT] = settings.encoder
        else:
            if settings.modality != "picture":
                models[Space.TEXT] = model_name(settings.text_encoder or TEXT_MODEL)
            if settings.modality != "text" and has_pictures:
                models[Space.PICTURE] = model_name(settings.picture_encoder or PICTURE_MODEL)
        name = models.get(Space.TEXT, "").lower()
        query, passage = next((p for n, p in _PREFIXES.items() if re.search(n, name)), ("", ""))
        return cls(
            models,
            query if settings.query_prefix is None else settings.query_prefix,
            passage if settings.passage_prefix is None else settings.passage_prefix,
            settings.modality,
            settings.ocr and settings.modality != "picture",
            settings.device,
            settings.allow_urls,
            settings.encoder_base_url,
            str(settings.corpus) if is_stored(str(settings.corpus)) else None,
        )


def model_name(spec: str) -> str:
    """One spelling for each model, which holds in any working directory."""
    name = spec.removeprefix("local:").removeprefix("hf:")
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def runs_elsewhere(model: str) -> bool:
    """Whether using it means running someone's code or sending text to an endpoint."""
    return model.startswith(("python:", *_HOSTED))


class Encoder:
    """Models load on first use, and only for what the cache does not hold."""

    def __init__(self, spec: EncoderSpec, cache: Cache) -> None:
        self.spec = spec
        self.ocr = Ocr(cache)
        self._cache = cache

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_texts" in vars(self):
            self._texts.close()

    def signature(self) -> dict[str, Any]:
        """All that decides the vectors of a document."""
        revisions: dict[Space, Callable[[], Any]] = {
            Space.TEXT: lambda: self._texts.signature(),
            Space.PICTURE: lambda: self._pictures.signature(),
            Space.JOINT: lambda: source_digest(self._function, self._target),
        }
        return {space: [name, revisions[space]()] for space, name in self.spec.models.items()}

    def fingerprints(self) -> dict[Space, list[float]]:
        """A fixed query's vector in each space. It tells models apart whatever they are called."""
        probe = ["a red kite above the harbour wall, photographed in 1987"]
        return {space: self.queries(space, probe)[0].tolist() for space in self.spec.models}

    def queries(self, space: Space, texts: Sequence[str]) -> Vectors:
        if space is Space.TEXT:
            return self._texts.embed([self.spec.query_prefix + text for text in texts])
        if space is Space.PICTURE:
            return self._pictures.embed_texts(texts)
        return self.joint([(text, None) for text in texts], "text-seeking")

    def passages(self, texts: Sequence[str]) -> Vectors:
        return self._texts.embed([self.spec.passage_prefix + text for text in texts])

    def pictures(self, pictures: Sequence[Picture]) -> Vectors:
        return self._pictures.embed_pictures(pictures)

    def joint(self, items: Sequence[Item], role: str) -> Vectors:
        """`role` is `document`, `text-seeking` or `picture-seeking`."""
        starts = range(0, len(items), _ITEMS_A_CALL)
        return np.concatenate([self._call(items[at : at + _ITEMS_A_CALL], role) for at in starts])

    def _call(self, items: Sequence[Item], role: str) -> Vectors:
        name, function = self.spec.models[Space.JOINT], self._function
        given = [{"text": text, "image": picture and picture.open()} for text, picture in items]
        try:
            rows = np.asarray(function(given, role), np.float32)
        except Exception as error:
            raise RunStopped(f"the encoder {name} failed: {describe(error)}") from error
        if rows.ndim != 2 or len(rows) != len(items) or not rows.size:
            raise InputError(f"{name} gave an array of shape {rows.shape} for {len(items)} items")
        if not np.isfinite(rows).all():
            raise InputError(f"{name} gave a vector that holds NaN or infinity")
        return unit(rows)

    @property
    def _target(self) -> str:
        return self.spec.models[Space.JOINT].removeprefix("python:")

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return load_function(self._target)

    @cached_property
    def _texts(self) -> Embedder:
        name = self.spec.models[Space.TEXT]
        settings = CallSettings(base_url=self.spec.base_url, device=self.spec.device)
        spec = name if name.startswith(_HOSTED) else f"local:{name}"
        from_files = self.spec.pooling_from_files
        return open_embedder(spec, settings, self._cache, pooling_from_files=from_files)

    @cached_property
    def _pictures(self) -> DualEncoder:
        return DualEncoder(self.spec.models[Space.PICTURE], self._cache, self.spec.device)


def unit(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    return scaled
