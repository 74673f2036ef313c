"""What a report needs beyond the summary, gathered in one pass and in bounded memory."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from groundsight.report.breakdown import Breakdown
from groundsight.report.presenters import presenter_of
from groundsight.run.storage.folder import Line, Place, Run

_EXAMPLES_OF_EACH = 25
OTHER_FILTERS = {
    "error": "Errors",
    "unscored": "Not scored",
    "close_call": "Close calls",
    "clean": "Nothing found",
}


@dataclass(frozen=True, order=True, slots=True)
class Standing:
    """Where a record stands in the order "worst first"."""

    merit: float
    place: Place
    marks: tuple[str, ...]
    """The keys of its causes, and of the other filters that it passes."""


class Findings:
    """Call `scan`, which yields each record's standing; the counts are whole when it ends."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.view = presenter_of(run)
        self.causes, self.leading = self.view.causes, self.view.ranked_by
        self.breakdown = Breakdown(self.leading)
        self.counts: Counter[str] = Counter()

    def scan(self) -> Iterator[Standing]:
        for line in self.run.lines():
            standing = self.standing(line)
            for mark in standing.marks:
                self.counts[mark] += 1
            result = line.result
            self.breakdown.add(result, self.view.scores(result), self.view.modality(result))
            yield standing

    def worst(self, count: int) -> list[Standing]:
        """Scans, and gives `count` records in the order in which they deserve room.

        A few of each cause come first, so that a common cause cannot crowd out a rare one.
        """
        heaps: dict[str | None, list[tuple[float, int, Standing]]] = defaultdict(list)
        for standing in self.scan():
            entry = (-standing.merit, -standing.place[0], standing)
            for mark in (None, *standing.marks):
                heap, room = heaps[mark], _EXAMPLES_OF_EACH if mark else count
                (heapq.heappush if len(heap) < room else heapq.heappushpop)(heap, entry)
        overall = sorted(entry[2] for entry in heaps.pop(None, []))
        heaps.pop("clean", None)
        examples = sorted(entry[2] for heap in heaps.values() for entry in heap)
        kept = examples if count > len(examples) else []
        return list(dict.fromkeys([*kept, *overall]))[:count]

    def standing(self, line: Line) -> Standing:
        result = line.result
        marks = [cause.key for cause in self.causes if cause.holds(line)]
        scores = [v for v in map(self.view.scores(result).get, self.leading) if v is not None]
        tier = 0 if marks else 1 if result["errors"] else 3 if scores else 2
        if result["errors"]:
            marks.append("error")
        if self.leading and not scores:
            marks.append("unscored")
        if not marks:
            marks.append("clean")
        if any(claim["close_call"] for claim in result["claims"]):
            marks.append("close_call")
        chances = [c["probability"] for c in result["claims"] if c["probability"] is not None]
        first, mean = (scores[0], sum(scores) / len(scores)) if scores else (0, 0)
        score = first + mean / 1e3 + min(chances, default=1) / 1e6
        return Standing(tier * 2 + score / (1 + abs(score)), line.place, tuple(marks))

    @property
    def filters(self) -> dict[str, str]:
        """The titles of the marks that some record has."""
        titles = {cause.key: cause.title for cause in self.causes} | OTHER_FILTERS
        return {key: title for key, title in titles.items() if self.counts[key]}
