"""Tests whether a live model really looks at the picture.

Calling this package runs `groundsight.api.audit`. Python makes `groundsight.audit` the package as
soon as any part of it is imported, so a function of that name would vanish; this way it is both.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from groundsight.audit.cases import Exchange, Expect, Grade, Outcome, Pair, Probe
    from groundsight.audit.scenario import Scenario
    from groundsight.core.picture import Picture

__all__ = ["Exchange", "Expect", "Grade", "Outcome", "Pair", "Picture", "Probe", "Scenario"]


class _CallablePackage(ModuleType):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return import_module("groundsight.api").audit(*arguments, **keywords)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(f"{__name__}.{'scenario' if name == 'Scenario' else 'cases'}"), name
    )


sys.modules[__name__].__class__ = _CallablePackage
