"""Settings for running on a Ray cluster."""

from typing import Annotated

from pydantic import PositiveInt

from groundsight.settings.base import Flag, Settings


class ClusterSettings(Settings):
    ray: Annotated[str | None, Flag("ADDRESS")] = None
    """Run the local models on the Ray cluster at HOST:PORT, or at `auto`."""
    ray_cpus: Annotated[PositiveInt, Flag("N")] = 4
    """The cores of each worker. With GPUs, it gets at most its share of its node's."""
