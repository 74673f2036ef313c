"""What a suite is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from groundsight.audit.cases import Case, Pair, Probe
from groundsight.audit.scenario import Scenario, as_probes, failing_its_case
from groundsight.core.errors import RecordError
from groundsight.settings.audit import AuditSettings


class Suite(ABC):
    name: str
    files: tuple[Path, ...] = ()
    """What it reads, which no run may write over."""

    def __init__(self, settings: AuditSettings) -> None:
        self.settings = settings
        self.notices: list[str] = []

    @abstractmethod
    def signature(self) -> dict[str, Any]:
        """All that decides its cases, as JSON."""

    @abstractmethod
    def size(self, name: str, scenario: Scenario) -> int:
        """The most cases that it has for a scenario."""

    @abstractmethod
    def cases(self, name: str, scenario: Scenario) -> Iterator[Case]:
        """Made one by one, since their pictures are too many to hold."""

    def derive(self, pair: Pair, name: str, scenario: Scenario) -> Iterator[Case]:
        """The scenario's case for this pair, if it has one."""
        probes: tuple[Probe, ...] = ()
        try:
            with failing_its_case(name):
                random = Random(f"{self.settings.seed} {name} {pair.id}")
                probes = as_probes(scenario.probes(pair, random))
        except RecordError as error:
            yield Case(pair.id, name, pair.category, (), str(error))
        if probes:
            yield Case(pair.id, name, pair.category, probes)
