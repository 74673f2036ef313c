"""Scores records with the word judge, for tests of metrics."""

from groundsight import evaluate


def result_of(record, metrics, judge, **settings):
    (result,) = evaluate([record], metrics, judge, **settings).results
    return result


def outcome(record, name, judge, **settings):
    """The record's score, or the reason why it has none."""
    result = result_of(record, [name], judge, **settings)
    return result["unscored"].get(name, result["scores"][name])
