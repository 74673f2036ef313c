"""One presenter for each kind of run, so that no form of report has to ask which it has."""

from groundsight.report.presenters.audit import AuditPresenter
from groundsight.report.presenters.evaluation import Presenter
from groundsight.run.storage.folder import Run


def presenter_of(run: Run) -> Presenter:
    return (AuditPresenter if run.summary["kind"] == "audit" else Presenter)(run)
