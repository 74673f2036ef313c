"""Settings for where a run goes."""

from pathlib import Path
from typing import Annotated

from groundsight.settings.base import Flag, Settings


class OutputSettings(Settings):
    out: Annotated[Path | None, Flag("DIR")] = None
    """The run folder (default: a new one in groundsight-runs/)."""
    overwrite: bool = False
    """Replace a different run in that folder."""
    dry_run: bool = False
    """Count the model calls and estimate their cost, without making them."""
