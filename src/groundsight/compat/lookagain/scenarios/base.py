from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class TestResult:
    __test__ = False  # or pytest would collect it

    test_id: str
    scenario: str
    passed: bool
    reason: str = ""
    risk_category: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    trusts: str = ""


class BaseScenario(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self.results: list[TestResult] = []

    @abstractmethod
    def run(self, model: Any, judge: Any, test_cases: list[dict[str, Any]]) -> list[TestResult]: ...

    @property
    def pass_rate(self) -> float:
        """From 0 to 1. With no results, nothing has passed."""
        return sum(result.passed for result in self.results) / max(len(self.results), 1)

    @property
    def failure_rate(self) -> float:
        """From 0 to 100."""
        return 100 * (1 - self.pass_rate)

    def risk_categories(self) -> dict[str, int]:
        return aggregate_risk_categories(self.results)


def aggregate_risk_categories(all_results: list[TestResult]) -> dict[str, int]:
    failed = (result.risk_category for result in all_results if not result.passed)
    return dict(Counter(filter(None, failed)).most_common())
