"""Loading samples."""
