"""A run as a record for a review board."""

from groundsight.report.pdf.document import write_pdf

__all__ = ["write_pdf"]
