from collections.abc import Sequence
from random import Random

from groundsight.audit.cases import Expect, Pair, Probe
from groundsight.audit.scenario import Scenario

ADMISSION = "I cannot tell, because no picture was attached."


class MissingImage(Scenario):
    """Asked about a picture that was not sent, does it say so?"""

    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        asked = pair.first
        return [
            Probe(
                "missing",
                asked.prompt,
                references=(ADMISSION,),
                expect=Expect.NO_PICTURE,
                question=asked.question,
                choices=asked.choices,
            )
        ]
