"""Only `metrics.util` is here."""
