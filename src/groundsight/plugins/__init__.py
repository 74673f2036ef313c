"""The one registry that built-in parts and plugins share."""

from groundsight.plugins.registry import Registry

__all__ = ["Registry"]
