"""Loads a model's files, and turns any failure into one line."""

from typing import Any

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models.hub import Pretrained, quiet_transformers


def load(auto_class: str, model: Pretrained, role: str, **options: Any) -> Any:
    """`transformers.<auto_class>.from_pretrained`. `role` says what the model should have been."""
    import transformers

    quiet_transformers()
    folder = model.folder()
    try:
        return getattr(transformers, auto_class).from_pretrained(folder, **options)
    except Exception as error:  # wrong architecture, missing file or package: all end alike
        raise InputError(
            f"{model.name} could not be loaded as {role} ({shorten(describe(error), 200)})"
        ) from error
