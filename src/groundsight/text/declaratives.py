"""Turns an English question and its short answer into one plain sentence."""

import re
from collections.abc import Callable

from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.negation import find_negations

_IN_PICTURE = lazy_regex(r" (?:in|on) (?:the|this) (?:image|picture|photo|photograph|scene)$")
_COMPOUND_PREPOSITION = lazy_regex(
    r"\b(?:(?:to|on|at) the (?:left|right)(?: side)? of|in front of|on top of|next to|close to"
    r"|(?:left|right) of)\b"
)
_QUANTIFIED = lazy_regex(r"^an?\b|,|\b(?:all|every|both|some|only|and|or|that|which|who)\b", re.I)


def denial(claim: str) -> str:
    """The opposite of a plain sentence."""
    written = claim.split()
    words = [word.lower() for word in written]
    at = next((at for at in range(len(words)) if english.is_verb(words, at)), 0)
    is_simple = not find_negations(claim) and not _QUANTIFIED.search(claim)
    if at and is_simple and words[0] != "there":
        if words[at] in english.BE | {"can", "will"}:
            return " ".join([*written[: at + 1], "not", *written[at + 1 :]])
        base = english.singular(words[at])
        if (
            words[at] not in english.AUXILIARIES
            and english.third_person(base) == words[at]
            and (at == 2 or base in english.VERBS)
        ):
            return " ".join([*written[:at], "does not", base, *written[at + 1 :]])
    return f"it is not true that {english.uncapitalised(claim)}"


def from_yes_or_no(body: str, affirmed: bool) -> str | None:
    """ "the dog is not asleep" for "is the dog asleep", denied. None where no rule is sure."""
    if re.search(r",|\bor\b|n't|\b(?:not|no|all|every|both|then)\b", body):
        return None
    body = re.sub(r"^(?:can|do) you see (?=an? )", "is there ", body)
    verb, _, rest = body.partition(" ")
    if verb in english.BE and rest.startswith("there "):
        thing = rest.removeprefix("there ")
        if affirmed:
            return f"there {verb} {thing.removeprefix('any ')}"
        first, _, remainder = thing.partition(" ")
        if first in ("a", "an", "any", "some"):
            return f"there {verb} no {remainder}"
        counted = english.is_number(first) or first in ("more", "fewer", "less", "at", "the")
        return f"there {verb} {'not' if counted or first == 'exactly' else 'no'} {thing}"
    if verb in english.BE:
        parts = _subject_and_predicate(rest)
    elif verb in ("do", "does", "did", "can", "will"):
        parts = _subject_and_action(rest)
    else:
        return None
    if not parts or (not affirmed and re.match(r"(?:an?|any\w*|some\w*)\b", parts[0])):
        return None
    subject, predicate = parts
    if affirmed and verb in ("do", "does"):
        return f"{subject} {_conjugated(verb, predicate)}"
    return f"{subject} {verb}{'' if affirmed else ' not'} {predicate}"


def _conjugated(auxiliary: str, action: str) -> str:
    verb, space, rest = action.replace(" any ", " ").partition(" ")
    if auxiliary in ("do", "does"):
        return (english.third_person(verb) if auxiliary == "does" else verb) + space + rest
    return f"{auxiliary} {action}"


def _subject_and_action(clause: str) -> tuple[str, str] | None:
    words = clause.split()
    for at in range(1, len(words)):
        modifies = words[at - 1] in ("the", "a", "an") or words[at - 1] in english.ADJECTIVES
        if words[at] in english.VERBS and not modifies:
            return " ".join(words[:at]), " ".join(words[at:])
    return None


