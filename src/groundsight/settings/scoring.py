"""Settings that change what a metric gives. They are all part of a run's signature."""

from typing import Annotated, Literal

from pydantic import PositiveInt

from groundsight.settings.base import Flag, Settings


class ScoringSettings(Settings):
    protocol: Literal["groundsight", "mavis"] = "groundsight"
    """`mavis` follows that paper exactly: every sentence counts, alone and as written."""
    k: Annotated[PositiveInt, Flag("K")] = 10
    """The cut-off of retrieval metrics that are named without @k."""
