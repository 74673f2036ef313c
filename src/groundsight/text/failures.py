"""The texts that tools write in place of an answer when the call to the model has failed."""

import re

from groundsight.core.patterns import lazy_regex

_FAILURE = lazy_regex(
    r"failed to obtain answer via api\b.*|empty response|\[?(?:api )?(?:error|failed|timeout)\]"
    r"|\$error\$|<error>|\[error[:\]].*|\*\*error\*\*:.*|no response(?: generated| received"
    r"| from \w+)?"
    r"|agent stopped due to (?:iteration limit or time limit|max iterations)"
    r"|sorry, need more steps to process this request|traceback \(most recent call last\):.*"
    r"|(?:error: )?error code: [45]\d\d - .*|(?:error: )?(?:request timed out|connection error"
    r"|internal server error|rate limit (?:exceeded|reached)|(?:api|llm) (?:call |request )?"
    r"(?:error|failed))(?:: .*)?|error (?:generating|getting|calling|during) (?:\w+ ){0,2}"
    r"(?:response|answer|model|api|generation|inference)(?:: .*)?"
    r"|(?:api|llm)_error|<no response>|resource_exhausted|(?:error: )?(?:429 too many requests"
    r"|50\d (?:service unavailable|bad gateway|internal server error|gateway time-?out))"
    r"|error code: [45]\d\d|request failed with status(?: code)? [45]\d\d"
    r"|(?:error: )?context length exceeded|error processing (?:\w+ )?(?:request|query)(?:: .*)?"
    r"|failed to (?:generate|get) (?:an? )?(?:response|answer)(?:: .*)?"
    r"|an error occurred while (?:generating|processing) (?:the|an?|your) (?:response|answer"
    r"|request)"
    r"(?:: .*)?|(?:sorry, )?something went wrong[.,] please try again(?: later)?"
    r"|\{\s*[\"']error[\"']:\s*\{\s*[\"'](?:message|code|type)[\"']:.*"
    r"|(?:\w+\.)*(?:connection|api\w*|ratelimit|badrequest|authentication|internalserver"
    r"|timeout)error: .*|\{\s*[\"']error[\"']:\s*[\"'][^\"]*[\"']\s*\}|\[object object\]"
    r"|[\[(<](?:no (?:response|output|answer)|empty(?: response)?|blocked|content filtered)[\])>]"
    r"|(?:⚠️? ?|❌ ?)?error: (?:time-?d? ?out|rate.?limit\w*"
    r"|'\w+' object .*|max(?:imum)? retries .*)"
    r"|(?:http )?error (?:429|50\d)[: -]+(?:too many|internal|bad gateway|service|gateway).*"
    r"|error communicating with \w+(?:: .*)?|(?:request|generation|inference) failed(?:: .*)?"
    r"|(?:(?:api |llm )?(?:call|request) )?failed after \d+ (?:retries|attempts)(?:: .*)?"
    r"|max(?:imum)? (?:turns|iterations|retries)(?: \(\d+\))? (?:exceeded|reached)"
    r"|cuda out of memory\. tried to allocate .*|upstream connect error .*"
    r"|<(?:!doctype )?html>.*<title>50\d [^<]*</title>.*"
    r"|(?:(?:(?:i'm )?sorry|i apologi[sz]e),? (?:but )?)?(?:an error (?:has )?occurred"
    r"|(?:i encountered|there was) an error|the model is (?:currently )?overloaded)"
    r"(?: (?:while )?(?:processing|generating) (?:your|the|an?) \w+)?"
    r"(?:[.,] please try again(?: later)?)?",
    re.I | re.S,
)


def is_failure_text(answer: str) -> bool:
    """Whether the whole of `answer` is such a text."""
    return bool(_FAILURE.fullmatch(answer.strip()[:2_000].rstrip(".")))
