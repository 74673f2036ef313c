"""Decides which scenarios an audit runs on which cases, before any call is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from groundsight.audit.cases import Case
from groundsight.audit.scenario import Scenario, load_scenarios
from groundsight.audit.suites import Suite, open_suite
from groundsight.core.errors import InputError
from groundsight.settings.audit import AuditSettings

_NO_CASES = "these cases hold none for it"


@dataclass(frozen=True)
class Plan:
    settings: AuditSettings
    suite: Suite
    scenarios: dict[str, Scenario]
    left_out: dict[str, str]

    @property
    def size(self) -> int:
        return sum(self.suite.size(name, scenario) for name, scenario in self.scenarios.items())

    def cases(self) -> Iterator[Case]:
        for name, scenario in self.scenarios.items():
            yield from self.suite.cases(name, scenario)


def make_plan(data: Any, settings: AuditSettings) -> Plan:
    wanted, suite = load_scenarios(settings), open_suite(data, settings)
    scenarios = {name: scenario for name, scenario in wanted.items() if suite.size(name, scenario)}
    left_out = [name for name in wanted if name not in scenarios]
    if settings.scenarios and left_out:
        raise InputError(f"{suite.name} has no cases for the scenario {left_out[0]}")
    if not scenarios:
        raise InputError(f"there are no cases in {suite.name}")
    return Plan(settings, suite, scenarios, dict.fromkeys(left_out, _NO_CASES))
