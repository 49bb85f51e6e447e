"""Seeded puzzles, in which each word occurs exactly once."""

import math
import string
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.grids.grid import Grid, Indices, bare, check_size, split_cells
from lmsolve.grids.matches import Matches
from lmsolve.grids.paths import Paths, parse_paths
from lmsolve.grids.searching import search

# Each letter from a to z in a thousand of English text.
ENGLISH = (82, 15, 28, 43, 127, 22, 20, 61, 70, 2, 8, 40, 24, 67, 75, 19, 1, 60, 63, 91, 28, 10, 24)
ENGLISH_WEIGHTS = dict(zip(string.ascii_lowercase, (*ENGLISH, 2, 20, 1), strict=True))
MAX_CELLS = 25_000_000
MAX_WORDS = 20_000
MAX_LETTERS = 100  # in a word
_ATTEMPTS = 30
_REPAIRS = 60
_HOLE, _FREE = -1, -2


def generate(
    words: Iterable[str],
    size: int | tuple[int, int] | None = None,
    *,
    paths: str | Iterable[str] = "all",
    filler: str = "uniform",
    message: str = "",
    seed: int = 0,
) -> Matches:
    """Make a puzzle, and return its key: one match a word. The puzzle is the key's `grid`.

    `size` is (rows, columns), or the side of a square; by default the words cover about half.
    `filler` draws the other letters "uniform"ly, as in "english", or as in the "words" themselves.
    A `message` fills the first cells that no word uses.
    """
    typed: dict[str, str] = {}
    for word in [words] if isinstance(words, str) else words:
        if not 0 < len(bare(word)) <= MAX_LETTERS:
            raise InputError(f"a word has 1 to {MAX_LETTERS} letters, unlike {word[:40]!r}")
        typed.setdefault(bare(word), word)
    if not 0 < len(typed) <= MAX_WORDS:
        raise InputError(
            f"more than {MAX_WORDS:,} words" if typed else "there are no words to hide"
        )
    if seed < 0:
        raise InputError("the seed must not be negative")
    spelled, hidden = [split_cells(word) for word in typed], split_cells(bare(message))
    letters = Counter(cell for word in spelled for cell in word)
    if size is None:
        size = max(*map(len, spelled), math.isqrt(2 * letters.total() + len(hidden)) + 2)
    height, width = size if isinstance(size, Sequence) else (size, size)
    check_size(height, width)
    if height * width > MAX_CELLS:
        raise InputError(f"a generated grid may have {MAX_CELLS:,} cells")

    names = paths if isinstance(paths, str) else ",".join(paths)
    weights = dict.fromkeys([*letters, *hidden], 0) | _filler_weights(filler, letters)
    setter = _Setter(height, width, parse_paths(names), weights, np.random.default_rng(seed))
    # A word inside a longer one is hidden with it: planted again, it would occur twice.
    planted = _outermost(list(typed), names)
    for attempt in range(_ATTEMPTS if height * width <= 10_000 else 3):
        if trouble := setter.plant(planted, hidden, crossing=1 + attempt):
            continue
        for _ in range(_REPAIRS):
            key = search(setter.rows(), typed.values(), names)
            if not (wrong := np.flatnonzero(key.counts != 1)).size:
                return key
            trouble = f"{key.words[wrong[0]]!r} occur exactly once"
            if not setter.repair(key):
                break
    raise InputError(
        f"found no way to have {trouble} in a grid of {height}x{width}: "
        "try another size, other paths or fewer words"
    )


def _filler_weights(filler: str, letters: Counter[str]) -> dict[str, int]:
    latin = string.ascii_lowercase if any(cell in ENGLISH_WEIGHTS for cell in letters) else ""
    fillers = {
        "uniform": dict.fromkeys([*latin, *letters], 1),
        "english": ENGLISH_WEIGHTS,
        "words": dict(letters),
    }
    if filler not in fillers:
        raise InputError(f"unknown filler {filler!r}: choose among {', '.join(fillers)}")
    return fillers[filler]


