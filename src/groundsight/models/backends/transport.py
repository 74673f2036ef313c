"""The HTTP client under every SDK, and the reading of what it raises."""

import json
import logging
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

import httpx2

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models.backends.endpoint import Endpoint
from groundsight.models.calling.errors import CallError, Trouble, from_status

_CONNECT_SECONDS = 10
_tls = cache(httpx2.create_ssl_context)  # loading the certificates is most of a client's cost


class Transport:
    def __init__(self, endpoint: Endpoint, seconds: float, connections: int) -> None:
        self._endpoint = endpoint
        self._seconds = seconds
        try:
            self.client = httpx2.Client(
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=connections),
                verify=_tls(),
                follow_redirects=False,  # another host must not get the key
                event_hooks={"request": [self._before_sending], "response": [self._before_reading]},
            )
        except (ImportError, ValueError, httpx2.InvalidURL):  # whose text may quote a password
            raise InputError(
                "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used: write it as "
                "http://HOST:PORT, or as socks5://HOST:PORT with the package socksio installed"
            ) from None
        logging.getLogger("httpx2").addFilter(self._redact_log)  # it logs each URL

    def close(self) -> None:
        self.client.close()
        logging.getLogger("httpx2").removeFilter(self._redact_log)

    def explain(self, error: Exception) -> CallError:
        """Any SDK's exception, sorted by what to do about it and rid of secrets."""
        response = getattr(error, "response", None)
        if isinstance(response, httpx2.Response) and not response.is_success:
            body = self._endpoint.redact(response.text)
            said = shorten(self._endpoint.redact(_message_in(body)), 300)
            return from_status(response.status_code, body, response.headers, said)
        cause: BaseException | None = error
        while cause and not isinstance(cause, httpx2.RequestError):
            cause = cause.__cause__
        detail = shorten(self._endpoint.redact(describe(cause or error)), 200)
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            message = f"{self._endpoint.address} cannot be reached ({detail})"
            return CallError(Trouble.UNREACHABLE, message)
        if isinstance(cause, httpx2.TimeoutException):
            message = f"timed out after {self._seconds:g} s; a slow model needs a longer --timeout"
            return CallError(Trouble.TIMED_OUT, message)
        if cause:
            return CallError(Trouble.TRANSIENT, f"the connection was dropped ({detail})")
        return CallError(Trouble.GARBLED, f"the reply is not in the provider's format ({detail})")

    def _before_sending(self, request: httpx2.Request) -> None:
        if self._endpoint.query:
            request.url = request.url.copy_merge_params(self._endpoint.query)
        if self._endpoint.basic_auth:
            request.headers["Authorization"] = f"Basic {self._endpoint.basic_auth}"
        timeout = httpx2.Timeout(self._seconds, connect=min(self._seconds, _CONNECT_SECONDS))
        request.extensions["timeout"] = timeout.as_dict()
        request.extensions["deadline"] = time.monotonic() + self._seconds

    def _before_reading(self, response: httpx2.Response) -> None:
        if isinstance(response.stream, httpx2.SyncByteStream):
            response.stream = _Deadline(response.stream, response.request.extensions["deadline"])

    def _redact_log(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self._endpoint.redact(record.getMessage()), None
        return True


class _Deadline(httpx2.SyncByteStream):
    """The client's own time-out starts anew with each byte, so a trickle would never end."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("the reply did not end in time")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _message_in(body: str) -> str:
    try:
        found: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for name in ("error", "message", "detail"):
        if isinstance(found, dict) and found.get(name):
            found = found[name]
    return str(found)
