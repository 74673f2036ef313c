"""The index: what goes into it, how it is stored, and how it is searched."""
