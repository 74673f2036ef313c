"""Claims that something is not there, which hold only if they hold in every picture."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import english

_PICTURE = r"(?:the|this|that|these|the \w+) (?:image|picture|photo|photograph|scene|frame)s?"
_SEEN = r"(?:visible|present|shown|seen|pictured|depicted|in sight|in view)"
_WHERE = r"(?P<where>(?: (?:in|on|at|near|from) [^,;]*)?)"
_OPENING = lazy_regex(
    rf"(?:(?:no|yes|however|also|so|but|therefore|additionally|in {_PICTURE}),? (?=there|the|i "
    r"|it )|(?:no|yes|however|also|therefore), )*",
    re.I,
)
_ANY = r"(?:an? |any |the )?"
_FORMS = [
    lazy_regex(pattern, re.I)
    for pattern in (
        r"there(?: is| are| was| were|'s| (?:seems?|appears?) to be) (?:no|zero|0) "
        r"(?:(?:signs?|traces?) of (?:an? |any )?)?(?P<thing>.+)",
        r"there(?: is| are| was| were|'s)(?: not|n't) (?:an?|any) (?P<thing>.+)",
        rf"there do(?:es)?(?: not|n't) (?:seem|appear) to be {_ANY}(?P<thing>.+)",
        rf"(?:{_PICTURE}|it) do(?:es)?(?: not|n't) (?:(?:appear|seem) to )?"
        rf"(?:show|contain|include|depict|feature) {_ANY}(?P<thing>.+)",
        rf"{_PICTURE} (?:do(?:es)?(?: not|n't) have {_ANY}|lacks? {_ANY}"
        r"|(?:shows?|contains?|has|have|includes?|depicts?) no )(?P<thing>.+)",
        rf"(?:none|neither) of {_PICTURE} (?:shows?|contains?|has|have) {_ANY}(?P<thing>.+)",
        rf"(?:i|we) (?:(?:do not|don't|cannot|can't) (?:see|find) {_ANY}"
        r"|(?:can )?see no )(?P<thing>.+)",
        rf"no (?P<thing>.+?) (?:(?:is|are|can be) {_SEEN}|appears?|exists?|{_SEEN}){_WHERE}",
        r"no (?P<thing>.+?) (?:is|are)(?P<where> (?:in|on|at|near|under|behind|\w+ing) .+)",
        rf"{_ANY}(?P<thing>.+?) (?:(?:is|are)(?: not|n't) {_SEEN}|(?:is|are) absent"
        rf"|(?:cannot|can't) be seen|do(?:es)?(?: not|n't) appear){_WHERE}",
        rf"{_ANY}(?P<thing>.+?) (?:is|are)(?: not|n't)(?P<where> in {_PICTURE})",
        rf"no (?P<thing>[a-z-]+(?: [a-z-]+)??){_WHERE}",
    )
]
_NOBODY = lazy_regex(r"\b(?:nobody|no one|no-one)\b", re.I)
_COMPOUND = lazy_regex(r"[;:]|, (?!or\b|\w+,|\w+ or\b)|\b(?:but|only|just|except|because|while)\b")
_IDIOM = lazy_regex(r"(?:doubt|more|less|fewer|longer|need|way|question)\b", re.I)
_OTHER_LANGUAGES = lazy_regex(
    r"没有|沒有|不存在|[がはも](?:い|あり|見え|写ってい)ません|[がはも](?:いない|ない)|없"
    r"|\b(?:gibt|ist|sind)(?: es)? keine?n?\b|\bn'y a (?:pas|aucun)"
    r"|\bno hay\b|\bnão há\b|\bnon (?:c'è|ci sono)|\bнет [а-я]|لا (?:يوجد|توجد)",
    re.I,
)
_MASS_NOUNS = english.word_set(
    "water snow grass food text traffic furniture smoke sand milk rain writing anything anyone"
)


def states_absence(claim: str) -> bool:
    """Whether the claim's point is that something is not there."""
    return _absent(claim) is not None or bool(_OTHER_LANGUAGES.search(claim.replace("’", "'")))


def as_presence(claim: str) -> str | None:
    """The opposite of an English claim of absence: "There is a dog." for "There is no dog."."""
    thing = _absent(claim)
    if thing is None:
        return None
    phrase = next(english.noun_phrases(f"the {thing}"), None)
    words = [word.lower() for word in phrase.words] if phrase else [thing]
    head = words[-2] if len(words) > 1 and words[-1] in english.ADJECTIVES else words[-1]
    if english.is_plural(head):
        opening = "There are"
    elif head in _MASS_NOUNS:
        opening = "There is"
    else:
        opening = "There is an" if re.match(r"[aeio]|u(?!ni|s|t)", thing, re.I) else "There is a"
    thing = re.sub(r"^any(?=thing|one)", "some", thing).replace(" nor ", " or ")
    return f"{opening} {thing}{'.' if claim.rstrip().endswith('.') else ''}"


def _absent(claim: str) -> str | None:
    text = " ".join(claim.replace("’", "'").split()).rstrip(".!")
    if len(text) > 400:
        return None
    opening = _OPENING.match(text)
    text = _NOBODY.sub("no person", text[opening.end() if opening else 0 :])
    if _COMPOUND.search(text):
        return None
    for form in _FORMS:
        if match := form.fullmatch(text):
            thing = match["thing"]
            if match.start("thing") == 0:
                thing = thing[0].lower() + thing[1:]
            if _IDIOM.match(thing) or (" and " in thing and english.has_verb(thing)):
                return None
            return thing + re.sub(r"^ from ", " in ", match.groupdict().get("where") or "")
    return None
