"""Puzzles pasted from a PDF or a program, and words that a grid spells in another way."""

import json

import pytest

from lmsolve import parse_puzzle, search

ROWS = ["WRENX", "OQZPK", "LHAWK", "FBVMJ", "CROWY"]
WORDS = ["WREN", "HAWK", "CROW"]
BANK = "\n\n" + "\n".join(WORDS)


def each(form):
    return "\n".join(form(i, row, [*WORDS, "", ""][i]) for i, row in enumerate(ROWS))


PASTED = {
    "double-spaced": "\n\n".join(map(" ".join, ROWS)) + BANK,
    "double-spaced and run together": "\n\n".join(ROWS) + BANK,
    "lost spaces": "W R E N X\nO Q Z P K\nL H AW K\nF B V MJ\nC R OW Y" + BANK,
    "most spaces lost": "WR E NX\nO Q Z P K\nLHAWK\nF B V M J\nCR OW Y" + BANK,
    "a space lost in each row": "W R EN X\nOQ Z P K\nL H AW K\nF B V MJ\nC R OW Y" + BANK,
    "bank beside": each(lambda _, row, word: f"{' '.join(row)}    {word}"),
    "bank after a tab": each(lambda _, row, word: f"{' '.join(row)}\t{word}"),
    "bank in a spreadsheet": each(lambda _, row, word: f"{','.join(row)},,{word}"),
    "bank on the left": each(lambda _, row, word: f"{word:8}{' '.join(row)}"),
    "bank beside rows run together": each(lambda _, row, word: f"{row}   {word}"),
    "labelled": "    C00 C01 C02 C03 C04\n"
    + each(lambda i, row, _: f"R0{i}  {'   '.join(row)}  ") + BANK,
    "rows in words": each(lambda i, row, _: f"Row {i + 1}: {' '.join(row)}") + BANK,
    "lettered rows": "  1 2 3 4 5\n" + each(lambda i, row, _: " ".join("ABCDE"[i] + row)) + BANK,
    "other keys": json.dumps({"puzzle": [*map(list, ROWS)], "words": WORDS}),
    "fenced": "```json\n" + json.dumps({"grid": ROWS, "words": WORDS}) + "\n```\n",
    "still other keys": json.dumps({"Board": ROWS, "wordList": WORDS, "rows": 5}),
}  # fmt: skip


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_a_pasted_puzzle_is_the_same_puzzle(text):
    puzzle = parse_puzzle(text)
    assert (list(puzzle.grid), puzzle.words) == (ROWS, WORDS)


@pytest.mark.parametrize(
    ("text", "language", "cells"),
    [
        ("W Ĳ N\nA B C\n\nwijn", None, [3]),
        ("W Ĳ N X\nA B C D\nI J S Y\n\nwijn\nijs\nĲs", "nl", [3, 3, 3]),
        ("Qu I T E\nQ U A D\n\nquite\nquad", None, [4, 4]),
        ("Œ U F\nA B C\n\noeuf\nœuf", None, [3, 3]),
        ("DZS E M\nA B C\nD E F\n\ndzsem", None, [3]),
        ("Ｃ Ａ Ｔ\nＸ Ｙ Ｚ\n\ncat", None, [3]),
        ("\ufed7 \ufee0 \ufee2\n\ufe91 \ufef4 \ufe96\n\nقلم\nبيت", None, [3, 3]),
        ("\ufeb3 \ufefc \ufee1\nد د د\nل ا ب\n\nسلام\nلاب", None, [3, 3]),
        ("ق ل م\nا س د\n\nقَلَم\nأَسَد", None, [3, 3]),
        ("מ ל כ\nא ב ג\n\nמֶלֶךְ", None, [3]),
        ("M O E W E\nB A E R X\n\nMöwe\nBär", "de", [5, 4]),
        ("M O E W E\nB A R X Y\n\nMöwe\nBär", None, [5, 3]),
        ("M O E W E\nÖ L X Y Z\n\nMöwe\nÖl", "de", [2]),
    ],
)
def test_a_word_is_found_however_the_grid_spells_it(text, language, cells):
    puzzle = parse_puzzle(text, language=language)
    assert [len(match.cells) for match in search(puzzle.grid, puzzle.words)] == cells
