"""Finds the values of YAML, TOML, XML and CSV in an answer, as `json_values` does those of JSON."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat
from typing import Any

from groundsight.core.claim import Span
from groundsight.core.patterns import lazy_regex
from groundsight.text.fences import fences
from groundsight.text.json_values import DEEPEST, Atom, Container, Value, values_of

_LINE = lazy_regex(r"[^\r\n]+")
_SETTING = lazy_regex(
    r"\s*+(?:(?P<many>\[)?\[(?P<section>[^\[\]]++)\]\]?|(?P<key>[^=#;]++)=(?P<value>.*+))\s*+"
)
_XML = lazy_regex(
    r"<(?P<close>/)?(?P<name>[\w:.-]++)(?P<attributes>[^<>]*+)>|<[?!][^<>]*+>|(?P<text>[^<]++)"
)
_ATTRIBUTE = lazy_regex(r"(?<![\w:.-])(?!xmlns)([\w:.-]++)=(\"[^\"]*+\"|'[^']*+')")


def find_data(answer: str) -> Iterator[tuple[Span, list[Value]]]:
    """Each fence of data, with its values."""
    for fence in fences(answer):
        if read := _READERS.get(fence.language):
            yield fence.span, list(values_of(read(answer, *fence.body)))


def _atom(answer: str, start: int, end: int) -> Atom:
    written = answer[start:end]
    start, written = end - len(written.lstrip()), written.strip()
    if is_quoted := len(written) > 1 and written[0] == written[-1] and written[0] in "\"'":
        start, written = start + 1, written[1:-1]
    is_string = is_quoted or (any(map(str.isalpha, written)) and written.lower() != "null")
    return Atom(" ".join(written.split()), start, start + len(written), is_string)


def _yaml(answer: str, start: int, end: int) -> Container:
    """From the parser's events, in which an alias is not expanded."""
    import yaml

    root = Container(is_list=False)
    stack: list[Container] = [root]
    key: Atom | None = None
    try:
        event: Any
        for event in yaml.parse(answer[start:end], yaml.SafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            elif isinstance(event, yaml.CollectionStartEvent):
                inner = Container(isinstance(event, yaml.SequenceStartEvent))
                stack[-1].members.append((key, inner))
                stack.append(inner)
                key = None
            elif isinstance(event, yaml.NodeEvent):
                assert event.start_mark and event.end_mark  # the parser marks every event
                first = start + event.start_mark.index
                if getattr(event, "style", None) in ("|", ">"):
                    first = max(first, answer.find("\n", first, start + event.end_mark.index))
                atom = _atom(answer, first, start + event.end_mark.index)
                if key or stack[-1].is_list or stack[-1] is root:
                    stack[-1].members.append((key, atom))
                    key = None
                else:
                    key = atom
            if len(stack) > DEEPEST:
                break
        else:
            return root
    except yaml.YAMLError:
        pass
    return _whole_lines(answer, start, end)


def _whole_lines(answer: str, start: int, end: int) -> Container:
    """What cannot be parsed is still said."""
    lines = _LINE.finditer(answer, start, end)
    return Container(False, [(None, _atom(answer, *line.span())) for line in lines])


def _settings(answer: str, start: int, end: int) -> Container:
    root = section = Container(is_list=False)
    for line in _LINE.finditer(answer, start, end):
        found = _SETTING.fullmatch(answer, *line.span())
        if found and found["section"]:
            section = Container(is_list=False)
            member = Container(True, [(None, section)]) if found["many"] else section
            root.members.append((_atom(answer, *found.span("section")), member))
        elif found:
            key, value = (_atom(answer, *found.span(part)) for part in ("key", "value"))
            section.members.append((key, value))
        elif not line[0].lstrip().startswith(("#", ";")):
            section.members.append((None, _atom(answer, *line.span())))
    return root


def _xml(answer: str, start: int, end: int) -> Container:
    stack = [Container(is_list=False)]
    for token in _XML.finditer(answer, start, end):
        if token["text"] and not token["text"].isspace():
            stack[-1].members.append((None, _atom(answer, *token.span())))
        elif token["close"] and len(stack) > 1:
            _list_repeats(stack.pop())
        elif token["name"] and not token["close"] and len(stack) < DEEPEST:
            element = Container(is_list=False)
            for attribute in _ATTRIBUTE.finditer(answer, *token.span("attributes")):
                key, value = (_atom(answer, *attribute.span(part)) for part in (1, 2))
                element.members.append((key, value))
            stack[-1].members.append((_atom(answer, *token.span("name")), element))
            if not token["attributes"].endswith("/"):
                stack.append(element)
    _list_repeats(stack[0])
    return stack[0]


def _list_repeats(element: Container) -> None:
    """An element with only text is a value, and those that share a name are a list's items."""
    repeated = len({key.text for key, _ in element.members if key}) < len(element.members)
    for at, (key, member) in enumerate(element.members):
        if isinstance(member, Container):
            if len(member.members) == 1 and member.members[0][0] is None:
                element.members[at] = key, member.members[0][1]
            elif repeated:
                element.members[at] = key, Container(True, [(None, member)])


def _separated(marks: str, answer: str, start: int, end: int) -> Container:
    lines = [line for line in _LINE.finditer(answer, start, end) if line[0].strip()]
    if len(lines) < 2:
        return _whole_lines(answer, start, end)
    mark = max(marks, key=lines[0][0].count)
    cell = re.compile(rf'(?:^|{mark})( *+"(?:[^"]|"")*+"|[^{mark}]*+)')
    header, *rows = (
        [_atom(answer, *(line.start() + at for at in it.span(1))) for it in cell.finditer(line[0])]
        for line in lines
    )
    table = Container(is_list=True)
    for row in rows:
        names = chain(header, repeat(None))
        table.members.append((None, Container(False, list(zip(names, row, strict=False)))))
    return table


_READERS: dict[str, Callable[[str, int, int], Container]] = {
    **dict.fromkeys(("yaml", "yml"), _yaml),
    **dict.fromkeys(("toml", "ini"), _settings),
    "xml": _xml,
    "csv": partial(_separated, ",;\t"),
    "tsv": partial(_separated, "\t"),
}
