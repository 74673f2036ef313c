"""Builds a test set by the steps that MAVIS was built by."""
