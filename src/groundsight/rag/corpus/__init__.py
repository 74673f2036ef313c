"""Reads the documents that questions are answered from."""
