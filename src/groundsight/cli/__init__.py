"""The `groundsight` command. A subcommand is a module with `configure(parser)` and `run(args)`."""

from groundsight.cli.entry import main

__all__ = ["main"]
