"""Turns plugins' metrics, in every form that they take, into the one form that the engine runs."""
