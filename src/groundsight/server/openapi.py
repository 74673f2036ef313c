"""The server's description of itself. A result's schema comes from its type."""

from functools import cache

from pydantic import TypeAdapter

from groundsight.core.results import RecordResult
from groundsight.core.strict_json import Json
from groundsight.core.version import __version__

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_PICTURE = _TEXT | {"description": "A data URI or base64. Paths and URLs are refused."}
_ITEM = {
    "type": "object",
    "properties": {"id": _TEXT, "title": _TEXT, "text": _TEXT, "image": _PICTURE},
}
_RECORD = {
    "type": "object",
    "description": "A record. Other fields, and the logs that `eval` reads, are accepted too.",
    "properties": {
        "id": _TEXT,
        "question": _TEXT,
        "answer": _TEXT,
        "images": {"type": "array", "items": _PICTURE},
        "evidence": {"type": "array", "items": {"anyOf": [_TEXT, _ITEM]}},
        "references": _TEXTS,
        "facts": _TEXTS,
        "tags": {"type": "object", "additionalProperties": _TEXT},
    },
    "required": ["answer"],
    "examples": [{"answer": "It opened in 1932.", "evidence": ["The bridge opened in 1932."]}],
}
_ERROR = {"type": "object", "properties": {"error": _TEXT}, "required": ["error"]}
_STATUS = {"type": "object", "properties": {"status": _TEXT}, "required": ["status"]}
_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The token is missing or wrong.",
    "403": "The request came from a web page.",
    "413": "The body is too large.",
    "415": "The content type is not JSON.",
    "422": "The record cannot be read, names a file or a URL, or is over a limit.",
    "503": "The server is busy, starting or stopping. See Retry-After.",
    "504": "The check took too long.",
}


@cache
def document(*, has_token: bool) -> Json:
    result = TypeAdapter(RecordResult).json_schema(ref_template="#/components/schemas/{model}")
    schemas = {**result.pop("$defs"), "Result": result, "Record": _RECORD, "Error": _ERROR}
    refusals = {code: _content(text, "Error") for code, text in _REFUSALS.items()}
    check = {
        "operationId": "check",
        "summary": "Judge one answer against its evidence",
        "security": [{"token": []}] if has_token else [],
        "requestBody": _content("The answer with its evidence.", "Record") | {"required": True},
        "responses": {"200": _content("The record's result.", "Result"), **refusals},
    }
    health = {
        "operationId": "health",
        "summary": "Whether the judge is ready",
        "responses": {
            "200": _content("It is ready.", "Status"),
            **{code: refusals[code] for code in ("403", "503")},
        },
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "groundsight", "version": __version__},
        "paths": {"/v1/check": {"post": check}, "/healthz": {"get": health}},
        "components": {
            "schemas": schemas | {"Status": _STATUS},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _content(description: str, schema: str) -> Json:
    reference = {"$ref": f"#/components/schemas/{schema}"}
    return {"description": description, "content": {"application/json": {"schema": reference}}}
