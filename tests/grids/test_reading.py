"""One puzzle in the many forms that people keep, and files that must be refused."""

import random
from itertools import product

import pytest

from lmsolve import InputError, parse_puzzle, read_puzzle, search
from lmsolve.grids.reading import read_words

ROWS = ["TIGERQZM", "HORSEKWO", "JXRAYVNU", "QLZFTBES", "SEALIONE"]
WORDS = ["tiger", "horse", "X-ray", "mouse", "sea lion", "yak"]  # the yak is missing


def each(form, items=ROWS, start=1):
    return "\n".join(form(n, item) for n, item in enumerate(items, start))


RULE = "+---" * 8 + "+"
GRIDS = {
    "together": "\n".join(ROWS),
    "lower case": "\n".join(ROWS).lower(),
    "indented": each(lambda _, row: f"    {row}  "),
    **{f"parted by {g!r}": each(lambda _, r, g=g: g.join(r)) for g in [*" \t,;|", ", ", "   "]},
    "quoted": each(lambda _, row: ",".join(f'"{c}"' for c in row)),
    "trailing commas": each(lambda _, row: ",".join(row) + ",,"),
    "numbered": "  1 2 3 4 5 6 7 8\n" + each(lambda n, row: f"{n} {' '.join(row)}"),
    "numbered together": "   01234567\n" + each(lambda n, row: f"{n:2} {row}", start=0),
    "numbered both sides": each(lambda n, row: f"{n} | {' '.join(row)} | {n}", start=8),
    "numbered with colons": each(lambda n, row: f"{n}:{row}"),
    "spreadsheet": ",A,B,C,D,E,F,G,H\n" + each(lambda n, row: f"{n},{','.join(row)}"),
    "data frame": ",0,1,2,3,4,5,6,7\n" + each(lambda n, row: f"{n},{','.join(row)}", start=0),
    "ruled": RULE + "\n" + each(lambda _, row: f"| {' | '.join(row)} |\n{RULE}"),
    "boxed": "┌────────┐\n" + each(lambda _, row: f"│{row}│") + "\n└────────┘",
    "markdown": "| |1|2|3|4|5|6|7|8|\n" + "|-" * 9 + "|\n"
    + each(lambda n, row: f"|{n}|{'|'.join(row)}|"),
    "markdown with no header": "|   " * 8 + "|\n" + "|---" * 8 + "|\n"
    + each(lambda _, row: f"| {' | '.join(row)} |"),
    "printed rows": each(lambda _, row: str(list(row))),
    "printed array": "[" + each(lambda _, row: str(list(row)).replace(",", "")) + "]",
    "sized": "5 8\n" + "\n".join(ROWS),
    "sized and spaced": "5x8\n" + each(lambda _, row: " ".join(row)),
}  # fmt: skip
BANKS = {
    "lines": "\n".join(WORDS),
    "commas": ", ".join(WORDS),
    "semicolons": ";".join(WORDS) + ";;",
    "numbered": each(lambda n, word: f"{n}. {word}", WORDS),
    "bare numbers": each(lambda n, word: f"{n} {word}", WORDS),
    "numbers in a line": " ".join(f"{n}) {word}" for n, word in enumerate(WORDS, 1)),
    "dashes": each(lambda _, word: f"- {word}", WORDS),
    "bullets": each(lambda _, word: f"• {word}", WORDS),
    "columns": "tiger   horse     X-ray\nmouse   sea lion  yak",
    "numbered columns": "1. tiger  2. horse\t3. X-ray\n4. mouse  5. sea lion  6. yak",
    "single spaces": "tiger horse X-ray mouse\nsea lion\nyak",
    "counted": "6\n" + "\n".join(WORDS),
    "heading": "Word Bank\n" + "\n".join(WORDS),
    "header": "WORDS\n" + "\n".join(WORDS),
    "sentence": "Find these words: " + ", ".join(WORDS[:-1]) + " and yak.",
    "inline heading": "Find these words: " + ", ".join(WORDS),
}
KEYS = [
    "Answer key\ntiger E (1, 1)\nhorse E (2, 1)",
    "Solution\nT I G E R . . M\nH O R S E . . O",
    "ANSWERS:\ntiger - row 1, column 1",
]


