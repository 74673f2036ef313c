"""Judges: each answers the question "does this evidence support this claim?" in its own way."""
