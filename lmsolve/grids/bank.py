"""Word banks as people set them out: numbered, bulleted, in columns, under a heading."""

import logging
import re
from collections.abc import Callable, Iterable

from lmsolve.grids.grid import bare
from lmsolve.grids.lines import SENTENCE, Line, fields

Finder = Callable[[Iterable[str]], set[str]]  # those of some words that the grid holds

_HEADING = re.compile(
    r"(?i)\W*(?:[^:,]*\b(?:words?|find|bank|list)\b[^:,]*:"
    r"|(?:word ?(?:list|bank)|(?:hidden|secret) words|words to find|list of words"
    r"|find (?:the|these|all)\b.*)\W*(?:\d+\W*)?$|[^:,]*:\W*$)"
)
_KEY = re.compile(r"(?i)\W*+(?:(?:answer|solution) key\b|(?:answers?|solutions?|key)\s*+:)")
_BARE_KEY = re.compile(r"(?i)\W*+(?:answers?|solutions?|key)\W*+")
_KEY_LINE = re.compile(r"\.\.|\w\s.*\d")
_NOTE = re.compile(r"(?i)\W*words (?:can|may|go|run|are)\b|\W*\d+ words\W*$|.*\(\d+, ?\d+\)|#+ ")
_PREAMBLE = 50  # lines that may come before a bank
_BY_CHANCE = 3  # letters: a grid may well hold a word this short that was never planted
_LAST_OF_SERIES = re.compile(r"(?<=,)([^,]{0,99}) and ([^,]{1,99})\.\s*$")  # "cat, dog and hen."
_BULLETS = "•◦▪■□☐●○·"
# Wide gaps, bullets, and numbers as in `1. cat 2) dog`.
_GAP = re.compile(rf"\s\s+|[\t,;|{_BULLETS}]|(?<!\S)(?:[-*+–—]\s|\[[ x]?\]|\(?\d+[.):](?!\d))")
_BULLET = re.compile(rf"\s*(?:[{_BULLETS}]|[-*+–—]\s|\d+[.)]\s)")
_NUMBER = re.compile(r"^\d+(?: |$)")
_HEADERS = ("word", "words")

log = logging.getLogger("lmsolve")


def before_key(lines: list[Line]) -> list[Line]:
    """The lines above the answer key, if there is one."""
    blocks = 0
    for i, line in enumerate(lines):
        opens = not line.blank and (i == 0 or lines[i - 1].blank)
        if blocks and _KEY.match(line.text):
            return lines[:i]
        # `answer` and `key` are words too: alone on a line, they need a key to follow.
        if blocks and opens and _BARE_KEY.fullmatch(line.text):
            after = next((later for later in lines[i + 1 : i + 3] if not later.blank), line)
            if (
                after.parted
                or _KEY_LINE.search(after.text[:200])
                or (blocks > 1 and after.cells[9:])
            ):
                return lines[:i]
        blocks += opens
    return lines


def split_title(above: list[Line], found: Finder, words_below: bool) -> tuple[str, list[Line]]:
    """The title among the lines above a grid, and those of them that are a word bank."""
    lines = [line for line in above if _is_word(line.text)]
    lines[1:] = without_prose(lines[1:], found)
    held = found(read_bank(lines[:_PREAMBLE], found))
    entries = [read_bank([line], held.intersection) for line in lines[:_PREAMBLE]]
    start = next((i for i, words in enumerate(entries) if held.intersection(words)), None)
    if start is None or (words_below and len(held) < 2):
        start = len(lines) if words_below or sum(map(len, entries)) < 2 else len(entries) - 1
    # The bank reaches back over the lines that touch it and look the same: they are missing words.
    while 0 < start < len(entries) and lines[start - 1].number + 1 == lines[start].number:
        if min(len(entries[start - 1]), 2) != min(len(entries[start]), 2):
            break
        start -= 1
    if any(entries[1:start]):
        log.info("only the first of the %d lines above the puzzle is used, as its title", start)
    titled = start > 0 and (entries[0] or lines[0].text.startswith("#"))
    return " ".join(lines[0].text.split()).strip(',;|"#* ') if titled else "", lines[start:]


def without_prose(lines: list[Line], found: Finder) -> list[Line]:
    """Without the sentences, and the long lines that run on into them, that the grid lacks."""
    prose: list[Line] = []
    for line in reversed(lines):
        runs_on = prose and prose[-1].number == line.number + 1 and line.text.count(" ") > 3
        if (runs_on or SENTENCE.search(line.text[-200:])) and not _BULLET.match(line.text):
            prose.append(line)
    whole = {line.number: _entries(line.text) for line in prose}
    held = found(entry for entries in whole.values() for entry in entries)
    planted = {entry for entry in held if len(entry) > _BY_CHANCE}
    dropped = {n for n, each in whole.items() if planted.isdisjoint(each) and set(each) - held}
    if dropped:
        log.info("line %d reads as a sentence, so it is not searched for", min(dropped))
    return [line for line in lines if line.number not in dropped]


def read_bank(lines: Iterable[Line], found: Finder | None = None) -> list[str]:
    """The words of a bank, as typed. What the grid holds settles what the layout leaves open."""
    entries = [entry for line in lines for entry in _entries(line.text)]
    doubtful = [e for e in entries if " " in e or e.isdigit() or e.lower() in _HEADERS]
    if not doubtful:
        return entries
    readings = {reading for e in doubtful for reading in (e, _NUMBER.sub("", e), *e.split())}
    held = found(readings) if found else set()
    held -= {number for number in held if number.isdigit() and len(number) < 3}

    # A count, a header or the number before a word is dropped, unless the grid spells it.
    entries = [entry if entry in held else _NUMBER.sub("", entry) for entry in entries]
    entries = [
        e for i, e in enumerate(entries) if e in held or (e and (i or e.lower() not in _HEADERS))
    ]
    # `sea lion` is one word if the grid holds it, and `cat dog` is two if the grid holds those.
    lost = {e: e.split() for e in entries if " " in e and e not in held}
    spaced = 2 * sum(" " in entry for entry in entries) >= len(entries)
    lists = {e for e, parts in lost.items() if sum(len(p) > 2 and p in held for p in parts) > 1}
    split = lost if spaced and lists else {e: lost[e] for e in lists if len(lost[e]) > 2}
    return [word for e in entries for word in split.get(e, [e]) if e not in split or _is_word(word)]


def _is_word(part: str) -> bool:
    return any(map(str.isalpha, part))


def _entries(text: str) -> list[str]:
    if text.isalpha():
        return [text]
    if _NOTE.match(text[:200]):
        return []
    if heading := _HEADING.match(text[:200]):
        text = _LAST_OF_SERIES.sub(r"\1, \2", text[heading.end() :])
    entries = (part.strip().strip('"') for field in fields(text) for part in _GAP.split(field))
    return [" ".join(entry.split()) for entry in entries if bare(entry)]
