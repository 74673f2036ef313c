"""Looks for a claim's dates, times, codes, names and other words anywhere in the evidence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from groundsight.judges.local.figures.evidence import Evidence, squashed
from groundsight.judges.local.figures.outcomes import Outcome
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import Term, keys_of
from groundsight.judges.local.figures.wording import REPORTING
from groundsight.text import english
from groundsight.text.negation import NOT
from groundsight.text.quantities import Bound, Form, Quantity, agrees

_CODE = re.compile(
    r"(?<![\w.,/-])(?=[\w/-]*\d)(?:\w*\d[A-Za-z]\w*\d\w*|[A-Z]+[/-]?\d{2,}\w*|\d+(?:[/-]\d+){2,})"
)
_ADDS = re.compile(r"[,;(] |\b(?:and|but|which|while|after|because|by|with|plus)\b")
_LACKING = re.compile(
    rf"(?:{NOT} (?:\w+ly )?(?:give|list|show|mention|state|say|include|specify|tell|have)"
    r"|\b(?:gives|lists|shows|mentions|states|includes|has|is|are) no)\b[^,;:]*\Z"
)
# A sentence's first word has a capital anyway, but few common nouns go without an article.
_NAMES_SUBJECT = re.compile(
    r"[A-Z][a-z]+(?<!s)(?<!ing)(?<!ion)(?<!ment)(?<!nce)(?<!ity)(?<!age)(?<!th)(?<!cy)(?<!ure)"
    r" (?:is|was|has|had|led|leads|comes|came|ranks|[a-z]+ed)\b"
)


def check_mentions(statement: Statement, evidence: Evidence) -> Iterator[Outcome]:
    text = statement.text
    codes = [found.span() for found in _CODE.finditer(text)]
    for said in statement.quantities:
        if said.form in (Form.DATE, Form.TIME, Form.YEAR) and said.bound is Bound.EXACT:
            codes = [it for it in codes if it[1] <= said.start or said.end <= it[0]]
            yield from _moment(said, statement, evidence)
    for span in codes:
        is_found = squashed(statement.quote(span)) in evidence.letters
        if is_found or statement.quote(span) not in statement.question:
            yield _outcome("code", is_found, 1, span, statement, evidence)
    yield from _words(statement, evidence)


def _moment(said: Quantity, statement: Statement, evidence: Evidence) -> Iterator[Outcome]:
    span = said.start, said.end
    if statement.quote(span) in statement.question:
        return
    if re.match(r"\d{3}0['’]?s\b", statement.text[said.start :]):  # a decade
        return
    if said.is_year:
        years = [
            int(key) for key in evidence.spellings.keys if re.fullmatch(r"(?:1[6-9]|20)\d\d", key)
        ]
        # A chart labels only some of its years, and "2002-03" prints only half of one.
        is_charted = _is_charted(evidence) and len(years) > 2
        is_inside = is_charted and min(years) - 2 <= said.value <= max(years) + 2
        is_short = any(
            re.search(rf"[-–/'’]{said.value % 100:02.0f}\b", it) for it in evidence.texts
        )
        is_printed = any(
            f"{said.value:.0f}" in squashed(it) for text in evidence.texts for it in text.split()
        )
        if not (is_inside or is_short or is_printed):
            yield _outcome("year", False, 1 if years else 0.2, span, statement, evidence)
        return
    printed = [(it, q) for it in evidence.everything for q in it.figures if q.form is said.form]
    same = [it for it, q in printed if _is_same_moment(said, q)]
    if same or squashed(statement.quote(span)) in evidence.letters:
        yield Outcome("date", True, 1, span, None, tuple(it.ground for it in same[:1]))
    elif said.date and _is_spelled_out(statement.quote(span), said, evidence):
        return
    elif said.date and not said.date.year and _is_charted(evidence):  # an axis labels only some
        yield _outcome("year", False, 0.5, span, statement, evidence)
    elif len(texts := {it.text[q.start : q.end]: it for it, q in printed}) == 1:
        ((other, sentence),) = texts.items()
        reason = (
            f"The only {said.form} found in the evidence is {other}, not {statement.quote(span)}."
        )
        yield Outcome("date", False, 1, span, reason, (sentence.ground,))
    else:
        yield _outcome("date", False, 1 if printed else 0.2, span, statement, evidence)


def _is_charted(evidence: Evidence) -> bool:
    return evidence.has_chart or evidence.has_loose_figures


def _is_spelled_out(date: str, said: Quantity, evidence: Evidence) -> bool:
    """Whether its parts are there, as they are in "May 3-7, 2015" or in two levels of headers."""
    keys = set(keys_of(date))
    if not any(map(str.isalpha, date)):
        return False
    if said.date and said.date.day:
        days = keys - {f"{said.date.year}"}
        return keys <= evidence.spellings.keys and any(
            days <= it.keys for it in evidence.everything
        )
    return keys <= evidence.spellings.keys


def _is_same_moment(said: Quantity, printed: Quantity) -> bool:
    if said.date and printed.date and said.date.day and not printed.date.day:
        return False
    return agrees(said, printed)


def _found_terms(terms: Sequence[Term], statement: Statement, evidence: Evidence) -> list[Term]:
    """Those that the evidence or the question has."""
    asked = set(keys_of(statement.question))

    def is_found(term: Term) -> bool:
        word = squashed(statement.quote(term[1:]))
        is_printed = evidence.spellings.of(term.key) in evidence.spellings.keys
        is_printed |= statement.quote(term[1:]).isupper() and term.key in evidence.initials
        return is_printed or term.key in asked or (len(word) > 3 and word in evidence.letters)

    return [term for term in terms if is_found(term)]


def _naming_terms(statement: Statement) -> list[Term]:
    figures = [(it.start, it.end) for it in statement.quantities]
    return [
        term
        for term in statement.terms
        if not term.is_number
        and term.key not in REPORTING
        and not _is_said_to_lack(statement.text[: term.start])
        and not _is_wording(statement.quote(term[1:]))
        and not any(start <= term.start < end for start, end in figures)
    ]


def _words(statement: Statement, evidence: Evidence) -> Iterator[Outcome]:
    """Runs of words that were not found."""
    terms = _naming_terms(statement)
    found = _found_terms(terms, statement, evidence)
    for clause in _additions(statement.text):
        own = [term for term in terms if clause[0] <= term.start < clause[1]]
        lacking = [term for term in own if term not in found]
        if len(lacking) >= 2 and len(lacking) >= 0.6 * len(own) and len(own) < len(terms):
            span = lacking[0].start, lacking[-1].end
            yield _outcome("addition", False, min(1, len(lacking) / 3), span, statement, evidence)
    for is_found, group in groupby(terms, found.__contains__):
        run = [] if is_found else list(group)
        names = [term for term in run if _is_name(term, statement.text)]
        if run and _is_item((run[0].start, run[-1].end), statement.text, found):
            yield _outcome("item", False, 1, (run[0].start, run[-1].end), statement, evidence)
        elif names:
            yield _outcome(
                "name",
                False,
                min(1, 0.5 + len(names) / 4),
                (names[0].start, names[-1].end),
                statement,
                evidence,
            )
        elif run:
            yield _outcome(
                "words",
                False,
                min(1, len(run) / 4),
                (run[0].start, run[-1].end),
                statement,
                evidence,
            )


def _additions(text: str) -> list[tuple[int, int]]:
    """The stretches between commas and conjunctions, any of which may add something new."""
    return list(pairwise((0, *(it.start() for it in _ADDS.finditer(text)), len(text))))


def _is_item(span: tuple[int, int], text: str, found: Sequence[Term]) -> bool:
    """Whether it labels a figure, is a whole value, or is listed among things that were found."""
    before, after = text[: span[0]], text[span[1] :]
    if " " in text[span[0] : span[1]] and not text[span[0] : span[1]].istitle():
        return False
    if re.match(r"(?::| \() ?\W?\d", after) and text[span[0]].isupper():
        return ": " in before or "(" in after[:2]
    is_name = text[span[0]].isupper()
    if is_name and before.endswith(": ") and not after.strip(" ."):
        return True
    follows = any(
        re.fullmatch(r",? (?:and|or) |, ", before[it.end :]) and text[it.start].isupper() == is_name
        for it in found
        if it.end < span[0]
    )
    return follows and (is_name or bool(re.match(r"[.,]|$", after)))


def _is_said_to_lack(before: str) -> bool:
    """In "The page gives no fees", a word that is missing bears the claim out."""
    return bool(_LACKING.search(before[-120:]))


def _is_wording(word: str) -> bool:
    """Verbs and adverbs are what a true paraphrase changes most."""
    return word.islower() and (
        word in english.VERBS or english.is_finite(word) or word.endswith("ly")
    )


def _is_name(term: Term, text: str) -> bool:
    before = text[: term.start].rstrip(' "“(')
    is_label = text[term.end :].startswith(":") and not re.match(r": \W{0,3}\d", text[term.end :])
    is_adjective = text[: term.end].endswith(("ian", "ians", "can", "cans", "ish", "ese"))
    is_inside = bool(before) and before[-1] not in ".;:" and not text[term.end :][:1].isdigit()
    is_subject = _NAMES_SUBJECT.match(text, term.start)
    return (
        text[term.start].isupper()
        and bool(is_inside or is_subject)
        and not (is_label or is_adjective)
    )


def _outcome(
    kind: str,
    holds: bool,
    strength: float,
    span: tuple[int, int],
    statement: Statement,
    evidence: Evidence,
) -> Outcome:
    reason = None if holds else f"“{statement.quote(span)}” {evidence.lacks}."
    return Outcome(kind, holds, strength, span, reason)
