"""Tells whether the answers of vision-language models are grounded in their evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from groundsight.core.environment import prepare_environment
from groundsight.core.errors import GroundsightError, InputError, RunStopped
from groundsight.core.version import __version__

if TYPE_CHECKING:
    from groundsight.api import audit, evaluate
    from groundsight.checker import Checker
    from groundsight.report.public import Comparison, Run, compare

prepare_environment()  # here, since every command, program and worker imports this first

__all__ = [
    "Checker",
    "Comparison",
    "GroundsightError",
    "InputError",
    "Run",
    "RunStopped",
    "__version__",
    "audit",
    "compare",
    "evaluate",
]

# Loaded on first use, so that importing the package stays instant.
_HOMES = {
    "Checker": "groundsight.checker",
    "evaluate": "groundsight.api",
    **dict.fromkeys(("Comparison", "Run", "compare"), "groundsight.report.public"),
}


def __getattr__(name: str) -> Any:
    if name == "audit":  # the subpackage has this name too, and can be called
        return import_module("groundsight.audit")
    if name not in _HOMES:
        raise AttributeError(f"module 'groundsight' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
