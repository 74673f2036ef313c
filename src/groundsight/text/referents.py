"""Replaces the pronoun that opens a sentence with what it refers to."""

import re

from groundsight.text import english, questions
from groundsight.text.english import NounPhrase, word_set

_PRONOUN = re.compile(
    r"(?P<lead>(?:(?:yes|no|however|also|additionally|moreover|furthermore|so|thus|therefore|but"
    r"|and|instead|overall|in fact|in addition|i think|i believe|perhaps|maybe),? )?)"
    r"(?P<pronoun>it|they|he|she|its|their|his|her)(?P<verb>['’](?:s|re))? (?P<rest>.+)",
    re.I,
)
_FOREIGN_PRONOUN = re.compile(r"[它他她]|それ[はら]|彼[はら女]|(?:Er|Elles?|Ils|Он[аои]?) ")
# In "It is likely that …" and "It is raining", "it" refers to nothing.
_EMPTY_IT = re.compile(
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
    asked = questions.read_question(question)[0] if question else ""
    if not previous and pronoun in ("it", "they") and (answered := _as_answer(asked, rest)):
        return answered
    referent = (
        _referent(pronoun, previous or "") or _referent(pronoun, asked) or _subject(previous or "")
    )
    if not referent:
        # A sentence that itself opens with a pronoun would add a claim, and no referent.
        return f"{previous} {text}" if previous and not _PRONOUN.fullmatch(previous) else text
    if pronoun in ("its", "their", "his", "her"):
        referent += "'" if referent.endswith("s") else "'s"
    return english.capitalised(f"{match['lead']}{referent} {rest}")


def _as_answer(asked: str, rest: str) -> str | None:
    """After "What is on the table?", "It is a mug" speaks of no table."""
    identity = re.fullmatch(r"(?:is|are) ((?:an?|the|\d\S*|[A-Z]\w*)\b.{0,80}?)\.?", rest)
    if identity and re.match(r"wh(?:at|ich|o)\b(?! colou?r)", asked, re.I):
        return questions.declarative(asked, identity[1])
    return None


def _referent(pronoun: str, text: str) -> str | None:
    text = re.sub(rf"\b(?:[Aa]|[Tt]he) (?:{'|'.join(_GROUPS)}) of\b", "some", text[:400])
    text = re.sub(r"^(?:In|On|At|With|By|During|After|For|From|According|Based)\b[^,]*, ", "", text)
    for phrase in english.noun_phrases(text):
        if phrase.head in _NO_REFERENTS or not _agrees(pronoun, phrase):
            continue
        words = list(phrase.words)
        if phrase.is_name and not (english.is_plural(phrase.head) and len(words) == 1):
            return " ".join(words)
        # A wrong colour or count is the earlier sentence's fault, and must not count twice.
        while len(words) > 1 and _only_describes(words[0]):
            del words[0]
        return " ".join(words if phrase.is_name else ["the", *words])
    return None


def _subject(sentence: str) -> str | None:
    """The few words before the verb, for when no phrase agrees with the pronoun."""
    written = sentence.split(maxsplit=8)[:8]
    words = [word.lower() for word in written]
    verb = next((at for at in range(len(words)) if english.is_verb(words, at)), 0)
    if (
        not verb
        or words[0] in english.PRONOUNS
        or not all(map(str.isalpha, words[verb - 1 : verb]))
    ):
        return None
    if words[0] in english.DETERMINERS:
        return " ".join(["the", *written[1:verb]]) if verb > 1 else None
    return None if "," in "".join(words[:verb]) else " ".join(written[:verb])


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
