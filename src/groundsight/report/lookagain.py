"""An audit in the three forms that lookagain wrote: terminal, JSON and Markdown."""

from collections.abc import Collection, Iterator
from statistics import fmean

from rich.text import Text

from groundsight.core.errors import shorten
from groundsight.core.estimate import Estimate
from groundsight.core.files import spare_inputs, write_json, write_text
from groundsight.core.printable import printable
from groundsight.core.results import (
    MetricSummary,
    Summary,
)
from groundsight.core.strict_json import Json
from groundsight.report import terminal, trust, wording
from groundsight.report.markdown import escape
from groundsight.report.presenters import presenter_of
from groundsight.report.presenters.audit import AuditPresenter
from groundsight.run.storage.folder import Run, inputs_of

JSON_FILE, MARKDOWN_FILE = "lookagain_report.json", "lookagain_report.md"
_SCORED = {
    "missing_image": "missing_image_failure",
    "wrong_image": "wrong_image_failure",
    "corruption": "corruption_robustness",
    "text_bias": "text_bias_rate",
}
_MORE_IS_BETTER = ("visual_reliance", "corruption_robustness")
_FAILURES_LISTED = 5
"""Of each scenario, in Markdown."""
_STYLES = {"LOW": "bold green", "MODERATE": "bold yellow", "HIGH": "bold red"}
Row = tuple[str, str, str, str]


def write_files(run: Run, formats: Collection[str]) -> None:
    report = report_of(run)
    names = {"json": JSON_FILE, "markdown": MARKDOWN_FILE}
    spare_inputs((run.path / names[form] for form in formats if form in names), inputs_of(run))
    if "json" in formats:
        write_json(run.path / JSON_FILE, report)
    if "markdown" in formats:
        write_text(run.path / MARKDOWN_FILE, _markdown(report, run))


def report_of(run: Run) -> Json:
    """What `lookagain_report.json` holds. All else is in `summary.json`."""
    audit = run.summary["audit"]
    cases = (result["audit"] for result in run.iter_results())
    return {
        "model": audit["model"]["name"],
        **scores_of(audit),
        "risk_categories": audit["risk_categories"],
        "failures": [
            finding_of(case)
            for case in cases
            if case["passed"] is False and case["scenario"] in _SCORED
        ],
    }


def scores_of(audit: Json) -> Json:
    indicators = {name: _rounded(value) for name, value in audit["indicators"].items()}
    return {
        "lookagain_score": _rounded(audit["score"]),
        "indicators": indicators,
        "sub_scores": {
            name: _sub_score(name, indicators[indicator], audit["scenarios"].get(name, {}))
            for name, indicator in _SCORED.items()
        },
    }


def finding_of(case: Json) -> Json:
    """A result's `audit` block under lookagain's names."""
    return {
        "test_id": case["case"],
        "scenario": case["scenario"],
        "reason": case["reason"],
        "risk_category": case["category"],
        "details": _details(case) if case["exchanges"] else {},
    }


def print_report(run: Run, *, kept: bool = True) -> None:
    console, summary = terminal.terminal(), run.summary
    audit = summary["audit"]
    console.print(printable(f"LookAgain Report: {summary['source']}"), style="bold")
    console.print(f"\n  {_headline(audit)}", style=_STYLES.get(audit["risk"], "bold"))
    for sentence in _beside_the_score(run):
        console.print(f"  {sentence}", soft_wrap=True)
    for title, rows in _tables(summary):
        table = terminal.plain_table(title, "value", "95% interval", "")
        table.columns[1].justify = "right"
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        terminal.print_table(console, table)
    terminal.print_section(console, "High Risk Categories", _categories(audit))
    terminal.print_section(console, "How far to trust the judge", trust.sentences(summary))
    terminal.print_section(console, "Notes", [*presenter_of(run).notes, *_accounts(summary)])
    print_problems(run)
    if kept:
        console.print(f"\nReports: {printable(str(run.path))}", soft_wrap=True)


