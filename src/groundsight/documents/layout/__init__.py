"""Finds paragraphs, tables and forms from where the words of a page stand."""
