"""Turns users' files and objects into records."""
