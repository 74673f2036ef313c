"""The engine, and the run folder that it fills."""
