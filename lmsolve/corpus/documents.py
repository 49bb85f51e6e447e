"""The text of one input, without what a file puts around its contents, and its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

PARAGRAPH = "\u2029"  # parts texts that no sentence may run across
_BLOCK = re.compile(rf".{{1,4096}}[^\n{PARAGRAPH}]*.?", re.S)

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
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_FENCED = re.compile(r"^ *```[\w +-]*\n((?>(?:(?! *```).*\n)*)) *``` *$", re.M)


@dataclass(frozen=True)
class Document:
    text: str
    suffix: str = ""  # of its file's name
    itemised: bool = False  # it came text by text, so nothing in it is refused as a structure

    @property
    def is_table(self) -> bool:
        """Whether its name declares it one."""
        return self.suffix in (".csv", ".tsv")

    def lines(self, strip: bool = True) -> Iterator[str]:
        """Made a block at a time, to keep memory low."""
        lines = chain.from_iterable(block[0].splitlines() for block in _BLOCK.finditer(self.text))
        padded = " " in self.text or "\t" in self.text
        return map(str.strip, lines) if strip and padded else lines

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each line comes that is not blank."""
        counts = Counter(self.lines())
        del counts[""]
        return counts


def contents(text: str) -> str:
    """A file's text without comments, or what Project Gutenberg puts around a book.

    A comment leaves an empty line, so that messages give the file's own line numbers.
    """
    if _BOOK_START.search(text, 0, 2**15):  # books that were joined have a header each
        text = "\n\n".join(_BOOK_END.split(book)[0] for book in _BOOK_START.split(text)[1:])
    if opening := _OPENING.match(text):
        text = "\n" * opening[0].count("\n") + text[opening.end() :]
    if "`" in text:  # Markdown is prose with some code, or else a list set as code
        parts = _FENCED.split(text)
        text = max("\n".join(parts[::2]), "\n".join(parts[1::2]), key=len)
    if "]" in text:
        text = _LINK_TARGET.sub("]", text)
    if any(sign in text for sign in "#;/|=-"):  # far quicker than to search the lines
        text = _COMMENT.sub("\n", "\n" + text)[1:]
    return text
