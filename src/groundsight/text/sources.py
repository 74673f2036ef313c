"""Which evidence the words inside a citation marker name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence
from groundsight.text.locations import FILE, FILE_END, PAGES, Locations, page_numbers

_WIDEST_RANGE = 100
_SEPARATOR = lazy_regex(r"[,;，、；&]| and ")
_PREFIX = lazy_regex(
    r"(?:cite|citations?|sources?|refs?|(?:(?:source|doc|chunk)[_ ])?id|web|post"
    r"|(?:attached_)?file)\s?[:=]\s?|(?:cite|id) ?(?=\d)|(?-i:F):",
    re.I,
)
_NAMES_SOURCE = lazy_regex(r"(?:citations?|sources?|refs?)\s?:", re.I)
_POINTING = lazy_regex(r"(?:see(?: also)?|from|on|cf\.) (?:the )?", re.I)
_LOCATOR = lazy_regex(r"(?:pp?\.|pages?|para\.?|§) ?[\d–-]+", re.I)
_NUMBERS = lazy_regex(
    r"(?P<word>(?:sources?|doc(?:ument)?s?|passages?|ref(?:erence)?s?|context|evidence|chunk"
    r"|citation|text|quote|snippet|src|excerpt|extract|node|(?:search )?result|quelle|dokument"
    r"|fuente|fonte|documento|bron|источник|文档|来源|资料|出典|출처)\.?[ :#]{0,2})?"
    r"\^?(?P<first>\d{1,30})(?: ?[-–—~] ?(?P<last>\d{1,30}))?"
    # What may follow the number: "[^1^]", "[1†source]" and "[Document 2: fares.pdf]".
    rf"(?:\^|†.*|: [^:]+{FILE_END})?",
    re.I,
)
_LETTERED = lazy_regex(
    r"(?P<letter>[#@SsDCERP])(?P<first>\d{1,3})(?: ?[-–] ?(?P=letter)?(?P<last>\d{1,3}))?"
)
_PICTURE = lazy_regex(r"(?:image|img|picture|photo)(?P<gap>[ _-]?)(?P<number>\d{1,6})", re.I)
_LIKE_AN_ID = lazy_regex(r"(?:doc|source|src|passage|chunk|ref|image|img)(?:[_-]\w+|\d+)", re.I)
_FAMILY = lazy_regex(r"([^\W\d_]+)(?:[_-][\w-]+|\d+)")


@dataclass(frozen=True, slots=True)
class Named:
    cited: tuple[int, ...] = ()
    dangling: tuple[str, ...] = ()

    @staticmethod
    def joined(parts: "Iterable[Named]") -> "Named":
        listed = list(parts)
        cited = tuple(at for part in listed for at in part.cited)
        return Named(cited, tuple(name for part in listed for name in part.dangling))


class Sources:
    """A record's evidence, looked up by the names and numbers that an answer uses for it."""

    def __init__(self, evidence: Sequence[Evidence], first_number: int = 1) -> None:
        self._evidence = evidence
        self._first_number = first_number
        self._locations = Locations(evidence)
        self._read_before: dict[str, Named | None] = {}

    def by_name(self, name: str) -> int | None:
        exact = self._exact.get(name)
        return self._loose.get(_loosely(name)) if exact is None else exact

    def titled(self, name: str) -> list[int]:
        return self._locations.find(name)

    def are_pictures(self, positions: Sequence[int]) -> bool:
        return all(self._evidence[position].image for position in positions)

    def read(self, content: str) -> Named | None:
        """What `[content]` names, or None if those brackets are ordinary text."""
        if content not in self._read_before:
            written = content.strip()
            self._read_before[content] = self._read(written) or self._located(written)
        return self._read_before[content]

    def from_zero(self, written: str, number: int) -> Named:
        """What a marker names whose tool counts from 0, unless the evidence has it as a marker."""
        name = written.strip("[]【】")
        position = self._markers.get(str(number), number)
        if self._exact.get(name) != number - 1 or name != str(number):  # not a mere rank from 1
            position = self._exact.get(name, position)
        return Named((position,)) if position < len(self._evidence) else Named(dangling=(written,))

    def search_result(self, written: str, number: int, file: str) -> Named:
        """A result of a search, known by its rank from 0 and by its file."""
        ranked = self.from_zero(written, number)
        in_file = self._locations.find(file) if file not in ("", "source") else None
        if in_file is None or set(ranked.cited) & set(in_file):
            return ranked
        if in_file:
            return Named(tuple(in_file))
        return Named(dangling=(written,)) if self._locations.knows_files else ranked

    def linked(self, address: str) -> Named:
        """What a link's address names. It dangles only where the evidence has addresses."""
        address = address.partition(' "')[0].strip()
        position = self.by_name(address)
        found = self._locations.find(address) if position is None and address else [position]
        cited = tuple(at for at in found if at is not None)
        return Named(cited, (address[:80],) * (not cited and self._locations.knows_files))

    def _located(self, content: str) -> Named | None:
        """Sources given by file and page, as in "report.pdf, p. 16; notes.md"."""
        is_source = bool(_NAMES_SOURCE.match(content))
        if prefix := _PREFIX.match(content) or _POINTING.match(content):
            content = content[prefix.end() :]
        parts = [self._location(part.strip(), is_source) for part in content.split(";")]
        return None if None in parts else Named.joined(filter(None, parts))

    def _location(self, part: str, is_source: bool) -> Named | None:
        paged = list(PAGES.finditer(part))
        pages = [number for match in paged for number in page_numbers(match["pages"])]
        name = re.sub(r"^(?:of|in) (?:the )?", "", PAGES.sub("", part).strip(" ,:#-–"))
        if (name or pages) and (found := self._locations.find(name, pages)):
            return Named(tuple(found))
        is_file = FILE.fullmatch(name) and (pages or self._locations.knows_files)
        if not (is_source or is_file or (pages and not name)):
            return None
        is_checkable = self._locations.knows_files if name else self._locations.knows_pages
        return Named(dangling=(f"[{part}]",) * is_checkable)

    def _read(self, content: str) -> Named | None:
        is_announced = content not in self._exact and bool(_PREFIX.match(content))
        content = _without_prefix(content) if is_announced else content
        if not _NUMBERS.fullmatch(content) and (whole := self.by_name(content)) is not None:
            return Named((whole,))
        if PAGES.search(content) and (paged := self._located(content)) and paged.cited:
            return paged
        if FILE.fullmatch(_SEPARATOR.split(content)[0]) and PAGES.search(content):
            return None
        parts = [_without_prefix(part.strip()) for part in _SEPARATOR.split(content)]
        parts = [part for part in parts if part and not _LOCATOR.fullmatch(part)]
        if not parts or (not is_announced and self._are_data(parts)):
            return None
        cited: list[int] = []
        dangling: list[str] = []
        for part in parts:
            named = self._numbered(part) or self._named(part) or self._lettered(part)
            if named is None:
                return None
            cited += named.cited
            dangling += named.dangling
        return Named(tuple(cited), tuple(dangling))

    def _are_data(self, parts: list[str]) -> bool:
        """An interval such as `[0, 1]`, a box's coordinates, or a year."""
        if not all(part.isdecimal() and len(part) < 10 for part in parts):
            return False
        unknown = [int(part) for part in parts if self._by_number(int(part)) is None]
        if len(parts) == 1:
            return any(1500 <= number < 2100 for number in unknown)
        return 0 in unknown or sum(number > 99 for number in unknown) > 1

    def _numbered(self, part: str) -> Named | None:
        match = _NUMBERS.fullmatch(part)
        if not match:
            return None
        if (match["word"] or match["last"]) and (position := self.by_name(part)) is not None:
            return Named((position,))
        first, last = int(match["first"]), int(match["last"] or match["first"])
        if match["last"] and 1500 <= first < 2100 and self._by_number(first) is None:
            return None
        if not 0 <= last - first < _WIDEST_RANGE:
            return Named(dangling=(f"[{part}]",))
        found = {number: self._by_number(number) for number in range(first, last + 1)}
        return Named(
            tuple(position for position in found.values() if position is not None),
            tuple(f"[{number}]" for number, position in found.items() if position is None),
        )

    def _named(self, part: str) -> Named | None:
        name = part.removeprefix("^")
        position = self.by_name(name)
        picture = _PICTURE.fullmatch(name)
        if position is None and picture and picture["gap"] == " ":
            position = self._unnamed_pictures.get(int(picture["number"]))
        if position is not None:
            return Named((position,))
        footnote = name != part and name.isidentifier()
        if picture or footnote or _LIKE_AN_ID.fullmatch(name) or _family(name) in self._families:
            return Named(dangling=(f"[{part}]",))
        return None

    def _lettered(self, part: str) -> Named | None:
        """`[S2]` for the second source, where no evidence has a name of that form."""
        match = _LETTERED.fullmatch(part)
        if not match or not self._evidence or (part[0] == "P" and self._locations.knows_pages):
            return None
        first, last = int(match["first"]), int(match["last"] or match["first"])
        if match["last"] and match["letter"] in self._families:
            numbers = range(first, last + 1)[:_WIDEST_RANGE]
            return Named.joined(filter(None, (self._named(f"{part[0]}{n}") for n in numbers)))
        return self._numbered(f"{first}-{last}" if match["last"] else str(first))

    def _by_number(self, number: int) -> int | None:
        if (marked := self._markers.get(str(number))) is not None:
            return marked
        if 0 <= number - self._first_number < len(self._evidence):
            return number - self._first_number
        return self._exact.get(str(number))

    @cached_property
    def _markers(self) -> dict[str, int]:
        return {
            item.marker.strip("[]【】^ "): position
            for position, item in reversed(list(enumerate(self._evidence)))
            if item.marker
        }

    @cached_property
    def _exact(self) -> dict[str, int]:
        items = reversed(list(enumerate(self._evidence)))
        return {item.id: position for position, item in items if item.id} | self._markers

    @cached_property
    def _loose(self) -> dict[str, int]:
        """Names without case and spacing, and files without folder and suffix, if unambiguous."""
        positions: dict[str, set[int]] = {}
        for name, position in self._exact.items():
            file = name.rpartition("/")[2]
            stem = file.rpartition(".")[0]
            for form in (name, file, stem if _PICTURE.fullmatch(stem) else ""):
                positions.setdefault(_loosely(form), set()).add(position)
        return {form: min(found) for form, found in positions.items() if form and len(found) == 1}

    @cached_property
    def _families(self) -> set[str]:
        """`page` for the ids `page_1` and `page_2`, which makes `[page_9]` a marker too."""
        return {family for name in self._exact if (family := _family(name))}

    @cached_property
    def _unnamed_pictures(self) -> dict[int, int]:
        if any(_PICTURE.fullmatch(name) for name in self._loose):
            return {}
        return dict(enumerate((at for at, item in enumerate(self._evidence) if item.image), 1))


def _without_prefix(part: str) -> str:
    prefix = _PREFIX.match(part)
    return part[prefix.end() :] if prefix else part


def _loosely(name: str) -> str:
    return re.sub(r"(?<=[^\W\d])[\s_-]", "", name.removeprefix("./")).casefold()


def _family(name: str) -> str | None:
    match = _FAMILY.fullmatch(name)
    return match[1] if match else None
