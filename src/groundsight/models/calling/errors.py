"""Tells apart the ways in which one attempt at a call can fail."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from groundsight.core.patterns import lazy_regex
from groundsight.models.tokens import Tokens

_BAD_KEY = lazy_regex(r"api[ _-]?key|authenticat|unauthori[sz]ed|credential", re.I)
_INVALID_KEY = lazy_regex(r"API_KEY_INVALID|invalid_api_key|api key (not valid|expired)", re.I)
_NO_QUOTA = lazy_regex(
    r'insufficient_quota|credit balance is too low|billing_(error|hard_limit)|"quotaId":[^,]*PerDay'
    r"|reached your (specified )?(\w+ )?API usage limit|spend(ing)?[ _](limit|cap)"
    r"|Key limit exceeded"
)
_NO_MODEL = lazy_regex(
    r"model_not_found|(invalid|unknown) model|model\b.{0,120}(not found|does not exist)", re.I
)
_RETRY_DELAY = lazy_regex(r'"retryDelay":\s*"([\d.]+)s"')


class Trouble(Enum):
    THROTTLED = auto()
    TRANSIENT = auto()
    TIMED_OUT = auto()
    GARBLED = auto()
    """A success whose body is not in the provider's format, or holds half a reply."""
    UNREACHABLE = auto()
    REJECTED = auto()
    """This request will never succeed as it is. Others may."""
    FORBIDDEN = auto()
    """Either this request or all of them, and the server does not say which."""
    FATAL = auto()
    """No request will succeed until the user acts."""

    @property
    def is_refusal(self) -> bool:
        return self in (Trouble.REJECTED, Trouble.FORBIDDEN)


class CallError(Exception):
    def __init__(
        self,
        trouble: Trouble,
        message: str,
        *,
        body: str = "",
        wait: float | None = None,
        used: Tokens | None = None,
    ) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.body = body
        self.wait = wait
        """Seconds that the server asked us to wait."""
        self.used = used
        """What the server billed for the attempt, if it said."""


class Abandoned(Exception):
    """The run is stopping, so this call will not be sent."""


def from_status(status: int, body: str, headers: Mapping[str, str], said: str) -> CallError:
    """`said` is the server's explanation, fit to be shown."""
    message = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    if remedy := _remedy(status, body):
        return CallError(Trouble.FATAL, f"{remedy} ({message})")
    if status in (429, 503, 529):
        trouble = Trouble.THROTTLED
    elif status in (408, 409) or (status >= 500 and status != 501):
        trouble = Trouble.TRANSIENT
    else:
        trouble = Trouble.FORBIDDEN if status == 403 else Trouble.REJECTED
    return CallError(trouble, message, body=body, wait=_requested_wait(headers, body))


def _remedy(status: int, body: str) -> str | None:
    if status >= 500 or status == 422:  # a 422 often quotes the request, which may say anything
        return None
    if status == 402 or _NO_QUOTA.search(body):
        return "the account's quota is exhausted, or its spending limit is reached"
    if status == 401 or _INVALID_KEY.search(body) or (status == 403 and _BAD_KEY.search(body)):
        return "the API key was not accepted; check it, or pass --api-key"
    if status in (404, 405) or (status == 400 and _NO_MODEL.search(body)):
        return "the model or endpoint was not found; check the model's name and the base URL"
    if status < 400:
        return "the endpoint redirects, and keys do not follow redirects; give its final URL"
    return None


def _requested_wait(headers: Mapping[str, str], body: str) -> float | None:
    if (milliseconds := _number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if value := headers.get("retry-after"):
        if (seconds := _number(value)) is not None:
            return seconds
        try:
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        except ValueError:
            return None
    delay = _RETRY_DELAY.search(body)  # Gemini's way
    return _number(delay[1]) if delay else None


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return max(0.0, number) if math.isfinite(number) else None
