"""Applies an audit's logging settings for as long as it runs."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from groundsight.core.errors import InputError
from groundsight.settings.audit import AuditSettings


@contextmanager
def logging_as_set(settings: AuditSettings) -> Iterator[None]:
    logger = logging.getLogger("groundsight")
    with ExitStack() as undo:
        if path := settings.log_file:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                file = logging.FileHandler(path, encoding="utf-8", errors="replace")
            except OSError as error:
                raise InputError(f"cannot write the log to {path}: {error.strerror}") from error
            file.setFormatter(
                logging.Formatter("%(asctime)s [%(levelname)s] %(name)s: %(message)s")
            )
            logger.addHandler(file)
            undo.callback(file.close)
            undo.callback(logger.removeHandler, file)
        # Unless asked, a library leaves the levels to the program that uses it.
        if path or "log_level" in settings.model_fields_set:
            parts: list[logging.Logger | logging.Handler] = [logger, *logger.handlers]
            for part in parts:
                undo.callback(part.setLevel, part.level)
                part.setLevel(settings.log_level)
        yield
