"""Describes the metrics, for `groundsight metrics` and for the page in the docs alike."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from groundsight.metrics.base import MetricType, Traits
from groundsight.metrics.catalogue import Metric, built_in_metrics, every_metric, load_metric

_INTRODUCTION = """\
# Metrics

<!-- Made from the metrics' docstrings: groundsight metrics --markdown > docs/metrics.md -->

Without `--metrics`, a run computes each default metric that its records' fields and its judge
allow, and says why it left out the others. A record that lacks a field is unscored, and counted
beside the mean. `@k` is a cut-off, as in `ndcg@5`; in brackets it is optional.

A claim's credit is 1 if it is supported, 0.5 if partly, and 0 if it is unsupported or contradicted.
A claim with nothing to check, or on which the judge failed, earns no number.
"""
_SECTIONS = {MetricType.GENERATION: "The answer", MetricType.RETRIEVAL: "What was retrieved"}
_CUTOFFS = {"required": "@k", "optional": "[@k]", None: ""}


@dataclass(frozen=True)
class Entry:
    name: str
    definition: str
    needs: str
    runs: str
    source: str


def entries(names: Sequence[str] = ()) -> list[Entry]:
    """Those with these names, else all that can be loaded, plugins' included."""
    stems = [name.partition("@")[0] for name in names]
    configs = {stem: load_metric(stem) for stem in stems} or every_metric()
    return [_entry(name, config) for name, config in configs.items()]


def markdown_page() -> str:
    lines = [_INTRODUCTION]
    for metric_type, title in _SECTIONS.items():
        lines += [
            f"## {title}\n",
            "| Metric | Definition | Needs | Runs | Source |",
            "|---" * 5 + "|",
        ]
        for name, config in built_in_metrics().items():
            if config.metric_type == metric_type:
                shown, *cells = (cell.replace("|", "\\|") for cell in astuple(_entry(name, config)))
                lines.append(f"| `{shown}` | {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


def _entry(name: str, config: Metric) -> Entry:
    traits = config.get_traits()
    runs = "by default" if traits.by_default else "when named"
    runs += ", where it applies" if traits.by_default and traits.when else ""
    runs += ", over the whole data set" if traits.aggregate else ""
    source = traits.source or "groundsight"
    return Entry(name + _CUTOFFS[config.cutoff], config.description, _needs(traits), runs, source)


def _needs(traits: Traits) -> str:
    fields = ", ".join(f"`{field.replace('|', '` or `')}`" for field in traits.fields)
    judge = traits.kinds and f"a judge of {' and '.join(traits.kinds)}"
    return "; ".join(filter(None, (fields, judge or ""))) or "no particular field"