def contents(text, words=None):
    puzzle = parse_puzzle(text, words)
    return [row.upper().replace(" ", ".") for row in puzzle.grid], puzzle.words


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_every_layout_is_the_same_puzzle(grid):
    assert contents(grid) == (ROWS, [])
    for bank in BANKS.values():
        assert contents(grid, bank) == (ROWS, WORDS), bank
        for text in (f"{grid}\n\n{bank}\n", f"{bank}\n\n{grid}"):
            assert contents(text) == (ROWS, WORDS), text


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_titles_keys_and_words_that_touch_the_grid(grid):
    for title, gap in product(["Zoo", "FARMHOUSE ANIMALS", "Wild, wild life!"], ["\n", "\n\n"]):
        puzzle = parse_puzzle(f"{title}{gap}{grid}{gap}{BANKS['lines']}")
        assert (puzzle.title, len(puzzle.grid), puzzle.words) == (title, 5, WORDS)
    assert contents(f"Zoo animals\n\n{grid}") == (ROWS, [])
    assert contents(f"Zoo animals\n\n{BANKS['lines']}\n\n{grid}") == (ROWS, WORDS)
    assert contents(f"{BANKS['commas']}\n{grid}") == (ROWS, WORDS)
    assert contents(f"Zoo\nBy Ann\n{BANKS['commas']}\n{grid}") == (ROWS, WORDS)
    assert contents(f"yak\ngnu\ntiger\n\n{grid}") == (ROWS, ["yak", "gnu", "tiger"])
    for key in KEYS:
        assert contents(f"{grid}\n\n{BANKS['lines']}\n\n{key}") == (ROWS, WORDS)
    assert contents(f"{grid}\n\n{BANKS['lines']}".replace("\n", "\n\n")) == (ROWS, WORDS)


