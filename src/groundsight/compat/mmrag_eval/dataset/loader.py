"""Samples from a JSON file or a Hugging Face data set. Further fields are passed over."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from groundsight.core.errors import import_extra
from groundsight.readers.mmrag_eval import read_samples


@dataclass
class MMRagSample:
    query: str
    image_path: str
    reference_answer: str | None
    grounding_labels: list[str]


def load_from_json(path: str | os.PathLike[str]) -> list[MMRagSample]:
    return [_sample(row) for row in read_samples(Path(path))]


def load_from_hf(path_or_name: str, split: str = "test") -> list[MMRagSample]:
    rows = import_extra("datasets", "datasets").load_dataset(path_or_name, split=split)
    return [_sample(row) for row in rows]


def _sample(row: Mapping[str, Any]) -> MMRagSample:
    values: list[Any] = [row.get(field.name) for field in fields(MMRagSample)]
    return MMRagSample(*values)
