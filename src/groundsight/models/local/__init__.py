"""Models that run on this machine. Only `networks` imports torch, and only on a cache miss."""
