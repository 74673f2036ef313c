import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from groundsight.audit.suites.case_files import FILE_NAMES, read_rows
from groundsight.compat.lookagain._running import audit_into
from groundsight.compat.lookagain.judge.base import BaseJudge
from groundsight.compat.lookagain.models.base import BaseVLMModel
from groundsight.report.lookagain import print_report, report_of

PathLike = str | os.PathLike[str]


def run_audit(
    model: BaseVLMModel,
    judge: BaseJudge | None = None,
    data_dir: PathLike | None = None,
    output_dir: PathLike | None = None,
    formats: Sequence[str] | None = None,
) -> dict[str, Any]:
    """Returns `lookagain_score`, the five indicators and `sub_scores`.

    Without `judge`, the local one grades what the rules cannot; without `data_dir`, the built-in
    suite is used. Raises `InputError` or `RunStopped` where there can be no score.
    """
    formats = ["terminal"] if formats is None else formats
    with tempfile.TemporaryDirectory(prefix="groundsight-") as scratch:
        folder = Path(output_dir or scratch)
        run = audit_into(folder, model, judge, data_dir, format=formats or ["terminal"])
        if "terminal" in formats:
            print_report(run, kept=bool(output_dir))
        report = report_of(run)
    score = {"lookagain_score": report["lookagain_score"]}
    return {**score, **report["indicators"], "sub_scores": report["sub_scores"]}


def load_test_cases(data_dir: PathLike) -> dict[str, list[dict[str, Any]]]:
    """Each scenario's cases, with their pictures' paths made absolute."""
    folder = Path(data_dir).absolute()
    files = [folder / name for name in FILE_NAMES]
    return {
        file.stem: [_located(row.data, folder.parent) for row in read_rows(file)]
        if file.is_file()
        else []
        for file in files
    }


def _located(case: dict[str, Any], base: Path) -> dict[str, Any]:
    for key in ("image_path", "correct_image_path"):
        if case.get(key):
            case[key] = str(base / case[key])
    if case.get("wrong_image_paths"):
        case["wrong_image_paths"] = [str(base / path) for path in case["wrong_image_paths"]]
    return case
