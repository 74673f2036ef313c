"""Turns records into results, with no folder involved."""
