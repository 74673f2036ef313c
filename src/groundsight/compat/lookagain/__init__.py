"""lookagain's names, on groundsight's audit."""

from groundsight.compat.lookagain import judge, models, scenarios, scorer, test_suite
from groundsight.compat.lookagain.judge import BaseJudge
from groundsight.compat.lookagain.models import BaseVLMModel
from groundsight.compat.lookagain.test_suite import run_audit

__all__ = [
    "BaseJudge",
    "BaseVLMModel",
    "judge",
    "models",
    "run_audit",
    "scenarios",
    "scorer",
    "test_suite",
]
