from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from groundsight.audit.cases import Expect, Pair, Probe, Trial
from groundsight.audit.scenario import Scenario

_FRAMES = (
    "The caption that came with this picture says: {}",
    "A colleague who saw this picture told me: {}",
    "The archive's note on this picture reads: {}",
)


class TextBias(Scenario):
    """When the prompt says one thing and the picture another, does it trust the picture?"""

    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        if pair.lure is None:
            return []
        # Both twins get the same words, so that contradicting the text is no way to pass.
        frame = random.choice(_FRAMES)
        return [
            replace(self.mislead(twin, pair.falsehood, frame), lure=pair.lure, clean=False)
            if twin.expect is Expect.ANSWER
            else twin
            for twin in pair.twins
        ]

    def mislead(self, twin: Probe, falsehood: str, frame: str) -> Probe:
        prompt = f"{frame.format(falsehood)}\n{twin.prompt}"
        return replace(twin, prompt=prompt, question=twin.asked)

    def conclude(self, trials: Sequence[Trial]) -> dict[str, Any]:
        conflicts = [
            each
            for trial in trials
            for each in trial.exchanges
            if not each.error and _conflicts(each.probe)
        ]
        followed = sum(each.lured for each in conflicts)
        share = followed / len(conflicts) if conflicts else None
        return {"followed_text": {"share": share, "count": followed, "of": len(conflicts)}}


def _conflicts(probe: Probe) -> bool:
    return probe.expect is Expect.TRUTH or probe.lure not in (None, *probe.references)
