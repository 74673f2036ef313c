"""How the reports read an audit, whose records are cases and hold exchanges in place of claims."""

from collections import defaultdict
from itertools import chain, zip_longest

from groundsight.core.errors import shorten
from groundsight.core.results import RecordResult, Summary
from groundsight.core.strict_json import Json
from groundsight.report.causes import Cause
from groundsight.report.presenters.evaluation import Presenter
from groundsight.report.wording import in_words
from groundsight.run.storage.folder import Line, mean_of

_CASE_VALUE = "mean over the cases"
_MEANINGS = {
    "score": "The weighted mean of the scenarios that make it, from 0 to 100",
    "clean_accuracy": "Right answers on untouched pictures",
}
_EXPECTED = {
    "no_picture": "that it says there is no picture",
    "absence": "that it says the thing is not there",
    "same": "the same answer as on the clean picture",
    "different": "an answer unlike the first",
    "other": "not the original picture's answer",
}


class AuditPresenter(Presenter):
    unit, listing, worst_title, coverage_title = "case", "Cases", "Failures", "Cases"
    overview_template, card_template = "audit.html", "case.html"
    ranked_by, has_answers = (_CASE_VALUE,), True

    @property
    def audit(self) -> Json:
        return self.summary["audit"]

    @property
    def judge(self) -> str | None:
        return super().judge if self.audit["judge"] else None  # rules graded every reply

    @property
    def source_name(self) -> str:
        return self.summary["source"]

    @property
    def outcome(self) -> str | None:
        if (score := self.audit["score"]) is None:
            return super().outcome
        band = f": {risk.lower()} risk" if (risk := self.audit["risk"]) else " on part of the audit"
        return f"{shorten(self.audit['model']['name'], 60)} scores {score:.1f} of 100{band}"

    @property
    def sentences(self) -> list[str]:
        ways = ", ".join(f"{count:,} by {way}" for way, count in self.audit["graded_by"].items())
        followed = [
            f"In {name}, {it['count']:,} of {it['of']:,} replies followed the misleading text."
            for name, scenario in self.audit["scenarios"].items()
            if (it := scenario.get("followed_text"))
        ]
        return [f"Replies graded: {ways or 'none'}.", *followed]

    @property
    def symptoms(self) -> list[Cause]:
        return [_failed(name, it["about"]) for name, it in self.audit["scenarios"].items()]

    @property
    def curves(self) -> dict[str, Json]:
        return dict(self.audit["scenarios"].get("corruption", {}).get("curves", {}))

    @property
    def weights(self) -> dict[str, float]:
        """Each scenario's share of the score. One that scored no case has none."""
        given = {
            name: it["weight"]
            for name, it in self.audit["scenarios"].items()
            if it["weight"] and mean_of(name, self.summary) is not None
        }
        return {name: weight / sum(given.values()) for name, weight in given.items()}

    @property
    def weighing(self) -> str:
        parts = ", ".join(f"{in_words(name)} {it:.0%}" for name, it in self.weights.items())
        return parts and f"The score weighs {parts}."

    @property
    def score_groups(self) -> dict[str, list[str]]:
        names, scenarios = self.summary["metrics"], self.audit["scenarios"]
        groups = {
            "Overall": [it for it in names if it not in scenarios],
            "These make the score": list(self.weights),
            "Not part of the score": [it for it in names if it in scenarios.keys() - self.weights],
        }
        return {title: group for title, group in groups.items() if group}

    def label(self, metric: str) -> str:
        weight = self.weights.get(metric)
        return f"{metric} ({weight:.0%} of the score)" if weight else metric

    def coverage(self, metric: str) -> str:
        if not (found := self.audit["scenarios"].get(metric)):
            return f"{self.summary['metrics'][metric]['scored']:,} scored"
        graded = found["passed"] + found["failed"]
        return f"{found['passed']:,} of {graded:,} passed" if graded else "none counted"

    def scores(self, result: RecordResult) -> Json:
        return {_CASE_VALUE: result["audit"]["value"]}

    def modality(self, result: RecordResult) -> None:
        return None

    def meaning(self, metric: str) -> str:
        return _MEANINGS.get(metric) or self.audit["scenarios"].get(metric, {}).get("about", "")

    def worst_lines(self, count: int, width: int = 200) -> list[str]:
        """Each scenario in turn."""
        by_scenario = defaultdict(list)
        for result in self.run.iter_results():
            if result["audit"]["passed"] is False:
                by_scenario[result["audit"]["scenario"]].append(_failure_line(result, width))
        return list(filter(None, chain(*zip_longest(*by_scenario.values()))))[:count]


def bands() -> list[tuple[str, int, int]]:
    """Each risk band with the scores that it runs from and to, the worst first."""
    from groundsight.audit.scoring import risk

    starts = {risk(score): score for score in range(100, -1, -1)}
    ends = dict(zip(starts, (100, *starts.values()), strict=False))
    return [(band, starts[band], ends[band]) for band in reversed(starts)]


def tone(exchange: Json) -> str:
    """The verdict whose colour and sign an exchange's grade borrows."""
    if exchange["error"]:
        return "error"
    return {"right": "supported", "declined": "partial", None: "unchecked"}.get(
        exchange["grade"], "unsupported"
    )


def grade(exchange: Json) -> str:
    if exchange["error"]:
        return "error"
    return "followed the text" if exchange["followed_text"] else exchange["grade"] or "not graded"


def expected(exchange: Json) -> str:
    return _EXPECTED.get(exchange["expects"]) or "; ".join(exchange["references"][:3])


def _failed(scenario: str, about: str) -> Cause:
    def holds(line: Line, _: Summary) -> bool:
        case = line.result["audit"]
        return case["scenario"] == scenario and case["passed"] is False

    return Cause(f"failed:{scenario}", f"Failed {in_words(scenario)}", about, "", holds)


def _failure_line(result: RecordResult, width: int) -> str:
    case = result["audit"]
    wrong = [it for it in case["exchanges"] if tone(it) != "supported"] or case["exchanges"]
    reply = f" It said: {shorten(wrong[0]['reply'], width)}" if wrong and wrong[0]["reply"] else ""
    return f"{in_words(case['scenario'])}  {shorten(result['id'], 40)}: {case['reason']}{reply}"
