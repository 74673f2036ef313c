"""Settings for reading records."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, PositiveInt, model_validator

from groundsight.settings.base import Flag
from groundsight.settings.formats import FormatSettings


def _path_unless_url(value: Any) -> Any:
    """`Path` would turn `s3://a` into `s3:/a`."""
    is_path = isinstance(value, str) and value != "-" and not re.match(r"\w\w+:", value)
    return Path(value) if is_path else value


Location = Annotated[str | Path | None, BeforeValidator(_path_unless_url)]


class ReadingSettings(FormatSettings):
    data: Annotated[Location, Flag("FILE", positional=True)] = None
    """The records: JSON Lines, JSON, CSV, TSV, Excel or Parquet, gzipped or not; a data set's
    folder; hf:NAME; an object storage URL; or - for standard input."""
    qrels: Annotated[Path | None, Flag("FILE")] = None
    """Relevance judgements from TREC or BEIR, to score --run against in place of records."""
    run: Annotated[Path | None, Flag("FILE")] = None
    """A ranking for each query, in TREC's format or as JSON scores by query and document."""
    drop_self_hits: bool = False
    """Leave a document out of --run where its id is its query's, as BEIR's scorer does."""
    retrieved: Annotated[Path | None, Flag("FILE")] = None
    """mmrag-eval's ranked lists of pictures. FILE is then its data set, and the defaults become
    --k 5 and --judge similarity."""
    answers: Annotated[Path | None, Flag("FILE")] = None
    """mmrag-eval's list of answers."""
    limit: Annotated[PositiveInt | None, Flag("N")] = None
    """Take a random sample of this many records."""
    seed: Annotated[int, Flag("S")] = 0
    """The seed of that sample."""
    allow_urls: bool = False
    """Fetch pictures that are given as http(s) or object storage URLs."""

    @model_validator(mode="before")
    @classmethod
    def _take_mmrag_eval_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not given.get("retrieved"):
            return given
        defaults = {"k": 5, "judge": "similarity"}
        return {name: it for name, it in defaults.items() if name in cls.model_fields} | given
