"""The built-in scenarios, one a file."""
