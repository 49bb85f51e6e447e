"""The other ways in which a grid may spell a word.

A grid with an IJ tile may hold `wijn` in three cells or in four, one with Œ holds `oeuvre`, and one
with no Ö may write `Möwe` as MOEWE. `Grid.encode` gives each word's usual spelling.
"""

import re
from collections.abc import Sequence

from lmsolve.grids.grid import Grid, bare
from lmsolve.text import plain

WRITTEN_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"}
LONGEST_PIECE = 3  # letters
MOST = 32  # spellings of a word
LONGEST = 100  # letters; a longer word has only its usual spelling


def others(grid: Grid, words: Sequence[str]) -> list[tuple[int, list[int]]]:
    """Each further spelling: the place of its word in `words`, and the codes of its cells."""
    pieces: dict[str, list[int]] = {}  # some letters of a word, and the cells that can hold them
    for code, cell in enumerate(grid.alphabet[1:], 1):
        for piece in {cell, max(cell, plain(cell), key=len)}:
            pieces.setdefault(piece, []).append(code)
    tiles = [piece for piece in pieces if len(piece) > 1 and piece.isalpha()]
    if not tiles and "".join(words).isascii():
        return []
    lacking = {letter: text for letter, text in WRITTEN_OUT.items() if letter not in pieces}
    in_doubt = re.compile("|".join([*tiles, *lacking]) or "(?!)")

    # A model's words are too many to be made bare one by one.
    lines = bare("\n".join(word.replace("\n", "") for word in words)).split("\n")
    doubtful = [i for i, line in enumerate(lines) if len(line) <= LONGEST and in_doubt.search(line)]
    text, found = "\n".join(lines[i] for i in doubtful), []
    for written in dict.fromkeys([text, text.translate(str.maketrans(lacking))]):
        spelled = bare(written, grid.language, keep="".join(grid.alphabet)).split("\n")
        for i, word in zip(doubtful, spelled, strict=False):
            found += [(i, codes) for codes in _cut(word, pieces)]
    return found


def _cut(text: str, pieces: dict[str, list[int]]) -> list[list[int]]:
    """The ways to cut a text into the pieces, as the codes of their cells."""
    ways: dict[int, list[list[int]]] = {0: [[]]}  # by how much of the text they cover
    for start in range(len(text)):
        if not ways:
            break
        for way in ways.pop(start, [])[:MOST]:
            for end in range(start + 1, min(start + LONGEST_PIECE, len(text)) + 1):
                for code in pieces.get(text[start:end], ()):
                    ways.setdefault(end, []).append([*way, code])
    return ways.get(len(text), [])[:MOST]
