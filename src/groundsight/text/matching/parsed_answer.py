"""A model's reply, read once for all the rules and references."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from groundsight.core.claim import Claim
from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence
from groundsight.text import english, questions
from groundsight.text.claims import split_claims
from groundsight.text.inline import strip_citations, unformatted
from groundsight.text.matching.final_answer import final_answer
from groundsight.text.matching.wording import words_of
from groundsight.text.quantities import find_quantities

LONGEST = 4_000
"""Of a longer answer that marks no final part, the rules read the two ends."""
CONCLUDES = lazy_regex(
    r"(?:therefore|so|thus|hence|in total|in conclusion|overall|altogether|that makes)\b,? ?",
    re.I,
)
_QUOTED = lazy_regex(r"""(['"])(.*?)\1\s*(?:,|$)""", re.S)
_QUOTED_LIST = lazy_regex(r"""\[ ?['"].*['"] ?\]""", re.S)
_GRAMMAR = (
    *english.AUXILIARIES, *english.DETERMINERS, *english.PREPOSITIONS, *english.CONJUNCTIONS,
    *english.PRONOUNS, *english.PICTURE_WORDS,
)  # fmt: skip
FUNCTION_WORDS = frozenset(
    words_of(
        f"{' '.join(_GRAMMAR)} be been answer show shown see appear seem look color chart based "
        "according therefore thus think believe called named respectively"
    )
)


class ParsedAnswer:
    def __init__(
        self, answer: str, question: str, evidence: Sequence[Evidence], tolerance: float
    ) -> None:
        self.answer = answer
        self.evidence = evidence
        self.tolerance = tolerance
        self.question = question[-LONGEST:]
        self.asked, self.options = questions.read_question(question)
        self.written = final_answer(answer)
        if _QUOTED_LIST.fullmatch(self.written, 0, LONGEST):  # as a harness stores it: ['B']
            self.written = ", ".join(list_items(self.written) or ()) or self.written
        if len(self.written) > LONGEST:
            self.written = f"{self.written[: LONGEST // 2]}\n{self.written[-LONGEST // 2 :]}"
        uncited = plain(strip_citations(self.written, evidence))
        # "[3, 4]" alone is the answer, not a citation.
        self.text = uncited if re.search(r"\w", uncited) else plain(self.written)

    @cached_property
    def claims(self) -> list[Claim]:
        return split_claims(self.written, None, self.evidence)

    @cached_property
    def sentences(self) -> list[str]:
        """Those that state something, with each list item as one."""
        stated = [plain(it.text) for it in self.claims if it.unchecked in (None, "formula")]
        return stated if len(self.claims) > 1 and stated else [self.text]

    @cached_property
    def conclusion(self) -> str | None:
        """A closing sentence that draws one. Earlier, "so" only leads to the next step."""
        return next(filter(CONCLUDES.match, reversed(self.sentences[1:][-2:])), None)

    @cached_property
    def known_words(self) -> frozenset[str]:
        """Words that tell nothing about which answer was given."""
        return FUNCTION_WORDS | frozenset(words_of(self.asked))

    @cached_property
    def known_numbers(self) -> frozenset[float]:
        return frozenset(quantity.number for quantity in find_quantities(self.asked))


def list_items(written: str) -> list[str] | None:
    """The items of a text that is written as a list in square brackets."""
    text = written.strip()
    if not (text.startswith("[") and text.endswith("]")) or len(text) > LONGEST:
        return None
    inner = text[1:-1].strip()
    quoted = [item for _, item in _QUOTED.findall(inner)] if inner[:1] in "'\"" else []
    return [plain(item) for item in quoted or inner.split(",") if item.strip()]


def plain(text: str) -> str:
    """`text` on one line, without markup, quotation marks or typographic variants."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", unformatted(text))
    return unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-").strip('"“”* ')
