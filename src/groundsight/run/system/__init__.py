"""Has the user's own pipeline answer the questions of a run."""
