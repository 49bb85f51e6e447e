"""Word banks as people set them out: numbered, bulleted, in columns, under a heading."""

import re
from collections.abc import Callable, Iterable

from lmsolve.grids.grid import bare
from lmsolve.grids.lines import Line, fields

Finder = Callable[[Iterable[str]], set[str]]  # those of some words that the grid holds

_HEADING = re.compile(
    r"(?i)\W*(?:[^:,]*\b(?:words?|find|bank|list)\b[^:,]*:"
    r"|(?:word ?(?:list|bank)|(?:hidden|secret) words|words to find|list of words"
    r"|find (?:the|these|all)\b.*)\W*(?:\d+\W*)?$|[^:,]*:\W*$)"
)
_KEY = re.compile(r"(?i)\W*(?:(?:answer|solution) key\b|(?:answers?|solutions?|key)(\s*:|\W*$))")
_NOTE = re.compile(r"(?i)\W*words (?:can|may|go|run|are)\b|\W*\d+ words\W*$|.*\(\d+, ?\d+\)")
_BULLETS = "•◦▪■□☐●○·"
# Wide gaps, bullets, and numbers as in `1. cat 2) dog`.
_GAP = re.compile(rf"\s\s+|[\t,;|{_BULLETS}]|(?<!\S)(?:[-*+–—]\s|\[[ x]?\]|\(?\d+[.):](?!\d))")
_NUMBERED = re.compile(r"(\d+) +(.*)")


def before_key(lines: list[Line]) -> list[Line]:
    """The lines above the answer key, if there is one."""
    blocks = 0
    for i, line in enumerate(lines):
        opens = not line.blank and (i == 0 or lines[i - 1].blank)
        if blocks and (heading := _KEY.match(line.text)):
            # `answer` and `key` are words too: alone on a line, they need a key to follow.
            following = next((later for later in lines[i + 1 : i + 3] if not later.blank), None)
            keyed = following and (
                following.parted or re.search(r"\.\.|\w.*\s.*\d", following.text)
            )
            alone = heading[1] is not None and ":" not in heading[1]
            if not alone or (
                opens and (keyed or (following and blocks > 1 and following.cells[8:]))
            ):
                return lines[:i]
        blocks += opens
    return lines


def is_heading(line: Line) -> bool:
    return _HEADING.match(line.text[:200]) is not None


def read_bank(lines: Iterable[Line], found: Finder | None = None) -> list[str]:
    """The words of a bank, as typed. What the grid holds settles what the layout leaves open."""
    entries = [entry for line in lines for entry in _entries(line.text)]
    numbered = [_NUMBERED.fullmatch(entry) for entry in entries]
    if all(match and len(match[1]) < 7 for match in numbered):  # `1 cat`, `2 dog`
        entries = [entry.partition(" ")[2].strip() for entry in entries]
    doubtful = [e for e in entries if " " in e or e.isdigit() or e.lower() in ("word", "words")]
    if not doubtful:
        return entries
    held = found({*doubtful, *(part for e in doubtful for part in e.split())}) if found else set()
    words: list[str] = []
    for entry in entries:
        parts = [part for part in entry.split() if bare(part) and not part.isdigit()]
        long_parts = sum(part in held for part in parts if len(part) > 2)
        if entry in held and not (entry.isdigit() and len(entry) < 3):
            words.append(entry)
        elif len(parts) > 1 and (long_parts > 1 or 2 * long_parts > len(parts)):  # `cat dog cow`
            words += parts
        elif parts and (words or entry.lower() not in ("word", "words")):  # not a count or a header
            words.append(entry)
    return words


def _entries(text: str) -> list[str]:
    if text.isalpha():
        return [text]
    if _NOTE.match(text[:200]):
        return []
    if heading := _HEADING.match(text[:200]):
        text = text[heading.end() :]
    entries = (part.strip().strip('"') for field in fields(text) for part in _GAP.split(field))
    return [" ".join(entry.split()) for entry in entries if bare(entry)]
