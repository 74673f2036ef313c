"""Joins mmrag-eval's samples, retrieved pictures and answers into records."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, describe, shorten
from groundsight.core.strict_json import Json
from groundsight.readers.files import InputFile, is_undecoded
from groundsight.readers.source import Row, Source

_RENAMED = {"query": "question", "reference_answer": "references", "grounding_labels": "relevant"}


def mmrag_source(dataset: Path, retrieved: Path, answers: Path, allow_urls: bool) -> Source:
    files = dataset, retrieved, answers
    records = mmrag_records(read_samples(dataset), _read(retrieved), _read(answers), files[1:])

    def rows() -> Iterator[Row]:
        return (Row(f"{dataset}, sample {at}", record) for at, record in enumerate(records, 1))

    base = _base(records, dataset)
    return Source(str(dataset), rows, base, files, allow_urls=allow_urls, layout="mmrag-eval")


def read_samples(path: Path) -> list[Json]:
    samples = _read(path)
    if not isinstance(samples, list):
        raise InputError(f"{path} must hold a list of samples")
    for number, sample in enumerate(samples, 1):
        if not isinstance(sample, dict) or not sample.keys() & _RENAMED.keys():
            raise InputError(
                f"{path}, sample {number}: expected an object with {', '.join(_RENAMED)}, "
                f"not {shorten(repr(sample), 40)}"
            )
    return samples


def mmrag_records(
    samples: Sequence[Json], retrieved: Any, answers: Any, names: Sequence[object]
) -> list[Json]:
    """`names` are what to call `retrieved` and `answers` in an error."""
    if not samples:
        raise InputError("there are no samples to evaluate")
    records = []
    lists, texts = _aligned(retrieved, samples, names[0]), _aligned(answers, samples, names[1])
    for number, (sample, paths, answer) in enumerate(zip(samples, lists, texts, strict=True), 1):
        if isinstance(paths, str | bytes | Mapping) or not hasattr(paths, "__iter__"):
            raise InputError(
                f"{names[0]}, sample {number}: expected a list of paths, "
                f"not {shorten(repr(paths), 40)}"
            )
        # `image_path` keeps its name: it is the picture that should have been found, no evidence.
        record = {_RENAMED.get(name, name): value for name, value in sample.items()}
        records.append(record | {"evidence": [{"image": it} for it in paths], "answer": answer})
    return records


def _aligned(values: Any, samples: Sequence[Json], name: object) -> list[Any]:
    """A list in the samples' order, or a mapping from their ids, their queries or their places."""
    if isinstance(values, Mapping):
        by_key = {str(key): value for key, value in values.items()}
        places = [str(at) for at in range(len(samples))]
        ids, queries = ([str(it.get(field)) for it in samples] for field in ("id", "query"))
        for keys in (ids, places, queries):
            if by_key.keys() == set(keys):
                return [by_key[key] for key in keys]
        raise InputError(
            f"{name}: the keys must be the samples' positions (0 to {len(samples) - 1}), ids or "
            f"queries, not {shorten(', '.join(by_key), 40)!r}"
        )
    if isinstance(values, str | bytes) or not hasattr(values, "__iter__"):
        raise InputError(f"{name} must be a list with an entry for each sample")
    if len(entries := list(values)) != len(samples):
        raise InputError(
            f"{name} must have an entry for each sample, but has {len(entries):,} "
            f"for {len(samples):,}"
        )
    return entries


def _read(path: Path) -> Any:
    with InputFile(path).text() as file:
        text = file.read()
    if is_undecoded(text):
        raise InputError(f"{path} is not valid UTF-8")
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {describe(error)}") from None


def _base(records: list[Json], dataset: Path) -> Path | None:
    """mmrag-eval's paths start at the working directory; failing that, at the data set."""
    first = next((item["image"] for record in records for item in record["evidence"]), None)
    return None if os.path.isfile(str(first)) else dataset.absolute().parent  # noqa: PTH113
