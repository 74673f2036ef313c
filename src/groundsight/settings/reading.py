"""Settings for reading records."""

from pathlib import Path
from typing import Annotated

from pydantic import PositiveInt

from groundsight.settings.base import Flag, Settings


class ReadingSettings(Settings):
    data: Annotated[Path | None, Flag("FILE", positional=True)] = None
    """The records, as JSON Lines or JSON."""
    limit: Annotated[PositiveInt | None, Flag("N")] = None
    """Take a random sample of this many records."""
    seed: Annotated[int, Flag("S")] = 0
    """The seed of that sample."""
    allow_urls: bool = False
    """Fetch pictures that are given as http(s) URLs."""
