"""The search against a brute-force one, and on the cases that solvers get wrong."""

import random
from itertools import accumulate, pairwise, product
from xml.etree import ElementTree

import pytest

from lmsolve import Grid, InputError, Match, search
from lmsolve.grids import prefixes, searching
from lmsolve.grids.paths import COMPASS

STEP = {"E": (0, 1), "S": (1, 0), "SE": (1, 1), "SW": (1, -1)}
STEP |= {"W": (0, -1), "N": (-1, 0), "NW": (-1, -1), "NE": (-1, 1)}
BENDS = [[(1, 0), (0, 1)], [(1, 0), (0, -1)], [(0, 1), (1, 0)], [(0, -1), (1, 0)]]
HAN = "".join(map(chr, range(0x4E00, 0x5000)))


def allowed(cells, names):
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)]
    return (
        any(set(steps) <= {STEP[name]} for name in names if name in STEP)
        or ("bent" in names and steps in BENDS)
        or ("snake4" in names and all(abs(r) + abs(c) == 1 for r, c in steps))
        or "snake8" in names
        or not steps
    )


def brute_force(rows, words, names):
    """Spell each word along every chain of neighbours, then keep the chains that are allowed."""
    letters = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != "."}
    winds = not set(names) <= set(STEP)
    for word in words:
        chains = [(cell,) for cell in letters if letters[cell] == word[0]]
        for letter in word[1:]:
            chains = [
                (*chain, cell)
                for chain in chains
                for dr, dc in STEP.values()
                if letters.get(cell := (chain[-1][0] + dr, chain[-1][1] + dc)) == letter
                and cell not in chain
                and (winds or allowed((*chain, cell), names))
            ]
        chains = {chain for chain in chains if allowed(chain, names)}
        yield from ((word, c) for c in chains if c[::-1] not in chains or c <= c[::-1])


def draw_paths(draw, kind):
    names = draw.sample(COMPASS, draw.randint(1, 8)) if kind in ("straight", "mixed") else [kind]
    return names + draw.sample(["bent", "snake4", "snake8"], draw.randint(1, 2)) * (kind == "mixed")


def draw_case(draw, side, longest):
    alphabet = draw.choice(["ab", "abc.", "abcdefgh", "αβγ", "etaoinshrdlucmfwypvbgkqjxz", HAN])
    height, width = draw.randint(1, side), draw.randint(1, side)
    rows = ["".join(draw.choices(alphabet, k=width)) for _ in range(height)]
    lines = rows + ["".join(column) for column in zip(*rows, strict=True)]
    lines.append("".join(row[i] for i, row in enumerate(rows) if i < width))
    words = ["".join(draw.choices(alphabet, k=draw.randint(1, longest))) for _ in range(6)]
    for line in draw.choices(lines, k=6):
        words.append(line[draw.randrange(len(line)) :][:longest][:: draw.choice([1, -1])])
    return rows, [word.replace(".", "a") for word in words]


@pytest.mark.parametrize("kind", ["straight", "bent", "snake4", "snake8", "mixed"])
def test_matches_equal_brute_force(kind):
    draw = random.Random(kind)
    for _ in range(120):
        names = draw_paths(draw, kind)
        rows, words = draw_case(draw, *((12, 11) if kind == "straight" else (5, 5)))
        matches = search(rows, words, names)
        expected = sorted(brute_force(rows, words, names))
        assert sorted((m.word, m.cells) for m in matches) == expected, (rows, words, names)
        used = {cell for _, cells in expected for cell in cells}
        assert set(zip(*matches.covered().nonzero(), strict=True)) == used


def wrapped_twin(rows, words, names):
    """Walk every allowed sequence of steps from every cell, round the edges."""
    height, width = len(rows), len(rows[0])

    def chains(word, cells, steps):
        if rows[cells[-1][0]][cells[-1][1]] != word[len(cells) - 1]:
            return
        unrolled = list(accumulate(steps, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))
        if len(cells) == len(word):
            yield from [cells] * allowed(unrolled, names)
        elif allowed(unrolled, names) or len(steps) < 2:
            for dr, dc in STEP.values():
                cell = (cells[-1][0] + dr) % height, (cells[-1][1] + dc) % width
                if cell not in cells:
                    yield from chains(word, (*cells, cell), [*steps, (dr, dc)])

    for word in words:
        found = {c for at in product(range(height), range(width)) for c in chains(word, (at,), [])}
        yield from ((word, c) for c in found if c[::-1] not in found or c <= c[::-1])


