"""Weighs claims against passages, word by word."""
