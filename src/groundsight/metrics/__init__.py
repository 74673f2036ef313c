"""Metrics, one family a file. Each is a plain function of a `Case` that does no I/O."""
