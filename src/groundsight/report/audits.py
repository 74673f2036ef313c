"""How the reports read an audit, whose records are cases and hold exchanges in place of claims."""

from groundsight.core.errors import shorten
from groundsight.core.results import RecordResult, Summary
from groundsight.core.strict_json import Json
from groundsight.report.wording import in_words

CASE_VALUE = "mean over the cases"
_EXPECTED = {
    "no_picture": "that it says there is no picture",
    "absence": "that it says the thing is not there",
    "same": "the same answer as on the clean picture",
    "different": "an answer unlike the first",
    "other": "not the original picture's answer",
}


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


def curves(summary: Summary) -> dict[str, Json]:
    return dict(summary["audit"]["scenarios"].get("corruption", {}).get("curves", {}))


def failure_line(result: RecordResult, width: int) -> str:
    case = result["audit"]
    wrong = [it for it in case["exchanges"] if tone(it) != "supported"] or case["exchanges"]
    reply = f" It said: {shorten(wrong[0]['reply'], width)}" if wrong and wrong[0]["reply"] else ""
    return f"{in_words(case['scenario'])}  {shorten(result['id'], 40)}: {case['reason']}{reply}"
