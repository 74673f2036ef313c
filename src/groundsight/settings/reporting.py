"""Settings for showing runs: the flags of `report`, `compare` and `view`, and some of `eval`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from groundsight.settings.base import CommaSeparated, Flag, Settings
from groundsight.settings.gates import GateSettings


class ReportSettings(Settings):
    junit: Annotated[Path | None, Flag("FILE")] = None
    """Also write the gates and errors as JUnit XML."""
    markdown: Annotated[Path | None, Flag("FILE")] = None
    """Also write the summary as Markdown, as for a pull request."""
    random_labels: bool = False
    """The records that have a `label` are a random sample: correct the estimate with them."""


class ReportCommandSettings(ReportSettings, GateSettings):
    format: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """html, markdown, junit, csv, parquet or pdf (default: by the ending of --out, else html)."""
    out: Annotated[Path | None, Flag("PATH", aliases=("--output", "-o"))] = None
    """A file, a folder, or - for standard output (default: the run folder)."""
    rows: Literal["records", "claims"] = "records"
    """What a row of CSV or Parquet is."""
    labels_from: Annotated[Path | None, Flag("RUN")] = None
    """First copy in the labels of this other run. Those on unchanged content count here too."""


class CompareSettings(Settings):
    metrics: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """What to compare (default: all that the runs share). Fewer give narrower intervals."""
    format: Literal["terminal", "markdown", "html", "json"] | None = None
    """How to write it (default: by the ending of --out, else terminal)."""
    out: Annotated[Path | None, Flag("FILE", aliases=("--output", "-o"))] = None
    """Where to write it (default: standard output)."""
    fail_on_drop: bool = False
    """Exit with 1 if a later run is worse than the first, as by eval's --baseline."""


class ViewSettings(Settings):
    folder: Annotated[Path | None, Flag("DIR", positional=True)] = None
    """A run, or a folder of runs (default: groundsight-runs if it exists, else this folder)."""
    port: Annotated[int | None, Field(ge=0, le=65535), Flag("N")] = None
    """The port on 127.0.0.1 (default: 8642, or any free one if that is taken)."""
    browser: bool = True
    """Open the dashboard in your browser, when run from a terminal."""
    export: Annotated[Path | None, Flag("DIR")] = None
    """Write the leaderboard there as a static site, and serve nothing."""
    with_reports: bool = False
    """Put each run's report in the exported site too, with its answers and pictures."""