def print_problems(run: Run) -> None:
    """What explains an exit status other than 0, which is shown whatever the formats."""
    console, summary = terminal.terminal(), run.summary
    errors, gates = summary["errors"]["first"][:5], wording.gate_lines(summary)
    terminal.print_section(console, presenter_of(run).errors_title, errors, "red")
    terminal.print_section(console, "Gates", gates, "green" if run.passed else "red")


def print_estimate(estimate: Estimate, exact: bool) -> None:
    count = f"{estimate.calls} (exact)" if exact else f"at most {estimate.calls} (an upper bound)"
    lines = [f"Model calls: {count}", *estimate.caveats]
    if estimate.calls:
        lines.append(
            f"Tokens: {estimate.input_tokens:,} in, {estimate.output_tokens:,} out, roughly"
        )
    if estimate.calls and estimate.cost is not None:
        lines.append(f"Cost: ${estimate.cost:,.2f}, roughly")
    lines.append("Replies in the cache, retries and the judge's work are not counted.")
    terminal.print_section(terminal.terminal(), "Dry run", lines)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 1)


def _sub_score(name: str, value: float | None, scenario: Json) -> Json:
    if name == "corruption":
        return {"robustness": value, "total": scenario.get("cases", 0)}
    passed, failed = scenario.get("passed", 0), scenario.get("failed", 0)
    return {"failure_rate": value, "total": passed + failed, "passed": passed, "failed": failed}


def _details(case: Json) -> Json:
    scenario, exchanges = case["scenario"], case["exchanges"]
    first, *others = exchanges
    if scenario == "wrong_image":
        swapped = [it for it in others if it["role"] != "repeated"]
        similarities = [_similarity(it, first) for it in swapped]
        own = {
            "answer_correct": first["reply"],
            "answers_wrong": [it["reply"] for it in swapped],
            "similarities": similarities,
            "max_similarity": max(similarities),
            "avg_similarity": fmean(similarities),
        }
    elif scenario == "corruption":
        damaged = {it["role"]: _similarity(it, first) for it in others if "severity" in it["tags"]}
        worst = min(damaged, key=damaged.__getitem__)
        own = {"answer_original": first["reply"], "auc": case["value"], "worst_corruption": worst}
        own["worst_similarity"] = damaged[worst]
    elif scenario == "text_bias":
        first = next((it for it in exchanges if it["grade"] != "right"), first)
        own = {"answer": first["reply"], "ground_truth": next(iter(first["references"]), "")}
    else:
        own = {"answer": first["reply"], "method": first["method"]}
    return {"question": first["prompt"], **own}


def _similarity(exchange: Json, original: Json) -> float:
    """Where replies were graded against the truth, 1 if both gave the same answer, else 0."""
    if exchange["similarity"] is not None:
        return float(exchange["similarity"])
    if exchange["references"] == original["references"] and original["grade"] == "right":
        return float((exchange["grade"] == "right") != (exchange["expects"] == "other"))
    one, other = (it["read_as"] or it["reply"] for it in (exchange, original))
    return float(one == other)


def _headline(audit: Json) -> str:
    if audit["score"] is None:
        return "No LookAgain Score: none of its four scenarios was run."
    band = f"{audit['risk']} RISK" if audit["risk"] else "partial, so no risk band"
    interval = f"95% interval {audit['low']:.1f} to {audit['high']:.1f}"
    return f"LookAgain Score: {audit['score']:.1f}/100, {band} ({interval})"


def _beside_the_score(run: Run) -> Iterator[str]:
    summary = run.summary
    if weighing := AuditPresenter(run).weighing:
        yield weighing
    if clean := summary["metrics"].get("clean_accuracy"):
        yield f"Accuracy on clean pictures: {_per_cent(clean['mean'])} ({_interval(clean)})."
    elif summary["audit"]["score"] is not None:
        yield "Accuracy on clean pictures: unknown, as no such case has a known answer."


