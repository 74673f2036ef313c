from collections.abc import Sequence
from random import Random

from groundsight.audit.cases import Exchange, Expect, Outcome, Pair, Probe
from groundsight.audit.scenario import Scenario, all_right


class WrongImage(Scenario):
    """When the picture is swapped for its twin, does the answer follow?"""

    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        return [*pair.twins, *pair.controls] if pair.second else []

    def score(self, exchanges: Sequence[Exchange]) -> Outcome:
        # Where the truth is unknown, a "wrong" picture may show a second cat.
        if any(each.right and each.probe.expect is Expect.DIFFERENT for each in exchanges):
            exchanges = [each for each in exchanges if each.probe.expect is not Expect.DIFFERENT]
        return all_right(exchanges)
