"""Keeps other web sites out. Any page that the user has open can send requests to loopback."""

from urllib.parse import urlsplit

from flask import Response, abort, request

_OWN_HOSTS = {"127.0.0.1", "localhost", "::1"}


def refuse_strangers() -> None:
    host = request.headers.get("Host", "")
    if not names_this_machine(host):
        abort(403, "This viewer answers only as localhost or 127.0.0.1.")
    followed_a_link = (
        request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    )
    from_here = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    own_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not own_origin or not (from_here or followed_a_link):
        abort(403, "This viewer answers only its own pages.")


def names_this_machine(host: str) -> bool:
    """A name that its owner has pointed at 127.0.0.1 still shows in the Host header.

    The port is left free, so that an SSH tunnel works.
    """
    return "@" not in host and _host_name(host) in _OWN_HOSTS


def add_protections(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _host_name(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        _ = parts.port
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host else None
