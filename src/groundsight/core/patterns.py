"""Regular expressions that are compiled on first use.

Compiling them all takes a quarter of a command's start, and most runs need few of them.
"""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For a module's constants. Use its methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
