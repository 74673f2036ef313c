"""Brings MAVIS's data into records and a corpus."""
