"""Shows a run to people. Everything here reads a run folder and nothing else."""
