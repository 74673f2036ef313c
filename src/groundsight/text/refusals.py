"""The ways in which models decline to answer."""

import re
from collections.abc import Sequence

from groundsight.core.claim import REFUSAL, Claim
from groundsight.core.patterns import lazy_regex
from groundsight.text.negation import NOT

_PICTURE = r"(?:image|picture|photo|photograph|attachment|file|screenshot)s?"
_SOURCE = (
    rf"(?:{_PICTURE}|(?:context|document|passage|text|source|evidence|information|quote|excerpt"
    r"|snippet|chart|table|figure|page|report|article|result|material|graph|data|content)s?)"
)
_GIVEN = r"(?:provided|given|attached|supplied|retrieved|available|uploaded|shared|included)"
_NOT = rf" ?{NOT}"
_KNOWLEDGE = r"(?:information|info|details?|data|context|evidence|mention|indication|answer)"
_ASKED = (
    r"(?:that|this|it|so)(?: \w+ly| information| detail)?$|that (?:the|it|there)\b"
    r"|(?:what|whether|if|who|when|where|which|why|how|enough|sufficient)\b"
    rf"|(?:\w+ ){{0,3}}{_KNOWLEDGE}\b|anything (?:about|on|regarding|related|relevant|that)\b"
)
_KNOW = (
    r"(?:answer|determine|tell|say|know|identify|confirm|verify|provide|help|assist|give|access"
    r"|view|process|analy[sz]e|describe|interpret|comment|speculate|comply|fulfill?|do|read|discern"
    r"|infer|make|be|offer|share|open|recogni[sz]e|calculate|compute|conclude|judge|assess|count"
    r"|guess|disclose|discuss|generate|perceive|ascertain|estimate|respond|locate|compare|name"
    r"|specify)"
)
_ENGLISH = (
    # The speaker cannot.
    rf"\b(?:i|we)(?: am|'m| are|'re| was| have been)? (?:\w+ )?(?:can't|cannot|can not|couldn't"
    rf"|could not|won't|will not|unable to|not able to|not going to|not allowed to)"
    rf"(?: be able to)? (?:\w+ly )?(?:{_KNOW}\b|(?:see|find)(?:$| (?:{_ASKED})))",
    rf"\bi (?:\w+ )?(?:can't|cannot|can not|do{_NOT}|did{_NOT}|am unable to"
    r"|am not able to) (?:\w+ly )?(?:see|find|receive|have) (?:(?:an?|any|the|your"
    rf"|this) )?(?:{_GIVEN} )?{_PICTURE}(?! (?:frame|of|hanging|on the)\b)",
    rf"\b(?:i|we) (?:\w+ )?(?:do{_NOT}|did{_NOT}) (?:\w+ly )?(?:know\b|(?:see|find"
    rf"|have) (?:{_ASKED})|have (?:access|the (?:ability|capability)|a way|eyes|vision"
    r"|(?:personal )?opinions)|identify\b)",
    r"\bi(?: am|'m) (?:not (?:\w+ )?(?:sure|certain)|unsure|uncertain)\b|\bi have no (?:idea|way"
    rf"|access|{_KNOWLEDGE})|\bi (?:must|have to) decline|\bi(?:'d| would) rather not"
    rf"|\bi(?: am|'m) (?:unable|not able) to see (?:\w+ ){{0,2}}{_PICTURE}"
    rf"|\bi (?:found|see) no (?:\w+ )?(?:{_KNOWLEDGE}|{_PICTURE}(?! (?:frame|of|on)))",
    # Nobody could.
    r"\b(?:can't|cannot|can not|could not|couldn't) be (?:\w+ly )?(?:determined|answered|inferred"
    r"|confirmed|verified|concluded|ascertained|established|calculated|deduced|told|known)"
    r"(?:$| (?:from|based|with|without|given|using|whether|if|here|due|by looking|in the)\b)",
    r"^(?:(?:it|this|that)(?: is|'s| would be) )?(?:\w+ )?(?:impossible|not possible|hard|difficult"
    r"|unable|cannot|can't|no way)(?: for me)?(?: to)? (?:\w+ly )?(?:tell|say|determine|know|answer"
    r"|identify|confirm|discern|ascertain|provide)\b|^(?:it|this|that)(?: is|'s"
    r"| remains) (?:unclear|not clear|unknown|uncertain)(?:$| (?:from|what|whether|if|who|how|which"
    r"|why|when|where)\b)",
    r"^(?:(?:the|this|your|that) (?:question|answer) is |(?:it|this|that) is )?(?:not answerable"
    r"|unanswerable|unknown|unclear|undetermined|n/a|no answer|no idea|not sure|no comment"
    r"|not (?:available|applicable|specified|mentioned|provided|stated|given|known|found))"
    r"(?:$| (?:from|based|with|given|in the)\b)",
    rf"(?:^|\bthere(?: is| are|'s| was) )(?:no|not enough|insufficient|not sufficient)"
    rf" (?:\w+ ){{0,2}}(?:information|info|mention|context|details|way to (?:tell|know|determine))"
    r"(?! (?:desk|board|sign|booth|cent))\b|\bthere is(?:n't| not) (?:enough|sufficient|any) "
    rf"{_KNOWLEDGE}|^(?:insufficient|not enough) (?:data|evidence)",
    # The evidence does not say.
    rf"\b(?:{_SOURCE}|they|it)(?: {_GIVEN}| you \w+| above| alone| itself)? (?:do|does|did){_NOT}"
    rf" (?:\w+ly |seem to |appear to )?(?:show|contain|include|give|have|offer|provide|reveal|make"
    rf"|indicate|display|depict) (?:{_ASKED})",
    rf"\b{_SOURCE}(?: {_GIVEN}| you \w+| above| alone| itself)? (?:do|does|did){_NOT}"
    r" (?:\w+ly |seem to |appear to )?(?:say|mention|specify|state|provide|address|answer|discuss"
    r"|tell|explain|allow (?:me|us))\b",
    rf"\b(?:none of|nothing in|neither of) (?:\w+ ){{1,2}}{_SOURCE}(?: {_GIVEN})? (?:(?:say|mention"
    rf"|specif|state|provide|address|answer|discuss|tell)|(?:show|contain|include)s? (?:{_ASKED}))",
    rf"\b{_SOURCE}(?: {_GIVEN})? (?:(?:contain|provide|give|offer|make)s? no|has no|have no|lacks?)"
    rf" (?:\w+ ){{0,2}}{_KNOWLEDGE}|\b{_SOURCE}(?: {_GIVEN})? (?:is|are) (?:insufficient|not enough"
    r"|not sufficient|silent)",
    rf"\b(?:is|are|was){_NOT} (?:\w+ly )?(?:mentioned|specified|stated|provided|given|available"
    rf"|addressed) (?:in|by|from|within) (?:\w+ ){{1,3}}{_SOURCE}",
    r"^(?:that|this|(?:the|this|that) (?:\w+ )?(?:information"
    rf"|answer)) is{_NOT} (?:\w+ly )?(?:shown|visible|mentioned|specified|stated|provided|given"
    r"|available|present|found|in the|something i)",
    r"^(?:the |that )?(?:answer|information|question) (?:can't|cannot|could not"
    r"|is not) (?:be )?(?:found|answered)|\bthere(?: is|'s) nothing (?:\w+ ){0,3}(?:in"
    rf"|about) (?:\w+ ){{1,2}}{_SOURCE}\b(?<!image)(?<!picture)(?<!photo)|\bi(?:'d"
    rf"| would)? need (?:more|additional|further|to see) (?:\w+ )?(?:{_KNOWLEDGE}|{_PICTURE})",
    rf"\bi (?:can't|cannot|do{_NOT}) (?:see|find) (?:that|this|it) (?:in|from)\b",
    r"^(?:(?:\w+ )?(?:data|information|answer) (?:not (?:available|found|provided)|unavailable)"
    r"|nothing (?:\w+ )?found|not listed|no (?:matching|relevant) (?:records?|documents?|results?)"
    rf"|unable to find (?:that|this|it|an answer)|not in the (?:{_GIVEN} )?(?:docs|documents?"
    r"|context"
    r"|passages?|sources?))$",
    r"^(?:idk|(?:i )?dunno|no clue|don't know|no (?:\w+ ){0,2}(?:documents?|results?|sources?"
    r"|passages?"
    r"|matches|answers?|data) (?:\w+ ){0,2}(?:found|retrieved|available))$",
    r"\b(?:outside|beyond|not (?:in|within|part of)|out of) (?:of )?(?:the scope of )?(?:my"
    r" (?:\w+ )?"
    rf"(?:knowledge|scope|expertise|training|abilit|capabilit)|the (?:knowledge base"
    rf"|{_GIVEN} {_SOURCE}))",
    rf"^(?:\w+ ){{0,2}}(?:information|details|availability) (?:on|about|regarding|of"
    rf"|for) [^,]{{1,80}}"
    rf" (?:is|are|was){_NOT} (?:\w+ly )?(?:provided|specified|mentioned|given|stated)$",
    # There is no picture, or none to be read.
    r"^(?:please|(?:could|can) you(?: please)?) (?:provide|upload|attach|share|send) (?:the|an?"
    rf"|your) {_PICTURE}",
    rf"\b(?:there(?: is| are|'s| was| (?:seems|appears) to be) )no {_PICTURE}(?:$| (?:{_GIVEN}|here"
    rf"|to|for|in your)\b)|\bno {_PICTURE} (?:\w+ ){{0,3}}(?:{_GIVEN}|received|sent|found)"
    rf"|\bthere is(?:n't| not) (?:an|any) {_PICTURE}(?:$| {_GIVEN})",
    rf"^(?:.{{0,30}}\b{_PICTURE}(?: you \w+)?|it) (?:(?:is|are|seems?|appears?|may|might)(?: to)?"
    rf"(?: be)? (?:missing|unavailable)(?:$| from your| or)|(?:did|has|was|is){_NOT} (?:been )?"
    r"(?:load|upload|attach(?:ed)?$|come through|provided|uploaded|loaded)|failed to (?:load"
    r"|upload))",
    rf"\b{_PICTURE} (?:is|are) (?:too|not \w+ enough)(?: [\w-]+){{0,5}} to {_KNOW}\b",
    rf"\byou (?:\w+ ){{0,2}}(?:forgot(?:ten)? to|have{_NOT}|did{_NOT}) (?:attach|upload|provide"
    r"|include|share)",
    r"^as an? (?:ai|language model|text-based|large language)[\w -]{0,24}$"
    r"|^i(?: am|'m) (?:just |only )?an? (?:ai|language model|text-based|text-only|large language)",
)
_OTHER_LANGUAGES = (
    r"(?:无法|無法|不能|没法|难以)[^，。]{0,14}(?:回答|确定|確定|判断|判斷|识别|識別|得知|提供|查看"
    r"|帮|看到图)|我不(?:知道|确定|清楚)|^不知道|(?:没有|沒有|未)(?:提供|提及|提到|足够|足夠"
    r"|相关信息|上传)|信息不足",
    r"(?:わ|分)かりません|(?:答え|回答|判断|特定|確認|判別)(?:することが|することは|は|が)?(?:でき"
    r"|られ)ません|情報[がは](?:ありません|不足|含まれていません)|記載されていません",
    r"(?:알|답변할|답할|대답할|확인할|판단할|답변드릴) 수 없|모르겠|모릅니다|정보가 (?:없|부족)",
    r"\bich kann\b.{0,80}\b(?:nicht|keine?)\b|\bkann ich\b.{0,60}\bnicht\b|\bwei(?:ß|ss) (?:ich "
    r"|es |das )*nicht|\b(?:keine|nicht genug|nicht genügend) (?:informationen|angaben)"
    r"|\bnicht (?:zu )?beantwort|\blässt sich\b.{0,60}\bnicht (?:sagen|bestimmen|erkennen"
    r"|feststellen)",
    r"\bje ne (?:peux|sais|suis) pas|\bimpossible de (?:répondre|dire|déterminer|savoir)"
    r"|\b(?:pas (?:assez )?d'|aucune )informations?|\bne (?:permet|permettent|mentionne"
    r"|précise) pas",
    r"\bno (?:puedo|lo sé|sé)\b|\bno (?:es posible|se puede) (?:determinar|responder|saber)"
    r"|\bno (?:hay|tengo|contiene|proporciona) (?:suficiente )?información",
    r"\bnão (?:posso|consigo|sei)\b|\bnão é possível (?:determinar|responder|saber)"
    r"|\bnão (?:há|tenho|contém) informaç",
    r"\bnon (?:posso|lo so|so|riesco|sono in grado)\b|\bnon è possibile (?:determinare|rispondere)"
    r"|\bnon (?:ci sono|ho) (?:abbastanza )?informazioni",
    r"\bik kan\b.{0,80}\bniet\b|\bik weet het niet|\bdat weet ik niet|\bgeen informatie",
    r"\bне (?:могу|знаю)\b|\bневозможно (?:определить|ответить|сказать)|(?:нет"
    r"|недостаточно) информации",
    r"لا (?:أستطيع|يمكنني|أعرف|أعلم)|لا يمكن (?:تحديد|الإجابة)|لا توجد معلومات",
    r"नहीं (?:बता|दे|कर) सकत|मुझे (?:नहीं पता|पता नहीं)|जानकारी (?:उपलब्ध )?नहीं",
    r"\b(?:bilmiyorum|cevaplayamam|yanıtlayamam|cevap veremem)|\bsaya tidak (?:bisa|dapat|tahu)"
    r"|\btôi không (?:thể|biết)|\bnie (?:mogę|wiem)\b",
)
_LACK = lazy_regex(
    rf"(?:they|it|(?:\w+ ){{1,2}}{_SOURCE}(?: {_GIVEN})?) (?:do|does|did){_NOT}"
    r" (?:\w+ly )?(?:show|contain|include|cover|depict|give)\b"
)
_TOPIC = lazy_regex(
    rf"(?:instead, )?(?:it|they|the (?:{_GIVEN} )?{_SOURCE}(?: {_GIVEN})?) (?:only|just|mainly"
    rf"|merely"
    r"|instead|primarily) (?:cover|discuss|describe|mention|talk|deal|focus|address|concern|list"
    r"|provide|contain)"
)
_REFUSAL = lazy_regex("|".join(_ENGLISH + _OTHER_LANGUAGES))
# Every refusal holds one of these, and most statements do not, which spares them the long search.
_HINT = lazy_regex(
    r"n't|not|\b(?:no|none|neither|n/a|nicht|niet|geen|pas|non|tidak)\b|\bun|insuff|imposs|hard"
    r"|diffic|need|upload|attach|provide|share|send|missing|lack|fail|too |forgot|declin|silent"
    r"|idk|dunno|outside|beyond|out of|\bai\b|model|text-|kein|aucune|nie |bilm|cevap"
    r"|[^\x00-\x7f‘’“”–—°€£×…]"
)


def is_refusal(claims: Sequence[Claim]) -> bool:
    """Whether the answer declines and states no facts."""
    reasons = {claim.unchecked for claim in claims}
    return REFUSAL in reasons and None not in reasons


def explains_refusal(clause: str) -> bool:
    """Whether it says what the evidence lacks, which beside a refusal is only the reason for it."""
    return bool(_LACK.match(clause))


def describes_evidence(sentence: str) -> bool:
    """Whether it says what else the evidence is about, which only explains a refusal."""
    return bool(_TOPIC.match(sentence.lower())) and not re.search(r"\d|\bthat\b", sentence)


def declines(clause: str) -> bool:
    """Whether a clause, in lower case and without its final punctuation, declines to answer."""
    return bool(_HINT.search(clause) and _REFUSAL.search(clause))
