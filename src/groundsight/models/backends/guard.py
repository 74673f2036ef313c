"""Keeps a fault in a plugin's model to the request on which it happened."""

from collections.abc import Callable
from functools import partial
from typing import Any

from groundsight.core.errors import GroundsightError, InputError, describe, shorten
from groundsight.models.backends.base import Backend, Options
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.messages import Reply, Request


def guard_backend(backend: Any) -> Backend:
    if not isinstance(backend, Backend):
        raise InputError(f"it built {type(backend).__name__}, which is no Backend")
    vars(backend)["send"] = partial(_send, backend.send)
    return backend


def _send(send: Callable[[Request, Options], Any], request: Request, options: Options) -> Reply:
    try:
        reply = send(request, options)
    except (CallError, GroundsightError):
        raise
    except (Exception, SystemExit) as error:
        raise CallError(Trouble.REJECTED, f"it raised {describe(error)}") from error
    if not isinstance(reply, Reply) or not isinstance(reply.text, str):
        raise CallError(
            Trouble.REJECTED, f"it returned {shorten(repr(reply))}, not a Reply of text"
        )
    return reply