@pytest.mark.parametrize(
    ("text", "rows", "words"),
    [
        (",A,\nC,,T\n,,\n,B,\n\ncat", [".A.", "C.T", "...", ".B."], ["cat"]),
        ("Mask\n,,\n,A,\nC,A,T\ncat", ["...", ".A.", "CAT"], ["cat"]),
        ("Mask,,,\n,,,\n,A,,\nC,A,T,\n,,,\ncat,,,", [".A.", "CAT"], ["cat"]),
        (". A .\nC A T\n\ncat", [".A.", "CAT"], ["cat"]),
        (".A.\n...\nCAT\n\ncat", [".A.", "...", "CAT"], ["cat"]),
        ("cat\noxo\nwed\n\ncat\ncow", ["CAT", "OXO", "WED"], ["cat", "cow"]),
        ("cow\ncat\n\ncat\noxo\nwed", ["CAT", "OXO", "WED"], ["cow", "cat"]),
        ("3 3\ncat\noxo\nwed\ncow\ndog", ["CAT", "OXO", "WED"], ["cow", "dog"]),
        ("xxdogxx\n\ndog\ncat\ncow\npig", ["XXDOGXX"], ["dog", "cat", "cow", "pig"]),
        ("c\na\nt\n\ncat\ndog", ["C", "A", "T"], ["cat", "dog"]),
        ("C A T\ncat", ["CAT"], ["cat"]),
        ("C A T\nD O G\n\na\ncat", ["CAT", "DOG"], ["a", "cat"]),
        ("W O R D\nK E Y S\n\nword\nkey\nanswer", ["WORD", "KEYS"], ["word", "key", "answer"]),
        ("K E Y\nA B C\n\nanswer\nkey", ["KEY", "ABC"], ["answer", "key"]),
        ("R 2 D 2\n3 C P O\n\nR2-D2", ["R2D2", "3CPO"], ["R2-D2"]),
        ("  1 2\n1 A B\n2 C D\n3 E F\nab", ["AB", "CD", "EF"], ["ab"]),
        ("К О Т\nД О М\n\nкот, дом", ["КОТ", "ДОМ"], ["кот", "дом"]),
        ("कि ता ब\nक ख ग\n\nकिताब", ["किताब", "कखग"], ["किताब"]),
        ("OWL SAT UP\nAND HOOTED\nKINGFISHER", ["OWL.SAT.UP", "AND.HOOTED", "KINGFISHER"], []),
        (" A \nCAT\n B \n\ncat", [".A.", "CAT", ".B."], ["cat"]),
        ("  A  \nC A T\nD   G\n\ncat", [".A.", "CAT", "D.G"], ["cat"]),
        ("C,A,T\n,,\nW,E,D\n\nwed", ["CAT", "...", "WED"], ["wed"]),
        ("Z O O\n\nTIGER\nHORSE\nABCDE", ["TIGER", "HORSE", "ABCDE"], []),
        ("# by Ann\n# in May\nC\u00a0A\u00a0T\nO X Y", ["CAT", "OXY"], []),
        ("Qu I T\nA B E\n\nquite", ["QUIT", "ABE"], ["quite"]),
        ("tiger\nhorse\nabcde\ntha", ["TIGER", "HORSE", "ABCDE"], ["tha"]),
        ('{"grid": ["CAT", ["O", "", "Y"]], "words": ["cat"]}', ["CAT", "O.Y"], ["cat"]),
        ('[ "C A T", "O X Y" ]', ["CAT", "OXY"], []),
        ('["C", "A", "T"]\n["O", "", "Y"]\n\ncat', ["CAT", "O.Y"], ["cat"]),
        ("C A T\nO X Y\n\nWords: cat, oxy, and tac.", ["CAT", "OXY"], ["cat", "oxy", "tac"]),
        ("<b>\nA B\nC D\n\n<b>\n=1+1a", ["AB", "CD"], ["<b>", "=1+1a"]),
    ],
)
def test_holes_and_small_grids(text, rows, words):
    assert contents(text) == (rows, words)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no grid"),
        ("Nothing to see here.", "no grid"),
        ('{"cats": ["cat"]}', 'needs "grid"'),
        ('{"grid": ["cat"], "words": "cat"}', "list of texts"),
        ('{"grid": ["cat"], "wrap": "no"}', "true or false"),
        ('{"grid": ["cat", "ox"]}', "row 2 has 2 cells"),
        ('{"grid": ["cat"]', "starts like JSON"),
        ("A,B,C,remarks\nD,E,F,checked", "line 1 has 'remarks'"),
        ("A,B,C,yes\nD,E,F,yes", "line 1 has 'yes'"),
        ("OWL SAT\nAND HOOTED\nKINGFISHER\n\nking", "line 1 has 7 cells"),
        ("OWL SAT\nAND HOOT\nKINGFISHER\n\nking", "line 2 has 8 cells"),
        ("CATS\nOXOQ\nWEDA\n-BI-\n\ncow", "line 4 is no row"),
        ("abcde\nfg?ij\nklmno\npqrst\n\nklm", "line 2 is no row"),
        ("tiger\nhorse\nabcde\nmouse\ntha", "line 4 could be a row or a word"),
        ("tha\nmouse\ntiger\nhorse\nabcde\nfghij", "line 2 could be a row or a word"),
        ("Beast\nTIGER\nHORSE\nABCDE\n\ntiger", "line 1 could be a row or a word"),
        ("ZOO LIFE\nTIGERQZM\nHORSEKWO\nJXRAYVNU\n\ntiger", "line 1 could be a row"),
        ("A B C\nD E\nG H I\n\nbeh", "line 2 has 2 cells"),
        ("A,B,C\nD,E,F\nG,H,I,J", "line 3 has 4 cells"),
        ("abcde\nfghij\nklmn\npqrst\n\ncat\ndog", "line 3 has 4 cells"),
        ("abcde\nfghij\nklmno\npqrs", "line 4 has 4 cells"),
        ("abcd\nfghij\nklmno\npqrst\nuvwxy", "line 1 has 4 cells"),
        ("abc\nfghij\nklmno\npqrst\nuvwxy\n\nfgh", "line 1 has 3 cells"),
        ("ceyrr\nocde\neluth\ndkdac\n\nclinched\nmeans\nfoe\nchar", "line 2 has 4 cells"),
        ("TIGER\nHORSE\nABCDE\nmouse\ntig", "line 4 could be a row or a word"),
        ("tiger\nhorse\nabcde\nhorse", "could be a row or a word"),
        ("3 3\nabc\ndef\n\ncat", "line 1 gives 3 rows of 3, but the rows end at line 3"),
        ("2x4\nabc\ndef\ncat", "line 2 has 3 cells"),
        ("2x3\nA B C\nD E F\nG H I\ncat", "line 4 is one row more"),
        ("2 3\nabc\ndef\nghi\n\ncat", "line 4 is one row more"),
        ("0 3\nabc", "line 1 gives 0 rows"),
        ("abc\ndef\nghi\n\ncat\ndog", "--words"),
        ("hello\nfghij\nklmno\nhello\nglm\nllk", "--words"),
        ("A B C\nD E F\n\nG H I\nJ K L", "line 4 .* apart"),
        ("cat\ndog\nhorse\nelephant", "--words"),
    ],
)
def test_what_is_wrong_or_in_doubt_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_puzzle(text)


def test_a_grid_of_korean_letters_holds_syllables():
    puzzle = parse_puzzle("ㅅ ㅏ ㄹ ㅏ ㅁ\nㄱ ㄴ ㄷ ㅗ ㅜ\n\n사람")
    assert [match.word for match in search(puzzle.grid, puzzle.words)] == ["사람"]


def test_a_long_list_holds_no_grid():
    words = random.Random(1).choices(["tiger", "elephant", "ox"], k=3000)
    assert contents("TIGERQ\nHORSEK\n\n" + "\n".join(words)) == (["TIGERQ", "HORSEK"], words)


