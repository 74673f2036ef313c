"""MAVIS's rows, from the Hugging Face Hub, a copy of it, or the folder that its own code writes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from groundsight.core.errors import GroundsightError, InputError, describe, import_extra, shorten
from groundsight.core.strict_json import Json
from groundsight.rag.corpus.reading import MAVIS_CAPTIONS, MAVIS_TEXTS
from groundsight.readers.files import InputFile
from groundsight.readers.json_files import read_json
from groundsight.settings.rag import PrepareSettings

Stored = Path | bytes
"""A picture: its file, or the bytes of one."""


def open_mavis(settings: PrepareSettings) -> "Mavis":
    folder = Path(settings.source).expanduser()
    return _OwnLayout(folder.resolve()) if (folder / "mavis").is_dir() else _Hub(settings)


def json_objects(path: Path) -> Iterator[Json]:
    for row in read_json(InputFile(path)).rows():
        if row.error or not isinstance(row.data, dict):
            raise InputError(f"{row.place}: {row.error or 'is not an object'}")
        yield row.data


class Mavis(ABC):
    @abstractmethod
    def test(self) -> Iterator[tuple[Json, Stored]]:
        """Each answer's row, with the question's picture."""

    @abstractmethod
    def train(self) -> Iterator[Json]: ...

    @abstractmethod
    def texts(self) -> Iterator[Json]: ...

    @abstractmethod
    def captions(self) -> Iterator[Json]: ...

    @abstractmethod
    def pictures(self) -> Iterator[tuple[str, Stored]]:
        """Each picture document's id, with its picture."""

    @abstractmethod
    def retrieval(self) -> Path:
        """The folder of the sub-question benchmark and the precomputed results."""


class _OwnLayout(Mavis):
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def test(self) -> Iterator[tuple[Json, Stored]]:
        for row in json_objects(self._folder / "mavis" / "test.jsonl"):
            # Its path starts from wherever MAVIS's code was run.
            name = str(row.get("image")).replace("\\", "/").rpartition("/")[2]
            yield row, self._folder / "mavis" / "images" / name

    def train(self) -> Iterator[Json]:
        return json_objects(self._folder / "mavis" / "train.jsonl")

    def texts(self) -> Iterator[Json]:
        return json_objects(self._folder / "corpus" / MAVIS_TEXTS)

    def captions(self) -> Iterator[Json]:
        return json_objects(self._folder / "corpus" / MAVIS_CAPTIONS)

    def pictures(self) -> Iterator[tuple[str, Stored]]:
        return ((path.stem, path) for path in sorted(self._folder.glob("corpus/images/*.jpg")))

    def retrieval(self) -> Path:
        return self._folder / "retrieval"


class _Hub(Mavis):
    def __init__(self, settings: PrepareSettings) -> None:
        self._questions, self._documents = settings.source, settings.documents_source
        self._revision = settings.revision
        for name in (self._questions, self._documents):
            if not Path(name).is_dir() and (
                name.count("/") != 1 or name.startswith((".", "/", "~"))
            ):
                raise InputError(f"{name} is neither a folder nor the name of a data set")
        self._datasets = import_extra("datasets", "datasets")
        self._datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False  # it would report each use

    def test(self) -> Iterator[tuple[Json, Stored]]:
        return ((row, _bytes(row)) for row in self._rows(self._questions, None, "test"))

    def train(self) -> Iterator[Json]:
        return self._rows(self._questions, "train", "train")

    def texts(self) -> Iterator[Json]:
        return self._rows(self._documents, "text", "train")

    def captions(self) -> Iterator[Json]:
        return self._rows(self._documents, "image_captions", "train")

    def pictures(self) -> Iterator[tuple[str, Stored]]:
        rows = self._rows(self._documents, "default", "train")
        return ((str(row.get("did")), _bytes(row)) for row in rows)

    def retrieval(self) -> Path:
        if Path(self._questions).is_dir():
            return Path(self._questions) / "retrieval"
        from huggingface_hub import snapshot_download

        try:
            folder = snapshot_download(
                self._questions,
                repo_type="dataset",
                revision=self._revision,
                allow_patterns=["retrieval/*"],
            )
        except Exception as error:
            raise _unavailable(self._questions, error) from error
        return Path(folder) / "retrieval"

    def _rows(self, name: str, config: str | None, split: str) -> Iterator[Json]:
        try:
            rows: Any = self._datasets.load_dataset(
                name, config, split=split, revision=self._revision
            )
            if "image" in rows.column_names:  # decoded and saved again, its pixels would change
                rows = rows.cast_column("image", self._datasets.Image(decode=False))
        except GroundsightError:
            raise
        except Exception as error:  # not found, gated, offline: the library has an error for each
            raise _unavailable(name, error) from error
        yield from rows


def _bytes(row: Json) -> Stored:
    stored = row.get("image") or {}
    content: Stored = stored.get("bytes") or Path(stored.get("path") or "")
    return content


def _unavailable(name: str, error: Exception) -> InputError:
    return InputError(f"cannot load the data set {name}: {shorten(describe(error), 240)}")
