"""Replies as the cache keeps them."""

import re
from dataclasses import asdict
from typing import Any

from groundsight.models.messages import Ending, Reply

_ENDS_WHOLE = re.compile(
    r"(?:[.!?。！？]\W*|[}\]]|```)\Z|\A(?!(?:the|an|it|this|there|i)\Z)\S{1,20}\Z", re.I
)


def storable(reply: Reply) -> dict[str, Any]:
    stored = asdict(reply)
    if not reply.window_full:  # so that the first release, on the same cache, can read it
        del stored["window_full"]
    return stored


def restore(stored: dict[str, Any]) -> Reply:
    typed: dict[str, Any] = {
        "ending": Ending(stored["ending"]),
        "picture_sizes": tuple(map(tuple, stored["picture_sizes"])),
        "dropped": tuple(stored["dropped"]),
    }
    return Reply(**stored | typed)


def is_sound(identity: dict[str, Any], stored: dict[str, Any]) -> bool:
    """The first release stored as complete what an OpenAI-compatible server had broken off.

    It kept no finish reason, so such a reply is trusted only if it reads as whole.
    """
    reply, provider = restore(stored), identity["name"].partition(":")[0]
    is_openai = identity.get("endpoint") == "https://api.openai.com/v1"
    if provider not in ("http", "openai") or is_openai or reply.ending is not Ending.COMPLETE:
        return True
    return bool(_ENDS_WHOLE.search(reply.text[-200:]))
