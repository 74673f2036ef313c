"""What a back end is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from groundsight.core.errors import InputError
from groundsight.models.calling.prices import Listing
from groundsight.models.messages import Reply, Request
from groundsight.models.tokens import patches
from groundsight.settings.calls import CallSettings

Options = Mapping[str, Any]
"""Those of `schema`, `max_tokens`, `temperature`, `top_p` and `reasoning_effort` to be sent."""


class Backend(ABC):
    """Makes single attempts. Retries, limits, cost and the cache are the call layer's.

    Building one is cheap and needs no key, so that dry and fully cached runs need none.
    """

    threads = 0
    """How many requests it takes at once; 0 if it must run in the caller's thread."""
    listing: Listing | None = None
    """Where its price is listed; None if it is free."""
    other_names: Mapping[str, str] = MappingProxyType({})
    """For an option, the name to send it under if the server asks for that one instead."""

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All of its own that decides a reply, as JSON and with no secret."""

    def prepare(self) -> None:  # noqa: B027
        """Connects or loads, if it has not yet. Raises `InputError`."""

    @abstractmethod
    def send(self, request: Request, options: Options) -> Reply:
        """Raises `CallError`. Token counts that it does not know are 0."""

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], int]:
        """A vector for each text, and the tokens used. Raises `CallError`."""
        raise InputError("this provider has no embeddings; use local, openai, gemini or http")

    def picture_tokens(self, size: tuple[int, int]) -> int:
        """Roughly what a picture costs at the size it is sent."""
        return patches(size, 28)

    def close(self) -> None:  # noqa: B027
        """Releases connections or weights."""


BackendBuilder = Callable[[str, CallSettings], Backend]
"""Gets what follows the first colon of the spec."""
