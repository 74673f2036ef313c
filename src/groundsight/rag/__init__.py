"""Attributed question answering: index, retrieve, answer with citations, build test sets."""
