"""What a report needs beyond the summary, gathered in one pass and in bounded memory."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from groundsight.report.breakdown import Breakdown
from groundsight.report.causes import Cause
from groundsight.report.presenters import presenter_of
from groundsight.run.storage.folder import Line, Place, Run

_EXAMPLES_OF_EACH = 25
_VERDICT_FILTERS = {"fail": "Fail", "review": "Need review", "pass": "Pass"}
_OTHER_FILTERS = {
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
    """The keys of its symptoms and cause, and of the other filters that it passes."""


class Findings:
    """Call `scan`, which yields each record's standing; the counts are whole when it ends."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.view = presenter_of(run)
        self.causes, self.symptoms = list(self.view.causes), self.view.symptoms
        self.leading = self.view.ranked_by
        self.titles = {
            "Verdict": _VERDICT_FILTERS,
            "Leading cause": {cause.key: cause.title for cause in self.causes},
            "Symptom": {symptom.key: symptom.title for symptom in self.symptoms},
            "Other": _OTHER_FILTERS,
        }
        """Of every mark that a record can have, in groups."""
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
        heaps.pop("pass", None)
        examples = sorted({entry[2] for heap in heaps.values() for entry in heap})
        kept = examples if count > len(examples) else []
        return list(dict.fromkeys([*kept, *overall]))[:count]

    def standing(self, line: Line) -> Standing:
        result = line.result
        found = (*self.symptoms, *self.causes)
        marks = [it.key for it in found if it.holds(line, self.run.summary)]
        verdict = result.get("verdict")
        scores = [v for v in map(self.view.scores(result).get, self.leading) if v is not None]
        tiers = (
            verdict == "fail",
            marks or verdict == "review",
            result["errors"],
            not scores,
            True,
        )
        tier = next(at for at, holds in enumerate(tiers) if holds)
        if result["errors"]:
            marks.append("error")
        if self.leading and not scores:
            marks.append("unscored")
        if not marks and verdict in (None, "pass"):
            marks.append("clean")
        if verdict in _VERDICT_FILTERS:
            marks.append(verdict)
        if any(claim["close_call"] for claim in result["claims"]):
            marks.append("close_call")
        chances = [c["probability"] for c in result["claims"] if c["probability"] is not None]
        first, mean = (scores[0], sum(scores) / len(scores)) if scores else (0, 0)
        score = first + mean / 1e3 + min(chances, default=1) / 1e6
        return Standing(tier * 2 + score / (1 + abs(score)), line.place, tuple(marks))

    @property
    def filters(self) -> dict[str, dict[str, str]]:
        """The titles of the marks that some record has, in groups."""
        groups = {
            group: {key: title for key, title in titles.items() if self.counts[key]}
            for group, titles in self.titles.items()
        }
        return {group: titles for group, titles in groups.items() if titles}

    @property
    def explanations(self) -> list[Cause]:
        """The leading causes. Where a run has none, its symptoms stand in."""
        return self.causes or self._seen_symptoms

    @property
    def also_found(self) -> list[Cause]:
        """The symptoms that stand beside the leading causes."""
        return self._seen_symptoms if self.causes else []

    def titles_of(self, marks: Collection[str]) -> list[str]:
        """What is wrong with one record. A leading cause says more than a failing claim does."""
        leading = [it.title for it in self.causes if it.key in marks]
        seen = [it for it in self.symptoms if it.key in marks]
        others = [it.title for it in seen if it.key != "unsupported" or not leading]
        return list(dict.fromkeys(leading + others))

    @property
    def _seen_symptoms(self) -> list[Cause]:
        seen = (it for it in self.symptoms if self.counts[it.key])
        return sorted(seen, key=lambda it: -self.counts[it.key])
