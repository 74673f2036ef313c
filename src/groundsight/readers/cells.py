"""Lists and objects that a table holds as text."""

import ast
import json
import re
import warnings
from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.core.patterns import lazy_regex
from groundsight.core.picture_sources import SUFFIXES, split_page, unquoted

_STRING = lazy_regex(r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\"""")
_OPENS_A_LIST = lazy_regex(r"""\[\s*(?:['"]|[\[{]\s*['"]|np\.\w+\()""")
_OPENS_A_TUPLE = lazy_regex(r"""\(\s*(?:['"]|np\.\w+\(|\{\s*['"])|array\(\[""")
_SEPARATOR = lazy_regex(r"\s*[;|,\n]\s*")
_BETWEEN_QUOTED_PATHS = lazy_regex(r'(?<=") +(?=")')
_NUMPY_NUMBERS = lazy_regex(r"\[\s*-?[\d.]++(?:\s++-?[\d.]++)++\s*\]")
_NUMPY_CALL = lazy_regex(r"(?:np\.|numpy\.)?(?:array|str_|bool_?|u?int\d+|float\d+)")
_BRACKETED = lazy_regex(r"\[[^\[\]]*\]|\([^()]*,[^()]*\)|\{[^{}]*,[^{}]*\}|\{\d+\}")
_NO_VALUE = lazy_regex(r"#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL)!)|nan|NaN")
_LONE_BACKSLASH = lazy_regex(r"""(\\\\|\\u[0-9a-fA-F]{4}|\\['"/])|\\""")


def unpack(cell: Any, *, has_paths: bool = False) -> Any:
    """A list or object written as JSON, or as Python or NumPy print it; any other cell as it is."""
    if not isinstance(cell, str):
        return cell
    if not (text := cell.strip()).startswith(("[", "{")) and not _OPENS_A_TUPLE.match(text):
        return cell
    if "\\" in text:
        text = _STRING.sub(lambda string: _with_backslashes(string[0], has_paths), text)
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        pass
    if isinstance(value := _literal(text), list | dict):
        return value
    is_abridged = _NUMPY_NUMBERS.fullmatch(text) and " ... " in text
    if _OPENS_A_LIST.match(text) or is_abridged:
        raise RecordError(f"the list {shorten(text, 40)!r} is cut off or malformed")
    return cell


def as_list(cell: Any, *, has_paths: bool = False) -> list[Any]:
    value = unpack(cell, has_paths=has_paths)
    if value is None or (isinstance(value, str) and not value.strip()):
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def split_names(cell: str) -> list[str]:
    """`a; b` as people type a short list."""
    return [name for name in _SEPARATOR.split(cell.strip()) if name]


def split_ids(cell: str) -> list[str]:
    """`a; b`, which may stand in brackets. Raises `RecordError` if it is plainly no such list."""
    text = cell.strip()
    if _NO_VALUE.fullmatch(text):
        raise RecordError(f"holds {text}, which is no id; leave the cell empty if there is none")
    if _BRACKETED.fullmatch(text):
        text = text[1:-1] if _SEPARATOR.search(text) else ",".join(text[1:-1].split())
    names = [] if text == "set()" else split_names(text)
    is_open = text.startswith(("[", "(", "{")) and not re.search(r"[\])}]", text)
    if is_open or "..." in names:
        raise RecordError(f"the list {shorten(cell, 40)!r} is cut off or malformed")
    return [name[1:-1] if _STRING.fullmatch(name) else name for name in names]


def split_pictures(cell: str) -> str | list[str]:
    """Several pictures if every part names one: a single file's name may hold a comma."""
    names = split_names(_BETWEEN_QUOTED_PATHS.sub(";", cell))
    return names if names[1:] and all(map(_ends_as_picture, names)) else cell


def _ends_as_picture(name: str) -> bool:
    return split_page(unquoted(name))[0].lower().endswith((*SUFFIXES, ".pdf"))


def _with_backslashes(string: str, has_paths: bool) -> str:
    r"""People type `'img\b.jpg'` as Windows shows it, where Python would read a backspace."""
    is_prose = not has_paths and (" " in string or r"\n\n" in string)
    if is_prose or not _ends_as_picture(string[1:-1]):
        return string
    return _LONE_BACKSLASH.sub(lambda found: found[1] or r"\\", string)


def _literal(text: str) -> Any:
    spelled = "[" + ",".join(text[1:-1].split()) + "]" if _NUMPY_NUMBERS.fullmatch(text) else text
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            tree = ast.parse(_with_commas(spelled), mode="eval").body
        # "{1, 2}" is more likely an answer in set notation than a list of answers.
        is_notation = isinstance(tree, ast.Set) and not re.search(r"""['"(]""", text)
        is_series = isinstance(tree, ast.Tuple) and not text.startswith("(")  # "[1], [2]"
        return None if is_notation or is_series else ast.literal_eval(_AsLists().visit(tree))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


class _AsLists(ast.NodeTransformer):
    """Tuples, sets and arrays become lists in their written order, and `np.int64(3)` becomes 3."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Call) and node.args:
            is_numpy = _NUMPY_CALL.fullmatch(ast.unparse(node.func))
            return self.visit(node.args[0]) if is_numpy else node
        if isinstance(node, ast.Constant) and node.value is ...:
            raise ValueError("NumPy left the middle of a long array out")
        if isinstance(node, ast.Tuple | ast.Set):
            node = ast.List(node.elts)
        return self.generic_visit(node)


def _with_commas(text: str) -> str:
    """NumPy prints `['a' 'b']`, which Python would read as `['ab']`."""
    parts, end = [], 0
    for string in _STRING.finditer(text):
        gap = text[end : string.start()]
        parts += ["," if end and gap.isspace() else gap, string[0]]
        end = string.end()
    return "".join(parts) + text[end:]
