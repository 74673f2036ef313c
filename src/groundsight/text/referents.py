"""Replaces the pronoun that opens a sentence with what it refers to."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import english, questions
from groundsight.text.english import NounPhrase, word_set

_PRONOUN = lazy_regex(
    r"(?P<lead>(?:(?:yes|no|however|also|additionally|moreover|furthermore|so|thus|therefore|but"
    r"|and|instead|overall|in fact|in addition|i think|i believe|perhaps|maybe),? )?)"
    r"(?P<pronoun>it|they|he|she|its|their|his|her)(?P<verb>['’](?:s|re))? (?P<rest>.+)",
    re.I,
)
_FOREIGN_PRONOUN = lazy_regex(r"[它他她]|それ[はら]|彼[はら女]|(?:Er|Elles?|Ils|Он[аои]?) ")
# In "It is likely that …" and "It is raining", "it" refers to nothing.
_EMPTY_IT = lazy_regex(
    r"(?:\w+ ){0,2}?(?:is|was|be|been|seems|appears|looks|remains|becomes)(?:n't)? (?:"
    r"(?:\w+ ){0,3}?(?:that|whether|if|as though)\b"
    r"|(?:\w+ ){0,2}?(?:important|essential|crucial|necessary|possible|impossible|difficult|hard"
    r"|easy|best|better|recommended|advisable|worth|vital|common|helpful|useful|safe|unclear"
    r"|critical|unusual|challenging|beneficial|wise|idea|time|correct|accurate|fair|reasonable"
    r"|appropriate|normal|okay|good|useful|illegal|legal|dangerous) (?:to|for|\w+ing|how|what"
    r"|why)\b|(?:\w+ ){0,2}?(?:raining|snowing|sunny|cloudy|foggy|day|daytime|night|nighttime"
    r"|winter|summer|spring|autumn|morning|evening|noted)\b|like\b)|depends|(?:seems"
    r"|appears) (?:the|there)\b"
)
_NO_REFERENTS = english.PICTURE_WORDS | word_set(
    """color colour number kind type sort shape size name position left right middle center centre
    background foreground front top bottom side yes no answer question describe please"""
)
_SINGULAR_THEY = word_set("person individual team company family crowd government staff")
_GROUPS = word_set("group pair couple herd flock bunch lot pile stack set variety")
_SHORT_SENTENCE = 12
_IDENTITY = lazy_regex(r"(?:is|are|was|were) (?:\w+ ){0,2}(?:an?|the)\b")
_COPULA = lazy_regex(r" (?:is|was) (?:an?|located|known)\b")
_BEFORE_SUBJECT = lazy_regex(
    r"(?:there (?:is|are) |(?:the|this) (?:image|picture|photo) shows )?"
    rf"(?:(?:an?|the|this|these|some|several|{'|'.join(english.NUMBERS)}) )?",
    re.I,
)
_BEFORE_ASKED_SUBJECT = lazy_regex(
    r"(?:\b(?:is|are|was|were|do|does|did|describe)|['’]s) (?:the \w+ of )?"
    r"(?:(?:the|this|that|these|those) )?$",
    re.I,
)
# After "What's the story behind this photo?", "it" may well be the photo.
_ASKS_ABOUT_ANOTHER = lazy_regex(r" (?:behind|for|about|with|to) (?:the|this|that|these)\b")
_AFTER_PREPOSITION = lazy_regex(rf"\b(?:{'|'.join(english.PREPOSITIONS)}) (?:\w+ )?$")
_REFERS_BACK = lazy_regex(
    r"(?:^|: |, )(?:that|this|both|each|all|one|neither|another|others?)\b"
    r"(?! (?:image|picture|photo|chart)\b)|^(?:\S+ ){0,7}(?:it|its|they|their|them|he|his|him|she"
    r"|her"
    r"|these|those|then|also|next)\b|\bthe (?:rest|others?|former|latter|same|figure|share|rate|gap"
    r"|difference|remaining|total|two)\b|^by\b",
    re.I,
)


def opens_with_pronoun(text: str) -> bool:
    return bool(_PRONOUN.fullmatch(text))


def refers_back(text: str) -> bool:
    """Whether a sentence seems to lean on the one before, as "That is a gap of 5" does."""
    return bool(_REFERS_BACK.search(text[:400]))


def resolve(text: str, previous: str | None, question: str | None) -> str:
    """`text`, standing alone. `previous` is the statement before it, if there is one."""
    match = _PRONOUN.fullmatch(text)
    if not match:
        context = _FOREIGN_PRONOUN.match(text) and (previous or question)
        return f"{context} {text}" if context else text
    pronoun, rest = match["pronoun"].lower(), match["rest"]
    if match["verb"]:
        has = re.match(r"been|got", rest)
        rest = f"{'are' if pronoun == 'they' else 'has' if has else 'is'} {rest}"
    if match["pronoun"] == "IT" or (pronoun == "it" and _EMPTY_IT.match(rest)):
        return text
    asked = questions.read_question(question)[0] if question and not previous else ""
    if pronoun in ("it", "they") and (answered := _as_answer(asked, rest)):
        return answered
    if asked and pronoun in ("it", "they") and _IDENTITY.match(rest):
        return text
    referent = _referent(pronoun, previous or asked, is_question=not previous)
    # "It's a bus" names its own subject, which is often not the last thing mentioned.
    if pronoun == "it" and _IDENTITY.match(rest) and referent and referent.islower():
        return text
    # "They wear" of one person would become "The person wear".
    if not referent or (pronoun == "they" and referent.rpartition(" ")[2] in _SINGULAR_THEY):
        return text
    if pronoun in ("its", "their", "his", "her"):
        referent += "'" if referent.endswith("s") else "'s"
    return english.capitalised(f"{match['lead']}{referent} {rest}")


def _as_answer(asked: str, rest: str) -> str | None:
    """After "What is on the table?", "It is a mug" speaks of no table."""
    identity = re.fullmatch(r"(?:is|are) ((?:an?|the|\d\S*|[A-Z]\w*)\b[^:]{0,80}?)\.?", rest)
    if identity and re.match(r"wh(?:at|ich|o)\b(?! (?:colou?r|kind|sort|type))", asked, re.I):
        return questions.declarative(asked, identity[1])
    return None


def _referent(pronoun: str, text: str, is_question: bool) -> str | None:
    """The phrase of `text` that the pronoun stands for, where there is little doubt."""
    text = re.sub(rf"\b(?:[Aa]|[Tt]he) (?:{'|'.join(_GROUPS)}) of\b", "some", text[:400])
    text = re.sub(r"^(?:Yes|No|(?:In|On|At|With|By|During|After|For|From)\b[^,]*), ", "", text)
    if ":" in text or ";" in text or _PRONOUN.fullmatch(text):
        return None
    phrases = [
        phrase
        for phrase in english.noun_phrases(text)
        if phrase.head not in _NO_REFERENTS | {"be"} and _agrees(pronoun, phrase)
    ]
    if not phrases or not _is_clean(phrase := phrases[0]):
        return None
    before, found, after = text.partition(" ".join(phrase.words))
    if not found or re.match(r" (?:of|and|or|&)\b|['’]", after):
        return None
    if is_question and (_takes_in_predicate(phrase, text) or _ASKS_ABOUT_ANOTHER.match(after)):
        return None
    is_short = len(text.split()) <= _SHORT_SENTENCE
    is_subject = bool(_BEFORE_SUBJECT.fullmatch(before))
    if is_question:
        is_sure = is_short and len(phrases) == 1 and bool(_BEFORE_ASKED_SUBJECT.search(before))
    elif not is_subject:
        is_sure = is_short and len(phrases) == 1 and not _AFTER_PREPOSITION.search(before)
    else:
        is_sure = is_short or pronoun not in ("it", "its") or bool(_COPULA.match(after))
    if not is_sure:
        return None
    words = list(phrase.words)
    if phrase.is_name and not (english.is_plural(phrase.head) and len(words) == 1):
        return " ".join(words)
    # A wrong colour or count is the earlier sentence's fault, and must not count twice.
    while len(words) > 1 and _only_describes(words[0]):
        del words[0]
    return " ".join(words if phrase.is_name else ["the", *words])


def _takes_in_predicate(phrase: NounPhrase, question: str) -> bool:
    """A question's predicate follows its subject directly, as in "Is the banana ready?"."""
    is_polar = question.partition(" ")[0].lower() in english.AUXILIARIES
    if is_polar and len(phrase.words) > 1 and not phrase.is_name:
        return True
    return phrase.head in english.VERBS and bool(re.search(r"\b(?:do|does|did) ", question))


def _is_clean(phrase: NounPhrase) -> bool:
    """Whether no verb can have been taken for a noun, as in "Trees line" or "the shop offers"."""
    if all(word[0].isupper() for word in phrase.words):
        return True
    words = [word.lower() for word in phrase.words if not _only_describes(word.lower())]
    if phrase.is_name or not 0 < len(words) <= 2 or english.is_finite(words[-1]):
        return False
    return len(words) == 1 or not any(map(english.is_plural, words))


def _only_describes(word: str) -> bool:
    return word != "hot" and (
        word in english.ADJECTIVES or word in english.NUMBERS or word in ("and", ",")
    )


def _agrees(pronoun: str, phrase: NounPhrase) -> bool:
    if phrase.words[-1] in english.ADJECTIVES - {"orange"} or english.is_number(phrase.head):
        return False
    proper = phrase.is_name and phrase.words[-1][0].isupper()
    if pronoun in ("they", "their"):
        return english.is_plural(phrase.head) or phrase.head in _SINGULAR_THEY
    if english.is_plural(phrase.head) and not proper:
        return False
    if pronoun in ("it", "its"):
        return phrase.head not in english.PEOPLE
    return proper or phrase.head in english.PEOPLE
