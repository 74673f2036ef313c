"""Tells sentences that state nothing from those that do.

A sentence goes unchecked only if every clause does, so a fact beside a refusal is still judged.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from groundsight.core.claim import REFUSAL
from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.clauses import Joint, split_clauses
from groundsight.text.refusals import declines, explains_refusal

GREETING = "greeting"
QUESTION = "question"
OPINION = "opinion"
LEAD_IN = "lead-in"
PLAN = "plan"
SUPPOSITION = "supposition"
CAVEAT = "caveat"
NO_VALUE = "no value"

_WEIGHTIEST_FIRST = (REFUSAL, QUESTION, PLAN, CAVEAT, OPINION, GREETING, LEAD_IN)
_LONGEST = 600
_JOINTS = ~(Joint.PREDICATE | Joint.CONDITION | Joint.AFTERTHOUGHT)
_WEAK_BREAK = lazy_regex(
    r",? and (?=(?:the|an?|its) )|, (?!or |and |wh(?!o )|how |if |such |to )", re.I
)
_EMOJI = lazy_regex("[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")
_QUOTATION = lazy_regex(r'(?<=[\w:,] )["“][^"“”]*["”]')
_COURTESY = lazy_regex(
    r"(?:(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))(?: there)?|sure(?: thing)?"
    r"|certainly|of course|absolutely|ok(?:ay)?|alright|well|hmm+|wait|great|got it|no problem"
    r"|cheers|(?:that's |that is |what )?(?:an? )?(?:good|great|interesting|excellent) question"
    r"|good luck|(?:i'm |i am )?(?:\w+ )?(?:sorry|afraid)(?: for .{1,40}| about that)?"
    r"|unfortunately|however|i apologi[sz]e(?: for .{1,40})?|(?:my )?apologies|you're welcome"
    r"|(?:my )?apologies for (?:the|any|my) (?:\w+ )?(?:confusion|mistake|error|delay|oversight)"
    r"|you(?:'re| are) (?:absolutely |quite )?(?:right|correct)|have an? \w+ (?:trip|week|weekend)"
    r"|i (?:had|took|have had|'ve had) a (?:\w+ )?look at (?:the|your) \w+"
    r"|enjoy(?: your \w+)?|have a \w+ day|(?:thanks|thank you)(?: \w+ much)?(?: for(?: \w+){1,6})?"
    r"|glad (?:i could|that|it) help(?:s|ed)?|safe travels|(?:best|kind|warm) (?:regards|wishes)"
    r"|(?:i )?hope (?:this|that|it) (?:\w+ )?(?:helps|helped|answers|is (?:help|use)ful|clears"
    r"|clarifies)(?: \w+){0,3}|(?:i(?:'d| would|'m| am|'ll| will) )?(?:be )?(?:happy"
    r"|glad) to (?:help|assist|describe|answer).{0,60}|i(?: can|'ll| will| could) (?:\w+ )?(?:help"
    r"|assist|try|do my best|describe(?= (?:\w+ ){1,2}(?:if|for you|instead))).{0,80}|(?:please "
    r"|just )?(?:let me know|feel free to|don't hesitate to) .{1,120}|if you (?:(?:can "
    r"|could )?(?:provide|share|upload|describe|attach|tell me)|(?:\w+ ){1,4}(?:questions?|help"
    r"|more|else|another|other|further|image|picture|photo))\b.{0,120}|please (?:\w+ )?(?:provide"
    r"|upload|attach|share|try|send|describe|re-?upload|resend|clarify).{0,120}|hallo|bonjour|hola"
    r"|olá|ciao|привет|здравствуйте|你好|您好|好的|当然|谢谢|(?:很|非常)?抱歉|对不起"
    r"|希望.{0,12}帮助|请(?:提供|上传).{0,30}|こんにちは|すみません|申し訳(?:ありません"
    r"|ございません)|안녕하세요|죄송(?:합니다|하)|(?:es )?tut mir leid|entschuldigung|leider"
    r"|(?:je suis )?désolée?|lo siento|desculpe|mi dispiace|извините|к сожалению|danke|merci"
    r"|gracias|obrigad[oa]|спасибо|مرحبا|عذرا|آسف|नमस्ते)"
)
_SIGN_OFF = lazy_regex(
    r"(?:(?:Best|Kind|Warm) (?i:regards|wishes)|Regards|Sincerely),(?: [A-Z]\w+){1,3}"
)
_FRAME = lazy_regex(
    r"note|therefore|thus|hence|also|still|(?:however,? |but )?(?:based (?:solely |only )?on"
    r"|according to|from|given|looking at|in|with|without) (?:\w+ ){0,3}(?:images?|pictures?"
    r"|photos?|context|information|documents?|evidence|passages?|text|sources?|quotes|data"
    r"|details)(?: \w+){0,2}|根据.{1,12}"
)
_PRAISE = (
    r"(?:(?:an?|very|really|quite|so|truly|absolutely|rather|pretty|just|such|the most) ){0,3}"
    r"(?:beautiful|lovely|gorgeous|stunning|nice|wonderful|amazing|great|cute|adorable|charming"
    r"|delightful|ugly|boring|interesting|fascinating|impressive|breathtaking|awesome|fantastic"
    r"|delicious|pretty|pleasant|pleasing|appealing|tasty|inviting|captivating)"
)
_SUBJECTIVE = (
    r"(?:(?:personally|overall|honestly),? )?(?:i (?:think|feel|believe|find)(?: that)? )?"
)
_OPINION = lazy_regex(
    rf"{_SUBJECTIVE}(?:what|how|(?:it|this|that|they|(?:the|this|that|these) \w+)"
    rf"(?: is| are| looks?| seems?|'s)?) {_PRAISE}(?:(?:,| and) {_PRAISE})*"
    r"(?: (?:image|picture|photo|photograph|scene|shot|view|sight|one|composition|moment))?"
    rf"|(?:looks|sounds) {_PRAISE}|{_PRAISE} (?:image|picture|photo|shot)|in my (?:opinion|view)"
    r"|personally|overall"
    rf"|{_SUBJECTIVE}i (?:really )?(?:love|like|adore|enjoy|prefer|hate) "
    r"(?:(?:this|that|the) )?\w+(?: (?:in|of) (?:this|the) (?:image|picture|photo))?"
)
_TASK = (
    r"(?:analy[sz]e|look|examine|determine|identify|find|count|compare|calculate|check|consider"
    r"|solve|break|think|start|begin|go through|work|figure|review|evaluate|answer|understand"
    r"|follow|trace|locate|use|apply|compute|see(?= (?:if|what|how|whether)|$)|take a|denote|define"
    r"|rotate|visuali[sz]e|perform|focus|list|summari[sz]e|refer|provide|describe|explain|proceed"
    r"|verify|re-?examine|try|extract|observe|subtract|add|inspect)"
)
_PLAN = lazy_regex(
    r"(?:(?:first|next|now|then|finally|so|second|third),? )?(?:"
    rf"(?:let's|let us|let me|(?:i|we)(?:'ll| will| need to| must| should| have to| want to))"
    rf" (?:\w+ )?{_TASK}\b.*|(?:in order )?to {_TASK}\b[^,]*|the (?:user|question|problem|task)"
    r" (?:is asking|asks|wants)\b.*|(?:identify|determine|calculate|count|compare|analy[sz]e"
    r"|examine|locate|find|look at|simplify|add up|choose)"
    r" (?:the|all|each|how|which|if|whether)\b[^=]*"
    r"|i can (?:\w+ )?(?:provide|give|offer|share) (?:\w+ ){0,4}(?:list|summary|overview"
    r"|information|advice|guidance|suggestions)(?: (?:of|on|about|for) .*)?"
    rf"|(?:i|we) can (?:\w+ )?{_TASK} (?:\w+ ){{0,6}}(?:information|data|quotes|evidence|answer"
    r"|following|follows|formula|text)\b.*)|first|next|now|then|finally"
)
_CAVEAT = lazy_regex(
    # Advice to check elsewhere.
    r"(?:(?:for|if) [^,]{1,60}, |to be (?:sure|safe|certain),? )?(?:(?:please|do|always|be sure to"
    r"|(?:you|you'll|you'd) (?:\w+ ){1,3}|i(?:'d| would)? (?:\w+ )?(?:recommend|suggest|advise)"
    r"(?: that)?(?: you)?|it(?:'s| is| may be| would be| might be) (?:\w+ ){0,2}(?:worth|best to"
    r"|wise to"
    r"|idea to)) ?)(?:double[- ]check|cross-check|verify|confirm"
    r"|check(?:ing)? (?:\w+ ){0,3}(?:against"
    r"|with|original|official|source|yourself|before)|(?:refer|referring) to the (?:original|full))"
    r"(?:ing)?\b\D*|(?:double[- ]check|worth (?:double[- ]|cross-)?checking)\b\D*"
    r"|(?:for [^,]{1,60}, )?(?:please|i(?:'d| would)? (?:recommend|suggest)) (?:contact|consult"
    r"|reach(?:ing)? out"
    r"|ask|rephras|seek)[^\d@/]*"
    r"|check (?:\w+ ){1,3}(?:itself|yourself|to be sure)|i(?:'d| would) check (?:that|this|it)\b\D*"
    r"|\(?(?:see|refer to) (?:pages?|slides?|pp?\.) ?[\d–, -]+(?:for (?:\w+ )?(?:details"
    r"|information|more))?(?:\.?\))?"
    r"|(?:taken|quoted|sourced) from (?:pages?|slides?) \d+(?: of (?:the|your) \w+)?"
    # The assistant's own limits.
    r"|i (?:may|might|could|can) (?:be (?:wrong|mistaken|off|misreading)|have (?:misread|missed)"
    r"|make mistakes)\b\D*|my (?:knowledge|training)(?: data)? (?:cut-?off|only|ends|is limited"
    r"|may)\b.*"
    r"|i(?: can|'m| am)? only (?:have access|see|seeing|able to see|go by"
    r"|going by) (?:to )?(?:what|the"
    r" (?:\w+ )?(?:pages?|excerpts?|passages?|documents?|text)|(?:this|these|one"
    r"|a few) pages?)\b\D*"
    r"|(?:keep in mind |note |as an? (?:ai |language |model,? )+)?"
    r"(?:that )?i (?:can't|cannot) browse\b\D*|(?:this"
    r"|my \w+(?: of the \w+)?)"
    r" (?:may|might|could) be (?:out of date|outdated|imperfect|inaccurate)"
    r"|i(?:'m| am) not an? (?:doctor|lawyer|\w+ (?:advis[eo]r|professional|expert))"
    r"|this is(?: not|n't) (?:\w+ ){1,3}advice|(?:so )?(?:treat|take) (?:\w+ ){1,3}(?:as (?:an? )?"
    r"(?:approximat|rough|estimat)|with (?:caution|a grain|a pinch))\D*"
    r"|(?:this|my|these) (?:answer|summary|overview|response|recommendations) (?:is|are) based "
    r"(?:solely |only )?on the (?:\w+ ){0,2}(?:passages?|data|documents?|context"
    r"|information)(?: provided)?"
)
_PRESENTATION = lazy_regex(
    r"(?:here|below)(?: is| are|'s) (?:what\b|how\b|(?:\w+ ){0,3}(?:summary|overview|breakdown"
    r"|rundown"
    r"|answer|details|points|steps|comparison|description)\b)[^:;]*"
    r"|(?:just )?(?:tell me|say the word|shout|ask) if\b.*|i can (?:also )?\w+ .{1,80} if"
    r" (?:you(?:'d| would)?"
    r" (?:like|want|need)|that helps|needed|it helps)|if you(?:'d| would)? (?:like|want), i\b.*"
    r"|happy (?:\w+ing|to \w+ .{1,80})|that's (?:it|all|everything)(?: i (?:could|can) \w+)?"
)
_SUPPOSITION = lazy_regex(
    r"(?:if there (?:were|was|had been)|(?:suppose|imagine)(?: that)? there (?:is|was|were)) an? "
    r"[^,;:]*(?:, (?:then )?(?:\w+ ){1,3}(?:would|could|might)\b[^,;:]*)?"
)
_SMUGGLED = lazy_regex(r"\b(?:that|which|who) (?:\w+ ){0,4}(?:is|are|was|were|has|have)\b.*\d|=")
_TURN = lazy_regex(r"\b(?:but|because|since|though|although|which)\b|[;:—]|, (?:as|and) (?:the|it)")
_LEADING_QUESTION = lazy_regex(r"(?:did|do) you (?:know|notice|reali[sz]e) (?!wh|how|if)")
_TAG_QUESTION = lazy_regex(r", (?:right|correct|no|\w+n't (?:it|they|there|he|she))$")
_PRESENTING = lazy_regex(
    r"(?:here|below|following)(?: is| are|'s| you go| you are| it is| they are)\b|以下|如下"
)
_PRESENTING_A_THING = lazy_regex(
    r"(?:here|below)(?: is|'s) an? (?!.*\b(?:summary|breakdown|list|analysis|description|answer"
    r"|overview|explanation|comparison|table|example|guide|look|response|outline|plan|approach|way"
    r"|solution|version|recipe)\b)"
)
_VAGUE = lazy_regex(
    r"i (?:can )?(?:see|found|spot) (?:these|the following)|(?:there are |quite |just |only |not )?"
    r"(?:a few|several|a lot|much|many|a great deal|plenty)(?: things)?"
)
_ANNOUNCING = lazy_regex(r"\b(?:following|follows|below|these|several|some|steps|ways|breakdown)\b")
_MEASURED = lazy_regex(r"\d ?%|[$€£]\d")
_TAKING_LISTS = english.word_set(
    """that include includes including included show shows contain contains features depicts see
    get find means need needs involve involves"""
)
_UNFINISHED = english.AUXILIARIES | english.PREPOSITIONS - {"above", "below"} | _TAKING_LISTS


def screen(text: str) -> tuple[str | None, str]:
    """Why there is nothing to check, if so; and the sentence without any refusal in it."""
    asks = text.rstrip("\"'”)！!").endswith(("?", "？", "؟"))
    if len(text) > _LONGEST or (asks and _asserts(_normal(text))):
        return None, text
    if _SUPPOSITION.fullmatch(_normal(text)):
        return SUPPOSITION, text
    whole = _normal(text)
    if _CAVEAT.fullmatch(whole) and not _TURN.search(whole):
        return CAVEAT, text
    if _PRESENTATION.fullmatch(whole) and not _TURN.search(whole):
        return LEAD_IN if _PRESENTING.match(whole) else GREETING, text
    if _SIGN_OFF.fullmatch(text):
        return GREETING, text
    clauses = list(_clauses(text)) or [(text, None)]
    if asks:
        first = clauses[0][0]
        wholly = _normal(first).partition(" ")[0] in english.ASKING or not english.has_verb(first)
        kept = 0 if wholly else len(clauses) - 1
        clauses[kept:] = [(clause, reason or QUESTION) for clause, reason in clauses[kept:]]
    if any(reason == REFUSAL for _, reason in clauses):
        clauses = [clause for clause in clauses if not explains_refusal(_normal(clause[0]))]
        clauses.append(("", REFUSAL))
    reasons = {reason for _, reason in clauses}
    if None not in reasons:
        return next(reason for reason in _WEIGHTIEST_FIRST if reason in reasons), text
    if reasons & {REFUSAL, CAVEAT}:
        facts = ", ".join(clause.strip() for clause, reason in clauses if reason is None)
        return None, english.capitalised(facts) + "." * text.endswith(f"{facts[-20:]}.")
    return None, text


def only_introduces(text: str) -> bool:
    """Whether a sentence that ends in a colon has nothing to say apart from what follows."""
    words = _normal(text)
    if _PRESENTING.match(words):
        return not _PRESENTING_A_THING.match(words)
    if is_unfinished(text) or _VAGUE.fullmatch(words):
        return True
    if not english.has_verb(words):
        return len(words.split()) <= 8 and not _MEASURED.search(words)
    states_number = any(english.is_number(word) for word in english.tokens(words))
    return bool(_ANNOUNCING.search(words)) and not states_number and len(words.split()) <= 16


def is_empty_lead_in(text: str) -> bool:
    """Whether it tells nothing about its items either, as "From the picture:" does not."""
    words = _normal(text)
    return bool(_PRESENTING.match(words) or _FRAME.fullmatch(words) or _VAGUE.fullmatch(words))


def is_unfinished(lead_in: str) -> bool:
    """Whether it breaks off for its list to finish it, as "The picture shows:" does."""
    last = _normal(lead_in).rpartition(" ")[2]
    return last in _UNFINISHED


def _normal(text: str) -> str:
    text = text if text.isascii() else _EMOJI.sub("", text)
    return text.strip(".,!?:…。！？：؟।¡¿\"'“” \t").lower().replace("’", "'")


def _clauses(text: str) -> Iterator[tuple[str, str | None]]:
    """Each clause, with the reason why it states nothing if there is one."""
    statements = (
        re.sub(r"^wh(?:ich|ere) ", "", it.statement) for it in split_clauses(text, _JOINTS)
    )
    for clause in filter(_normal, statements):
        reason = _reason(clause)
        parts = _WEAK_BREAK.split(clause)
        # A comma may only divide a list, so a part counts as a fact only if it has a verb.
        if len(parts) == 1 or (reason is None and not all(map(_reason, parts))):
            yield clause, reason
        else:
            for part in parts:
                yield part, _reason(part) or (None if english.has_verb(part) else reason)


def _asserts(question: str) -> bool:
    return question.isdigit() or bool(
        _LEADING_QUESTION.match(question) or _TAG_QUESTION.search(question)
    )


@lru_cache(maxsize=256)
def _reason(clause: str) -> str | None:
    clause = _normal(_QUOTATION.sub("so-and-so", clause))
    if declines(clause):
        return REFUSAL
    if _COURTESY.fullmatch(clause):
        return GREETING
    if _CAVEAT.fullmatch(clause):
        return CAVEAT
    if _OPINION.fullmatch(clause):
        return OPINION
    if _PLAN.fullmatch(clause) and not _SMUGGLED.search(clause):
        return PLAN
    return LEAD_IN if _FRAME.fullmatch(clause) else None
