"""How the reports read an evaluation. Other kinds of run override what differs."""

import heapq
from collections.abc import Collection, Sequence

from groundsight.core.errors import shorten
from groundsight.core.results import ClaimResult, RecordResult
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.breakdown import modality_of
from groundsight.report.causes import Cause, criteria_of, family, leading_cause, symptoms_for
from groundsight.report.wording import FAILING, counted
from groundsight.run.scoring.unjudged import NOTHING_JUDGED, why_unjudged
from groundsight.run.storage.folder import Run, span_of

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
_USUAL = (
    *_LEADING,
    "answer_rate",
    "citation_recall",
    "citation_precision",
    "context_recall",
    "context_relevance",
)


class Presenter:
    unit, worst_title, coverage_title = "record", "Worst claims", "Scored"
    overview_template, card_template = "overview.html", "card.html"

    def __init__(self, run: Run) -> None:
        self.run, self.summary = run, run.summary

    @property
    def has_answers(self) -> bool:
        return bool(self.summary["claims"]["verdicts"])

    @property
    def listing(self) -> str:
        return "Answers" if self.has_answers else "Records"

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
        """Errors come first, since all else is silent about their records."""
        if not (broken := self.summary["errors"]["records"]):
            return self.outcome or f"No {self.unit} could be scored"
        failure = f"{broken:,} of {counted(self.summary['records'], self.unit)} could not be judged"
        says_all = self.warning and broken == self.summary["records"]
        return f"{failure}. {self.outcome}" if self.outcome and not says_all else failure

    @property
    def verdicts(self) -> dict[str, int]:
        """Of whole answers. Empty if none was judged, as in runs of the first release."""
        counts = self.summary.get("verdicts", {})
        return counts if any(counts.values()) else {}

    @property
    def outcome(self) -> str | None:
        if self.verdicts:
            return wording.verdicts_sentence(self.verdicts)
        if self.warning:  # or a score that needs no judge would pass for the result
            return NOTHING_JUDGED
        counts = self.summary["claims"]["verdicts"]
        if checked := sum(counts.get(verdict, 0) for verdict in ("supported", *FAILING)):
            supported = counts.get("supported", 0)
            return f"The evidence supports {supported:,} of {counted(checked, 'checked claim')}"
        for name in self.leading:
            if (metric := self.summary["metrics"][name])["mean"] is not None:
                scored = counted(metric["scored"], self.unit)
                return f"{name} is {wording.number(metric['mean'])} over {scored}"
        return None

    @property
    def warning(self) -> str | None:
        """Why no claim could be judged, which is said before any score."""
        return why_unjudged(self.summary)

    @property
    def notices(self) -> list[str]:
        return [it for it in self.summary["notices"] if not it.startswith(NOTHING_JUDGED)]

    @property
    def notes(self) -> list[str]:
        return list(filter(None, [*self.notices, wording.left_out_sentence(self.summary)]))

    @property
    def errors_title(self) -> str:
        among = counted(self.summary["records"], self.unit)
        return f"Errors in {self.summary['errors']['records']:,} of {among}"

    @property
    def sentences(self) -> list[str]:
        """What stands under the table of scores."""
        system = wording.system_sentence(self.summary)
        return list(filter(None, [*wording.corrected_sentences(self.summary), system]))

    @property
    def causes(self) -> dict[Cause, int]:
        """The leading causes, the commonest first."""
        return {leading_cause(name): n for name, n in self.summary.get("causes", {}).items()}

    @property
    def symptoms(self) -> list[Cause]:
        return symptoms_for(self.summary)

    @property
    def leading(self) -> list[str]:
        """Up to three metrics that sum the run up. If nothing was judged, that gap comes first."""
        metrics, inverse = self.summary["metrics"], self.summary.get("lower_is_better", ())
        scored = [n for n, it in metrics.items() if it["mean"] is not None and n not in inverse]
        by_family = {family(name): name for name in reversed(scored)}
        known = [by_family[name] for name in _LEADING if name in by_family]
        missing = ["faithfulness"] if self.warning and "faithfulness" in metrics else []
        return (missing + (known or scored) or list(metrics))[:3]

    @property
    def score_groups(self) -> dict[str, list[str]]:
        """The metrics that a page shows unasked, under their headings."""
        return {"Metric": self.chosen_metrics(_USUAL, most=8)}

    def chosen_metrics(self, wanted: Collection[str], most: int) -> list[str]:
        """All if they are few; else the leading, the wanted, the gated and the user's criteria."""
        gated = (gate["metric"] for gate in self.summary["gates"] if gate["gate"] == "fail_under")
        kept = {"pass_rate", *self.leading, *gated, *criteria_of(self.summary), *wanted}
        names = list(self.summary["metrics"])
        return [it for it in names if kept & {it, family(it)}] if len(names) > most else names

    @property
    def ranked_by(self) -> Sequence[str]:
        """The `scores` that order the records and are charted."""
        return self.leading

    def scores(self, result: RecordResult) -> Json:
        return result["scores"]

    def modality(self, result: RecordResult) -> str | None:
        return modality_of(result)

    def label(self, metric: str) -> str:
        return metric

    def meaning(self, metric: str) -> str:
        return criteria_of(self.summary).get(metric) or wording.meaning(metric)

    def mean(self, metric: str) -> str:
        span = span_of(metric, self.summary)
        return wording.number(self.summary["metrics"][metric]["mean"], span)

    def interval(self, metric: str) -> str:
        return wording.interval(self.summary["metrics"][metric], span_of(metric, self.summary))

    def coverage(self, metric: str) -> str:
        score = self.summary["metrics"][metric]
        return f"{score['scored']:,} of {score['scored'] + score['unscored']:,}"

    def worst_lines(self, count: int, width: int = 200) -> list[str]:
        """Each has its reason, if any, on a second line."""
        if not any(verdict in self.summary["claims"]["verdicts"] for verdict in FAILING):
            return []
        claims = ((it["id"], claim) for it in self.run.iter_results() for claim in it["claims"])
        failing = (it for it in claims if it[1]["verdict"] in FAILING)
        worst = heapq.nsmallest(count, failing, key=lambda it: _merit(it[1]))
        return [_claim_line(record, claim, width) for record, claim in worst]


def _merit(claim: ClaimResult) -> tuple[bool, float, int]:
    return claim["close_call"], claim["probability"] or 0.0, FAILING.index(claim["verdict"])


def _claim_line(record: str, claim: ClaimResult, width: int) -> str:
    lead = f"{wording.verdict_of(claim)}  {shorten(record, 30)}: "
    line = lead + shorten(claim["text"], max(width - len(lead), 40))
    reason = claim["reason"] and shorten(wording.reason(claim["reason"]), 2 * width)
    return f"{line}\n    ↳ {reason}" if reason else line
