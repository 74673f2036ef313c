"""Checks claims against tables, charts and pages by looking figures up and computing with them."""
