"""The errors that groundsight raises on purpose. Each message is one line for a person."""

import difflib
import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType


class GroundsightError(Exception):
    """The base of every error below."""


class InputError(GroundsightError, ValueError):
    """A file or setting is unusable, so nothing was run."""


class RecordError(GroundsightError, ValueError):
    """One record is unusable. The rest of the run goes on."""


class RunStopped(GroundsightError):
    """The run cannot go on for now (cost limit, bad key). The same command resumes it."""


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in a batch's results for the one item that failed. It is never cached."""

    message: str
    raw: str | None = None
    """What the model really replied, where that helps to find the cause."""


def describe(error: BaseException) -> str:
    """Any exception as one line."""
    text = " ".join(str(error).split())
    if isinstance(error, GroundsightError):
        return text
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def shorten(text: str, limit: int = 80) -> str:
    """`text` on one line of at most `limit` characters, for use in a message."""
    text = " ".join(text[: limit * 4].split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """Says that `name` is no known `what`, and offers the nearest or else all of them."""
    names = sorted(known)
    nearest = difflib.get_close_matches(name, names, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
    return f"unknown {what} {shorten(name)!r}; {hint}"


def import_extra(module: str, extra: str) -> ModuleType:
    """Imports an optional dependency, or says which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{module} could not be imported ({describe(error)}); install groundsight with its "
            f'{extra!r} extra: pip install ".[{extra}]" in the clone'
        ) from error
