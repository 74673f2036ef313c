"""Whether two replies say the same, for cases whose truth is unknown.

Embedding whole replies would compare their wording: "The picture clearly shows a cat" is nearer
to the same sentence on a dog than to "Cat". So only the words that carry the answer are compared.
"""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher

from groundsight.audit.cases import Exchange, Expect, Trial
from groundsight.audit.grading.content import class_of, content_words, exclude_each_other
from groundsight.text import split_claims
from groundsight.text.answers import final_answer

_HABITUAL = (0.25, 0.6)
"""A word said of this share of all pictures is the model's habit, unless it is all that is said."""
_FEWEST_PICTURES = 4
_SHORT = 3
_LONGEST = 2_000
_SAME_SENTENCE = 0.7


class Likeness:
    def __init__(self, trials: Iterable[Trial]) -> None:
        pictures: dict[str, set[object]] = defaultdict(set)
        for trial in trials:
            for exchange in trial.exchanges:
                # A damaged copy counts as its original.
                if shown := (exchange if exchange.probe.clean else trial.exchanges[0]).shown:
                    for word in content_words(exchange.reply):
                        pictures[word].add(shown)
        total = len(set().union(*pictures.values()))
        self._spread = {
            word: len(seen) / total
            for word, seen in pictures.items()
            if len(seen) >= _FEWEST_PICTURES and not class_of(word)
        }

    def compare(self, one: Exchange, other: Exchange) -> float | tuple[str, str]:
        """Their similarity, or else the two texts whose embeddings must tell it."""
        if one.probe.choices:
            return float(one.answer == other.answer)
        ours, theirs = self._words(one), self._words(other)
        if ours == theirs:
            return 1.0
        if not ours or not theirs or exclude_each_other(ours, theirs):
            return 0.0
        only_ours = [word for word in ours if word not in theirs]
        only_theirs = [word for word in theirs if word not in ours]
        if not only_ours or not only_theirs:
            return 1.0
        shares_a_value = any(class_of(word) for word in set(ours) & set(theirs))
        if shares_a_value and _asks_for_a_value(one.probe.asked):
            return 1.0
        shared = len(ours) - len(only_ours)
        is_short = max(len(only_ours), len(only_theirs)) <= _SHORT
        if not is_short or 0 < shared < min(len(only_ours), len(only_theirs)):
            return " ".join(ours), " ".join(theirs)
        if shared and not _one_is_swapped(ours, theirs):
            return 1.0
        # Two words may be synonyms, which is worth loading a model for only if it would pass them.
        is_swap = one.probe.expect is Expect.DIFFERENT
        return 0.0 if is_swap else (" ".join(only_ours), " ".join(only_theirs))

    def _words(self, exchange: Exchange) -> list[str]:
        claims = split_claims(final_answer(exchange.reply)[:_LONGEST])
        said = content_words(". ".join(claim.text for claim in claims if not claim.unchecked))
        asked = set(content_words(exchange.probe.asked))
        new = [word for word in said if word not in asked or class_of(word)] or said
        for limit in _HABITUAL:
            if rare := [word for word in new if self._spread.get(word, 0) < limit]:
                return rare
        return new or exchange.reply.lower().split()


def _asks_for_a_value(question: str) -> bool:
    cues = ("how many", "how much", "what colo", "which colo", "left or", "count the")
    return any(cue in question.lower() for cue in cues)


def _one_is_swapped(ours: list[str], theirs: list[str]) -> bool:
    """As in "red circle" and "red square", where the shared words do not make them alike."""
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    changes = [kind for kind, *_ in matcher.get_opcodes() if kind != "equal"]
    return changes == ["replace"] and (len(ours) == len(theirs) or matcher.ratio() > _SAME_SENTENCE)
