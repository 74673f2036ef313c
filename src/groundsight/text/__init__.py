"""Cuts answers into claims, and passages into sentences."""

from groundsight.text.citations import has_citations
from groundsight.text.claims import split_claims
from groundsight.text.inline import strip_citations
from groundsight.text.refusals import is_refusal
from groundsight.text.sentences import split_sentences

__all__ = ["has_citations", "is_refusal", "split_claims", "split_sentences", "strip_citations"]
