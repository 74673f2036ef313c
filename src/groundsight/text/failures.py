"""The texts that tools write in place of an answer when the call to the model has failed."""

import re

_FAILURE = re.compile(
    r"failed to obtain answer via api\b.*|empty response|\[?(?:api )?(?:error|failed|timeout)\]"
    r"|\$error\$|<error>|\[error[:\]].*|\*\*error\*\*:.*|no response(?: generated| received"
    r"| from \w+)?"
    r"|agent stopped due to (?:iteration limit or time limit|max iterations)"
    r"|sorry, need more steps to process this request|traceback \(most recent call last\):.*"
    r"|(?:error: )?error code: [45]\d\d - .*|(?:error: )?(?:request timed out|connection error"
    r"|internal server error|rate limit (?:exceeded|reached)|(?:api|llm) (?:call |request )?"
    r"(?:error|failed))(?:: .*)?|error (?:generating|getting|calling|during) (?:\w+ ){0,2}"
    r"(?:response|answer|model|api|generation|inference)(?:: .*)?"
    r"|(?:\w+\.)*(?:api\w*|ratelimit|badrequest|authentication|internalserver|timeout)error: .*",
    re.I | re.S,
)


def is_failure_text(answer: str) -> bool:
    """Whether the whole of `answer` is such a text."""
    return bool(_FAILURE.fullmatch(answer.strip()[:2_000].rstrip(".")))