def _outermost(words: list[str], paths: str) -> list[Sequence[str]]:
    """The words that no other word holds, longest first. Of `stop` and `pots`, the first."""
    spelled = [split_cells(word) for word in words]
    width = max(map(len, spelled))
    turns = {heading for kind in parse_paths(paths)[1:] for heading in kind.turns}
    reversible = all(heading ^ 4 in turns for heading in turns)
    found = search([[*word, *"." * (width - len(word))] for word in spelled], words, "E,W")
    hosts: dict[int, list[int]] = {}
    for word, match in zip(found.ids.tolist(), found, strict=True):
        host = match.cells[0][0]
        larger = (len(spelled[host]), -host) > (len(spelled[word]), -word)
        if larger and (reversible or match.direction != "W"):
            hosts.setdefault(word, []).append(host)
    for word, around in hosts.items():
        if len(outer := [words[host] for host in around if host not in hosts]) > 1:
            where = " and ".join(map(repr, dict.fromkeys(outer[:2])))
            raise InputError(f"{words[word]!r} cannot occur just once: it is part of {where}")
    return sorted((w for i, w in enumerate(spelled) if i not in hosts), key=len, reverse=True)


class _Setter:
    """A grid in the making, laid out like `Grid.flat`. A cell holds an index into `alphabet`."""

    def __init__(
        self,
        height: int,
        width: int,
        kinds: list[Paths],
        weights: dict[str, int],
        rng: np.random.Generator,
    ) -> None:
        self.kinds, self.rng = kinds, rng
        self.layout = Grid(["a" * width] * height)
        self.alphabet = {letter: code for code, letter in enumerate(sorted(weights))}
        self.odds = np.array([weights[letter] for letter in self.alphabet]) / sum(weights.values())
        self.cells = np.zeros(len(self.layout.flat), np.int32)
        self.filler = np.zeros(len(self.cells), bool)

    def plant(self, words: list[Sequence[str]], message: Sequence[str], crossing: float) -> str:
        """Start afresh with the words, the message and filler. Say what does not fit, if any."""
        self.cells[:] = np.where(self.layout.flat, _FREE, _HOLE)
        for word in words:
            codes = np.array([self.alphabet[letter] for letter in word])
            if not any(self._place(codes, tries, crossing) for tries in (200, 5000)):
                return f"{''.join(word)!r} fit"
        free = np.flatnonzero(self.cells == _FREE)
        if len(free) < len(message):
            return "the message fit"
        self.cells[free[: len(message)]] = [self.alphabet[letter] for letter in message]
        self.filler[:] = self.cells == _FREE
        self._draw(free[len(message) :])
        return ""

    def _place(self, word: Indices, tries: int, crossing: float) -> bool:
        """Put a word on one of some random paths. A shared letter adds `crossing` to log odds."""
        kinds = [kind for kind in self.kinds if len(word) in kind.lengths]
        if not kinds:
            return False
        paths = self._wander(kinds[self.rng.integers(len(kinds))], len(word), tries)
        there = self.cells.take(paths, mode="clip")
        fits = ((there == word) | (there == _FREE)).all(axis=1)
        fits &= np.diff(np.sort(paths, axis=1), axis=1).all(axis=1)
        if not fits.any():
            return False
        merit = crossing * (there == word).sum(axis=1) + self.rng.gumbel(size=tries)
        self.cells[paths[np.where(fits, merit, -np.inf).argmax()]] = word
        return True

    def _wander(self, kind: Paths, length: int, tries: int) -> Indices:
        """[try, letter]: the positions along random paths, which may leave the grid."""
        layout = self.layout
        headings = np.tile(self.rng.choice(list(kind.turns), tries)[:, None], length)
        for step in range(2, length if kind.winds else 0):
            draws = kind.follows[headings[:, step - 1]] * (1 + self.rng.random((tries, 8)))
            headings[:, step] = draws.argmax(axis=1)
        steps = layout.strides[headings]
        row, column = self.rng.integers((layout.height, layout.width), size=(tries, 2)).T
        steps[:, 0] = layout.origin + row * layout.pitch + column
        positions: Indices = steps.cumsum(axis=1)
        return positions

    def repair(self, key: Matches) -> bool:
        """Draw again the filler that spells a word by chance. False if there is none."""
        spelling: NDArray[np.bool_] = np.zeros_like(self.filler)
        self.layout.view(spelling)[:] = key[np.flatnonzero(key.counts[key.ids] > 1)].covered()
        self._draw(cells := np.flatnonzero(spelling & self.filler))
        return len(cells) > 0

    def _draw(self, cells: Indices) -> None:
        self.cells[cells] = self.rng.choice(len(self.odds), len(cells), p=self.odds)

    def rows(self) -> list[Sequence[str]]:
        capitals = [c.upper() if bare(c.upper()) == c else c for c in self.alphabet]
        letters = np.array(capitals)[self.layout.view(self.cells)]
        if all(len(letter) == 1 and letter.isalnum() for letter in capitals):
            return list(letters.view(f"U{self.layout.width}")[:, 0].tolist())
        return list(letters.tolist())
