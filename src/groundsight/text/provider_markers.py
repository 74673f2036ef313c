"""The citation markers that one provider or tool has made its own."""

import re

from groundsight.text.sources import Named, Sources

PROVIDER_MARKER = (
    # OpenAI's file search, and the references that ChatGPT leaves in copied text.
    r"【\d{1,4}:(?P<result>\d{1,4})†(?P<searched>[^【】\n]{0,200}+)】"
    r"|\ue200?(?:file)?cite(?P<turns>(?:\ue202?turn\d+[a-z]+\d+|\ue202?L\d+-L\d+)++)\ue201?"
    r"|(?:&#8203;)?(?::contentReference)?\[oaicite:(?P<oaicite>\d{1,4})\](?:\{index=\d+\})?"
    # Anthropic's tags, which go round the cited words.
    r"|(?P<cite_end></cite>)"
    r"|##(?P<ragflow>\d{1,4})\$\$"
    r"|\[Data: (?P<graphrag>[A-Za-z][^\[\]\n]{1,500}+)\]"
)
PROVIDER_HINT = r"cite\ue202?turn|</cite>|##\d"
SILENT_MARKUP = (
    r"\[cite_(?:start|end)\]|\[span_\d+\]\((?:start|end)_span\)|<cite index=[^<>]{0,200}+>"
    r"|[\ue203\ue204\ue206]"
)
"""What only shows where a cited passage begins or ends."""

_TURN = re.compile(r"turn\d+[a-z]+(\d{1,4})")
_CITE_TAG = re.compile(r"<cite index=[\"']?([\d:, -]+)[^<>]*>(?!.*<cite )", re.S)
_TABLE = re.compile(r"([A-Za-z][A-Za-z ]*?) ?\(([^()]*)\)")


def read_provider_marker(match: re.Match[str], sources: Sources) -> Named | None:
    """What a match of `PROVIDER_MARKER` names, or None if it is another kind of marker."""
    if match["result"]:
        return sources.search_result(match[0], int(match["result"]), match["searched"])
    if match["turns"]:
        turns = _TURN.finditer(match["turns"])
        return Named.joined(sources.from_zero(turn[0], int(turn[1])) for turn in turns)
    if number := match["ragflow"] or match["oaicite"]:
        return sources.from_zero(match[0], int(number))
    if match["cite_end"]:
        opening = _CITE_TAG.search(match.string, max(0, match.start() - 2_000), match.start())
        documents = re.findall(r"(?:^|,) ?(\d{1,4})", opening[1]) if opening else ()
        return Named.joined(sources.from_zero(f"[{it}]", int(it)) for it in documents)
    return _graph_records(match["graphrag"], sources) if match["graphrag"] else None


def _graph_records(content: str, sources: Sources) -> Named:
    """GraphRAG cites rows of several tables by their ids, which are no ranks."""
    found = []
    for table, rows in _TABLE.findall(content):
        for row in re.findall(r"\d+", rows):
            names = [f"{table} {row}", f"{table.removesuffix('s')} {row}"]
            names += [row] if table.lower() in ("sources", "reports") else []
            positions = [at for name in names if (at := sources.by_name(name)) is not None]
            found += (positions or sources.titled(names[0]))[:1]
    return Named(tuple(found)) if found else Named(dangling=(f"[Data: {content[:80]}]",))
