"""The helpers that metric plugins use."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any

from pydantic import BaseModel

from groundsight.metrics.lexical import squad_words


def to_list(item: Any) -> Any:
    """Arrays, tuples and series as lists, at any depth."""
    if isinstance(item, str | bytes | Mapping | BaseModel) or not isinstance(item, Iterable):
        return item
    return list(map(to_list, item.tolist() if hasattr(item, "tolist") else item))


def convert_inputs_to_list(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def with_lists(*args: Any, **kwargs: Any) -> Any:
        return function(*to_list(args), **{name: to_list(it) for name, it in kwargs.items()})

    return with_lists


def normalize_string(s: str) -> str:
    """As SQuAD does: without case, punctuation and articles."""
    return " ".join(squad_words(s))
