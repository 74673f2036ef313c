"""How the reports read an evaluation. Other kinds of run override what differs."""

import heapq
from collections.abc import Sequence

from groundsight.core.errors import shorten
from groundsight.core.results import RecordResult
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.breakdown import modality_of
from groundsight.report.causes import CAUSES, Cause, family
from groundsight.report.wording import FAILING, counted
from groundsight.run.storage.folder import Run

_LEADING = (
    "faithfulness",
    "groundedness",
    "correctness",
    "chain_score",
    "completeness",
    "ndcg",
    "recall",
    "diversity",
)


class Presenter:
    unit, listing, worst_title = "record", "Answers", "Worst claims"
    overview_template, card_template = "overview.html", "card.html"

    def __init__(self, run: Run) -> None:
        self.run, self.summary = run, run.summary

    @property
    def has_answers(self) -> bool:
        return bool(self.summary["claims"]["verdicts"])

    @property
    def judge(self) -> str | None:
        judge = self.summary["signature"].get("judge")
        return judge and str(judge.get("name"))

    @property
    def source_name(self) -> str:
        """Without the folders, which a published page should not give away."""
        return self.summary["source"].rpartition("/")[2]

    @property
    def provenance(self) -> str:
        drawn = " drawn at random" if self.summary.get("sample") else ""
        judged = f", judged by {self.judge}" if self.judge else ""
        records = counted(self.summary["records"], self.unit)
        return f"{self.summary['source']}: {records}{drawn}{judged}"

    @property
    def headline(self) -> str:
        counts = self.summary["claims"]["verdicts"]
        if checked := sum(counts.get(verdict, 0) for verdict in ("supported", *FAILING)):
            supported = counts.get("supported", 0)
            return f"The evidence supports {supported:,} of {counted(checked, 'checked claim')}"
        for name, metric in self.summary["metrics"].items():
            if metric["mean"] is not None:
                scored = counted(metric["scored"], self.unit)
                return f"{name} is {wording.number(metric['mean'])} over {scored}"
        return "No record could be scored"

    @property
    def errors_title(self) -> str:
        among = counted(self.summary["records"], self.unit)
        return f"Errors in {self.summary['errors']['records']:,} of {among}"

    @property
    def sentences(self) -> list[str]:
        """What stands under the table of scores."""
        claims = wording.claims_sentence(self.summary)
        return list(filter(None, [claims, *wording.corrected_sentences(self.summary)]))

    @property
    def causes(self) -> list[Cause]:
        """Those that this run's metrics can reveal."""
        families = set(map(family, self.summary["metrics"]))
        possible = (cause for cause in CAUSES if families.intersection(cause.needs))
        return [it for it in possible if it.key != "ignored" or self.has_answers]

    @property
    def leading(self) -> list[str]:
        """Up to three metrics that sum the run up."""
        metrics, inverse = self.summary["metrics"], self.summary.get("lower_is_better", ())
        scored = [n for n, it in metrics.items() if it["mean"] is not None and n not in inverse]
        by_family = {family(name): name for name in reversed(scored)}
        known = [by_family[name] for name in _LEADING if name in by_family]
        return (known or scored or list(metrics))[:3]

    @property
    def main_metrics(self) -> list[str]:
        """Those that a page shows unasked: all if they are few, else the usual and the gated."""
        metrics = self.summary["metrics"]
        gated = {gate["metric"] for gate in self.summary["gates"] if gate["gate"] == "fail_under"}
        usual = {*_LEADING, "answer_rate", "citation_recall", "citation_precision"}
        main = [name for name in metrics if family(name) in usual or name in gated]
        return main if main and len(metrics) > 8 else list(metrics)

    @property
    def ranked_by(self) -> Sequence[str]:
        """The `scores` that order the records and are charted."""
        return self.leading

    def scores(self, result: RecordResult) -> Json:
        return result["scores"]

    def modality(self, result: RecordResult) -> str | None:
        return modality_of(result)

    def meaning(self, metric: str) -> str:
        return wording.meaning(metric)

    def worst_lines(self, count: int, width: int = 200) -> list[str]:
        if not any(verdict in self.summary["claims"]["verdicts"] for verdict in FAILING):
            return []
        claims = ((it["id"], claim) for it in self.run.iter_results() for claim in it["claims"])
        worst = heapq.nsmallest(
            count,
            (it for it in claims if it[1]["verdict"] in FAILING),
            key=lambda it: (it[1]["probability"] or 0.0, FAILING.index(it[1]["verdict"])),
        )
        return [
            f"{wording.verdict_of(claim)}  {shorten(record, 30)}: {shorten(claim['text'], width)}"
            for record, claim in worst
        ]
