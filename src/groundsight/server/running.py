"""Runs the server on waitress until it is interrupted, and then finishes what is in flight."""

import ipaddress
import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from groundsight.core.errors import InputError
from groundsight.core.limits import MEGABYTE
from groundsight.core.picture_sources import inline_only
from groundsight.server.app import error_body, make_app
from groundsight.server.service import Service
from groundsight.settings.serving import ServeSettings

_SPARE_THREADS = 8
"""So that health checks and refusals are answered at once while every check waits."""
_LAST_WORDS_SECONDS = 5
log = logging.getLogger(__name__)


def serve(settings: ServeSettings) -> None:
    with ExitStack() as stack:
        bound = stack.enter_context(_bound(settings))
        stack.enter_context(inline_only())
        service = stack.enter_context(Service(settings))
        stack.enter_context(_listening(bound, service, settings))
        host, port = bound.getsockname()[:2]
        shown = f"[{host}]" if ":" in host else host
        print(f"Listening at http://{shown}:{port} (Ctrl-C ends it)", flush=True)
        with suppress(KeyboardInterrupt):
            service.prepare()
            log.info("The judge is ready.")
            while True:
                service.tend()


def _bound(settings: ServeSettings) -> socket.socket:
    try:
        found = socket.getaddrinfo(settings.host or "0.0.0.0", settings.port)
        family, *_, address = min(found, key=lambda it: it[0] != socket.AF_INET)
        if not settings.token and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"other machines can reach {settings.host}, so it needs a token; "
                "set GROUNDSIGHT_TOKEN or pass --token"
            )
        return socket.create_server(address[:2], family=family)
    except OSError as error:
        place = f"{settings.host}, port {settings.port}"
        raise InputError(f"cannot listen on {place}: {error.strerror}") from error


@contextmanager
def _listening(bound: socket.socket, service: Service, settings: ServeSettings) -> Iterator[None]:
    logging.getLogger("waitress").setLevel(logging.CRITICAL)  # it would quote requests
    server: Any = create_server(
        make_app(service, settings),
        sockets=[bound],
        threads=settings.max_waiting + _SPARE_THREADS,
        connection_limit=2 * settings.max_waiting + 200,
        # Past this, waitress hangs up unread. Up to it, a client gets to read the app's refusal.
        max_request_body_size=int(4 * max(settings.max_body, 16) * MEGABYTE),
        asyncore_use_poll=True,
        ident="groundsight",
    )
    server.channel_class = _Channel
    threading.Thread(target=server.run, name="groundsight-server", daemon=True).start()
    try:
        yield
    finally:
        server.accepting = False
        service.drain()
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        while time.monotonic() < deadline and any(
            it.requests or it.total_outbufs_len for it in list(server.active_channels.values())
        ):
            time.sleep(0.02)
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        server.task_dispatcher.shutdown()


class _JsonErrorTask(ErrorTask):
    def execute(self) -> None:
        error = cast(Any, self.request).error
        body = error_body(error.reason).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json")]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask
