"""`report.html`: the run as one page that works offline."""

from groundsight.report import wording
from groundsight.run.folder import REPORT, Run
from groundsight.run.writer import write_text


def write_html(run: Run) -> None:
    from html import escape

    write_text(run.path / REPORT, escape(wording.claims_sentence(run.summary) or ""))
