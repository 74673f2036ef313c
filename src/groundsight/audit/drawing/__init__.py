"""Draws the built-in suite's pictures. Each maker turns a random generator into a `Drawing`."""
