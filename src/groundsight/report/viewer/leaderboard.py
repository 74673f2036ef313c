"""Runs ranked by one metric, among those that were measured in the same way."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from groundsight.core import strict_json
from groundsight.core.errors import InputError
from groundsight.core.results import MetricSummary
from groundsight.core.strict_json import Json
from groundsight.report import formats
from groundsight.report.pages import render
from groundsight.report.presenters import presenter_of
from groundsight.report.viewer.library import Library, Listed, key_of
from groundsight.run.comparing.comparison import signature_changes
from groundsight.run.storage.folder import mean_of

FORMAT = 1
_DATA = "leaderboard.json"


@dataclass(frozen=True)
class Entry:
    rank: int
    listed: Listed
    score: MetricSummary


@dataclass(frozen=True)
class Board:
    entries: list[Entry]
    differs: list[str]
    """How its signature differs from the first board's."""


def metric_names(runs: Sequence[Listed]) -> list[str]:
    """Those that some run has a number for, the leading ones first."""
    summaries = [listed.run.summary for listed in runs]
    leading: Counter[str] = Counter()
    for listed in runs:
        leading.update({name: 3 - at for at, name in enumerate(presenter_of(listed.run).leading)})
    leading["pass_rate"] = leading["faithfulness"] - 1
    scored = [
        n for it in summaries for n, score in it["metrics"].items() if score["mean"] is not None
    ]
    return sorted(dict.fromkeys(scored), key=lambda name: -leading[name])


def boards(runs: Sequence[Listed], metric: str) -> list[Board]:
    groups = defaultdict(list)
    for listed in runs:
        if mean_of(metric, listed.run.summary) is not None:
            groups[strict_json.digest(listed.run.summary["signature"])].append(listed)
    ordered = sorted(groups.values(), key=len, reverse=True)
    signatures = [group[0].run.summary["signature"] for group in ordered]
    return [
        Board(_ranked(group, metric), signature_changes(signatures[0], signature))
        for group, signature in zip(ordered, signatures, strict=True)
    ]


def _ranked(group: list[Listed], metric: str) -> list[Entry]:
    sign = 1 if metric in group[0].run.summary.get("lower_is_better", ()) else -1
    keys = [round(sign * (mean_of(metric, listed.run.summary) or 0), 12) for listed in group]
    entries = [
        Entry(1 + sum(other < key for other in keys), listed, listed.run.metrics[metric])
        for key, listed in zip(keys, group, strict=True)
    ]
    return sorted(entries, key=lambda entry: (entry.rank, entry.listed.name))


def export_site(library: Library, folder: Path, *, with_reports: bool) -> Path:
    """Writes a page for each metric and the numbers as JSON, and gives the first page."""
    runs, _ = library.scan()
    if not (metrics := metric_names(runs)):
        raise InputError(f"{library.root} holds no finished run with a score")
    pages = dict(zip(metrics, _page_names(len(metrics)), strict=True))
    data = {"format": FORMAT, "runs": [_published(listed) for listed in runs]}
    earlier = _exported_earlier(folder)
    for name in sorted(_files_of(data) - earlier):
        if (folder / name).exists():
            raise InputError(f"{folder / name} is not from an earlier export; name another folder")
    # An earlier export may have published answers that this one must not.
    for name in earlier - {_DATA}:
        (folder / name).unlink(missing_ok=True)
    _write(folder / _DATA, strict_json.dumps(data, indent=2) + "\n")
    for name, page in pages.items():
        text = render(
            "viewer/site.html",
            metric=name,
            metric_links=pages,
            boards=boards(runs, name),
            run_link=(lambda key: f"run-{key}.html") if with_reports else None,
        )
        _write(folder / page, text)
    for listed in runs if with_reports else ():
        formats.write_as(listed.run, "html", folder / f"run-{listed.key}.html")
    return folder / "index.html"


def _page_names(count: int) -> list[str]:
    return ["index.html", *(f"metric-{at}.html" for at in range(1, count))]


def _files_of(data: Json) -> set[str]:
    """All that an export of these numbers can write."""
    scores = (pair for run in data["runs"] for pair in run["metrics"].items())
    metrics = {name for name, score in scores if score["mean"] is not None}
    reports = (f"run-{key_of(run['name'])}.html" for run in data["runs"])
    return {_DATA, *_page_names(len(metrics)), *reports}


def _exported_earlier(folder: Path) -> set[str]:
    try:
        data = json.loads((folder / _DATA).read_bytes())
        return _files_of(data) if data["format"] == FORMAT else set()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set()


def _published(listed: Listed) -> Json:
    summary = listed.run.summary
    numbers = ("mean", "low", "high", "scored", "unscored")
    return {
        "name": listed.name,
        **{key: summary[key] for key in ("kind", "created", "records", "signature")},
        "metrics": {
            name: {key: it for key, it in score.items() if key in numbers}
            for name, score in summary["metrics"].items()
        },
    }


def _write(path: Path, text: str) -> None:
    with formats.report_file(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
