"""The routes, and who may call them."""

import hmac
import json
import logging
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException, InternalServerError

from groundsight.core import strict_json
from groundsight.core.errors import describe
from groundsight.core.limits import MEGABYTE
from groundsight.report.viewer.guard import add_protections, names_this_machine
from groundsight.server.openapi import document
from groundsight.server.service import Service
from groundsight.settings.serving import ServeSettings

log = logging.getLogger(__name__)


def make_app(service: Service, settings: ServeSettings) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = int(settings.max_body * MEGABYTE)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    token = settings.token.get_secret_value() if settings.token else None

    @app.before_request
    def refuse_web_pages() -> None:
        """A page can send requests to loopback, or point its own name at it."""
        site = request.headers.get("Sec-Fetch-Site", "none")
        if "Origin" in request.headers or site != "none":
            abort(403, "Web pages may not call this server.")
        if not token and not names_this_machine(request.headers.get("Host", "")):
            abort(403, "Without a token, this server answers only as localhost or 127.0.0.1.")

    @app.post("/v1/check")
    def check() -> Response:
        if token and not _bears(token):
            abort(401, "Send the token as `Authorization: Bearer TOKEN`.")
        if (request.content_length or 0) > app.config["MAX_CONTENT_LENGTH"]:
            abort(413, f"The request is over the limit of {settings.max_body:g} MB.")
        if not request.is_json:
            abort(415, "Send the record with `Content-Type: application/json`.")
        with service.admitted():
            return _json(service.check(_body()))

    @app.get("/healthz")
    def health() -> Response:
        service.require_ready()
        return _json({"status": "ready"})

    @app.get("/openapi.json")
    def openapi() -> Response:
        return _json(document(has_token=bool(token)))

    app.register_error_handler(Exception, _refusal)
    app.after_request(add_protections)
    return app


def error_body(message: str | None) -> str:
    return strict_json.dumps({"error": message})


def _bears(token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    is_right = hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
    return is_right and scheme.lower() == "bearer"


def _body() -> Any:
    try:
        return json.loads(request.get_data())
    except RecursionError:
        abort(422, "The record is nested too deeply.")
    except ValueError as error:
        abort(400, f"The body is not JSON ({describe(error)}).")


def _json(value: Any) -> Response:
    return Response(strict_json.dumps(value), mimetype="application/json")


def _refusal(error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        log.error("A check failed with %s.", type(error).__name__)  # its message may quote users
        error = InternalServerError(f"The check failed: {describe(error)}")
    response = Response(error_body(error.description), error.code, error.get_headers())
    response.mimetype = "application/json"
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
