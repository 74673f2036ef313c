"""OpenTelemetry's attributes, which are flat and typed, as ordinary nested values."""

from typing import Any

from groundsight.readers.logs.values import Fields, get, is_filled, listed


def from_otlp(pairs: list[Any]) -> Fields:
    """`[{"key": "a", "value": {"stringValue": "b"}}]` as `{"a": "b"}`."""
    return {str(get(pair, "key")): _value(get(pair, "value")) for pair in pairs}


def nested(flat: Fields) -> Fields:
    """`{"a.0.b": 1}` as `{"a": [{"b": 1}]}`."""
    tree: Fields = {}
    for key, value in flat.items():
        *steps, last = str(key).split(".")
        if not is_filled(value):
            continue
        branch = tree
        for step in steps:
            held = branch.get(step)
            branch[step] = dict(held) if isinstance(held, dict) else {}
            branch = branch[step]
        if not isinstance(branch.get(last), dict):
            branch[last] = value
    return {name: _with_lists(value) for name, value in tree.items()}


def _value(typed: Any) -> Any:
    if not isinstance(typed, dict):
        return typed
    if array := get(typed, "array_value"):
        return [_value(item) for item in listed(get(array, "values"))]
    if pairs := get(typed, "kvlist_value"):
        return from_otlp(listed(get(pairs, "values")))
    return next(iter(typed.values()), None)


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value and all(str(key).isdecimal() and len(str(key)) < 6 for key in value):
        return [_with_lists(value[key]) for key in sorted(value, key=int)]
    return {key: _with_lists(item) for key, item in value.items()}