def _subject_and_predicate(clause: str) -> tuple[str, str] | None:
    """Divides "the dog on the sofa asleep" where its "is" belongs."""
    core = _IN_PICTURE.sub("", clause)
    words = _COMPOUND_PREPOSITION.sub(lambda match: match[0].replace(" ", "\0"), core).split()
    if len(words) < 2 or {"that", "which", "who"} & set(words[1:]):
        return None
    places = [
        at
        for at, word in enumerate(words)
        if at and word != "of" and (word in english.PREPOSITIONS or "\0" in word)
    ]
    predicates = [at for at in range(1, len(words)) if _opens_predicate(words, at)]
    if words[0] in english.PRONOUNS or (len(words) == 2 and words[0] not in ("the", "a", "an")):
        cut = 1
    elif predicates:
        cut = predicates[0]
    elif len(places) == 1 and words[places[0] - 1] != "the":
        cut = places[0]
    else:
        return None
    subject = " ".join(words[:cut]).replace("\0", " ")
    return (subject, clause[len(subject) :].strip()) if clause.startswith(subject) else None


def _opens_predicate(words: list[str], at: int) -> bool:
    word, before = words[at], words[at - 1]
    if before in english.PREPOSITIONS or before in english.CONJUNCTIONS or "\0" in before:
        return False
    if word in ("a", "an", "the"):
        return True
    after = words[at + 1] if at + 1 < len(words) else None
    if before in english.DETERMINERS or (before in english.ADJECTIVES and after):
        return False
    if word in english.ADJECTIVES or word in ("on", "off", "made"):
        return after is None or (word != "on" and after in english.PREPOSITIONS | {"and"})
    return english.is_participle(word)


def _how_many(match: re.Match[str], answer: str) -> str | None:
    count, _, unit = ("0" if answer.lower() == "none" else answer).partition(" ")
    things, verb, rest = match["things"], match["verb"] or "are", (match["rest"] or "").strip()
    if not english.is_number(count.lower()) or english.singular(unit) not in (
        "",
        english.singular(things.split()[-1]),
    ):
        return None
    if count.lower() in ("1", "one"):
        noun, joint, others = re.split(r"( of | in | on |$)", things, maxsplit=1)
        *modifiers, head = noun.split()
        things = " ".join([*modifiers, english.singular(head)]) + joint + others
        verb = {"are": "is", "were": "was", "have": "has"}.get(verb, verb)
    counted = f"{'no' if count.lower() in ('0', 'zero') else count} {things}"
    if seen := re.match(r"(?:you|we|i) (?:see|count)\b(.*)|be seen\b(.*)", rest, re.I):
        return (
            f"there {'is' if count in ('1', 'one') else 'are'} {counted}{seen[1] or seen[2] or ''}"
        )
    if verb in ("do", "does", "did", "can"):
        parts = _subject_and_action(rest)
        if not parts or len(parts[0].split()) > 4:
            return None
        action, _, remainder = parts[1].partition(" ")
        return f"{parts[0]} {_conjugated(verb, action)} {counted} {remainder}".rstrip()
    first = rest.partition(" ")[0]
    if verb in english.BE and (first in ("there", "") or first in english.PREPOSITIONS):
        return f"there {verb} {counted} {rest.removeprefix('there').strip()}".rstrip()
    if first in english.DETERMINERS or first in english.PRONOUNS:
        parts = _subject_and_predicate(rest)
        ongoing = parts and parts[1].isalpha() and parts[1].endswith("ing")
        return f"{parts[0]} {verb} {parts[1]} {counted}" if parts and ongoing else None
    return f"{counted} {verb} {rest}"


def _what_is(match: re.Match[str], answer: str) -> str | None:
    verb, rest = match["verb"].replace("'s", "is").strip(), match["rest"]
    first = rest.split()[0]
    if first == "for":
        return None
    if (
        first in english.PREPOSITIONS
        or english.is_participle(first)
        or first in ("shown", "written")
    ):
        return f"{answer} {verb} {rest}"
    core = _IN_PICTURE.sub("", rest)
    last = core.split()[-1]
    if english.is_participle(last) or last in english.PREPOSITIONS:
        parts = _subject_and_predicate(core)
        doubles = last in english.PREPOSITIONS and answer.split()[0] in english.PREPOSITIONS
        if not parts or doubles or parts[1].startswith("as "):
            return None
        action = "" if parts[1] == "doing" else f"{parts[1]} "
        return f"{parts[0]} {verb} {action}{answer}"
    if first not in english.DETERMINERS or re.search(r"\b(?:doing|holding|wearing)\b", rest):
        return None
    return f"{rest} {verb} {answer}"


