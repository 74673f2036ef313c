"""Tells sentences that state nothing from those that do.

A sentence goes unchecked only if every clause does, so a fact beside a refusal is still judged.
"""

import re

from groundsight.core.claim import REFUSAL
from groundsight.text import english
from groundsight.text.refusals import declines

GREETING = "greeting"
QUESTION = "question"
OPINION = "opinion"
LEAD_IN = "lead-in"
PLAN = "plan"

_LONGEST = 600
_SUBJECT = r"(?:i|it|it's|there|there's|this|that's|they|he|she|we|you|the|a|an|my|its)\b"
_CLAUSE_BREAK = re.compile(
    r"(?:[,;:—–]| -) ?(?:but|however|though|although|yet|so|because|since|as(?= (?:it|the|i|there)\b)"
    r"|and(?= (?:it|the|i|there)\b)|which|aber|mais|pero|mas|ma|но)\b,? ?"
    rf"| (?:but|although|though|because|since|except that|other than that|and|so) (?={_SUBJECT})"
    rf"| but |; ?|: | [—–-] |—|, (?={_SUBJECT}|(?:please|could|can|would|do|let|probably|likely|maybe"
    r"|perhaps|only|just|je|no|ich|não|non|я)\b)|[，；](?:但是?|不过|可是)?|が、|지만 |(?<=[!?]) ",
    re.I,
)
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))(?: there)?|sure(?: thing)?"
    r"|certainly|of course|absolutely|ok(?:ay)?|alright|well|hmm+|wait|great|got it|no problem|cheers"
    r"|(?:that's |that is |what )?(?:an? )?(?:good|great|interesting|excellent) question|good luck"
    r"|(?:i'm |i am )?(?:\w+ )?(?:sorry|afraid)(?: for .{1,40}| about that)?|unfortunately|however"
    r"|i apologi[sz]e(?: for .{1,40})?|(?:my )?apologies|you're welcome|enjoy(?: your \w+)?"
    r"|have a \w+ day|(?:thanks|thank you)(?: \w+ much)?(?: for (?:\w+ ?){1,6})?"
    r"|(?:i )?hope (?:this|that|it) (?:\w+ )?(?:helps|helped|answers|is helpful|clarifies)(?: \w+){0,3}"
    r"|(?:i(?:'d| would|'m| am|'ll| will) )?(?:be )?(?:happy|glad) to (?:help|assist|describe|answer).{0,60}"
    r"|i(?: can|'ll| will| could) (?:\w+ )?(?:help|assist|try|do my best).{0,80}"
    r"|(?:please |just )?(?:let me know|feel free to|don't hesitate to) .{1,120}"
    r"|if you (?:have|need|want|would|can|could|'d|provide|share|upload|describe|attach).{0,120}"
    r"|please (?:\w+ )?(?:provide|upload|attach|share|try|send|describe|re-?upload|resend|clarify).{0,120}"
    r"|hallo|bonjour|hola|olá|ciao|привет|здравствуйте|你好|您好|好的|当然|谢谢|(?:很|非常)?抱歉|对不起"
    r"|希望.{0,12}帮助|请(?:提供|上传).{0,30}|こんにちは|すみません|申し訳(?:ありません|ございません)|안녕하세요|죄송(?:합니다|하)"
    r"|(?:es )?tut mir leid|entschuldigung|leider|(?:je suis )?désolée?|lo siento|desculpe|mi dispiace"
    r"|извините|к сожалению|danke|merci|gracias|obrigad[oa]|спасибо|مرحبا|عذرا|آسف|नमस्ते)"
)
_FRAME = re.compile(
    r"therefore|thus|hence|also|still|(?:however,? |but )?(?:based (?:solely |only )?on|according to|from|given|looking at|in|with|without) "
    r"(?:\w+ ){0,3}(?:images?|pictures?|photos?|context|information|documents?|evidence|passages?"
    r"|text|sources?|quotes|data|details)(?: \w+){0,2}|根据.{1,12}"
)
_PRAISE = (
    r"(?:(?:very|really|quite|so|truly|absolutely|rather|pretty|just|such) )?(?:an? )?(?:beautiful"
    r"|lovely|gorgeous|stunning|nice|wonderful|amazing|great|cute|adorable|charming|delightful|ugly"
    r"|boring|interesting|fascinating|impressive|breathtaking|awesome|fantastic|delicious|pretty"
    r"|pleasant|pleasing|appealing|tasty|fun|good|cool|excellent|inviting|captivating)"
)
_SUBJECTIVE = (
    r"(?:(?:personally|overall|honestly),? )?(?:i (?:think|feel|believe|find)(?: that)? )?"
)
_OPINION = re.compile(
    rf"{_SUBJECTIVE}(?:what|how|(?:it|this|that|they|(?:the|this|that|these) \w+)"
    rf"(?: is| are| looks?| seems?|'s)?) {_PRAISE}(?:(?:,| and) {_PRAISE})*"
    r"(?: (?:image|picture|photo|photograph|scene|shot|view|sight|one|composition|moment))?"
    rf"|{_PRAISE} (?:image|picture|photo|shot)|in my (?:opinion|view)|personally|overall"
    rf"|{_SUBJECTIVE}i (?:really )?(?:love|like|adore|enjoy|prefer|hate) (?:it|(?:this|that|the)(?: \w+)?)"
)
_TASK = (
    r"(?:analy[sz]e|look|examine|determine|identify|find|count|compare|calculate|check|consider|solve"
    r"|break|think|start|begin|go through|work|figure|review|evaluate|answer|understand|follow|trace"
    r"|locate|use|apply|compute|see(?= (?:if|what|how|whether)|$)|take|focus|list|summari[sz]e|refer"
    r"|provide|describe|explain|proceed|verify|re-?examine|try|extract|observe|subtract|add|inspect)"
)
_PLAN = re.compile(
    r"(?:(?:first|next|now|then|finally|so|second|third),? )?(?:"
    rf"(?:let's|let us|let me|(?:i|we)(?:'ll| will| need to| must| should| have to| want to))"
    rf" (?:\w+ )?{_TASK}\b.*|(?:in order )?to {_TASK}\b[^,]*|the (?:user|question|problem|task)"
    r" (?:is asking|asks|wants)\b.*|(?:identify|determine|calculate|count|compare|analy[sz]e|examine"
    r"|locate|find|look at|simplify|add up|choose)"
    r" (?:the|all|each|how|which|if|whether)\b[^=]*"
    rf"|(?:i|we) can (?:\w+ )?{_TASK} (?:\w+ ){{0,6}}(?:information|data|quotes|evidence|answer"
    r"|following|follows|formula|text)\b.*)|first|next|now|then|finally"
)
_SMUGGLED = re.compile(r"\b(?:that|which|who) (?:\w+ ){0,4}(?:is|are|was|were|has|have)\b.*\d|=")
_LEADING_QUESTION = re.compile(r"(?:did|do) you (?:know|notice|reali[sz]e) (?!wh|how|if)")
_TAG_QUESTION = re.compile(r", (?:right|correct|no|\w+n't (?:it|they|there|he|she))$")
_PRESENTING = re.compile(r"(?:here|below|following)(?: is| are|'s)\b|以下|如下")
_ANNOUNCING = re.compile(r"\b(?:following|follows|below|these|several|some|steps|ways|breakdown)\b")
_TAKING_LISTS = english.word_set(
    """that include includes including included show shows contain contains features depicts see
    get find means need needs involve involves"""
)
_UNFINISHED = english.AUXILIARIES | english.PREPOSITIONS - {"above", "below"} | _TAKING_LISTS


