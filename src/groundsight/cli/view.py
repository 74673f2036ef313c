"""Browse, compare and label the runs in DIR, in a dashboard that only this machine can reach."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit
from groundsight.core.errors import InputError
from groundsight.core.printable import printable
from groundsight.settings.base import Settings
from groundsight.settings.reporting import ViewSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, ViewSettings, without=Settings.model_fields)


def run(args: argparse.Namespace) -> int:
    import threading
    import webbrowser

    from groundsight.report.viewer.leaderboard import export_site
    from groundsight.report.viewer.library import Library
    from groundsight.report.viewer.server import HOST, listening
    from groundsight.run.evaluation import RUNS_FOLDER

    settings = settings_from(args, ViewSettings)
    root = settings.folder or (RUNS_FOLDER if RUNS_FOLDER.is_dir() else Path())
    if settings.export:
        first = export_site(Library(root), settings.export, with_reports=settings.with_reports)
        print(printable(f"Wrote {first}"))
        return Exit.DONE
    if settings.with_reports:
        raise InputError("--with-reports needs --export")
    with listening(root, settings.port) as server, suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{server.port}/"
        print(printable(f"Showing {root} at {address} (Ctrl-C ends it)"), flush=True)
        if settings.browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
    return Exit.DONE
