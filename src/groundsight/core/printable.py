"""Keeps users' text from acting on a terminal."""

import re

# Control codes, lone surrogates, and the marks that reverse the direction of what follows.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _ACTIVE.sub("\ufffd", text)
