"""Optional parameters: sent only when asked for, and dropped when the model rejects them."""

import re
from dataclasses import replace
from typing import Any

from groundsight.models.backends.base import Backend, Options
from groundsight.models.calling.errors import CallError
from groundsight.models.messages import Reply, Request
from groundsight.settings.calls import CallSettings

_NAMED_IN_ERRORS = {
    "temperature": r"temperature",
    "top_p": r"top_?p\b",
    "reasoning_effort": r"effort|thinking[ _]?(level|config)",
    "schema": r"response_?(format|mime)|schema|output_config|structured.output|json.mode|grammar",
    "max_tokens": r"max_?(completion_|output_?)?tokens",
}


def chosen_options(settings: CallSettings, request: Request | None = None) -> dict[str, Any]:
    options = {
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "reasoning_effort": settings.reasoning_effort,
        "schema": request and request.schema,
        "max_tokens": settings.max_tokens or (request and request.max_tokens),
    }
    return {name: value for name, value in options.items() if value is not None}


class Negotiator:
    """Learns which parameters a model rejects, so that each is refused once and not every time."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._rejected: frozenset[str] = frozenset()

    def send(self, request: Request, options: Options) -> Reply:
        dropped = set(self._rejected)
        while True:
            sent = {name: value for name, value in options.items() if name not in dropped}
            try:
                reply = self._backend.send(request, sent)
            except CallError as error:
                if (blamed := _blamed(error, sent)) is None:
                    raise
                dropped.add(blamed)
            else:
                self._rejected |= dropped  # only a success shows that they were the cause
                return replace(reply, dropped=tuple(sorted(dropped & set(options))))


def _blamed(error: CallError, sent: Options) -> str | None:
    if not error.trouble.is_refusal:
        return None
    return next(
        (name for name in sent if re.search(_NAMED_IN_ERRORS[name], error.body, re.I)), None
    )
