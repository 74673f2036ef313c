"""MAVIS's precomputed retrieval results: ranked ids for each `<qid>-<i>`, or each sub-question."""

import json
from itertools import count, islice, takewhile
from pathlib import Path

from groundsight.core.errors import InputError, describe

_FILES = {"text": "text", "picture": "image", "mixed": "textimage"}
_FIRST_WEBQA_PICTURE = 30_000_000

Results = dict[str, list[str]]


def results_file(path: Path, documents: str) -> Path:
    return path / f"ctx_idxs_{_FILES[documents]}.json" if path.is_dir() else path


def read_results(path: Path) -> Results:
    try:
        results = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {describe(error)}") from error
    if not isinstance(results, dict) or not all(isinstance(it, list) for it in results.values()):
        raise InputError(f"{path} must give a list of document ids for each query")
    return {query: list(map(str, ids)) for query, ids in results.items()}


def rankings_for(results: Results, qid: str, most: int | None) -> list[list[str]]:
    """One for each of the question's queries."""
    keys = takewhile(results.__contains__, (f"{qid}-{number}" for number in count()))
    numbered = [results[key] for key in islice(keys, most or None)]
    return [results[qid]] if qid in results else numbered


def is_distractor(name: str) -> bool:
    """Whether an id is WebQA's."""
    return "_" in name or (name.isdecimal() and int(name) >= _FIRST_WEBQA_PICTURE)
