"""Check answers over HTTP: POST a record to /v1/check, and get its result."""

import argparse

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit
from groundsight.settings.serving import ServeSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, ServeSettings)


def run(args: argparse.Namespace) -> int:
    from groundsight.server.running import serve

    serve(settings_from(args, ServeSettings))
    return Exit.DONE
