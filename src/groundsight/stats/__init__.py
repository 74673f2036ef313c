"""Intervals and agreement statistics."""
