"""Mending what copying a puzzle from a PDF, a spreadsheet or a program's output does to it.

Each step takes numbered lines and gives numbered lines, so messages still name the file's own.
"""

import re
from collections import Counter
from itertools import groupby

MAX_SIDE = 1000  # lines, and characters in one; a larger puzzle was written, and not pasted

Numbered = list[tuple[int, str]]

_LETTER = r"[^\W\d_]"
_WORDS = rf"\W*+(?:\d++\W++)?{_LETTER}{{3}}.*"
_ROW = rf"{_LETTER}(?P<gap>[ \t,;]|  ){_LETTER}(?:(?P=gap){_LETTER})+(?!{_LETTER})"
_WIDER = r"(?P=gap)(?P=gap)+ ?|(?<![\t,;])\t"
_BANK_AFTER = re.compile(rf"(?P<row> *{_ROW})(?:{_WIDER})(?P<bank>{_WORDS})")
_BANK_BEFORE = re.compile(
    rf"(?P<bank>{_WORDS}?)(?<![\s,;])(?:  ++|\t++|,,++|;;++)(?P<row>{_ROW})\s*"
)
_RUN_TOGETHER = re.compile(rf"(?P<row>{_LETTER}{{4,}})(?:(?:  +|\t+)(?P<bank>{_WORDS}))?\s*")
_COLUMN_LABELS = re.compile(r"(?i)(?:\W*c(?:ol)? ?\d+){2,}\W*")
_ROW_LABEL = re.compile(r"(?i)^\s*r(?:ow ?)?(?=\d+[\s:|,.)]+\w)")


def mended(lines: Numbered) -> Numbered:
    if len(lines) > MAX_SIDE or any(len(text) > MAX_SIDE for _, text in lines):
        return lines
    lines = _single_spaced(_numbered_rows(lines))
    blocks = [list(block) for _, block in groupby(lines, lambda line: not line[1].strip())]
    alone = sum(len(block) > 1 for block in blocks if block[0][1].strip()) == 1
    return [line for block in blocks for line in _respaced(_bank_below(block, alone))]


def _numbered_rows(lines: Numbered) -> Numbered:
    """Labels such as `R00` and `C00`, or A, B, C down the side, become the usual numbers."""
    if sum(bool(_ROW_LABEL.match(text)) for _, text in lines) > 1:
        kept = (line for line in lines if not _COLUMN_LABELS.fullmatch(line[1]))
        return [(number, _ROW_LABEL.sub("", text)) for number, text in kept]
    for i, (_, text) in enumerate(lines):
        if len(ruler := text.split()) > 2 and all(map(str.isdecimal, ruler)):
            for row, (number, below) in enumerate(lines[i + 1 : i + 27]):
                label, *cells = below.lower().split() or [""]
                if label != chr(ord("a") + row) or len(cells) != len(ruler):
                    break
                lines[i + 1 + row] = number, f"{row + 1} {below.strip()[1:]}"
    return lines


def _single_spaced(lines: Numbered) -> Numbered:
    """Without the blank lines between three or more rows that each stand alone."""
    blocks = [list(block) for _, block in groupby(lines, lambda line: not line[1].strip())]
    blank = [not block[0][1].strip() for block in blocks]

    def width(i: int) -> int:
        """Of a row that stands alone, and otherwise 0."""
        text = blocks[i][0][1] if 0 <= i < len(blocks) and len(blocks[i]) == 1 else ""
        letters = re.sub(r"[\s,;|]", "", text)
        return len(letters) if letters.isalpha() and (_is_parted(text) or text.isalpha()) else 0

    def between_rows(i: int) -> bool:
        alike = width(i - 1) == width(i + 1) > 0
        return blank[i] and alike and width(i - 1) in (width(i - 3), width(i + 3))

    return [line for i, block in enumerate(blocks) if not between_rows(i) for line in block]


def _bank_below(block: Numbered, alone: bool) -> Numbered:
    """A word bank that stands beside the rows goes below them.

    Rows whose letters run together look like one more column of words, so they count only if they
    are `alone`, with no other block that could be the grid.
    """
    for layout in _BANK_AFTER, _BANK_BEFORE, _RUN_TOGETHER:
        parts = {number: found for number, text in block if (found := layout.fullmatch(text))}
        bank = [(number, found["bank"]) for number, found in parts.items() if found["bank"]]
        even = len({len(found["row"]) for found in parts.values()}) == 1
        sure = layout is not _RUN_TOGETHER or (alone and even and len(parts) == len(block) > 3)
        if bank and sure:
            rows = [(n, parts[n]["row"] if n in parts else text) for n, text in block]
            return [*rows, (block[-1][0], ""), *bank]
    return block


def _respaced(block: Numbered) -> Numbered:
    """Rows that have lost some of their spaces, as `L H AW K` has, get them back."""
    parted = [i for i, (_, text) in enumerate(block) if _is_parted(text)]
    letters = ["".join(text.split()) for _, text in block]
    if not parted:
        return block
    width = Counter(len(letters[i]) for i in parted).most_common(1)[0][0]
    upper = letters[parted[0]].isupper()

    def is_row(i: int) -> bool:
        inside = parted[0] < i < parted[-1] or 2 * len(block[i][1].split()) > width
        same = len(letters[i]) == width and letters[i].isupper() == upper
        return inside and same and letters[i].isalpha() and len(block[i][1].split()) < width

    return [(n, " ".join(letters[i]) if is_row(i) else text) for i, (n, text) in enumerate(block)]


def _is_parted(text: str) -> bool:
    cells = re.split(r"[\s,;|]+", text.strip(" \t,;|"))
    return len(cells) > 1 and all(len(cell) == 1 for cell in cells)
