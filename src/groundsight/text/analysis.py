"""One analysis of a sentence: its words, clauses, negations and quantities, all with offsets."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from groundsight.text import english, language, negation
from groundsight.text.clauses import Clause, split_clauses
from groundsight.text.quantities import Quantity, find_quantities

_LONGEST_KEPT = 2_000


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def stem(self) -> str:
        return language.stem(self.text)

    @property
    def is_content(self) -> bool:
        """False for words such as "the", "of" and "is"."""
        return self.lower not in english.FUNCTION_WORDS


@dataclass(frozen=True)
class Analysis:
    """Each part is worked out when it is first asked for. Offsets are into `text`."""

    text: str

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Without punctuation. "1,452.4", "isn't" and "red-brick" are one word each."""
        found = english.TOKEN.finditer(self.text)
        return tuple(Word(it[0], *it.span()) for it in found if it[0][0].isalnum())

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(split_clauses(self.text))

    @cached_property
    def negations(self) -> tuple[tuple[int, int], ...]:
        return tuple(negation.find_negations(self.text))

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        return tuple(find_quantities(self.text))

    def words_in(self, clause: Clause) -> list[Word]:
        return [word for word in self.words if clause.start <= word.start < clause.end]

    def quantities_in(self, clause: Clause) -> list[Quantity]:
        return [it for it in self.quantities if clause.start <= it.start < clause.end]

    def is_denied(self, part: Word | Quantity) -> bool:
        """Whether the sentence names it only to reject it, as it does the 3 of "4, not 3"."""
        return negation.is_denied(self.text, part.start, part.end)


_remembered = lru_cache(maxsize=4_096)(Analysis)


def analyse(sentence: str) -> Analysis:
    """The analysis of `sentence`, which all who ask for the same sentence share."""
    return _remembered(sentence) if len(sentence) <= _LONGEST_KEPT else Analysis(sentence)
