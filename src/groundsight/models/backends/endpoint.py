"""An endpoint's address and credentials, kept apart so that only the address is ever shown."""

import base64
import json
import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit, urlunsplit

from groundsight.core.errors import InputError
from groundsight.core.patterns import lazy_regex

_SECRET_PARAMETER = lazy_regex(r"key|token|secret|sig|pass|auth|code", re.I)


class Endpoint:
    def __init__(self, url: str, key: str | None) -> None:
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or not url.strip().isprintable():
            raise InputError("the base URL must look like http://localhost:8000/v1")
        self.key = (key or "").strip() or None
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise InputError("the API key holds characters that no key has; copy it again")
        host = parts.netloc.rpartition("@")[2]
        self.url = urlunsplit((parts.scheme, host, parts.path.rstrip("/"), "", ""))
        self.query = dict(parse_qsl(parts.query))
        self.basic_auth: str | None = None
        hidden = {name: v for name, v in self.query.items() if _SECRET_PARAMETER.search(name)}
        secrets = [self.key, *hidden.values()]
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            self.basic_auth = base64.b64encode(f"{user}:{password}".encode()).decode()
            secrets += [password or user, self.basic_auth]
        spellings = {form for secret in secrets if secret for form in _spellings(secret)}
        self._secrets = sorted(spellings, key=len, reverse=True)
        shown = urlencode({name: v for name, v in self.query.items() if name not in hidden})
        self.address = self.redact(f"{self.url}?{shown}" if shown else self.url)
        """The URL without credentials."""

    def redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _spellings(secret: str) -> set[str]:
    # Hiding a placeholder such as "x" or "ollama" would mangle the replies that contain the word.
    if len(secret) < 6 or (secret.isalpha() and len(secret) < 12):
        return set()
    in_json = json.dumps(secret)[1:-1]
    return {secret, quote(secret, safe=""), in_json, in_json.replace("/", "\\/")}
