"""Just enough English grammar to find a short sentence's verb and noun phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from groundsight.core.patterns import lazy_regex


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith(("s", "sh", "ch", "x", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb + "s"


NUMBERS = {
    word: value
    for value, word in enumerate(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
            "fifteen sixteen seventeen eighteen nineteen twenty",
        )
    )
}
BE = word_set("is are was were")
AUXILIARIES = BE | word_set(
    """am has have had do does did can cannot could will would shall should may might must isn't
    aren't wasn't weren't hasn't haven't doesn't don't didn't can't won't it's there's that's he's
    she's they're i'm we're you're here's"""
)
DETERMINERS = word_set(
    """a an the this that these those some several many any each every another both no his her its
    their my your our multiple various numerous few such"""
)
PREPOSITIONS = word_set(
    """in on at of to by for from with without under over above below behind beside besides between
    near next inside outside into onto through across along around against among beneath underneath
    atop during after before about than as like towards toward within up down off out via per"""
)
CONJUNCTIONS = word_set(
    """and or but while which who whom whose where when because if so although though whereas what
    how"""
)
ASKING = AUXILIARIES | word_set("what which who whose where when why how if")
PRONOUNS = word_set("i you he she it we they him them me us there here")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | PRONOUNS | AUXILIARIES
BASIC_COLOURS = word_set("red orange yellow green blue purple pink brown black white gray")
COLOURS = BASIC_COLOURS | word_set(
    "violet grey beige tan gold golden silver teal turquoise cyan magenta maroon navy"
)
ADJECTIVES = COLOURS | word_set(
    """big small large little tiny huge tall short long wide narrow old young new empty full open
    closed wet dry clean dirty dark bright round square wooden metal metallic plastic shiny happy
    sad asleep awake alive ripe hot cold visible present correct true false real heavy fluffy cute
    beautiful colorful colourful single same different equal safe healthy busy calm cloudy sunny
    higher lower larger smaller bigger greater taller shorter longer older younger less more"""
)
VERBS = word_set(
    """show contain include depict feature have hold wear sit stand lie look appear seem ride eat
    play carry run walk sleep fly hang say use make take give go come need want live serve provide
    display represent indicate suggest exceed increase decrease rise fall grow remain become belong
    consist cover lead mean offer allow help cause require chase drink read swim jump rest lean
    span cost weigh measure equal describe involve occur produce reach bark like drive throw catch
    watch face point cross pull push work exist match capture see achieve perform score mention
    favor support reduce improve receive affect continue begin tend vary differ refer state report
    think believe know prefer enable ensure create generate highlight illustrate demonstrate reveal
    outperform account serve sell buy cook contribute depend"""
)
_THIRD_PERSONS = frozenset(map(third_person, VERBS))
_PAST = word_set(
    """rose fell grew won lost sat stood held wore took gave went came made said ran flew ate led
    became began built wrote drew saw sold bought paid met got kept found threw caught rode slept"""
)
_NOT_PARTICIPLES = word_set(
    """red bed shed sled speed seed feed weed hundred building ceiling painting thing king ring wing
    string spring swing clothing evening morning railing awning lighting drawing something nothing
    anything everything icing frosting topping pudding during sibling duckling wedding setting"""
)
PEOPLE = word_set(
    """man woman boy girl person child kid baby lady guy player rider driver chef worker skier
    surfer skateboarder snowboarder officer doctor teacher student mother father king queen author
    artist president gentleman toddler batter catcher pitcher cyclist athlete adult teenager
    individual"""
)
PICTURE_WORDS = word_set("image picture photo photograph scene figure screenshot frame")
IRREGULAR_PLURALS = {
    "people": "person", "men": "man", "women": "woman", "children": "child", "feet": "foot",
    "teeth": "tooth", "geese": "goose", "mice": "mouse", "knives": "knife", "leaves": "leaf",
    "shelves": "shelf", "calves": "calf", "wolves": "wolf", "loaves": "loaf", "halves": "half",
    "buses": "bus", "busses": "bus", "skis": "ski", "taxis": "taxi", "ties": "tie", "pies": "pie",
    "cookies": "cookie", "movies": "movie", "brownies": "brownie", "oxen": "ox", "menus": "menu",
    "tomatoes": "tomato", "potatoes": "potato", "scarves": "scarf", "gentlemen": "gentleman",
}  # fmt: skip
_BEFORE_NOUNS = ADJECTIVES | {"and", ","}
TOKEN = lazy_regex(r"\d+(?:[.,:]\d+)+|\w+(?:['’-]\w+)*|[^\w\s]")


@dataclass(frozen=True, slots=True)
class NounPhrase:
    words: tuple[str, ...]
    """Without determiners and counts."""
    is_name: bool

    @property
    def head(self) -> str:
        named = self.words[: self.words.index("of")] if "of" in self.words else self.words
        return named[-1].lower()


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.replace("’", "'"))


def singular(noun: str) -> str:
    if noun in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[noun]
    if len(noun) < 3 or not noun.endswith("s") or noun.endswith(("ss", "us", "is", "'s")):
        return noun
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("ches", "shes", "sses", "xes")) else noun[:-1]


def is_plural(noun: str) -> bool:
    return singular(noun) != noun


def is_number(word: str) -> bool:
    return word in NUMBERS or word[0].isdigit()


def is_participle(word: str) -> bool:
    return len(word) > 3 and word.endswith(("ing", "ed")) and word not in _NOT_PARTICIPLES


def is_finite(word: str) -> bool:
    """Whether a word looks like a verb in the past or the third person, whatever is around it."""
    return word in _THIRD_PERSONS or word in _PAST or (word.endswith("ed") and is_participle(word))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """`text` for use inside a sentence. A word that may be a name keeps its capital."""
    first = text.partition(" ")[0].lower()
    common = (DETERMINERS, PREPOSITIONS, ADJECTIVES, NUMBERS, VERBS)
    is_common = is_participle(first) or any(first in words for words in common)
    is_name = any(word.istitle() for word in text.split()[1:2]) and first not in DETERMINERS
    return first + text[len(first) :] if is_common and text[0].isupper() and not is_name else text


@lru_cache(maxsize=256)
def has_verb(text: str) -> bool:
    """Whether `text` looks like a clause, and not like a bare phrase such as "a red mug"."""
    words = tokens(text[:400].lower())
    return any(is_verb(words, at) for at in range(len(words)))


def is_verb(words: Sequence[str], at: int) -> bool:
    """Whether this one of the lower-case `words` is a finite verb."""
    word = words[at]
    if at == 0:
        return word in AUXILIARIES and "'" in word
    before = words[at - 1]
    if before in DETERMINERS - {"this", "that", "these", "those"} or before in PREPOSITIONS:
        return False
    if word in AUXILIARIES:
        return before not in ADJECTIVES or word != "can"
    if before in ADJECTIVES or not before[0].isalnum() or (is_number(before) and word[-1] == "s"):
        return False
    if word in _THIRD_PERSONS or word in _PAST or before in PRONOUNS - {"there", "here"}:
        return word not in PREPOSITIONS and word not in CONJUNCTIONS and word.isalpha()
    if word in VERBS:
        return is_plural(before)
    after = words[at + 1] if at + 1 < len(words) else "."
    takes_object = after in DETERMINERS or is_number(after)
    if word.endswith("ed") and is_participle(word):
        return takes_object or after == "." or words[0] not in ("a", "an")
    has_subject = words[0] in ("a", "an", "the") and not {"of", "and", "with"} & set(words)
    return is_plural(word) and (takes_object or has_subject)


def noun_phrases(text: str) -> Iterator[NounPhrase]:
    """The simple noun phrases that open with a determiner, a count or a capital, in order."""
    written = tokens(text[:400])
    words = [word.lower() for word in written]
    at = 0
    while at < len(words):
        determined = words[at] in DETERMINERS or words[at] in NUMBERS
        start = at + determined
        if not (determined or written[at][0].isupper()):
            at += 1
            continue
        end = phrase_end(words, start)
        while start < end < len(words) and written[end - 1].istitle() and written[end].istitle():
            end += 1
        if start < end and words[end : end + 1] == ["of"] and written[start][0].isupper():
            end = phrase_end(words, end + 1) if written[end + 1 :][:1] != ["the"] else end
        at = max(end, at + 1)
        # Any word has a capital at the start of a sentence, so there only a subject counts.
        is_doubtful = (start, end) == (0, 1) and len(words) > 1 and not is_verb(words, 1)
        if start < end and not is_doubtful and words[end - 1] not in PREPOSITIONS:
            yield NounPhrase(tuple(written[start:end]), is_name=not determined)


def phrase_end(words: Sequence[str], start: int) -> int:
    """Where the noun phrase ends whose first word after any determiner is at `start`."""
    end = start
    while end < len(words):
        word = words[end]
        after_noun = end > start and words[end - 1] not in _BEFORE_NOUNS
        if word in ("and", ",") and end > start and not after_noun and end + 1 < len(words):
            if words[end + 1] not in ADJECTIVES:
                break
        elif _ends_phrase(word) or is_verb(words, end) or (after_noun and _follows_noun(word)):
            break
        end += 1
    return end


def _ends_phrase(word: str) -> bool:
    return not word[0].isalnum() or (word in FUNCTION_WORDS and word != "can")


def _follows_noun(word: str) -> bool:
    is_adverb = word.endswith("ly") and word not in ("family", "butterfly", "jelly", "belly")
    return is_participle(word) or is_adverb or word in ADJECTIVES or word in ("also", "not", "made")
