"""Tells what a model said from what it thought, and from its chat template's control tokens."""

import re

from groundsight.core.claim import Span
from groundsight.core.patterns import lazy_regex

_NAME = (
    r"(?:(?!end_|no_)[a-z]{1,12}[:_])?"
    r"(?:think|thinking|thoughts?|reason(?:ing)?|scratch_?pad|reflection"
    r"|(?:thought|thinking|reasoning)[_-](?:process|content|trace)|(?:inner|internal)[_-]?monologue"
    r"|chain[_-]of[_-]thought|cot|deliberation|antthinking|think_fast|tool_call|tool_response)"
)
_WORKING = (
    "analysis|plan|planning|rationale|internal|monologue|brainstorm|scratch|sketchpad|quotes"
    "|relevant_quotes|search|information"
)
"""Tags that hold thinking only if something is said after them. Otherwise they hold the answer."""
_OPENING = (
    rf"<{_NAME}(?: [a-z]+=[^<>\n]{{0,200}}+)? ?>|◁think▷|\[THINK(?:ING)?\]|<\|{_NAME}\|>"
    r"|\A\s*+(?:&lt;think(?:ing)?&gt;|\[(?:thought|reasoning)\](?=[\s\S]*?\[/(?:thought|reasoning)\]))"
    r"|<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>|<unused94>(?:thought)?"
    r"|<\|channel\|>analysis<\|message\|>|<\|channel>thought|<\|im_start\|>think\b"
    r"|<details type=[\"']reasoning[^<>]{0,200}+>"
    # Words open the thinking only where the words that close it follow.
    r"|\A(?:analysis(?=[\s\S]*?assistantfinal)|Thinking\.\.\.(?=[\s\S]*?\.\.\.done thinking)"
    r"|Here is my thought process:(?=[\s\S]*?Here is my response:)"
    r"|Here are my reasoning steps:(?=[\s\S]*?\[BEGIN FINAL RESPONSE\]))"
)
_CLOSING = (
    rf"</{_NAME} ?>|◁/think▷|\[/(?:THINK(?:ING)?|thought|reasoning)\]|<\|/{_NAME}\|>"
    r"|&lt;/think(?:ing)?&gt;"
    r"|<\|(?:end_of_thought|end_thinking|inner_suffix)\|>|<unused95>"
    r"|<\|channel\|>final<\|message\|>|<channel\|>|\[BEGIN FINAL RESPONSE\]"
    r"|\.\.\.done thinking\.|<\|im_start\|>answer\b"
)
# These have other uses, so they close only what was opened.
_WEAK_CLOSING = r"</details>|Here is my response:|assistantfinal"
THINKING_TAG = rf"(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})"
INLINE_TOKEN = (
    r"<\|/ref\|><\|det\|>[^<>]{0,500}+<\|/det\|>"
    r"|<\|object_ref_end\|><\|box_start\|>[^<>]{0,500}+<\|box_end\|>"
    r"|<\|(?:(?:begin|end)_of_box|/?(?:ref|det)|(?:object_ref|box)_(?:start|end))\|>"
)
"""Control tokens that mark words within a sentence, with the coordinates of what they name."""
CONTROL_TOKEN = (
    r"(?:<\|(?:im_start|start|start_header_id)\|>|<start_of_turn>)(?:assistant|model)\b"
    r"|<[|｜][\w▁/]{1,30}[|｜]>|<(?:/s|[be]os|pad|unk|(?:start|end)_of_(?:turn|utterance)"
    r"|seed:eos|turn\|)>|\A\s*+<s>|\[/INST\]|\[\|endofturn\|\]"
    r"|\[(?:EOS|PAD|END FINAL RESPONSE)\]|<(?:eop|eos_token|end_of_sentence|extra_id_\d{1,3})>"
    rf"|(?<!`)</?(?:response|output|solution|result|final|reply|statement|{_WORKING})>"
    r"|(?<=</s>)<s>|\[SEP\]\s*+\Z|\[e~\[|\Aassistant(?=\n)|\A(?-i:ASSISTANT):"
)
_TITLE = r"(?:(?:my |internal )?(?:thinking|thought)(?: process)?|thoughts|internal reasoning)"
_ANSWER_TITLE = r"[#* ]*+(?:final )?(?:answer|response)(?:\*\*)?(?::|[ \r]*+$)"
_SECTION = lazy_regex(
    # Under a title of its own, up to the answer's title.
    rf"\s*+(?:[#* ]*+{_TITLE}[:* \r]*+$|\*\*thinking:?\*\*|thinking:).*?(?=^{_ANSWER_TITLE})"
    # As chat programs show it: folded, quoted or fenced.
    r"|\s*+<details[^<>]*+>\s*+<summary>\W*+(?:<\w+>)?(?:think|thought|reasoning).*?</details>"
    r"|\s*+(?:> )?[*_]*+thinking(?:\.\.\.|…)[*_]*+(?:\s*+^>[^\n]*+)++"
    r"|\s*+```(?:think|thinking|thoughts?|reasoning)\s.*?^```"
    # An agent's steps, and the draft before Cohere's cited answer.
    r"|\s*+(?>thought:.*?^action:).*?(?=^final answer:)"
    r"|\s*+relevant documents:.*?^grounded answer:",
    re.I | re.M | re.S,
)
"""Thinking that opens a reply, and has no tags."""
# A tag in backticks is being talked about, and not used.
_TAG = lazy_regex(
    r"(?=[`<◁\[&]|\.\.|here|assistantf|\A)(?:"  # which saves trying them all at every letter
    rf"`[^`\n]{{1,30}}`|{THINKING_TAG}|(?P<weak>{_WEAK_CLOSING})"
    rf"|<(?P<working>{_WORKING})>(?:(?!</?(?P=working)>)[\s\S])*+</(?P=working)>)",
    re.I,
)
_EDGES = lazy_regex(rf"{THINKING_TAG}|(?:{_WEAK_CLOSING})\Z", re.I)
_CONTROL = lazy_regex(CONTROL_TOKEN, re.I)
_ANSWER_TAG = lazy_regex(r"<(answer|final_answer|conclusion)>", re.I)
_DATA = lazy_regex(r"\s*+(?:\{|\[\s*+[{\"]|```)")


