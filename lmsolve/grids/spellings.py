"""The other ways in which a grid may spell a word.

A grid with an IJ tile may hold `wijn` in three cells or in four, one with Œ holds `oeuvre`, and one
with no Ö may write `Möwe` as MOEWE. `Grid.encode` gives each word's usual spelling.
"""

import re
from collections.abc import Sequence

from lmsolve.grids.grid import Grid, bare
from lmsolve.text import plain

WRITTEN_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"}
MOST = 32  # spellings of a word
LONGEST = 100  # letters; a longer word has only its usual spelling


def others(grid: Grid, words: Sequence[str]) -> list[tuple[int, list[int]]]:
    """Each further spelling: the place of its word in `words`, and the codes of its cells."""
    cells = {cell: code for code, cell in enumerate(grid.alphabet) if cell}
    ligatures = {plain(cell): cells[cell] for cell in cells if len(plain(cell)) > len(cell)}
    pieces = [*cells.items(), *ligatures.items()]
    tiles = [piece for piece, _ in pieces if len(piece) > 1 and piece.isalpha()]
    if not tiles and "".join(words).isascii():
        return []
    lacking = {letter: text for letter, text in WRITTEN_OUT.items() if letter not in cells}
    in_doubt = re.compile("|".join([*tiles, *lacking]) or "(?!)")
    written, kept = str.maketrans(lacking), "".join(cells)
    found = []
    for i, word in enumerate(words):
        if len(word) <= LONGEST and in_doubt.search(lower := bare(word)):
            texts = sorted({bare(t, grid.language, kept) for t in (word, lower.translate(written))})
            found += [(i, codes) for text in texts for codes in _cut(text, pieces)]
    return found


def _cut(text: str, pieces: list[tuple[str, int]]) -> list[list[int]]:
    """The ways to cut a text into the pieces, as their codes."""
    ways: list[list[list[int]]] = [[] for _ in range(len(text) + 1)]  # for each beginning of it
    ways[0].append([])
    for start in range(len(text)):
        for piece, code in pieces if ways[start] else ():
            if text.startswith(piece, start):
                ways[start + len(piece)] += [[*way, code] for way in ways[start][:MOST]]
    return ways[-1][:MOST]
