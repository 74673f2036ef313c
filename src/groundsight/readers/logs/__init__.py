"""Reads what providers, frameworks and tracing tools record of a conversation."""
