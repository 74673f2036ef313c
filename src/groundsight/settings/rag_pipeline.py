"""The settings of `groundsight rag run`, `rag sweep` and `rag analyse`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from groundsight.settings.base import CommaSeparated, Flag, Settings
from groundsight.settings.gates import GateSettings
from groundsight.settings.rag import PromptSettings, RetrievalSettings, SecondModelSettings
from groundsight.settings.rag_index import IndexingSettings
from groundsight.settings.reading import Location, ReadingSettings


def _grid(value: Any) -> Any:
    """Reads `k=1,5`, and in a file a single value where a list would stand."""
    if isinstance(value, dict):
        return {name: it if isinstance(it, list) else [it] for name, it in value.items()}
    grid: dict[str, list[str]] = {}
    values = None
    for word in ",".join(map(str, value if isinstance(value, list) else [value])).split(","):
        name, equals, text = word.rpartition("=")
        values = grid.setdefault(name.strip(), []) if equals else values
        if values is None:
            raise ValueError(f"write NAME=A,B, not {word!r}")
        values.append(text.strip())
    return grid


class GroupingSettings(Settings):
    by: Annotated[list[str] | None, CommaSeparated, Flag("TAGS")] = None
    """The tags to break the scores down by (default: domain, else each tag with few values)."""


class AnalyseSettings(GroupingSettings):
    run: Annotated[Path | None, Flag("RUN", positional=True)] = None
    """A run folder, from `groundsight eval` or `groundsight rag run`."""
    metrics: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """The metrics to show (default: the leading ones)."""
    out: Annotated[Path | None, Flag("FILE")] = None
    """Also write the tables to this file, as JSON if it ends in .json and else as Markdown."""


class PipelineSettings(
    RetrievalSettings,
    IndexingSettings,
    PromptSettings,
    SecondModelSettings,
    GateSettings,
    GroupingSettings,
    ReadingSettings,
):
    questions: Annotated[Location, Flag("FILE")] = None
    """The records, each with a question."""
    corpus: Annotated[Location, Flag("CORPUS")] = None
    """The documents, as for `rag index`. Without it, --index must be finished already."""
    index: Annotated[Path | None, Flag("DIR")] = None
    """Where the index is kept (default: index/ in --out)."""
    out: Annotated[Path, Flag("DIR")]
    """The folder for every step's output."""
    overwrite: bool = False
    """Replace what other settings left in that folder."""
    n: Annotated[int, Flag("N"), Field(ge=0, le=100)] = 1
    """How many search queries the model writes; 0 searches with the question itself."""
    metrics: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """What to compute (default: the citation metrics, and all else that the records allow)."""
    protocol: Literal["groundsight", "mavis"] = "groundsight"
    """`mavis` scores exactly as that paper does."""
    cluster_by: Annotated[str | None, Flag("TAG")] = None
    """The tag whose records are not independent (default: the picture, else the question)."""


class SweepSettings(PipelineSettings):
    vary: Annotated[dict[str, list[Any]], BeforeValidator(_grid), Flag("NAME=A,B")] = Field(
        default_factory=dict
    )
    """Run with each of these values, such as k=1,5,10. Repeated, it runs every combination."""
    text_bias: bool = False
    """MAVIS's experiment: K pictures, with 0, 1, 2, 4 and 10 passages added."""
