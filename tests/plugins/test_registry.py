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
