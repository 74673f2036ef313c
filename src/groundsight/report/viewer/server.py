"""Serves the viewer on loopback until it is interrupted."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from groundsight.core.errors import InputError
from groundsight.report.viewer.app import Viewer

HOST = "127.0.0.1"
_USUAL_PORT = 8642


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        pass


@contextmanager
def listening(root: Path, port: int | None) -> Iterator[BaseWSGIServer]:
    viewer = Viewer(root)
    if not any(viewer.library.scan()):
        raise InputError(f"{root} holds no runs; `groundsight eval FILE` makes one")
    with _bound(port) as bound:
        server = make_server(
            HOST, bound.getsockname()[1], viewer.app, True, 1, _QuietHandler, fd=bound.fileno()
        )
    try:
        yield server
    finally:
        server.server_close()
        viewer.labelling.refresh_reports()


def _bound(port: int | None) -> socket.socket:
    """Bound here, since Werkzeug ends the process when a port is taken."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, _USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise InputError(f"--port: cannot listen on {port}: {error.strerror}") from error
