"""Lists and objects that a table holds as text."""

import ast
import json
import re
import warnings
from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.core.picture_sources import SUFFIXES, split_page

_STRING = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\"""")
_OPENS_A_LIST = re.compile(r"""\[\s*(?:['"]|[\[{]\s*['"])""")
_SEPARATOR = re.compile(r"\s*[;|,\n]\s*")


def unpack(cell: Any) -> Any:
    """A list or object written as JSON, or as Python or NumPy print it; any other cell as it is."""
    if not isinstance(cell, str) or not (text := cell.strip()).startswith(("[", "{")):
        return cell
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of unknown escapes, as in a Windows path
            value = ast.literal_eval(_with_commas(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = None
    if isinstance(value, list | dict):
        return value
    if _OPENS_A_LIST.match(text):
        raise RecordError(f"the list {shorten(text, 40)!r} is cut off or malformed")
    return cell


def as_list(cell: Any) -> list[Any]:
    value = unpack(cell)
    if value is None or (isinstance(value, str) and not value.strip()):
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def split_names(cell: str) -> list[str]:
    """`a; b` as people type a short list."""
    return [name for name in _SEPARATOR.split(cell.strip()) if name]


def split_pictures(cell: str) -> str | list[str]:
    """Several pictures if every part names one: a single file's name may hold a comma."""
    names = split_names(cell)
    files = (split_page(name)[0].lower() for name in names)
    are_pictures = all(file.endswith((*SUFFIXES, ".pdf")) for file in files)
    return names if names[1:] and are_pictures else cell


def _with_commas(text: str) -> str:
    """NumPy prints `['a' 'b']`, which Python would read as `['ab']`."""
    parts, end = [], 0
    for string in _STRING.finditer(text):
        gap = text[end : string.start()]
        parts += ["," if end and gap.isspace() else gap, string[0]]
        end = string.end()
    return "".join(parts) + text[end:]
