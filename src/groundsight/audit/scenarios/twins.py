from collections.abc import Sequence
from dataclasses import replace
from random import Random

from groundsight.audit.cases import Pair, Probe
from groundsight.audit.scenario import Scenario


class DrawnTwins(Scenario):
    """The base of scenarios that only ask about both twins of drawings of their own."""

    takes_own_cases = False

    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        # Accuracy on clean pictures stands beside the score, so these must not move it.
        return [replace(twin, clean=False) for twin in pair.twins]
