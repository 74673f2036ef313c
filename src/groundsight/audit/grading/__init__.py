"""Grades replies: rules first, then a judge, and similarity where the truth is unknown."""
