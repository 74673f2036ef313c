"""The one call layer: concurrency, rate limits, retries and cost, for every endpoint."""
