"""Typed settings, read from flags, then the environment, then a file."""