@pytest.mark.parametrize("kind", ["straight", "bent", "snake4", "snake8", "mixed"])
def test_wrapped_matches_equal_a_plain_twin(kind, rounds=80):
    draw = random.Random(f"wrapped {kind}")
    for _ in range(rounds):
        names = draw_paths(draw, kind)
        rows, words = draw_case(draw, *((13, 11) if kind == "straight" else (5, 4)))
        height, width = len(rows), len(rows[0])
        for dr, dc in draw.sample(list(STEP.values()), 4):  # over an edge, or round and round
            r, c, n = draw.randrange(height), draw.randrange(width), max(map(len, words))
            word = "".join(rows[(r + i * dr) % height][(c + i * dc) % width] for i in range(n))
            words.append(word.replace(".", "a"))
        matches = search(rows, words, names, wrap=True)
        expected = sorted(wrapped_twin(rows, words, names))
        assert sorted((m.word, m.cells) for m in matches) == expected, (rows, words, names)
        used = {cell for _, cells in expected for cell in cells}
        assert set(zip(*matches.covered().nonzero(), strict=True)) == used


def test_a_wrapped_word_uses_no_cell_twice():
    grid = Grid(["wlo", "xyz", "jkm"], wrap=True)
    assert search(grid, ["owl", "owlo"]) == [Match("owl", ((0, 2), (0, 0), (0, 1)), "E")]
    assert search(list(grid), ["owl"]) == []


def test_large_alphabets_and_the_seams_between_blocks(monkeypatch):
    monkeypatch.setattr(searching, "_BAND", 130)
    monkeypatch.setattr(prefixes, "_BLOCK", 7)
    draw = random.Random(1)
    for alphabet in ("ab", "abcdefghijklmnopqrstuvwxyz0123456789", HAN):
        rows = ["".join(draw.choices(alphabet, k=24)) for _ in range(24)]
        words = [row[3 : 3 + n][::way] for n, row in enumerate(rows[:10], 1) for way in (1, -1)]
        found = sorted((m.word, m.cells) for m in search(rows, words))
        assert found == sorted(brute_force(rows, words, COMPASS))
        rolled = [row[5:] + row[:5] for row in rows]
        found = sorted((m.word, m.cells) for m in search(rolled, words, wrap=True))
        assert found == sorted(wrapped_twin(rolled, words, COMPASS))


def test_matches_are_a_sequence_in_list_then_reading_order():
    matches = search(["cat", "oxo", "wed"], ["cow", "yak", "ox", "cat"])
    assert [m.word for m in matches] == ["cow", "ox", "ox", "cat"]
    assert matches[0] == Match("cow", ((0, 0), (1, 0), (2, 0)), "S")
    assert matches[-1].cells == ((0, 0), (0, 1), (0, 2))
    assert matches[1:3] == [matches[1], matches[2]] and matches[1].cells[0] == (1, 0)
    assert (matches.missing, matches.repeated, matches.leftover) == (["yak"], {"ox": 2}, "ed")
    assert [m.word for m in matches.first()] == ["cow", "ox", "cat"]
    assert search(["cat"], []) == [] and search("cat\ndog\n", "dog")[0].cells[0] == (1, 0)