def _where(match: re.Match[str], answer: str) -> str | None:
    place = answer if answer.split()[0] in english.PREPOSITIONS else None
    thing = re.sub(r" (?:located|placed)$", "", _IN_PICTURE.sub("", match["rest"]))
    parts = english.is_participle(thing.split()[-1]) and _subject_and_predicate(thing)
    subject, action = parts or (thing, "")
    return place and " ".join(filter(None, (subject, match["verb"], action, place)))


def _which(match: re.Match[str], answer: str) -> str | None:
    kind, verb, rest = match["kind"], match["verb"], match["rest"]
    if set(kind.split()) & (english.AUXILIARIES | {"following", "these"}):
        return None
    if rest in ("this", "that", "it", "these", "they"):
        return f"the {kind} {verb} {answer}"
    if verb in english.BE and rest.split()[0] in english.DETERMINERS:
        superlative = re.match(r"the (?:\w+est|most|least)\b", rest)
        if not superlative:
            parts = _subject_and_predicate(rest)
            ongoing = parts and parts[1].split()[0].endswith("ing")
            return (
                f"the {kind} {parts[0]} {verb} {parts[1]} is {answer}"
                if parts and ongoing
                else None
            )
    copula = verb if verb in english.BE else "include" if verb == "have" else "is"
    return f"the {kind} that {verb} {rest} {copula} {answer}"


def _what_does(match: re.Match[str], answer: str) -> str | None:
    parts = _subject_and_action(_IN_PICTURE.sub("", match["rest"]))
    return f"{parts[0]} {_conjugated(match['verb'], parts[1])} {answer}" if parts else None


def _which_does(match: re.Match[str], answer: str) -> str | None:
    """Only where the verb ends the question, so that the answer is its object."""
    parts = _subject_and_action(match["rest"])
    is_object = (
        parts and " " not in parts[1] and not re.match(r"\w+ (?:time|day|year)s? ", match[0])
    )
    return _what_does(match, answer) if is_object else None


def _attribute(match: re.Match[str], answer: str) -> str | None:
    answer = answer.lower() if match["kind"].startswith("what") and answer.istitle() else answer
    return f"{match['rest']} {match['verb']} {answer}"


_BE = r"(?P<verb>is|are|was|were)"
_RULES: list[tuple[re.Pattern[str], Callable[[re.Match[str], str], str | None]]] = [
    (lazy_regex(pattern), rule)
    for pattern, rule in (
        (
            r"how many (?P<things>\w.*?) (?P<verb>are|is|were|was|do|does|did|can|have|has)"
            r"\b(?P<rest>.*)",
            _how_many,
        ),
        (r"how many (?P<things>[\w-]+)(?P<verb>)(?P<rest> (?:in|on|at) .*)?", _how_many),
        (
            r"(?P<kind>what (?:colou?rs?|shape|size)|how (?:old|tall|long|high|big|wide"
            rf"|heavy)) {_BE} (?P<rest>\S.*)",
            _attribute,
        ),
        (r"(?:what|who)(?P<verb> is| are| was| were|'s) (?P<rest>\S.*)", _what_is),
        (rf"where {_BE} (?P<rest>\S.*)", _where),
        (r"what (?P<verb>do|does) (?P<rest>\S.*)", _what_does),
        (r"(?:what|which) [\w-]+ (?P<verb>do|does) (?P<rest>\S.*)", _which_does),
        (
            r"(?:what|which) (?P<kind>[\w-]+(?: [\w-]+){0,2}?) (?P<verb>is|are|was|were|has|had"
            r"|have) (?P<rest>\S.*)",
            _which,
        ),
    )
]


def from_phrase(body: str, answer: str) -> str | None:
    """ "there are 3 dogs" for "how many dogs are there" and "3". None where no rule is sure."""
    if " or " in body or ", " in body:
        return None
    for pattern, rule in _RULES:
        if match := pattern.fullmatch(body):
            return rule(match, answer)
    return None
