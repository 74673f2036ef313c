"""Where an audit's cases come from."""

from groundsight.audit.suites.base import Suite
from groundsight.audit.suites.catalogue import open_suite

__all__ = ["Suite", "open_suite"]