@pytest.mark.parametrize(
    ("rows", "words", "found"),
    [
        (["DISKDRIVE", "oclockxxx", "yarXxxxxx"], ["Disk drive", "o’clock", "X-ray"], 3),
        (["level"], ["level", "v"], 2),
        (["stop", "...."], ["stop", "pots", "stop"], 3),
        (["rainbow"], ["rain", "rainbow"], 2),
        (["xca", "txx"], ["cat"], 0),
        (["c.at"], ["cat", "c.at", "", "?!"], 0),
        ([["c", "", "a", "t"]], ["cat"], 0),
        (["xxxx", "xxxn", "xxox"], ["no"], 1),
        (["t", "a", "c"], ["cat"], 1),
        (["CAFE", "STRA", "SSEX"], ["café", "c\naf"], 2),
        (["ano", "año"], ["año"], 1),
        (["STRASSE"], ["Straße"], 1),
        (["ΟΔΟΣ", "ΣΟΔΑ"], ["οδός", "σόδα"], 2),
        (["cafe\u0301", "xxxx"], ["café"], 1),
        (["किताब", "कखग"], ["किताब"], 1),
        ([["Qu", "i", "z"]], ["quiz"], 1),
        (["r2d2"], ["R2-D2"], 1),
        (["ab" * 1500], ["ab" * 1500], 1),
    ],
)
def test_each_word_is_found_once_and_reported_as_typed(rows, words, found):
    assert [match.word for match in search(rows, words)] == words[:found]


@pytest.mark.parametrize(
    ("rows", "language", "found", "missing"),
    [
        (["KIZX", "KİRY"], None, ["kız", "kir", "KIZ", "KİR"], ["kiz", "kır", "KIR"]),
        (["KIZX"], "tr", ["kız", "KIZ"], ["kiz"]),
        (["שלומ", "מלךט"], None, ["שלום", "מלך"], []),
        (["ANOXXXX", "CANCIÓN"], "es", ["cancion", "canción"], ["año"]),
        (["GRÜßE", "BARXX"], "de", ["Grüße"], ["Bär"]),
    ],
)
def test_letters_are_those_of_the_language(rows, language, found, missing):
    assert search(rows, found + missing, language=language).missing == missing


def test_a_notebook_shows_the_grid_and_its_matches_as_text():
    matches = search(["<b", "ox"], ["b", "<ox>", "<i>"])
    page = ElementTree.fromstring(matches._repr_html_())
    assert {"<ox>", "Missing: <i>", "o", "(1, 0)"} <= set(page.itertext())
    assert len(page.findall(".//{*}mask")) == 2
    assert "".join(ElementTree.fromstring(matches.grid._repr_html_()).itertext()).split() == [
        *"box"
    ]
    assert repr(matches) == "<Matches: 2, of 'b', '<ox>'>"
    many = search(["a" * 200] * 200, ["aa"])
    assert len(repr(many)) < 100 and len(many._repr_html_()) < 10_000


def test_a_bent_path_names_each_step():
    assert search(["ca", "xt"], ["cat"], "bent")[0].direction == "E S"


def test_a_repetitive_grid_is_counted_without_objects(monkeypatch):
    monkeypatch.delattr("lmsolve.grids.matches.Match")
    assert len(search(["a" * 300] * 300, ["aaaa"])) == 2 * 300 * 297 + 2 * 297 * 297


def test_nearest_is_one_letter_off():
    matches = search(["kernel", "xxxxxx"], ["Kernal", "colonel", "x"])
    kernel = search(matches.grid, ["kernel"])[0]
    assert searching.nearest(matches) == {"Kernal": kernel}


@pytest.mark.parametrize(
    ("rows", "paths", "message"),
    [
        (["abc", "ab"], "all", "row 2 has 2 cells"),
        ([], "all", "empty"),
        ([""], "all", "empty"),
        (["a" * 20_000] * 20_000, "all", "may have"),
        (["abc"], "sideways", "unknown paths"),
        (["abc"], "", "unknown paths"),
    ],
)
def test_bad_input_is_named(rows, paths, message):
    with pytest.raises(InputError, match=message):
        search(rows, ["a"], paths)


@pytest.mark.parametrize("limit", ["MAX_MATCHES", "_MAX_TRAILS", "_MAX_WORK"])
def test_runaway_searches_are_refused(monkeypatch, limit):
    monkeypatch.setattr(searching, limit, 1000)
    with pytest.raises(InputError, match=r"limit|too repetitive"):
        search(Grid(["aaaa"] * 4), ["a" * 7], "snake8")
