"""Finds things of one kind by name, and loads each only when it is asked for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Generic, TypeVar

from groundsight.core.errors import InputError, unknown_name

Thing = TypeVar("Thing")


class Registry(Generic[Thing]):
    def __init__(self, kind: str, built_in: Mapping[str, str]) -> None:
        """`built_in` maps each name to `module:attribute`."""
        self.kind = kind
        self._targets = dict(built_in)

    def names(self) -> list[str]:
        return list(self._targets)

    @contextmanager
    def temporarily(self, name: str, target: str) -> Iterator[None]:
        """Adds `module:attribute` under `name` for the length of a `with` block."""
        self._targets[name] = target
        try:
            yield
        finally:
            del self._targets[name]

    def load(self, name: str) -> Thing:
        if name not in self._targets:
            raise InputError(unknown_name(self.kind, name, self._targets))
        thing: Thing = resolve_name(self._targets[name])
        return thing
