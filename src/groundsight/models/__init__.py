"""Pretrained and hosted models."""
