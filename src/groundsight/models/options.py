"""Optional parameters: sent only when asked for, and dropped when the model rejects them."""

import re
from dataclasses import replace
from typing import Any

from groundsight.models.backends.base import Backend, Options
from groundsight.models.calling.errors import CallError
from groundsight.models.messages import Ending, Reply, Request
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
        self._learnt: dict[str, str | None] = {}
        """For a parameter, its other name, or None if it is to be left out."""

    def send(self, request: Request, options: Options) -> Reply:
        names = {name: self._learnt.get(name, name) for name in options}
        wasted = Reply("")
        while True:
            try:
                reply = self._backend.send(
                    request, {new: options[it] for it, new in names.items() if new}
                )
            except CallError as error:
                if (blamed := _blamed(error, [it for it in names if names[it]])) is None:
                    raise
                other = self._backend.other_names.get(blamed)
                is_wanted = other and other != names[blamed] and other in error.body
                names[blamed] = other if is_wanted else None
                continue
            if not (names.get("schema") and _has_answered_while_thinking(reply)):
                break
            names["schema"], wasted = None, reply
        if reply.text.strip() or not wasted.reasoning:  # only a success shows what the cause was
            self._learnt |= {name: new for name, new in names.items() if new != name}
        return replace(
            reply,
            dropped=tuple(sorted(name for name, new in names.items() if not new)),
            input_tokens=reply.input_tokens + wasted.input_tokens,
            output_tokens=reply.output_tokens + wasted.output_tokens,
        )


def _has_answered_while_thinking(reply: Reply) -> bool:
    """LM Studio binds a reasoning model's thoughts to the schema, and then has no reply."""
    is_silent = reply.ending is Ending.COMPLETE and not reply.text.strip()
    return is_silent and reply.reasoning.lstrip().startswith("{")


def _blamed(error: CallError, sent: list[str]) -> str | None:
    if not error.trouble.is_refusal:
        return None
    return next(
        (name for name in sent if re.search(_NAMED_IN_ERRORS[name], error.body, re.I)), None
    )
