"""Joins a bare answer, such as "3" or "No", to its question."""

import re
from collections.abc import Callable

from groundsight.text import english
from groundsight.text.english import capitalised
from groundsight.text.negation import find_negations
from groundsight.text.sentences import split_sentences

_LONGEST_QUESTION = 4_000
_PLACEHOLDER = re.compile(r"<\|?image[_ ]?\d*\|?>", re.I)
_OPTION = re.compile(r"(?:^|(?<=\s))\(?([A-J])[.):] ")
_LETTER = re.compile(r"(?:(?i:option|choice) )?\(?([A-J])(?:\)|[.:]|$) ?(.*)")
_ANNOUNCEMENT = re.compile(
    r"(?:(?:so|thus|therefore|hence),? )?(?:(?:the|my) )?(?:(?:final|correct|right|best) )?"
    r"(?:answer|option|choice)(?: is:?|:) |(?:so|thus|therefore|hence), (?=\S+$)",
    re.I,
)
_ECHO = (
    r"(?:,? (?:it|there|they|he|she|i|that)(?: (?:is|are|was|were|do|does|did|can|has|have)|'s|'re)"
    r"(?:n't|'t|not| not)?)?"
)
_YES = re.compile(rf"(?:yes|yeah|yep|true|correct){_ECHO}|(?:it|there) is|(?:they|there) are", re.I)
_NO = re.compile(rf"(?:no|nope|false|incorrect){_ECHO}|(?:it|there) is(?:n't| not)", re.I)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_INSTRUCTION = re.compile(r"(?:please )?(?:describe|caption|write|explain|summari[sz]e|tell)", re.I)
_IN_PICTURE = re.compile(r" (?:in|on) (?:the|this) (?:image|picture|photo|photograph|scene)$")
_COMPOUND_PREPOSITION = re.compile(
    r"\b(?:(?:to|on|at) the (?:left|right)(?: side)? of|in front of|on top of|next to|close to"
    r"|(?:left|right) of)\b"
)
_TRUE_OR_FALSE = re.compile(
    r"\(?(?:(?:is (?:this|that|it|the following)|answer(?: with)?|state whether)(?: statement"
    r"| claim)? )?"
    r"\b(?:true (?:or|/) false|true/false|t/f)\b\)?[:?.,]?(?: [-–—])?|^is it (?:true"
    r"|correct) that\b",
    re.I,
)
_QUANTIFIED = re.compile(r"^an?\b|,|\b(?:all|every|both|some|only|and|or|that|which|who)\b", re.I)
_ASKS_MEMBERS = re.compile(r"(?:what|which|who)\b(?! colou?r)", re.I)


def bare_answer(text: str) -> str | None:
    """The answer itself if `text` says nothing without its question: "B" for "The answer is B."."""
    if len(text) > 120:
        return None
    announced = _ANNOUNCEMENT.match(text)
    answer = text[announced.end() if announced else 0 :].rstrip(".!。！ ").replace("’", "'")
    answer = " ".join(answer.split())
    if not answer or answer.endswith(":"):
        return None
    if _YES.fullmatch(answer) or _NO.fullmatch(answer):
        return answer
    if _UNSPACED.search(answer):
        return answer if len(_UNSPACED.findall(answer)) <= 4 else None
    if re.match(r"(?i)(?:i|it|they|he|she|we|you)'(?:d|ll|ve) ", answer):
        return None
    if ": " in answer and not _LETTER.fullmatch(answer):
        return None
    # A longer phrase with an article is a caption, which stands alone.
    is_caption = answer.lower().startswith(("a ", "an ", "the ")) and not announced
    longest = 2 if re.search(r"[^\W\x00-\x7f]", answer) else 4 if is_caption else 8
    return answer if len(answer.split()) <= longest and not english.has_verb(answer) else None


def is_announced(text: str) -> bool:
    """Whether `text` opens as "So the answer is" does."""
    return bool(_ANNOUNCEMENT.match(text))


def join(question: str, answer: str, *, is_item: bool = False) -> str | None:
    """The statement that `answer` makes. None if it needs no question to make one.

    `is_item` says that it is an item of a list, and so may be only part of the answer.
    """
    asked, options = read_question(question)
    if judged := _true_or_false(question, answer, options):
        return judged
    if _restates_subject(asked, answer):
        return None
    if not asked or (_INSTRUCTION.match(asked) and not asked.endswith("?") and " " in answer):
        return None
    if letter := _LETTER.fullmatch(answer):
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
    if english.word_set(re.sub(r"['’]s\b", "", asked.lower())) & english.ASKING:
        return f'{"One" if is_item else "The"} answer to "{asked}" is "{answer}".'
    return f"{asked} {answer}"


def _true_or_false(question: str, answer: str, options: dict[str, str]) -> str | None:
    """What "False" says after "True or false: the museum opens on Mondays."."""
    answer = options.get(answer.strip("()"), answer)
    if not (_YES.fullmatch(answer) or _NO.fullmatch(answer)) or len(question) > 400:
        return None
    question = _PLACEHOLDER.sub("", question)
    rest, asks = _TRUE_OR_FALSE.subn(
        "", re.split(r"\s\(?A[.):] ", question)[0] if options else question
    )
    claim = " ".join(rest.split()).strip(' .?:"“”')
    if not asks or not claim or len(split_sentences(claim)) > 1:
        return None
    if claim.split()[0].lower() in english.ASKING:
        return declarative(f"{claim}?", answer)
    return f"{capitalised(claim if _YES.fullmatch(answer) else _denied(claim))}."


def _denied(claim: str) -> str:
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


def _restates_subject(asked: str, answer: str) -> bool:
    """As "Box 2 holds apples" does for "What is in box 2?", though its verb went unrecognised."""
    words = re.findall(r"\w+", answer.lower())
    ending = re.findall(r"\w+", asked.lower())[-2:]
    return len(words) >= 4 and words[:2] == ending


def read_question(question: str) -> tuple[str, dict[str, str]]:
    """The sentence that asks, without instructions about the reply, and the options by letter."""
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
    asked = " ".join((asking[-1] if asking else question).split())
    return asked.removeprefix("Question: "), options


def declarative(asked: str, answer: str) -> str | None:
    """The plain sentence that answers an English question, where a rule can make one."""
    if len(asked) > 300 or _LETTER.fullmatch(answer):
        return None
    body = asked.rstrip("? ")
    body = body[:1].lower() + body[1:]
    if _YES.fullmatch(answer) or _NO.fullmatch(answer):
        statement = _polar(body, affirmed=bool(_YES.fullmatch(answer)))
    else:
        statement = _open(body, english.uncapitalised(answer))
    return f"{capitalised(statement)}." if statement else None


def _polar(body: str, affirmed: bool) -> str | None:
    if re.search(r",|\bor\b|n't|\b(?:not|no|all|every|both)\b", body):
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
        if not parts:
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
    return f"the {kind} that {verb} {rest} {verb if verb in english.BE else 'is'} {answer}"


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
    (re.compile(pattern), rule)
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


def _open(body: str, answer: str) -> str | None:
    if " or " in body or ", " in body:
        return None
    for pattern, rule in _RULES:
        if match := pattern.fullmatch(body):
            return rule(match, answer)
    return None
