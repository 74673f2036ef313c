"""Keeps everything derived from users' data, so that no work is paid for twice."""

from groundsight.cache.store import Cache, Vet

__all__ = ["Cache", "Vet"]
