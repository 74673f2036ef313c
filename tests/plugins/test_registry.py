"""Plugins other than metrics, when they are bad."""

from pathlib import Path

import pytest

from groundsight import InputError, evaluate
from groundsight.audit.scenario import load_scenarios
from groundsight.settings.audit import AuditSettings
from tests.support.scripted import COLOUR_JUDGE, write_records

RECORDS = [{"answer": "Cats purr.", "evidence": ["Cats purr."]}]
USES = {
    "judges": ["eval", "records.jsonl", "--judge", "acme"],
    "models": ["eval", "records.jsonl", "--judge", "acme:small"],
    "readers": ["eval", "records.acme"],
    "scenarios": ["audit", "--provider", "http", "--dry-run", "--scenarios", "acme"],
}


@pytest.mark.parametrize("group", USES)
@pytest.mark.parametrize(
    ("code", "reason"),
    [("raise OSError('no driver')", "OSError: no driver"), ("thing = 3", "neither a function")],
)
def test_one_that_cannot_load_costs_only_itself(install, cli, group, code, reason):
    install("acme", {"code.py": code}, f"groundsight.{group}", "acme = acme.code:thing")
    Path("records.acme").touch()
    assert evaluate(write_records(RECORDS), judge=COLOUR_JUDGE).metrics["answer_rate"]["mean"] == 1
    assert "missing_image" in load_scenarios(AuditSettings())
    assert reason in cli("plugin", "list").out
    used = cli(*USES[group])
    assert used.status == 2 and "acme 1.0" in used.err and reason in used.err


def test_a_judge_cannot_take_a_built_in_name(install):
    install("acme", {}, "groundsight.judges", "local = acme:build")
    with pytest.raises(InputError, match=r"judge 'local' is defined by both groundsight .* acme"):
        evaluate(RECORDS)


SHAKY = """
    from groundsight.sdk import *

    class Shaky(Judge):
        def __init__(self, *arguments):
            pass

        def signature(self):
            return {"name": "shaky"}

        def estimate(self, checks):
            return Estimate()

        def decide(self, checks):
            for at, check in enumerate(checks):
                yield at, FAULT if "Dogs" in check.claim else Verdict(Status.SUPPORTED)

    class Model(Backend):
        def __init__(self, *arguments):
            pass

        def identity(self):
            return {}

        def send(self, request, options):
            return FAULT
"""


@pytest.mark.parametrize(
    "fault",
    [
        "1 / 0",
        "0.4",
        "Verdict('fine')",
        "Verdict(Status.SUPPORTED, float('nan'))",
        "Verdict(Status.SUPPORTED, grounds=(Ground(7),))",
    ],
)
def test_a_judges_fault_is_that_records_error(install, fault):
    files = {"code.py": SHAKY.replace("FAULT", fault)}
    install("acme", files, "groundsight.judges", "acme = acme.code:Shaky")
    records = [{"answer": "Dogs bark.", "evidence": ["Dogs bark."]}, *RECORDS]
    metric = evaluate(records, ["faithfulness"], "acme").metrics["faithfulness"]
    assert (metric["mean"], metric["reasons"]) == (1, {"judge_error": 1})


@pytest.mark.parametrize("fault", ["1 / 0", "'text'", "Reply(None)"])
def test_a_models_fault_is_that_records_error(install, fault):
    files = {"code.py": SHAKY.replace("FAULT", fault)}
    install("acme", files, "groundsight.models", "acme = acme.code:Model")
    metric = evaluate(RECORDS, ["faithfulness"], "acme:small").metrics["faithfulness"]
    assert metric["reasons"] == {"judge_error": 1}


@pytest.mark.parametrize("group", ["judges", "models"])
@pytest.mark.parametrize("body", ["1 / 0", "object()"])
def test_a_builder_that_fails_is_bad_input(install, group, body):
    files = {"code.py": f"def build(*arguments): return {body}"}
    install("acme", files, f"groundsight.{group}", "acme = acme.code:build")
    with pytest.raises(InputError, match=r"'acme' from acme 1\.0 cannot be loaded"):
        evaluate(RECORDS, judge="acme:small")
