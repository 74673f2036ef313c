"""Compares runs, and holds a run to its gates."""