def test_spaces_as_cells_keep_every_row():
    puzzle = parse_puzzle("OWL SAT UP\nAND HOOTED\nKINGFISHER\n", "oak\nhoot\nking\n")
    starts = [match.cells[0] for match in search(puzzle.grid, puzzle.words)]
    assert starts == [(0, 0), (1, 4), (2, 0)]


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_sentences_are_not_words(grid):
    above = "# Zoo\n\nSome beasts hide in this grid, such as the\none with stripes.\n\n"
    below = "\n\n## Rules\n\nLook in every direction, tiger fans. Good luck!\n"
    puzzle = parse_puzzle(f"{above}```\n{grid}\n```{below}")
    assert (puzzle.title, len(puzzle.grid), puzzle.words) == ("Zoo", 5, [])
    assert contents(f"{above}{grid}{below}\n{BANKS['dashes']}") == (ROWS, WORDS)
    assert contents(f"{grid}\n\nSea lion!\ntiger")[1] == ["Sea lion!", "tiger"]


@pytest.mark.parametrize(
    ("text", "wraps", "words"),
    [
        ("3 3\nWLO\nXYZ\nJKM\nWRAP\n2\nOWL\nXYZ", True, ["OWL", "XYZ"]),
        ("3 3\nWLO\nXYZ\nJKM\nNO_WRAP\n2\nOWL\nXYZ", False, ["OWL", "XYZ"]),
        ("WLQO\nXYZA\nJKMB\nWRAP\n\nOWL", True, ["OWL"]),
        ("W L O\nX Y Z\n\nOWL\n\nWRAP", True, ["OWL"]),
        ("WRAP\n\nW L O\nX Y Z\n\nOWL", True, ["OWL"]),
        ("W R A P\nG I F T\nWRAP\nGIFT", True, ["GIFT"]),
        ("W R A P\nG I F T\n\nWRAP\nGIFT", False, ["WRAP", "GIFT"]),
        ('{"grid": ["WLO"], "words": ["owl"], "wrap": true}', True, ["owl"]),
    ],
)
def test_a_file_says_whether_it_wraps(text, wraps, words):
    puzzle = parse_puzzle(text)
    assert (puzzle.grid.wrap, puzzle.words) == (wraps, words)
    assert parse_puzzle(text, wrap=not wraps).grid.wrap != wraps


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("words.json", '["tiger", "sea lion", "yak"]'),
        ("words.json", '{"title": "Zoo", "words": ["tiger", "sea lion", "yak"]}'),
        ("words.csv", "Word,Clue\ntiger,Striped\nsea lion,Barks\nyak,Shaggy"),
        ("words.txt", "tiger\t12\nsea lion\t5\nyak\t3"),
        ("words.dic", "3\ntiger/MS\nsea lion/S\nyak"),
        ("words.csv", "tiger,sea lion\nyak,"),
    ],
)
def test_only_the_words_of_a_table_are_read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_words(tmp_path / name) == ["tiger", "sea lion", "yak"]


@pytest.mark.parametrize("bank", BANKS.values(), ids=BANKS)
def test_a_bank_in_its_own_file_is_no_table(tmp_path, bank):
    (tmp_path / "grid.txt").write_text(GRIDS["together"])
    (tmp_path / "words.txt").write_text(bank)
    assert read_puzzle(tmp_path / "grid.txt", tmp_path / "words.txt").words == WORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "grid.txt").write_bytes("A Ñ O\r\nX Y Z\r\n".encode(encoding))
    (tmp_path / "words.txt").write_bytes("año\r\n\r\nniño\r\n".encode(encoding))
    puzzle = read_puzzle(tmp_path / "grid.txt", tmp_path / "words.txt")
    assert puzzle.words == read_words(tmp_path / "words.txt") == ["año", "niño"]
    assert search(puzzle.grid, puzzle.words).missing == ["niño"]


def mutate(text, draw):
    scraps = [*' \t\n\n,;|."-+:x1²٣\x00\x1b\u0301ß', "9" * 30, "3 3\n", "Key\n", "Words:", "\n\n"]
    for _ in range(draw.randint(1, 6)):
        start = draw.randint(0, len(text))
        end = start + draw.choice([0, 0, 1, 1, 5, 40, 400])
        text = text[:start] + draw.choice([*scraps, "", text[start:end] * 2]) + text[end:]
    return text


def test_damaged_files_are_read_or_refused(rounds=300):
    draw, outcomes = random.Random(0), set()
    for _ in range(rounds):
        parts = [draw.choice([*forms]) for forms in (GRIDS.values(), BANKS.values(), KEYS)]
        text = mutate(draw.choice(["\n", "\n\n"]).join(draw.sample(parts, 3)), draw)
        try:
            puzzle = parse_puzzle(text, draw.choice([None, mutate(parts[1], draw)]))
            assert search(puzzle.grid, puzzle.words).counts.shape == (len(puzzle.words),)
            outcomes.add("read")
        except InputError as error:
            assert "\n" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
