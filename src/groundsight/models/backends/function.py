"""A user's own model, as a Python function."""

import uuid
from collections.abc import Callable
from typing import Any

from PIL import Image

from groundsight.core.errors import describe, shorten
from groundsight.models.backends.base import Backend, Options
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.messages import Reply, Request
from groundsight.models.pictures import shrink
from groundsight.plugins.user_functions import load_function, source_digest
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
        return Reply(text or "", picture_sizes=sizes, no_content=text is None)


def from_name(name: str, settings: CallSettings) -> Function:
    """Imports `module:function`. Editing that module's file makes its cached replies stale."""
    function = load_function(name)
    return Function(function, settings, source_digest(function, name))


def _prompt(request: Request) -> str:
    if not request.history:
        return request.text
    lines = [request.system] if request.system else []
    for turn in request.turns:
        text = "\n".join(part for part in turn.parts if isinstance(part, str))
        lines.append(f"{turn.role.capitalize()}: {text}")
    return "\n".join(lines)
