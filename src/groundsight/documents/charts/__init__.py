"""Reads bar, line and pie charts as series of values, from their pixels and their labels."""
