"""A run as JUnit XML. It fails where the command's exit status does: on gates and on errors."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from xml.etree import ElementTree

from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.report import wording
from groundsight.report.presenters import presenter_of
from groundsight.run.storage.folder import Run

_MOST_LISTED = 1_000
_COUNTED = {"failure": "failures", "error": "errors", "skipped": "skipped"}


class _Case(NamedTuple):
    group: str
    name: str
    outcome: str | None
    """The element that says how it did not pass."""
    message: str
    body: str = ""


def junit_of(run: Run) -> str:
    summary = run.summary
    cases = [*_gates(run), *_metrics(run), *_verdicts(run), *_errors(run)]
    counts = {"tests": str(len(cases)), "time": str(summary.get("seconds", 0))}
    counts |= {name: str(sum(c.outcome == kind for c in cases)) for kind, name in _COUNTED.items()}
    # Jenkins's schema allows `skipped` on a suite only.
    totals = {name: count for name, count in counts.items() if name != "skipped"}
    root = ElementTree.Element("testsuites", totals, name="groundsight")
    suite = ElementTree.SubElement(root, "testsuite", counts, name=_legal(summary["source"]))
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in wording.flattened(summary["signature"]).items():
        ElementTree.SubElement(properties, "property", name=_legal(name), value=_legal(value))
    for case in cases:
        element = ElementTree.SubElement(
            suite, "testcase", classname=f"groundsight.{case.group}", name=_legal(case.name)
        )
        attributes = {"message": _legal(case.message)} if case.outcome else {}
        text = _legal(f"{case.message}\n{case.body}".strip())
        ElementTree.SubElement(element, case.outcome or "system-out", attributes).text = text
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _gates(run: Run) -> Iterator[_Case]:
    worst = "" if run.passed else "\n".join(presenter_of(run).worst_lines(20))
    for gate in run.summary["gates"]:
        outcome, body = (None, "") if gate["passed"] else ("failure", worst)
        yield _Case("gates", f"{gate['gate']} {gate['metric']}", outcome, gate["message"], body)


def _metrics(run: Run) -> Iterator[_Case]:
    view = presenter_of(run)
    for name, metric in run.summary["metrics"].items():
        message = f"{view.mean(name)} ({view.interval(name)})"
        message += f" over {wording.counted(metric['scored'], view.unit)}"
        if metric["unscored"]:
            message += f"; unscored: {wording.why_unscored(metric)}"
        yield _Case("metrics", name, "skipped" if metric["mean"] is None else None, message)


def _verdicts(run: Run) -> Iterator[_Case]:
    """It informs and never fails: whether failed answers fail the build is for a gate to say."""
    view = presenter_of(run)
    if not view.verdicts:
        return
    causes = [f"{it.title}: {count:,}. {it.remedy}" for it, count in view.causes.items()]
    lines = (
        f"{shorten(it['id'], 200)}: {', '.join(filter(None, (it.get('verdict'), it.get('cause'))))}"
        for it in run.iter_results()
        if it.get("verdict") in ("fail", "review") or it.get("cause")
    )
    body = "\n".join([*causes, *islice(lines, _MOST_LISTED)])
    yield _Case("answers", "verdicts", None, wording.verdicts_sentence(view.verdicts), body)


def _errors(run: Run) -> Iterator[_Case]:
    count = run.summary["errors"]["records"]
    failed = (result for result in run.iter_results() if result["errors"])
    listed = list(islice(failed, min(count, _MOST_LISTED)))
    for result in listed:
        first, *rest = result["errors"][:20]
        yield _Case("records", shorten(result["id"], 200), "error", first, "\n".join(rest))
    if count > len(listed):
        message = f"{count - len(listed):,} more are in results.jsonl and summary.json"
        yield _Case("records", "further errors", "error", message)


def _legal(text: str) -> str:
    """XML cannot hold these even when they are escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
