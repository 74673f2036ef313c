"""What every command's settings have in common.

A field is a flag (`--cache-dir`), a variable (`GROUNDSIGHT_CACHE_DIR`), a key in a settings file
and a Python keyword all at once. Its docstring is its help.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict


@dataclass(frozen=True)
class Flag:
    """How a field looks on the command line: `Annotated[int, Flag("N")]`."""

    metavar: str
    positional: bool = False
    aliases: tuple[str, ...] = ()


def _split_commas(value: Any) -> Any:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list | tuple):
        return value
    parts = [item.split(",") if isinstance(item, str) else [item] for item in value]
    stripped = [item.strip() if isinstance(item, str) else item for part in parts for item in part]
    return [item for item in stripped if item != ""]


CommaSeparated = BeforeValidator(_split_commas)
"""Lets a list be written `a,b`."""


def without_repeats(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Raises `ValueError` where a dict would drop the earlier of two values in silence."""
    found: dict[Any, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise ValueError(f"{name} is given twice; keep one")
    return found


def _split_pairs(value: Any) -> Any:
    items = _split_commas(value)
    if not isinstance(items, list):
        return value
    for item in items:
        if "=" not in str(item):
            raise ValueError(f"write NAME=VALUE, not {item!r}")
    pairs = (str(item).partition("=") for item in items)
    return without_repeats((name.strip(), text.strip()) for name, _, text in pairs)


Pairs = BeforeValidator(_split_pairs)
"""Lets a mapping be written `a=1,b=2`."""


def _split_sentences(value: Any) -> Any:
    if not isinstance(value, str | list | tuple):
        return value
    found: dict[str, str] = {}
    for item in [value] if isinstance(value, str) else value:
        name, equals, text = (part.strip() for part in str(item).partition("="))
        if not equals or name in found:
            raise ValueError(f"write NAME=TEXT, each NAME once, not {item!r}")
        found[name] = text
    return found


Sentences = BeforeValidator(_split_sentences)
"""Lets a mapping be written `name=any text`, commas and all."""


Model = TypeVar("Model", bound="Settings")


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    cache: bool = True
    """Keep verdicts, replies and encodings between runs."""
    cache_dir: Annotated[Path | None, Flag("DIR")] = None
    """Where the cache is kept (default: your user cache folder)."""
    device: Annotated[str | None, Flag("NAME")] = None
    """The torch device for local models (default: cuda or mps if present, else cpu)."""

    @classmethod
    def from_file_keys(cls, values: Mapping[str, Any], path: Path) -> Mapping[str, Any]:
        """Lets a model read a file's sections as its own fields."""
        return values

    @classmethod
    def of(cls, *parts: "Settings", **values: Any) -> Self:
        """Takes each of its fields from `values`, else from the last of `parts` that has it."""
        found = {name: it for part in parts for name, it in part if name in cls.model_fields}
        return cls(**found | values)

    def part(self, model: type[Model]) -> Model:
        return model.of(self)

    @classmethod
    def own_fields(cls) -> set[str]:
        """Its fields, less those that all settings have."""
        return cls.model_fields.keys() - Settings.model_fields.keys()

    @property
    def cache_folder(self) -> Path | None:
        """The argument for `Cache`."""
        if not self.cache:
            return None
        from platformdirs import user_cache_path

        return (self.cache_dir or user_cache_path("groundsight")).expanduser()
