"""Joins a bare answer, such as "3" or "No", to its question."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import declaratives, english
from groundsight.text.bare_answers import LETTER, is_phrase, is_sentence, polarity
from groundsight.text.english import capitalised
from groundsight.text.sentences import split_sentences

_LONGEST_QUESTION = 4_000
_PLACEHOLDER = lazy_regex(r"<\|?image[_ ]?\d*\|?>", re.I)
_OPTION = lazy_regex(r"(?:^|(?<=\s))\(?([A-J])[.):] ")
_INSTRUCTION = lazy_regex(r"(?:please )?(?:describe|caption|write|explain|summari[sz]e|tell)", re.I)
_TRUE_OR_FALSE = lazy_regex(
    r"\(?(?:(?:is (?:this|that|it|the(?: following| above)?)|answer(?: with)?"
    r"|state whether)(?: statement"
    r"| claim)? )?"
    r"\b(?:true (?:or|/) false|true/false|t/f)\b\)?[:?.,]?(?: [-–—])?|^is it (?:true"
    r"|correct) that\b",
    re.I,
)
_VERDICTS = {"t": "true", "right": "true", "f": "false", "wrong": "false"}
_TASK = lazy_regex(r"(?:please )?(?:list|name|give|find|state|identify|count|calculate)\b", re.I)
_HOW_TO = lazy_regex(r"how (?:to|(?:do|can|should) (?:i|you|we))\b", re.I)
_FOLLOW_UP = lazy_regex(r",? and (?:if so,? )?(?:\w+ )?(?:how|why|what|which|when|where)\b.*")
_REQUEST = lazy_regex(r"(?:can|could|will|would) you\b", re.I)
_ASSENT = lazy_regex(r"(?:absolutely|certainly|of course|sure)[.!]?", re.I)
_ASKS_MEMBERS = lazy_regex(r"(?:what|which|who)\b(?! colou?r)", re.I)


def join(question: str, answer: str, *, is_item: bool = False) -> str | None:
    """The statement that `answer` makes. None if it needs no question to make one.

    `is_item` says that it is an item of a list, and so may be only part of the answer.
    """
    asked, options = read_question(question, polar=bool(re.match(r"(?i)(?:yes|no)\b", answer)))
    if judged := _true_or_false(question, answer, options):
        return judged
    if is_sentence(answer, asked) or (is_item and _HOW_TO.match(asked) and answer.count(" ") > 1):
        return None
    if not asked or (_INSTRUCTION.match(asked) and not asked.endswith("?") and " " in answer):
        return None
    if letter := LETTER.fullmatch(answer):
        labelled = answer[1:2] in (".", ")", ":") or answer[0] == "("
        answer = options.get(letter[1]) or (labelled and letter[2]) or answer
    if statement := declarative(asked, answer):
        if is_item and statement.lower().endswith(f" are {answer.lower()}."):
            # "The languages are Python" would say that there is no other.
            return (
                re.sub(rf" are (?=.{{{len(answer) + 1}}}$)", " include ", statement)
                if _ASKS_MEMBERS.match(asked)
                else statement
            )
        return statement
    words = english.word_set(re.sub(r"['’]s\b", "", asked.lower()))
    if words & english.ASKING or _TASK.match(asked):
        return f'{"One" if is_item else "The"} answer to "{asked}" is "{answer}".'
    return f"{asked}{':' if asked[-1].isalnum() else ''} {answer}"


def assents(question: str, reply: str) -> bool:
    """Whether "Of course!" means yes, as it does unless the question is open or a request."""
    if not _ASSENT.fullmatch(reply):
        return False
    asked = read_question(question)[0]
    return _is_polar(asked) and not _REQUEST.match(asked)


def _is_polar(asked: str) -> bool:
    return asked.partition(" ")[0].lower() in english.AUXILIARIES and " or " not in asked


def _true_or_false(question: str, answer: str, options: dict[str, str]) -> str | None:
    """What "False" says after "True or false: the museum opens on Mondays."."""
    answer = options.get(answer.strip("()"), answer)
    answer = _VERDICTS.get(answer.lower(), answer)
    if polarity(answer) is None or len(question) > 400:
        return None
    question = _PLACEHOLDER.sub("", question)
    rest, asks = _TRUE_OR_FALSE.subn(
        "", re.split(r"\s\(?A[.):] ", question)[0] if options else question
    )
    claim = re.sub(r"(?i)^(?:statement|claim): ", "", " ".join(rest.split())).strip(' .?:"“”')
    if not asks or not claim or len(split_sentences(claim)) > 1:
        return None
    if claim.split()[0].lower() in english.ASKING:
        return declarative(f"{claim}?", answer)
    return f"{capitalised(claim if polarity(answer) else declaratives.denial(claim))}."


def read_question(question: str, *, polar: bool = False) -> tuple[str, dict[str, str]]:
    """The sentence that asks, without instructions about the reply, and the options by letter.

    Of several questions it is the last; with `polar`, the last that a yes or a no can answer.
    """
    question = _PLACEHOLDER.sub("", question[-_LONGEST_QUESTION:]).strip()
    labels = list(_OPTION.finditer(question))
    first = max((at for at, label in enumerate(labels) if label[1] == "A"), default=len(labels))
    labels = labels[first:]
    options = {}
    if [label[1] for label in labels[:2]] == ["A", "B"]:
        ends = [label.start() for label in labels[1:]] + [len(question)]
        for label, end in zip(labels, ends, strict=True):
            options[label[1]] = question[label.end() : end].strip().split("\n")[0].strip(" ,;.")
        question = re.sub(r"(?i)(?:options|choices):$", "", question[: labels[0].start()].strip())
    sentences = [question[start:end] for start, end in split_sentences(question)]
    asking = [sentence for sentence in sentences if sentence.endswith(("?", "？", "؟"))]
    if polar:
        asking = [_FOLLOW_UP.sub("?", it) for it in asking if _is_polar(it)] or asking
    asked = " ".join((asking[-1] if asking else question).split())
    return asked.removeprefix("Question: "), options


def declarative(asked: str, answer: str) -> str | None:
    """The plain sentence that answers an English question, where a rule can make one."""
    if len(asked) > 300 or LETTER.fullmatch(answer):
        return None
    body = asked.rstrip("? ")
    body = body[:1].lower() + body[1:]
    statement = None
    if (affirmed := polarity(answer)) is not None:
        statement = declaratives.from_yes_or_no(body, affirmed)
    elif is_phrase(answer):
        statement = declaratives.from_phrase(body, english.uncapitalised(answer))
    return f"{capitalised(statement)}." if statement else None
