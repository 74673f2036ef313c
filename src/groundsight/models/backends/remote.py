"""What back ends that call an endpoint have in common."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from groundsight.core.errors import InputError
from groundsight.core.strict_json import valid_unicode
from groundsight.models.backends.base import Backend, Options
from groundsight.models.backends.endpoint import Endpoint
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.calling.prices import Listing
from groundsight.models.messages import Ending, Part, Reply, Request
from groundsight.models.pictures import THINNEST, Encoded, PictureLimits, encode
from groundsight.models.tokens import Tokens
from groundsight.settings.calls import CallSettings

if TYPE_CHECKING:
    import httpx2

    from groundsight.models.backends.transport import Transport

Result = TypeVar("Result")
Message = tuple[str, list[str | Encoded]]
"""A role, and its parts ready to send."""
_DEFAULT_CONCURRENCY = 16


class Remote(Backend):
    default_url: ClassVar[str | None] = None
    url_variables: ClassVar[tuple[str, ...]] = ()
    key_variables: ClassVar[tuple[str, ...]] = ()
    price_list: ClassVar[str | None] = None
    limits: ClassVar[PictureLimits]

    def __init__(self, model: str, settings: CallSettings) -> None:
        url = settings.base_url or _from_environment(self.url_variables) or self.default_url
        if not url:
            raise InputError("an http: model needs --base-url, such as http://localhost:8000/v1")
        key = settings.api_key and settings.api_key.get_secret_value()
        self.model = model
        self.endpoint = Endpoint(url, key or _from_environment(self.key_variables))
        self.threads = settings.concurrency or _DEFAULT_CONCURRENCY
        self.listing = Listing(model, self.price_list, self.endpoint.url)
        self.timeout = settings.timeout
        self._picture_side = min(settings.picture_size, self.limits.side)
        self._transport: Transport | None = None

    @abstractmethod
    def connect(self, http: "httpx2.Client") -> None:
        """Builds the SDK's client over `http`, with its own retries off."""

    @abstractmethod
    def exchange(self, system: str | None, messages: list[Message], options: Options) -> Reply:
        """One round trip. It may raise whatever the SDK does."""

    def identity(self) -> dict[str, Any]:
        return {"endpoint": self.endpoint.address, "picture_size": self._picture_side}

    def prepare(self) -> None:
        from groundsight.models.backends.transport import Transport

        if self._transport is None:
            transport = Transport(self.endpoint, self.timeout, self.threads)
            try:
                self.connect(transport.client)
            except BaseException:
                transport.close()
                raise
            self._transport = transport

    def send(self, request: Request, options: Options) -> Reply:
        try:
            return self._send(request, options, enlarge=False)
        except CallError as error:
            has_thin = any(min(picture.size) < THINNEST for picture in request.pictures)
            if not has_thin or error.trouble not in (Trouble.REJECTED, Trouble.TRANSIENT):
                raise
        return self._send(request, options, enlarge=True)

    def _send(self, request: Request, options: Options, *, enlarge: bool) -> Reply:
        messages = self._encode(request, enlarge)
        system = request.system and valid_unicode(request.system)
        reply = self.guarded(lambda: self.exchange(system, messages, options))
        sent = [part for _, parts in messages for part in parts if isinstance(part, Encoded)]
        return replace(
            reply,
            text=self.endpoint.redact(reply.text),
            reasoning=self.endpoint.redact(reply.reasoning),
            picture_sizes=tuple(picture.size for picture in sent),
        )

    def close(self) -> None:
        if self._transport:
            self._transport.close()
        self._transport = None

    def guarded(self, round_trip: Callable[[], Result]) -> Result:
        transport = self._transport
        if transport is None:
            raise CallError(Trouble.FATAL, "the model was closed")
        try:
            return round_trip()
        except CallError:
            raise
        except Exception as error:  # each SDK has its own, and a garbled body raises any kind
            explained = transport.explain(error)
        raise explained  # outside the handler, since the original may quote the key

    def required_key(self) -> str:
        """A gateway at another address may want no key, but the SDKs insist on one."""
        if self.endpoint.key is None and self.endpoint.url == self.default_url:
            raise InputError(f"no API key: set {self.key_variables[0]}, or pass --api-key")
        return self.endpoint.key or "none"

    def _encode(self, request: Request, enlarge: bool) -> list[Message]:
        count, limits = len(request.pictures), self.limits
        if count > limits.count:
            message = f"{count} pictures are more than the {limits.count} that a request may hold"
            raise CallError(Trouble.REJECTED, message)
        room = min(limits.bytes_each, limits.bytes_in_all // max(count, 1))

        def ready(parts: Sequence[Part]) -> list[str | Encoded]:
            return [
                valid_unicode(part)
                if isinstance(part, str)
                else encode(part, self._picture_side, room, enlarge)
                for part in parts
                if not isinstance(part, str) or part.strip()  # providers reject blank blocks
            ]

        return [(turn.role, ready(turn.parts)) for turn in request.turns]


def ended(reply: Reply, reason: object, endings: Mapping[Any, Ending]) -> Reply:
    """A reason that is not known to leave a whole reply, such as `abort`, fails the attempt."""
    if ending := endings.get(str(reason).lower() if reason else None):
        return replace(reply, ending=ending)
    named = f" ({reason})" if re.fullmatch(r"[A-Za-z_]{1,40}", str(reason)) else ""
    used = Tokens(reply.input_tokens, reply.output_tokens)
    raise CallError(Trouble.GARBLED, f"the server broke the reply off{named}", used=used)


def _from_environment(names: Iterable[str]) -> str | None:
    return next(filter(None, map(os.environ.get, names)), None)
