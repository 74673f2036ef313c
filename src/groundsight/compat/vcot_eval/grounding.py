"""Checks steps against detected objects and their boxes."""

from groundsight.judges.annotations import AnnotationsJudge


class GroundingChecker(AnnotationsJudge):
    """The `annotations` judge, under the name that `FaithfulnessEvaluator` is given."""
