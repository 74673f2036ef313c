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
    # Cohere's, likewise. Its later models name each result by its tool call too.
    r"|</co: ?(?P<cohere>\d[\d,: \[\]]{0,200}+)>"
    r"|\[REF\](?P<mistral>[^\[\]\n]{1,100}+)\[/REF\]"
    r"|<grok:render [^<>]{0,200}+>\s*+<argument name=.citation_id.>(?P<grok>\d{1,4})</argument>"
    r"\s*+</grok:render>"
    r"|##(?P<ragflow>\d{1,4})(?:\$\$|@@)"
    r"|(?P<graphrag>\[[Dd]ata: ?[A-Za-z][^\[\]\n]{1,500}+\]"
    r"|\(Data: (?:[A-Za-z ]{1,40}+\(\d[^()\n]{0,200}+\)[;, ]*+)++\))"
)
PROVIDER_HINT = r"cite(?:\ue202|turn)|</cite>|</co:|<grok:|##\d"
SILENT_MARKUP = (
    r"\[cite_(?:start|end)\]|\[span_\d+\]\((?:start|end)_span\)|<cite \w+=[^<>]{0,200}+>"
    r"|<co(?:: ?[\d, ]{1,200}+)?>|</co>|[\ue203\ue204\ue206]"
)
"""What only shows where a cited passage begins or ends."""

_TURN = lazy_regex(r"turn\d+[a-z]+(\d{1,4})")
_LINES = lazy_regex(r"L\d+(?:-L\d+)?")
_CITE_TAG = lazy_regex(r"<cite (?P<key>\w+)=[\"']?(?P<value>[^\"'<>]+)[^<>]*>")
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
    if number := match["ragflow"] or match["oaicite"] or match["grok"]:
        return sources.from_zero(match[0], int(number))
    if match["cite_end"]:
        return _cited_words(match, sources)
    if match["cohere"]:
        return _cohere(match["cohere"], sources)
    if listed := match["mistral"]:
        return Named.joined(_reference(name.strip(), sources) for name in listed.split(","))
    if match["graphrag"]:
        return _graph_records(match[0][6:-1].strip(), sources)
    return None


def _cited_words(closing: re.Match[str], sources: Sources) -> Named:
    """What the tag that opened them names."""
    before = closing.string[max(0, closing.start() - 2_000) : closing.start()]
    tag = _CITE_TAG.match(before, max(0, before.rfind("<cite ")))
    if not tag or "</cite>" in before[tag.end() :]:
        return Named()
    if tag["key"] == "index":
        return _ranks(re.findall(r"(?:^|,) ?(\d{1,4})", tag["value"]), sources)
    return sources.read(tag["value"]) or sources.linked(tag["value"])


def _cohere(content: str, sources: Sources) -> Named:
    """Only the first call's results can be placed, since `evidence` does not keep the calls."""
    calls = dict(re.findall(r"(\d+): ?\[([\d, ]*)\]", content)) or {"0": content}
    return _ranks(re.findall(r"\d{1,4}", calls.get("0", "")), sources)


def _reference(name: str, sources: Sources) -> Named:
    if name.isdecimal() and len(name) < 5:
        return _ranks([name], sources)
    return sources.read(name) or Named(dangling=(name[:80],))


def _ranks(numbers: list[str], sources: Sources) -> Named:
    return Named.joined(sources.from_zero(f"[{it}]", int(it)) for it in numbers)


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
