"""Looks into logged values, whose shape is never certain."""

import ast
import json
import re
import warnings
from functools import lru_cache
from typing import Any

from groundsight.core.patterns import lazy_regex

Fields = dict[str, Any]

_OPENS_AS_DATA = lazy_regex(r"""\s*(?:\[\s*(?:[\[\]{"']|[A-Z]\w+\(\w+=)|\{\s*["'}])""")


def get(value: Any, *names: str) -> Any:
    """The first of these fields that is filled, in snake case or camel case; else None."""
    if isinstance(value, dict):
        for name in _spellings(names):
            if is_filled(found := value.get(name)):
                return found
    return None


def get_text(value: Any, *names: str) -> str | None:
    texts = (get(value, name) for name in names)
    return next((text for text in texts if isinstance(text, str)), None)


def is_filled(value: Any) -> bool:
    return len(value) > 0 if isinstance(value, str | list | dict) else value is not None


def listed(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value] if is_filled(value) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def parsed(value: Any) -> Any:
    """A list or object that was logged as JSON or as Python prints it; anything else as it is."""
    if not isinstance(value, str) or not _OPENS_AS_DATA.match(value):
        return value
    try:
        return json.loads(value, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of unknown escapes, as in a Windows path
            return _literal(ast.parse(value.strip(), mode="eval").body)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


def unwrapped(value: Any) -> Any:
    """Without the envelope in which LangChain stores an object or a message."""
    if not isinstance(value, dict):
        return value
    if value.get("type") == "constructor" and isinstance(value.get("kwargs"), dict):
        name = str(listed(value.get("id"))[-1:]).strip("[']")
        return {"type": name.partition("Message")[0].lower(), **value["kwargs"]}
    if value.keys() == {"type", "data"} and isinstance(data := value["data"], dict):
        return {"type": value["type"], **data} if "content" in data else value
    return value


def _literal(node: ast.expr) -> Any:
    """Reads `Document(page_content='…')` as its fields. Nothing is run."""
    if isinstance(node, ast.Call):
        if not node.keywords:
            return ast.unparse(node)
        fields = {it.arg: _literal(it.value) for it in node.keywords}
        role, is_message, _ = ast.unparse(node.func).partition("Message")
        return {"type": role.lower(), **fields} if is_message else fields
    if isinstance(node, ast.List | ast.Tuple):
        return [_literal(item) for item in node.elts]
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {str(_literal(key)): _literal(item) for key, item in pairs if key}
    value = ast.literal_eval(node)
    return value if isinstance(value, str | int | float | None) else str(value)


@lru_cache(maxsize=1024)
def _spellings(names: tuple[str, ...]) -> tuple[str, ...]:
    camel = (re.sub(r"(?<=.)_(.)", lambda found: found[1].upper(), name) for name in names)
    return tuple(dict.fromkeys(it for pair in zip(names, camel, strict=True) for it in pair))
