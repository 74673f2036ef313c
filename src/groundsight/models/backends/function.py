"""A user's own model, as a Python function."""

import hashlib
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PIL import Image

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models.backends.base import Backend, Options
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.messages import Reply, Request
from groundsight.models.pictures import shrink
from groundsight.settings.calls import CallSettings

ModelFunction = Callable[[list[Image.Image], str], str]


class Function(Backend):
    def __init__(
        self, function: ModelFunction, settings: CallSettings, revision: str | None = None
    ) -> None:
        """With no `revision`, nothing says when it changes, so no later run reuses its replies."""
        self._function = function
        self._revision = revision or uuid.uuid4().hex
        self._picture_side = settings.picture_size
        # It may not be safe to call from threads, so that takes the user's word.
        if settings.concurrency and settings.concurrency > 1:
            self.threads = settings.concurrency

    def identity(self) -> dict[str, Any]:
        return {"revision": self._revision, "picture_size": self._picture_side}

    def send(self, request: Request, options: Options) -> Reply:
        images = [shrink(picture.open(), self._picture_side) for picture in request.pictures]
        sizes = tuple(image.size for image in images)
        try:
            text: object = self._function(images, _prompt(request))
        except Exception as error:
            raise CallError(Trouble.REJECTED, f"it raised {describe(error)}") from error
        if not isinstance(text, str | None):
            raise CallError(Trouble.REJECTED, f"it returned {shorten(repr(text))}, not text")
        return Reply(text or "", picture_sizes=sizes)


def from_name(name: str, settings: CallSettings) -> Function:
    """Imports `module:function`. Editing that module's file makes its cached replies stale."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        function = resolve_name(name)
    except Exception as error:  # importing runs the user's code
        raise InputError(f"python:{name} could not be loaded: {describe(error)}") from error
    if not callable(function):
        raise InputError(f"python:{name} is not a function; write python:MODULE:FUNCTION")
    file = getattr(sys.modules.get(name.partition(":")[0]), "__file__", None)
    source = Path(file).read_bytes() if file and Path(file).is_file() else None
    return Function(function, settings, hashlib.sha256(source).hexdigest()[:32] if source else None)


def _prompt(request: Request) -> str:
    if not request.history:
        return request.text
    lines = [request.system] if request.system else []
    for turn in request.turns:
        text = "\n".join(part for part in turn.parts if isinstance(part, str))
        lines.append(f"{turn.role.capitalize()}: {text}")
    return "\n".join(lines)
