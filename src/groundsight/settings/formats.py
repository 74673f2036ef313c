"""Settings for files that do not explain themselves."""

import codecs
from typing import Annotated, Literal

from pydantic import Field, field_validator

from groundsight.settings.base import Flag, Pairs, Settings


class FormatSettings(Settings):
    map: Annotated[dict[str, str], Pairs, Flag("FIELD=COLUMN")] = Field(default_factory=dict)
    """Read a record's field from this column, or from a dotted path. May be repeated."""
    turns: Literal["last", "all"] = "last"
    """Which assistant turns of a logged conversation become records."""
    encoding: Annotated[str | None, Flag("NAME")] = None
    """The text encoding (default: Unicode; cp1252 for a table that is not)."""
    sheet: Annotated[str | None, Flag("NAME")] = None
    """The workbook's sheet (default: the one with the most known columns)."""
    split: Annotated[str | None, Flag("NAME")] = None
    """The data set's split (default: test, or the only one)."""
    subset: Annotated[str | None, Flag("NAME")] = None
    """The Hugging Face data set's configuration."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"unknown text encoding {name!r}") from None
        return name and codecs.lookup(name).name
