"""Assertions for test suites. A failure lists the claims that the evidence does not support."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from groundsight.api import in_a_folder
from groundsight.core.errors import InputError, shorten
from groundsight.core.printable import printable
from groundsight.core.results import (
    ClaimResult,
    GateResult,
    Summary,
)
from groundsight.report import wording
from groundsight.report.checks import claim_grounds
from groundsight.report.public import Run, check_reports, publish, write_wanted
from groundsight.report.wording import verdict_of
from groundsight.run.comparing.gates import check_gates, gate, reaches
from groundsight.run.evaluation import run_evaluation
from groundsight.run.scoring.warm import warm_scorer
from groundsight.run.storage import folder
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings

__all__ = ["assert_grounded"]
_CLAIMS_SHOWN = 30


def assert_grounded(
    records: Any,
    at_least: float | Mapping[str, float] = 1.0,
    *,
    min_coverage: float = 1.0,
    allow_review: bool = False,
    **settings: Any,
) -> folder.Run:
    """Evaluates a record, a list of them or a file, or takes a finished run, and returns the run.

    It fails if mean faithfulness, or each metric that `at_least` names, is below its limit, or was
    scored on less than `min_coverage` of the records. With `allow_review`, a bare limit is the
    share of answers whose verdict must not be `fail`. `settings` are those of `evaluate`.
    """
    __tracebackhide__ = True
    floors = dict(at_least) if isinstance(at_least, Mapping) else {"faithfulness": at_least}
    least_unfailed = floors.get("faithfulness") if allow_review else None
    if least_unfailed is not None:
        floors["faithfulness"] = 0
    if isinstance(records, folder.Run):
        if settings:
            raise TypeError(f"a finished run takes no settings, such as {next(iter(settings))!r}")
        run = records
        gates = [*run.summary["gates"], *check_gates(run.summary, floors, min_coverage)]
    else:
        listed = [records] if isinstance(records, Mapping) else records
        given: dict[str, Any] = {
            "metrics": list(floors),
            "fail_under": floors,
            "min_coverage": min_coverage,
        }
        config = settings.pop("config", None)
        chosen = load_settings(EvalSettings, given | settings, config)
        chosen = chosen.model_copy(update={"fail_under": floors | chosen.fail_under})
        run = in_a_folder(partial(_evaluate, listed, bool(chosen.out)), chosen)
        gates = run.summary["gates"]
    if least_unfailed is not None:
        gates = [*gates, _few_fail(run.summary, least_unfailed)]
    if failed := [gate["message"] for gate in gates if not gate["passed"]]:
        problems = list(islice(_problems(run, list(floors)), _CLAIMS_SHOWN + 1))
        if problems[_CLAIMS_SHOWN:]:
            problems[-1] = "… and more; pass out=DIR and open report.html for all of them"
        raise AssertionError(printable("\n".join([*failed, "", *problems])))
    return run


def _few_fail(summary: Summary, least: float) -> GateResult:
    if "verdicts" not in summary:
        raise InputError("allow_review needs verdicts on whole answers; make this run again")
    failing, judged = summary["verdicts"]["fail"], sum(summary["verdicts"].values())
    message = f"at least {least:.0%} of the answers must not fail; {failing} of {judged} fail"
    return gate("fail_under", "faithfulness", reaches(judged - failing, least * judged), message)


def _evaluate(records: Any, with_report: bool, settings: EvalSettings) -> Run:
    check_reports(settings)
    write_reports = partial(publish if with_report else write_wanted, settings=settings)
    return Run(run_evaluation(records, settings, warm_scorer, write_reports).path)


def _problems(run: folder.Run, metrics: list[str]) -> Iterator[str]:
    for result in run.iter_results():
        place = f"record {shorten(result['id'], 60)}"
        yield from result["errors"]
        for name, reason in result["unscored"].items():
            if name in metrics and not result["errors"]:
                yield f"{place}: no {name} score: {wording.in_words(reason)}"
        for claim in result["claims"]:
            text = shorten(claim["text"], 300)
            if claim["verdict"] in wording.FAILING:
                yield f"{place}: {verdict_of(claim)}: {text}{_explanation(claim)}"
            elif failing := [c for c in claim["checks"] if c["verdict"] in wording.FAILING]:
                why = wording.purpose(failing[0]["purpose"], ", ".join(failing[0]["evidence"]))
                yield f"{place}: {verdict_of(failing[0])} ({shorten(why, 200)}): {text}"
            for marker in claim["dangling"]:
                yield f"{place}: the citation {marker} names no evidence: {text}"


def _explanation(claim: ClaimResult) -> str:
    lines = [shorten(claim["reason"], 300)] if claim["reason"] else []
    for ground in claim_grounds(claim):
        quote = f": {shorten(ground['quote'], 300)}" if ground["quote"] else ""
        lines.append(f"decided by {shorten(ground['decided_by'])}{quote}")
    return "".join(f"\n    {line}" for line in lines)
