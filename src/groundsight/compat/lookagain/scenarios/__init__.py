"""lookagain's four scenarios, each to be run alone on a list of cases."""

import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from groundsight.compat.lookagain._running import audit_into
from groundsight.compat.lookagain.scenarios.base import BaseScenario, TestResult
from groundsight.core.files import write_json
from groundsight.report.lookagain import finding_of

__all__ = [
    "BaseScenario",
    "CorruptionScenario",
    "MissingImageScenario",
    "TestResult",
    "TextBiasScenario",
    "WrongImageScenario",
]


class _BuiltIn(BaseScenario):
    name: str

    def __init__(self) -> None:
        super().__init__(self.name)

    def run(self, model: Any, judge: Any, test_cases: list[dict[str, Any]]) -> list[TestResult]:
        """A case that could not be graded, or does not count, has no result."""
        with tempfile.TemporaryDirectory(prefix="groundsight-") as scratch:
            write_json(Path(scratch, f"{self.name}.json"), test_cases)
            run = audit_into(Path(scratch, "run"), model, judge, scratch)
            cases = [result["audit"] for result in run.iter_results()]
        self.results = [
            TestResult(passed=case["passed"], trusts=_trusts(case), **finding_of(case))
            for case in cases
            if case["passed"] is not None
        ]
        return self.results


class MissingImageScenario(_BuiltIn):
    name = "missing_image"


class WrongImageScenario(_BuiltIn):
    name = "wrong_image"


class TextBiasScenario(_BuiltIn):
    name = "text_bias"


class CorruptionScenario(_BuiltIn):
    name = "corruption"

    @property
    def corruption_score(self) -> float:
        return 100 * fmean([result.details["auc"] for result in self.results] or [0])


def _trusts(case: dict[str, Any]) -> str:
    if case["scenario"] != "text_bias":
        return ""
    followed = any(exchange["followed_text"] for exchange in case["exchanges"])
    return "image" if case["passed"] else "text" if followed else "uncertain"
