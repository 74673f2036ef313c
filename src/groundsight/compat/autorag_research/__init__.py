"""What metric plugins import from AutoRAG-Research, for running them without it."""
