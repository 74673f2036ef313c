"""Keeps everything derived from users' data, so that no work is paid for twice."""

from groundsight.cache.store import Cache

__all__ = ["Cache"]
