"""The words of a reply that carry its answer."""

from collections.abc import Iterable

from groundsight.audit.grading.mentions import without_idioms
from groundsight.audit.grading.vocabulary import OPPOSITES
from groundsight.text import english
from groundsight.text.matching.wording import words_of

_FILLER = frozenset(
    words_of(
        """answer appear seem look looking looked see seen saw show shown showing depict depicted
        depicting display displayed contain feature featuring visible pictured present presented
        notice spot spotted observe observed tell say said read believe think thought find found
        make out identify identified count counted clearly definitely certainly actually exactly
        really simply just very quite obviously evidently apparently probably likely plainly sure
        well okay ok here there based given provided attached shared sent uploaded carefully careful
        closely close closer examining examination examine inspection inspecting analysis analyzing
        judging view viewing glance can could would be been being got get let me my your course
        confident confidently conclude conclusion main subject object thing one's not also
        hope help thank question asked regarding far best like indeed fact verdict doubt consider
        considered opinion guess certain know need d s ll m re ve"""
    )
).union(
    english.AUXILIARIES,
    english.DETERMINERS - {"no"},
    english.PREPOSITIONS - OPPOSITES.keys(),
    english.CONJUNCTIONS,
    english.PRONOUNS,
    english.PICTURE_WORDS,
    map(english.singular, english.AUXILIARIES),
)
_CLASSES = {
    **dict.fromkeys(english.BASIC_COLOURS, "colour"),
    **dict.fromkeys((*OPPOSITES, "center", "middle"), "place"),
    **dict.fromkeys(("yes", "no"), "polarity"),
}
_USUAL = {
    "automobile": "car",
    "kitten": "cat",
    "empty": "blank",
    "bike": "bicycle",
    "couch": "sofa",
}


def content_words(text: str) -> list[str]:
    words = words_of(without_idioms(text))
    return [_USUAL.get(word, word) for word in words if word not in _FILLER]


def class_of(word: str) -> str | None:
    """The set of answers that exclude one another to which a word belongs, if any."""
    return "number" if word.lstrip("-")[:1].isdigit() else _CLASSES.get(word)


def exclude_each_other(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """Whether both give a number, a colour, a place or a yes or no, and never the same one."""
    one, other = set(ours), set(theirs)
    classes = set(map(class_of, one)) & set(map(class_of, other))
    return bool(classes - set(map(class_of, one & other)) - {None})
