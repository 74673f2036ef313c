"""The random order in which a run's records are offered for labelling.

It is the order of their content hashes, so a new run offers the same records first. The sample is
the start of that order as far as it is labelled: records that are new or changed take their own
random places, and must be labelled too before the sample can reach past them.
"""

from array import array
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from groundsight.core.check import Status
from groundsight.run.labelling.labels import Labels, claim_keys, content_key
from groundsight.run.storage.folder import Line, Place, Run

METRIC = "faithfulness"
_MOST_SKIPPED = 0.1
_LONGEST_GAP = 100
"""After so many unlabelled records in a row, no labels are looked for."""


@dataclass
class Sample:
    credits: dict[int, float] = field(default_factory=dict)
    """The mean credit by people's verdicts, by place in the draw."""
    blank: list[int] = field(default_factory=list)
    """The places of the records in which people found nothing to check."""
    length: int = 0
    labelled: int = 0
    """How many records are fully labelled, within the sample or past its end."""
    skipped: int = 0
    """How many lack a label, up to the last that has them all."""
    next_open: int | None = None
    """The first place in the draw that still wants a label."""

    @property
    def size(self) -> int:
        return len(self.credits) + len(self.blank)


class Draw:
    """Holds the records that have a faithfulness score."""

    def __init__(self, run: Run) -> None:
        self._run = run
        scores, numbers = array("d"), array("q")
        for line in run.lines() if METRIC in run.summary["metrics"] else ():
            if (score := line.result["scores"].get(METRIC)) is not None:
                scores.append(score)
                lot, cluster = int(content_key(line)[:15], 16), int(line.result["cluster"], 16)
                numbers.extend((lot, cluster, *line.place))
        table = np.asarray(numbers).reshape(-1, 4)
        order = np.argsort(table[:, 0], kind="stable")
        lots, clusters = table[order, 0], table[order, 1]
        self._places = table[order, 2:]
        self.scores = np.asarray(scores)[order]
        # Copies of one record are drawn together, so they are one cluster.
        self.clusters = clusters[np.searchsorted(lots, lots)]

    def __len__(self) -> int:
        return len(self.scores)

    def line(self, position: int) -> Line:
        return next(self._run.lines_at([self._place(position)]))

    def sample(self, labels: Labels) -> Sample:
        """The longest start of the draw in which at most a tenth of the records were skipped."""
        sample, gap = Sample(), 0
        credits: dict[int, float | None] = {}
        for at, line in enumerate(self._run.lines_at(map(self._place, range(len(self))))):
            given = [labels.drawn.get(key) for key in claim_keys(line).values()]
            if None in given:
                sample.next_open = at if sample.next_open is None else sample.next_open
                if (gap := gap + 1) > _LONGEST_GAP:
                    break
                continue
            earned = [it for name in given if name and (it := Status(name).credit) is not None]
            credits[at] = fmean(earned) if earned else None
            sample.labelled, sample.skipped, gap = len(credits), sample.skipped + gap, 0
            if sample.skipped <= _MOST_SKIPPED * (at + 1):
                sample.length = at + 1
        within = {at: credit for at, credit in credits.items() if at < sample.length}
        sample.credits = {at: credit for at, credit in within.items() if credit is not None}
        sample.blank = [at for at, credit in within.items() if credit is None]
        return sample

    def _place(self, position: int) -> Place:
        return int(self._places[position, 0]), int(self._places[position, 1])
