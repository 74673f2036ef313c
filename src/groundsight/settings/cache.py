"""The settings of `groundsight cache`."""

from typing import Annotated, Literal

from pydantic import ByteSize, Field

from groundsight.settings.base import Flag, Settings


class CacheSettings(Settings):
    action: Annotated[Literal["show", "prune", "clear"], Flag("ACTION", positional=True)] = "show"
    """show (the default), prune or clear."""
    max_size: Annotated[ByteSize | None, Flag("SIZE")] = None
    """Prune to this size, such as 500MB, removing first what went longest unused."""
    older_than: Annotated[float | None, Field(ge=0), Flag("DAYS")] = None
    """Prune the entries that no run has used for this many days."""