def find_thinking(reply: str) -> list[Span]:
    """Each stretch of thinking, with its tags. One that was cut off runs to the end."""
    section = _SECTION.match(reply)
    spans = [section.span()] if section else []
    start, depth, last_word = 0, 0, 0
    for tag in _TAG.finditer(reply, section.end() if section else 0):
        if tag["working"]:
            last_word = last_word or _last_word(reply)
            if not depth and tag.end() < last_word:
                spans.append(tag.span())
        elif tag["opening"]:
            start = start if depth else tag.start()
            depth += 1
        elif depth and (tag["closing"] or (tag["weak"] and _opens_weakly(reply, start))):
            depth -= 1
            spans[len(spans) - _reopens(spans, start) :] = [(start, tag.end())]
        elif tag["closing"] and (spans or not _DATA.match(reply)):
            # Some chat templates write the opening tag themselves, so the reply lacks it.
            spans.append((spans[-1][1] if spans else 0, tag.end()))
    if depth and not _reopens(spans, start):
        answer = _ANSWER_TAG.search(reply, start)
        spans.append((start, answer.start() if answer else len(reply)))
    return spans


def split_thinking(reply: str, *, leading_only: bool = False) -> tuple[str, str]:
    """What `reply` says and what it thinks, each without tags.

    With `leading_only`, thinking counts only where it opens the reply, and the rest is untouched.
    """
    said, thought, position = [], [], 0
    for start, end in find_thinking(reply):
        if leading_only and without_control_tokens(reply[position:start]).strip():
            break
        said.append(reply[position:start])
        thought.append(without_control_tokens(_EDGES.sub("", reply[start:end])))
        position = end
    rest = reply[position:]
    spoken = rest if leading_only else without_control_tokens("\n".join([*said, rest]))
    return spoken.strip(), "\n".join(filter(None, map(str.strip, thought)))


def spoken_part(reply: str) -> str:
    """What `reply` answers: its last `<answer>`, else all but thinking and control tokens."""
    said = split_thinking(reply)[0]
    if tags := list(_ANSWER_TAG.finditer(said)):
        return re.split(f"(?i)</{tags[-1][1]}>", said[tags[-1].end() :])[0].strip()
    return said


def without_control_tokens(text: str) -> str:
    return _CONTROL.sub("", text)


def _last_word(reply: str) -> int:
    """Where it ends, past which there are only control tokens. Never 0."""
    return len(_CONTROL.sub(lambda token: " " * len(token[0]), reply).rstrip()) or 1


def _opens_weakly(reply: str, start: int) -> bool:
    return reply[start].isalpha() or reply.startswith("<details", start)


def _reopens(spans: list[Span], start: int) -> bool:
    """Whether the last span is the one that began at `start`, closed early by a nested tag."""
    return bool(spans) and spans[-1][0] == start