def screen(text: str) -> tuple[str | None, str]:
    """Why there is nothing to check, if so; and the sentence without any refusal in it."""
    if len(text) > _LONGEST:
        return None, text
    asks = text.rstrip("\"'”)！!").endswith(("?", "？", "؟"))
    if asks and _asserts(_normal(text)):
        return None, text
    clauses = [clause for clause in _CLAUSE_BREAK.split(text) if clause.strip()] or [text]
    reasons = [_reason(_normal(clause)) for clause in clauses]
    if asks:
        opening = _normal(clauses[0]).partition(" ")[0]
        wholly = opening in english.ASKING or not english.has_verb(clauses[0]) or len(clauses) == 1
        reasons = [
            reason or (QUESTION if wholly or at == len(clauses) - 1 else None)
            for at, reason in enumerate(reasons)
        ]
    facts = [clause for clause, reason in zip(clauses, reasons, strict=True) if reason is None]
    if not facts:
        reason = next(
            (r for r in (REFUSAL, QUESTION, PLAN, OPINION, GREETING) if r in reasons), None
        )
        return reason or LEAD_IN, text
    if REFUSAL in reasons:
        return None, english.capitalised(", ".join(fact.strip() for fact in facts))
    return None, text


def only_introduces(text: str) -> bool:
    """Whether a sentence that ends in a colon has nothing to say apart from what follows."""
    words = _normal(text)
    if _PRESENTING.match(words) or is_unfinished(text):
        return True
    if not english.has_verb(words):
        return len(words.split()) <= 8
    states_number = any(english.is_number(word) for word in english.tokens(words))
    return bool(_ANNOUNCING.search(words)) and not states_number and len(words.split()) <= 16


def is_empty_lead_in(text: str) -> bool:
    """Whether it tells nothing about its items either, as "From the picture:" does not."""
    words = _normal(text)
    return bool(_PRESENTING.match(words) or _FRAME.fullmatch(words))


def is_unfinished(lead_in: str) -> bool:
    """Whether it breaks off for its list to finish it, as "The picture shows:" does."""
    last = _normal(lead_in).rpartition(" ")[2]
    return last in _UNFINISHED


def _normal(text: str) -> str:
    return text.strip(".,!?:…。！？：؟।¡¿\"'“” \t").lower().replace("’", "'")


def _asserts(question: str) -> bool:
    return bool(_LEADING_QUESTION.match(question) or _TAG_QUESTION.search(question))


def _reason(clause: str) -> str | None:
    if declines(clause):
        return REFUSAL
    if _COURTESY.fullmatch(clause) or all(map(_COURTESY.fullmatch, clause.split(", "))):
        return GREETING
    if _OPINION.fullmatch(clause):
        return OPINION
    if _PLAN.fullmatch(clause) and not _SMUGGLED.search(clause):
        return PLAN
    return LEAD_IN if _FRAME.fullmatch(clause) else None
