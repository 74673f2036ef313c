"""`rag sweep`: the pipeline under each combination of some settings, in one table."""

import logging
import re
from dataclasses import dataclass
from itertools import product
from typing import Any

from groundsight.core.errors import InputError, unknown_name
from groundsight.core.strict_json import digest
from groundsight.rag.analysis import Table, TableRow, leading
from groundsight.rag.index.indexing import Indexed
from groundsight.rag.pipeline import Finished, open_pipeline
from groundsight.settings.loading import Given, merge
from groundsight.settings.rag_pipeline import PipelineSettings, SweepSettings

_VARIABLE = (
    *("k", "n", "method", "documents", "extra_passages", "seek", "bm25", "query_pictures"),
    *("model", "temperature", "top_p", "reasoning_effort", "picture_size", "max_characters"),
    *("max_tokens", "shuffle"),
)
_TEXT_BIAS: dict[str, list[Any]] = {"documents": ["picture"], "extra_passages": [0, 1, 2, 4, 10]}
_BIAS_METRICS = (
    *("utilisation_image", "citation_precision_image"),
    *("utilisation_text", "citation_precision_text"),
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Swept:
    table: Table
    finished: list[Finished]
    indexed: Indexed | None


def sweep(settings: SweepSettings) -> Swept:
    grid = _grid(settings)
    variants = {}
    for values in product(*grid.values()):
        variant = _variant(settings, dict(zip(grid, values, strict=True)))
        variants[tuple(str(getattr(variant, name)) for name in grid)] = variant
    rows, finished = [], []
    with open_pipeline(settings, list(variants.values())) as pipeline:
        for number, (values, variant) in enumerate(variants.items(), 1):
            labels = dict(zip(grid, values, strict=True))
            name = _folder_name(labels)
            log.info("Setting %d of %d: %s", number, len(variants), name)
            finished.append(done := pipeline.run(variant, settings.out / name))
            rows.append(TableRow(labels | {"failed": f"{done.failed:,}"}, done.run.metrics))
    names = dict.fromkeys(name for row in rows for name in row.metrics)
    usual = _BIAS_METRICS if settings.text_bias else leading(names)
    shown = list(names) if settings.metrics else [name for name in usual if name in names]
    title = "Text bias" if settings.text_bias else "Sweep"
    return Swept(Table(title, shown, rows), finished, pipeline.indexed)


def _grid(settings: SweepSettings) -> dict[str, list[Any]]:
    grid = dict(_TEXT_BIAS) if settings.text_bias else {}
    for key, values in settings.vary.items():
        name = key.lower().replace("-", "_")
        name = "documents" if name == "modality" else name
        if name not in _VARIABLE:
            raise InputError(f"--vary: {unknown_name('setting', key, _VARIABLE)}")
        if not values:
            raise InputError(f"--vary: {key} has no values")
        grid[name] = values
    if not grid:
        raise InputError("say what to sweep, as in --vary k=1,5,10, or pass --text-bias")
    return grid


def _variant(settings: SweepSettings, changes: dict[str, Any]) -> PipelineSettings:
    endpoint = settings.endpoint_for(changes.get("model", settings.model))
    own = dict(settings.part(PipelineSettings)) | endpoint.model_dump(exclude_unset=True)
    layer = {name: Given(value, f"--vary {name}") for name, value in (own | changes).items()}
    return merge(PipelineSettings, [layer])


def _folder_name(labels: dict[str, str]) -> str:
    name = ",".join(f"{setting}={value}" for setting, value in labels.items())
    plain = re.sub(r"[^\w=,.+-]", "_", name)[:120]
    return name if plain == name else f"{plain}-{digest(name)[:6]}"
