"""Tells whether the answers of vision-language models are grounded in their evidence."""

from groundsight.core.version import __version__

__all__ = ["__version__"]
