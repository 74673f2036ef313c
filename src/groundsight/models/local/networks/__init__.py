"""The code that runs each local model: arrays in and out. Importing any of it loads torch."""