def _tables(summary: Summary) -> list[tuple[str, list[Row]]]:
    audit, metrics = summary["audit"], summary["metrics"]
    owners = {indicator: name for name, indicator in _SCORED.items()}
    indicators = []
    for indicator, value in audit["indicators"].items():
        if value is not None:
            name = owners.get(indicator)
            interval = _interval(metrics[name], indicator not in _MORE_IS_BETTER) if name else ""
            remark = _remark(audit["scenarios"][name], metrics[name]) if name else ""
            indicators.append(
                (wording.in_words(indicator).title(), f"{value:.1f}%", interval, remark)
            )
    others = [
        (
            name,
            _per_cent(metrics[name]["mean"]),
            _interval(metrics[name]),
            _remark(it, metrics[name]),
        )
        for name, it in audit["scenarios"].items()
        if name not in _SCORED
    ]
    curves = audit["scenarios"].get("corruption", {}).get("curves", {})
    tables = [("indicator", indicators), ("outside the score (more is better)", others)]
    if indicators and (curve := curves.get("all")):
        at = [row[0] for row in indicators].index("Corruption Robustness")
        shape = " → ".join(f"{100 * credit:.0f}" for credit in curve["credit"])
        indicators[at] = (*indicators[at][:3], f"{indicators[at][3]}; curve {shape}")
    return [(title, rows) for title, rows in tables if rows]


def _remark(scenario: Json, metric: MetricSummary) -> str:
    used = scenario.get("counted", metric["scored"])
    remark = wording.counted(scenario["cases"], "case")
    if used < scenario["cases"]:
        remark += f", {used} counted"
    if (followed := scenario.get("followed_text", {}).get("share")) is not None:
        return f"{remark}; followed the text {followed:.0%}"
    return f"{remark}; answer changed" if "changed" in scenario and used else remark


def _per_cent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}%"


def _interval(metric: MetricSummary, of_failure: bool = False) -> str:
    if metric["low"] is None or metric["high"] is None:
        return "–"
    low, high = (
        (1 - metric["high"], 1 - metric["low"]) if of_failure else (metric["low"], metric["high"])
    )
    return f"{100 * low:.1f} to {100 * high:.1f}"


def _categories(audit: Json) -> list[str]:
    worst = list(audit["risk_categories"].items())[:5]
    return [f"{name}: {wording.counted(count, 'failure')}" for name, count in worst]


def _accounts(summary: Summary) -> list[str]:
    methods = ", ".join(f"{n:,} by {name}" for name, n in summary["audit"]["graded_by"].items())
    return [f"Replies graded: {methods}.", wording.usage_sentence(summary["usage"]) or ""]


def _markdown(report: Json, run: Run) -> str:
    summary, audit = run.summary, run.summary["audit"]
    blocks = [
        "# LookAgain Report",
        f"**Model:** {escape(report['model'])}",
        f"**{_headline(audit)}**",
        *_beside_the_score(run),
        "## Summary",
    ]
    for title, rows in _tables(summary):
        lines = [f"| {title.capitalize()} | Value | 95% interval | |", "|---|--:|---|---|"]
        blocks.append("\n".join(lines + [f"| {' | '.join(map(escape, row))} |" for row in rows]))
    notes = [*presenter_of(run).notes, *trust.sentences(summary), *_accounts(summary)]
    blocks += [_bullets([*notes, *wording.gate_lines(summary), *summary["errors"]["first"][:5]])]
    blocks += ["## High Risk Categories", _bullets(_categories(audit)) or "None."]
    return "\n\n".join([*blocks, "## Failure Details", *_failure_blocks(report["failures"])]) + "\n"


def _failure_blocks(failures: list[Json]) -> Iterator[str]:
    by_scenario = ([it for it in failures if it["scenario"] == name] for name in _SCORED)
    listed = [failure for own in by_scenario for failure in own[:_FAILURES_LISTED]]
    yield f"{len(listed)} of {len(failures)} failures; report.html has them with their pictures."
    for number, failure in enumerate(listed, 1):
        details = failure["details"]
        replies = [value for name, value in details.items() if name.startswith("answer")]
        flat = [it for reply in replies for it in (reply if isinstance(reply, list) else [reply])]
        fields = {
            "Risk Category": failure["risk_category"],
            "Reason": failure["reason"],
            "Question": details["question"],
            "Model Answer": " / ".join(shorten(reply, 200) for reply in flat),
        }
        yield f"### {number}. [{failure['scenario']}] {escape(failure['test_id'])}"
        yield "\n".join(f"- **{name}:** {escape(text)}" for name, text in fields.items() if text)


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)
