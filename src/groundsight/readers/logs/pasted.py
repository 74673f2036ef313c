"""Finds the passages that a program pasted into a prompt, and the question beside them."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.readers.logs.values import Fields

_WORDS = r"(?:source|doc(?:ument)?|passage|chunk|context|excerpt|snippet|reference)"
_ITEM = lazy_regex(
    rf"<({_WORDS}|search_result|result)((?:\s[^<>]{{0,500}})?)>((?:(?!<\1[\s>]).)*?)</\1>",
    re.I | re.S,
)
_WRAPPER = lazy_regex(rf"</?(?:{_WORDS}s|search_results|results|context)>", re.I)
_ATTRIBUTE = lazy_regex(r"""(\w{1,20})=["']([^"']*)["']""")
_CHILD = lazy_regex(r"<(source|title|document_content|content)>([^<]*+)</\1>", re.I)
_LABEL = lazy_regex(
    rf"^[ \t]*(?:\[(?:{_WORDS} )?(?P<marker>\d{{1,3}}|{_WORDS}[_-]?\w{{1,40}})\]:?"
    rf"|{_WORDS} ?\[?(?P<number>\d{{1,3}})\]?:"
    r"|(?P<file>[\w][\w .()/-]{0,100}\.(?:pdf|md|txt|html?|docx|pptx)(?:#page=\d+)?):)\s*",
    re.I | re.M,
)
_HEADING = lazy_regex(
    rf"(?:^[#* \t]*|(?<=\. ))(?:(?:retrieved|relevant|provided) )?(?:{_WORDS}s|context"
    r"|search results)\**[ \t]*:\**\s*|^#+ (?:context|sources|documents)[ \t]*\n"
    r"|\b(?:following|below)\b[^\n]{0,80}\bcontext\b[^\n]{0,200}(?::|\n-{3,})[ \t]*\n"
    r"|\bcontext\b[^\n]{0,40}\bbelow[.:]\s*\n-{3,}\n"
    r"|\bpieces of (?:retrieved )?context\b[^\n]{0,300}\n\n",
    re.I | re.M,
)
_NAMED = lazy_regex(rf"\b{_WORDS}s?\b", re.I)
_METADATA = lazy_regex(r"(?:(?:[a-z]++_[a-z_]++|source|page|url|title): .*+\n?)++")
_QUESTION = lazy_regex(r"^[#* \t]*(?:user )?(?:question|query)\**[ \t]*:\**\s*", re.I | re.M)
_CUE = lazy_regex(r"^[#* \t]*(?:helpful )?answer\**:\**\s*\Z", re.I | re.M)
_CLOSING = lazy_regex(r"\n-{3,}\s*\n(?=Given |Using |Based on |\Z)")
_PARAGRAPHS = lazy_regex(r"\n[ \t]*\n|\n-{3,}\n")


def split_prompt(prompt: str) -> tuple[str, list[Fields]]:
    """What is left of the prompt, or the question alone where it is labelled; and the passages."""
    rest, found = _tagged(prompt)
    if not found:
        rest, found = _under_a_heading(_CUE.sub("", prompt))
    if not found:
        return prompt, []
    return _CUE.sub("", _QUESTION.split(rest)[-1]).strip(), found


def labelled(text: str) -> list[Fields]:
    """The passages of `[1] … [2] …` or `a.pdf: … b.pdf: …`; else the text as one."""
    labels = list(_LABEL.finditer(text))
    if not labels or text[: labels[0].start()].strip():
        return [{"text": text}]
    # A passage may itself hold a line that looks like a label of another kind.
    labels = [label for label in labels if label.lastgroup == labels[0].lastgroup]
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return [
        {
            "text": text[label.end() : end].strip(),
            "marker": label["marker"] or label["number"],
            "source": label["file"],
        }
        for label, end in zip(labels, ends, strict=True)
    ]


def _tagged(prompt: str) -> tuple[str, list[Fields]]:
    found: list[Fields] = []
    for item in _ITEM.finditer(prompt):
        about = dict(_ATTRIBUTE.findall(item[2]))
        about |= {name.lower(): text.strip() for name, text in _CHILD.findall(item[3])}
        body = about.get("document_content") or about.get("content") or _CHILD.sub("", item[3])
        if item[1].lower() == "context" and not item[2]:
            found += _tagged(item[3])[1] or _paragraphs(body)
        elif body.strip():
            names = {"title": about.get("title"), "source": about.get("source", about.get("name"))}
            marker = about.get("id", about.get("index"))
            found.append({"text": body.strip(), "marker": marker, **names})
    return _WRAPPER.sub("", _ITEM.sub("", prompt)), found


def _under_a_heading(prompt: str) -> tuple[str, list[Fields]]:
    label, headings = _LABEL.search(prompt), list(_HEADING.finditer(prompt))
    if label and (not headings or not prompt[headings[0].end() : label.start()].strip()):
        opening, start = headings[0].start() if headings else label.start(), label.start()
        if not headings and prompt[:start].rstrip().endswith("?") and not _NAMED.search(prompt):
            return prompt, []  # the options of a question
    elif headings:
        # Instructions may speak of the context before the question, and give it after.
        heading = next((it for it in headings if not _QUESTION.match(prompt, it.end())), None)
        opening, start = heading.span() if heading else (0, len(prompt))
    else:
        return prompt, []
    ends = (pattern.search(prompt, start) for pattern in (_CLOSING, _QUESTION))
    end = min((found.start() for found in ends if found), default=len(prompt))
    body, after = prompt[start:end].rstrip(), prompt[end:]
    if not after and body.endswith("?"):  # a question with no label is the last line
        body, _, after = body.rpartition("\n")
    rest = after if _QUESTION.search(after) or after.endswith("?") else prompt[:opening] + after
    return rest, _paragraphs(body)


def _paragraphs(text: str) -> list[Fields]:
    if _LABEL.match(text := text.strip()):
        return labelled(text)
    found: list[Fields] = []
    is_headed = False
    for part in filter(None, map(str.strip, _PARAGRAPHS.split(text))):
        found.append({"text": f"{found.pop()['text']}\n{part}" if is_headed else part})
        # LlamaIndex puts a passage's metadata above it.
        is_headed = not is_headed and _METADATA.fullmatch(part) is not None
    return found
