"""The citation markers that one provider or tool has made its own."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text.sources import Named, Sources

PROVIDER_MARKER = (
    # OpenAI's file search, and the references that ChatGPT leaves in copied text.
    r"【\d{1,4}:(?P<result>\d{1,4})†(?P<searched>[^【】\n]{0,200}+)】"
    r"|\ue200(?:file)?cite\ue202(?P<source_ids>[^\ue200\ue201\n]{1,500}+)\ue201"
    r"|(?:\ue200?(?:file)?cite|【)(?P<turns>(?:\ue202?turn\d+[a-z]+\d+|[†\ue202]?L\d+-L\d+)++)"
    r"[】\ue201]?"
    r"|\[oai_citation:\d{1,4}‡(?P<copied>[^\[\]\n]{1,300}+)\]\((?P<address>[^()\s]{1,2000}+)\)"
    r"|(?:&#8203;)?(?::contentReference)?\[oaicite:(?P<oaicite>\d{1,4})\](?:\{index=\d+\})?"
    # Anthropic's tags, which go round the cited words.
    r"|(?P<cite_end></cite>)"
    r"|##(?P<ragflow>\d{1,4})(?:\$\$|@@)"
    r"|(?P<graphrag>\[[Dd]ata: ?[A-Za-z][^\[\]\n]{1,500}+\]"
    r"|\(Data: (?:[A-Za-z ]{1,40}+\(\d[^()\n]{0,200}+\)[;, ]*+)++\))"
)
PROVIDER_HINT = r"cite(?:\ue202|turn)|</cite>|##\d"
SILENT_MARKUP = (
    r"\[cite_(?:start|end)\]|\[span_\d+\]\((?:start|end)_span\)|<cite index=[^<>]{0,200}+>"
    r"|[\ue203\ue204\ue206]"
)
"""What only shows where a cited passage begins or ends."""

_TURN = lazy_regex(r"turn\d+[a-z]+(\d{1,4})")
_LINES = lazy_regex(r"L\d+(?:-L\d+)?")
_CITE_TAG = lazy_regex(r"<cite index=[\"']?([\d:, -]+)[^<>]*>(?!.*<cite )", re.S)
_TABLE = lazy_regex(r"([A-Za-z][A-Za-z ]*?) ?\(([^()]*)\)")


def read_provider_marker(match: re.Match[str], sources: Sources) -> Named | None:
    """What a match of `PROVIDER_MARKER` names, or None if it is another kind of marker."""
    if match["result"]:
        return sources.search_result(match[0], int(match["result"]), match["searched"])
    if match["source_ids"]:
        names = (it for it in match["source_ids"].split("\ue202") if not _LINES.fullmatch(it))
        return Named.joined(_source_id(name, sources) for name in names)
    if match["copied"]:
        linked = sources.linked(match["address"])
        return linked if linked.cited else sources.read(match["copied"]) or linked
    if match["turns"]:
        turns = _TURN.finditer(match["turns"])
        return Named.joined(sources.from_zero(turn[0], int(turn[1])) for turn in turns)
    if number := match["ragflow"] or match["oaicite"]:
        return sources.from_zero(match[0], int(number))
    if match["cite_end"]:
        opening = _CITE_TAG.search(match.string, max(0, match.start() - 2_000), match.start())
        documents = re.findall(r"(?:^|,) ?(\d{1,4})", opening[1]) if opening else ()
        return Named.joined(sources.from_zero(f"[{it}]", int(it)) for it in documents)
    if match["graphrag"]:
        return _graph_records(match[0][6:-1].strip(), sources)
    return None


def _source_id(name: str, sources: Sources) -> Named:
    """OpenAI's own ids end in a rank from 0. A prompt may have set any others."""
    if turn := _TURN.fullmatch(name):
        return sources.from_zero(name, int(turn[1]))
    return sources.read(name) or Named(dangling=(name[:80],))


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
