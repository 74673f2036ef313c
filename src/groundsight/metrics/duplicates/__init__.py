"""Finds the near-duplicates among retrieved pictures and passages. No model is involved."""
