"""Reads a YAML, TOML or JSON settings file."""

import json
import tomllib
from pathlib import Path
from typing import Any

from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import InputError, shorten
from groundsight.core.limits import MAX_SETTINGS_BYTES
from groundsight.settings.base import without_repeats


def read_settings_file(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the settings file {path}: {error.strerror}") from error
    if len(content) > MAX_SETTINGS_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB for a settings file")
    try:
        text = content.decode(unicode_encoding(content))
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not valid {error.encoding.upper()} at byte {error.start:,}; "
            "save it as UTF-8"
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        values = _parse(text, path.suffix.lower()) if text.strip() else None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {shorten(str(error), 200)}") from None
    if _count(values) > MAX_SETTINGS_BYTES:
        raise InputError(f"{path}: its aliases expand to too many values")
    if values is not None and not isinstance(values, dict):
        raise InputError(f"{path}: settings must be names with values")
    return {str(key): value for key, value in (values or {}).items()}


def _count(values: Any) -> int:
    """Stops past the limit, since a few YAML aliases can stand for billions of values."""
    count, waiting = 0, [values]
    while waiting and count <= MAX_SETTINGS_BYTES:
        value = waiting.pop()
        if isinstance(value, dict | list):
            count += len(value)
            waiting.extend(value.values() if isinstance(value, dict) else value)
    return count


def _parse(text: str, suffix: str) -> Any:
    if suffix == ".toml":
        return tomllib.loads(text)
    if suffix == ".json":
        return json.loads(text, object_pairs_hook=without_repeats)
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            named = [it for it in node.value if isinstance(it[0], yaml.ScalarNode)]
            without_repeats((key.value, value) for key, value in named if key.value != "<<")
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        # The error's own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}: " if mark else ""
        raise ValueError(f"{place}{getattr(error, 'problem', 'not valid YAML')}") from None
