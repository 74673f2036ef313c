"""Loads a function that the user names as `module:function`, and tells when it has changed."""

import hashlib
import importlib
import inspect
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, describe


def load_function(target: str | None) -> Callable[..., Any]:
    """`module` may be installed, in the working directory, or the path of a `.py` file."""
    module_name, _, attribute = (target or "").rpartition(":")
    if not module_name or not attribute:
        raise InputError(f"write python:MODULE:FUNCTION, not 'python:{target or ''}'")
    folder = Path.cwd()
    if module_name.endswith(".py"):
        folder, module_name = Path(module_name).resolve().parent, Path(module_name).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
        function: object = reduce(getattr, attribute.split("."), module)
    except (Exception, SystemExit) as error:
        raise InputError(f"could not load python:{target}: {describe(error)}") from error
    if not callable(function):
        raise InputError(f"python:{target} is not a function")
    return function


def source_digest(function: Callable[..., Any], target: str | None = None) -> str | None:
    """A hash of the file that defines `function`, and of the module that `target` names."""
    named = Path((target or "").rpartition(":")[0].removesuffix(".py")).name
    modules = (inspect.getmodule(function), sys.modules.get(named))
    files = dict.fromkeys(getattr(module, "__file__", None) for module in modules)
    sources = [Path(file).read_bytes() for file in files if file and Path(file).is_file()]
    return hashlib.sha256(b"".join(sources)).hexdigest()[:16] if sources else None
