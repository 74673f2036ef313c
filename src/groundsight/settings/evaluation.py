"""The settings of `groundsight eval` and `groundsight.evaluate`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from groundsight.core.errors import InputError
from groundsight.settings.base import CommaSeparated, Flag, Sentences, Settings, without_repeats
from groundsight.settings.cluster import ClusterSettings
from groundsight.settings.gates import GateSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.output import OutputSettings
from groundsight.settings.reading import ReadingSettings
from groundsight.settings.reporting import ReportSettings
from groundsight.settings.scoring import ScoringSettings

_SECTIONS = ("retrieval", "generation")


def _join_sections(value: Any) -> Any:
    """An experiment file lists its metrics under `retrieval` and `generation`."""
    if not isinstance(value, Mapping):
        return value
    if other := [name for name in value if name not in _SECTIONS]:
        raise ValueError(f"lists metrics under `retrieval` and `generation`, not {other[0]!r}")
    sections = [part if isinstance(part, list) else [part] for part in value.values() if part]
    return [entry for section in sections for entry in section]


def _joined(first: Mapping[str, Any], second: Mapping[str, Any], path: Path) -> dict[str, Any]:
    try:
        return without_repeats([*first.items(), *second.items()])
    except ValueError as error:
        raise InputError(f"{path}: gates: {error}") from None


_Sections = BeforeValidator(_join_sections)


class MetricSettings(Settings):
    metrics: Annotated[list[Any] | None, CommaSeparated, _Sections, Flag("A,B")] = None
    """What to compute (default: all that the records and the judge allow)."""
    criterion: Annotated[dict[str, str], Sentences, Flag("NAME=TEXT")] = Field(default_factory=dict)
    """Add the metric NAME: does the answer meet TEXT, says a chat judge? May be repeated."""
    config_path: Annotated[Path, Flag("DIR")] = Path("configs")
    """The folder whose metrics/ holds your own and synced YAML files (default: configs)."""


class EvalSettings(
    MetricSettings,
    JudgeSettings,
    GateSettings,
    ScoringSettings,
    OutputSettings,
    ReadingSettings,
    ReportSettings,
    ClusterSettings,
):
    system: Annotated[str | Callable[..., Any] | None, Flag("SPEC")] = None
    """python:MODULE:FUNCTION, which is called with each record and returns the answer to judge."""
    details: bool = False
    """Print every score, more claims and all that is known of the judge, not just one screen."""
    cluster_by: Annotated[str | None, Flag("TAG")] = None
    """The tag whose records are not independent (default: the picture, else the question)."""

    @classmethod
    def from_file_keys(cls, values: Mapping[str, Any], path: Path) -> Mapping[str, Any]:
        """An experiment file may group its `gates`, and finds metric files that lie beside it."""
        keys = dict(values)
        if isinstance(gates := keys.pop("gates", None), Mapping):
            own = {name: gates[name] for name in gates if name in GateSettings.model_fields}
            floors = {name: gates[name] for name in gates if name not in own}
            keys = _joined(keys, own, path)
            if floors and isinstance(earlier := keys.get("fail_under") or {}, Mapping):
                keys["fail_under"] = _joined(earlier, floors, path)
            elif floors:
                raise InputError(
                    f"{path}: write the limits under `gates` or `fail_under`, not both"
                )
        elif gates:
            raise InputError(f"{path}: gates: write NAME: LOWEST MEAN for each")
        beside = [it for it in (".", "configs") if (path.parent / it / "metrics").is_dir()]
        return {"config_path": beside[0], **keys} if beside else keys
