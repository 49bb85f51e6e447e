"""The text of one input, without what a file puts around its contents, and its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

ITEM_END = "\x1e"  # parts texts from Python. It ends a line, and no sentence runs across it.
BLOCK = 2**16  # characters that are worked on at once, so that a long text is never copied whole
LINE_END = re.compile(f"[\n{ITEM_END}]")

_BOOK_START = re.compile(
    r"^(?:\*\*\* ?START OF .{0,6}PROJECT GUTENBERG[^*]{0,300}\*\*\*|.?\*END\*.{0,9}SMALL PRINT.*)"
    r"\s*(?:(?:Produced|E-?text prepared|Transcribed) (?:by|from)\b(?:.+\n)+)?",
    re.I | re.M,
)
_BOOK_END = re.compile(r"\n[* ]*End of (?:the |this )?Project Gutenberg", re.I)
_OPENING = re.compile(
    r"""\s*+(?: (?>(?:[#%](?![,;|\t])(?:\S*+[ ].*|\S*:)?\n){1,50})(?![#%]|\Z)  # notes, not "#,Word"
    | ---\n \w+:.*\n (?:.*\n){0,30}? ---\n                     # Markdown's front matter
    | (?!\d).*[^:\]\s][ ]*\n \s*+(?=1[.)][ ])                  # a title above a numbered list
    | \S++[ ]+\S.*[^:\s][ ]*\n [-=\s]{,200}\n                  # or set apart from
      (?=.{1,25}[:\]]\n | (?>(?:\S++[ ]*+(?:\n|\Z)){3,})\s*\Z) # a heading, or from single words
    )""",
    re.VERBOSE,
)
# Comments, the rules of Markdown and YAML, and the line that tells Excel the separator.
_COMMENT = re.compile(r"\n(?:(?:#+ |;;;|// |\| ?:?---).*|---$|sep=.$)", re.M)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # as `grep --color` leaves in what it saves
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_FENCED = re.compile(r"^ *```[\w +-]*\n((?>(?:(?! *```).*\n)*)) *``` *$", re.M)


@dataclass(frozen=True)
class Document:
    text: str
    suffix: str = ""  # of its file's name
    itemised: bool = False  # it came text by text, so nothing in it is refused as a structure

    def lines(self) -> Iterator[str]:
        """Those that are not blank, without the spaces around them."""
        return chain.from_iterable(map(lines_of, blocks(self.text, LINE_END)))

    def rows(self) -> Iterator[str]:
        """Every line as it stands. Unicode's other line breaks may be part of a table's cell."""
        for block in blocks(self.text, LINE_END):
            yield from block.replace(ITEM_END, "\n").removesuffix("\n").split("\n")

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each line comes."""
        return Counter(self.lines())


def blocks(text: str, boundary: re.Pattern[str], size: int = BLOCK) -> Iterator[str]:
    """A text in pieces of about `size` characters, each up to a match of the `boundary` pattern."""
    start = 0
    while start < len(text):
        found = boundary.search(text, start + size)
        end = found.end() if found else len(text)
        yield text[start:end]
        start = end


def lines_of(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, text.splitlines()))


def contents(text: str) -> str:
    """A file's text without comments, or what Project Gutenberg puts around a book.

    A comment leaves an empty line, so that messages give the file's own line numbers.
    """
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if _BOOK_START.search(text, 0, 2**15):  # books that were joined have a header each
        text = "\n\n".join(_BOOK_END.split(book)[0] for book in _BOOK_START.split(text)[1:])
    if opening := _OPENING.match(text):
        text = "\n" * opening[0].count("\n") + text[opening.end() :]
    if (
        "`" in text and "```" in text
    ):  # Markdown is prose with some code, or else a list set as code
        parts = _FENCED.split(text)
        text = max("\n".join(parts[::2]), "\n".join(parts[1::2]), key=len)
    if "]" in text and "](" in text:
        text = _LINK_TARGET.sub(")", text)  # and no ], or the link would pass for a slot
    if first := _COMMENT.match("\n" + text[:BLOCK]):
        text = text[first.end() - 1 :]
    return _COMMENT.sub("\n", text)
