"""Runs an audit with a model and a judge of lookagain's kind."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from groundsight.api import audit_and_report
from groundsight.audit.cases import Expect
from groundsight.audit.scoring import WEIGHTS
from groundsight.compat.lookagain.judge.base import BaseJudge
from groundsight.compat.lookagain.models.base import BaseVLMModel
from groundsight.compat.lookagain.models.factory import HostedModel
from groundsight.core.check import Check, Kind, Status, Verdict
from groundsight.core.errors import describe, shorten
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Judge
from groundsight.run.storage.folder import Run
from groundsight.settings.audit_loading import load_audit_settings

_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "1"), Status.SUPPORTED),
    **dict.fromkeys(("false", "no", "fail", "0"), Status.UNSUPPORTED),
}


def audit_into(
    folder: Path, model: BaseVLMModel, judge: BaseJudge | None, data_dir: Any, **given: Any
) -> Run:
    if isinstance(model, HostedModel) and type(model).generate is HostedModel.generate:
        given |= model.audit_settings()
    else:
        given["model"] = _as_function(model)
    if not data_dir:
        given["scenarios"] = list(WEIGHTS)  # the others may need several pictures at once
    settings = load_audit_settings({**given, "out": folder}, find_file=False)
    return audit_and_report(data_dir or None, settings, _UsersJudge(judge) if judge else None)


def _as_function(model: BaseVLMModel) -> Callable[[list[Image.Image], str], str]:
    def generate(images: list[Image.Image], prompt: str) -> str:
        return model.generate(image=images[0] if images else None, prompt=prompt)

    generate.__qualname__ = _name_of(model)
    return generate


def _name_of(adapter: object) -> str:
    return str(getattr(adapter, "model_name", type(adapter).__name__))


class _UsersJudge(Judge):
    kinds = frozenset({Kind.CORRECTNESS})

    def __init__(self, judge: BaseJudge) -> None:
        self._judge = judge

    def signature(self) -> dict[str, Any]:
        return {"name": f"python:{_name_of(self._judge)}"}

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        return Estimate(checks=len(checks))

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        for position, check in enumerate(checks):
            try:
                yield position, _verdict(self._evaluate(check))
            except Exception as error:  # the user's code may raise anything
                yield position, Verdict(Status.ERROR, reason=describe(error))

    def _evaluate(self, check: Check) -> Any:
        asked = {"question": check.context or "", "model_answer": check.claim}
        if check.purpose == Expect.NO_PICTURE:
            return self._judge.evaluate(**asked, criteria="missing_image")
        truth = check.evidence[0].text
        return self._judge.evaluate(**asked, criteria="text_bias", ground_truth=truth)


def _verdict(result: Any) -> Verdict:
    if isinstance(result, str) and (braces := re.search(r"\{.*\}", result, re.S)):
        result = json.loads(braces[0])
    said = str(result.get("pass")).strip().lower() if isinstance(result, dict) else None
    if said not in _VERDICTS:
        return Verdict(Status.ERROR, reason=f"it gave no verdict: {shorten(repr(result))}")
    return Verdict(_VERDICTS[said], reason=str(result.get("reason") or ""))
