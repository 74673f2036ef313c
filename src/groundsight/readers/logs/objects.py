"""Turns the objects of frameworks and providers' SDKs into plain data, without importing any."""

import math
from collections.abc import Mapping
from enum import Enum
from types import SimpleNamespace
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from groundsight.core.limits import MAX_NESTING

_PACKAGES = (
    *("langchain", "langgraph", "langsmith", "langfuse", "llama_index", "haystack"),
    *("openai", "anthropic", "google.genai", "perplexity", "litellm", "ollama", "mcp."),
    *("ragas", "deepeval", "inspect_ai"),
)
_TELLING = ("page_content", "source_nodes", "node", "content", "choices", "text")
"""Attributes that mark the objects of other packages, and users' own subclasses."""
_UNWANTED = frozenset(
    {"embedding", "relationships", "raw", "raw_input", "sdk_http_response", "chat_stream"}
)
_SCALARS = (str, int, float, bytes, type(None))


def as_data(value: Any) -> Any:
    """Other objects, such as pictures and paths, stay as they are."""
    return _convert(value, {}, 0, within=False)


def _convert(value: Any, seen: dict[int, Any], depth: int, within: bool) -> Any:
    if isinstance(value, Enum):
        return value.value if within else value
    if type(value) not in _SCALARS:
        value = _without_numpy(value)
    if isinstance(value, _SCALARS) or depth > MAX_NESTING:
        return None if isinstance(value, float) and math.isnan(value) else value
    if id(value) in seen:
        return seen[id(value)][1]
    copy: Any
    if isinstance(value, list | tuple):
        seen[id(value)] = value, (copy := [])
        copy += [_convert(item, seen, depth + 1, within) for item in value]
        return copy
    if not isinstance(value, Mapping) and not _is_foreign(value, within):
        return str(value) if isinstance(value, UUID) else value
    within = within or not isinstance(value, Mapping)
    seen[id(value)] = value, (copy := {})
    fields = value if isinstance(value, Mapping) else _fields(value)
    copy |= {
        _without_numpy(name): _convert(item, seen, depth + 1, within)
        for name, item in fields.items()
    }
    return copy


def _without_numpy(value: Any) -> Any:
    """NumPy's and pandas's values as Python's own. An array of pixels stays as it is."""
    if not type(value).__module__.startswith(("numpy", "pandas")):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ == "Series" and value.index.inferred_type == "string":
        return value.to_dict()  # a frame's row
    return value.tolist() if hasattr(value, "tolist") and getattr(value, "ndim", 0) < 3 else value


def _is_foreign(value: Any, within: bool) -> bool:
    if not hasattr(value, "__dict__") or type(value).__module__.startswith(("PIL", "groundsight")):
        return False
    if within and isinstance(value, BaseModel | SimpleNamespace):
        return True
    is_known = type(value).__module__.startswith(_PACKAGES)
    return is_known or any(name in vars(value) for name in _TELLING)


def _fields(value: Any) -> dict[str, Any]:
    fields = vars(value)
    # LlamaIndex's streamed responses keep their text once it has been read in these ways.
    if "response_txt" in fields:
        return {"response": str(value), "source_nodes": value.source_nodes}
    if fields.get("chat_stream") is not None and not value.response:
        fields = fields | {"response": "".join(value.response_gen)}
    extra = value.model_extra if isinstance(value, BaseModel) else None
    pairs = (fields | (extra or {})).items()
    return {name: it for name, it in pairs if name[0] != "_" and name not in _UNWANTED}
