"""Seeded puzzles, in which each word occurs exactly once and the filler spells no obscenity."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lmsolve import languages
from lmsolve.errors import InputError
from lmsolve.grids.filler import frequencies, obscenities
from lmsolve.grids.grid import HOLE, Grid, Indices, bare, check_size, language_of, split_cells
from lmsolve.grids.matches import Matches
from lmsolve.grids.paths import Paths, opposite, parse_paths
from lmsolve.grids.searching import search
from lmsolve.languages import Language

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

MAX_CELLS = 25_000_000
MAX_WORDS = 20_000
MAX_LETTERS = 100  # in a word
_SMALL = 10_000  # cells
_ATTEMPTS_IF_SMALL, _ATTEMPTS_IF_LARGE = 30, 3  # fresh starts
_TRIES = (200, 5000)  # random paths for a word: the few nearly always do, and are quick
_MOVES = 20  # rounds of moving words that spell something together
_PATIENCE = 12  # rounds of drawing filler again that may bring no gain
_HOLE, _FREE = -1, -2


def generate(
    words: Iterable[str],
    size: int | tuple[int, int] | None = None,
    *,
    paths: str | Iterable[str] = "all",
    wrap: bool = False,
    filler: str | None = None,
    message: str = "",
    language: str | Language | None = None,
    model: "Model | None" = None,
    seed: int = 0,
) -> Matches:
    """Make a puzzle, and return its key: one match a word. The puzzle is the key's `grid`.

    `size` is (rows, columns), or the side of a square; by default the words cover about half.
    `filler` draws the other letters "uniform"ly, as in "english", as in the "words" themselves, or
    as in the "model". The last is the default if there is a model, which also gives the `language`.
    A `message` fills the first cells that no word uses.
    """
    words = [words] if isinstance(words, str) else list(words)
    language = _language(language, model, "".join([*words, message]))
    typed: dict[str, str] = {}
    for word in words:
        if not 0 < len(letters := "".join(bare(word, language).split())) <= MAX_LETTERS:
            raise InputError(f"a word has 1 to {MAX_LETTERS} letters, unlike {word[:40]!r}")
        typed.setdefault(letters, word)
    if not 0 < len(typed) <= MAX_WORDS:
        raise InputError(
            f"more than {MAX_WORDS:,} words" if typed else "there are no words to hide"
        )
    if seed < 0:
        raise InputError("the seed must not be negative")
    spelled = [split_cells(word) for word in typed]
    hidden = split_cells("".join(bare(message, language).split()))
    cells = Counter(cell for word in spelled for cell in word)
    if size is None:
        size = max(*map(len, spelled), math.isqrt(2 * cells.total() + len(hidden)) + 2)
    height, width = size if isinstance(size, Sequence) else (size, size)
    check_size(height, width)
    if height * width > MAX_CELLS:
        raise InputError(f"a generated grid may have {MAX_CELLS:,} cells")

    names = paths if isinstance(paths, str) else ",".join(paths)
    drawn = frequencies(filler or ("model" if model else "uniform"), cells, language, model)
    draft = _Draft(
        Grid(["a" * width] * height, wrap=wrap, language=language),
        names,
        weights=dict.fromkeys([*cells, *hidden], 0.0) | drawn,
        words=list(typed),
        obscenities=obscenities(cells, language),
        seed=seed,
    )
    # A word inside a longer one is hidden with it: planted again, it would occur twice.
    planted = _outermost(list(typed), names)
    for attempt in range(_ATTEMPTS_IF_SMALL if height * width <= _SMALL else _ATTEMPTS_IF_LARGE):
        if trouble := draft.plant(planted, crossing=1 + attempt) or draft.fill(hidden):
            continue
        key = search(draft.grid(), typed.values(), names)
        if not (wrong := np.flatnonzero(key.counts != 1)).size:
            return key
        trouble = f"{key.words[wrong[0]]!r} occur exactly once"
    raise InputError(
        f"found no way to have {trouble} in a grid of {height}x{width}: "
        "try another size, other paths, other filler or fewer words"
    )


def _language(named: str | Language | None, model: "Model | None", text: str) -> Language:
    language = languages.choose(named or language_of(model), text=text)
    return replace(language, dotless=True) if "ı" in text else language  # it has no other capital


def _outermost(words: list[str], paths: str) -> list[Sequence[str]]:
    """The words that no other word holds, longest first. Of `stop` and `pots`, the first."""
    spelled = [split_cells(word) for word in words]
    width = max(map(len, spelled))
    turns = {heading for kind in parse_paths(paths)[1:] for heading in kind.turns}
    reversible = all(opposite(heading) in turns for heading in turns)
    found = search([[*word, *HOLE * (width - len(word))] for word in spelled], words, "E,W")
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


class _Draft:
    """A grid in the making, laid out like `Grid.flat`. A cell holds an index into `alphabet`.

    Each step names what it could not do, as the end of "found no way to have ...", or returns "".
    """

    def __init__(
        self,
        layout: Grid,
        paths: str,
        weights: Mapping[str, float],
        words: list[str],
        obscenities: list[str],
        seed: int,
    ) -> None:
        self.layout, self.kinds, self.rng = layout, parse_paths(paths), np.random.default_rng(seed)
        # People read a grid every way, whatever the puzzle's paths.
        self.unwanted = (words, paths), (obscenities, f"all,{paths}")
        self.alphabet = {letter: code for code, letter in enumerate(sorted(weights))}
        self.odds = np.array([weights[letter] for letter in self.alphabet]) / sum(weights.values())
        self.cells = np.zeros(len(layout.flat), np.int32)

    def plant(self, words: list[Sequence[str]], crossing: float) -> str:
        """Start afresh with the words. One that helps to spell something unwanted is moved."""
        codes = [np.array([self.alphabet[letter] for letter in word]) for word in words]
        places: dict[int, Indices] = {}
        for moves_left in reversed(range(_MOVES)):
            self.cells[:] = np.where(self.layout.flat, _FREE, _HOLE)
            for i, place in places.items():
                self.cells[place] = codes[i]
            for i in sorted(set(range(len(words))) - set(places)):
                if (found := self._place(codes[i], crossing)) is None:
                    return f"{''.join(words[i])!r} fit"
                places[i], self.cells[found] = found, codes[i]
            if not moves_left or not (tangled := self._tangled(places)):
                break
            places = {i: place for i, place in places.items() if i not in tangled}
        return ""

    def fill(self, message: Sequence[str]) -> str:
        """Add the message and the filler. Filler that spells something unwanted is drawn again."""
        free = np.flatnonzero(self.cells == _FREE)
        if len(free) < len(message):
            return "the message fit"
        self.cells[free[: len(message)]] = [self.alphabet[letter] for letter in message]
        filler, drawn = self.cells == _FREE, free[len(message) :]
        left: list[int] = []  # cells still to be drawn again after each round
        while min(left, default=0) not in left[:-_PATIENCE]:
            self.cells[drawn] = self.rng.choice(len(self.odds), len(drawn), p=self.odds)
            words, obscene = self._accidents()
            again, rude = (self._one_cell_of_each(found, filler) for found in (words, obscene))
            if not len(drawn := np.concatenate([again, rude])):
                return ""
            left.append(len(drawn))
        commonest = words.words[int(words.counts.argmax())]
        return f"{commonest!r} occur exactly once" if len(again) else "clean filler"

    def grid(self) -> Grid:
        """The grid so far, in capitals, with holes for the free cells."""
        layout, language = self.layout, self.layout.language
        capitals = {c: language.upper(c) for c in self.alphabet}
        shown = [big if language.lower(big) == c else c for c, big in capitals.items()]
        letters = np.array([*shown, HOLE, HOLE])[layout.view(self.cells)]
        if all(len(letter) == 1 and letter.isalnum() for letter in shown):
            letters = letters.view(f"U{layout.width}")[:, 0]
        return Grid(letters.tolist(), wrap=layout.wrap, language=language)

    def _accidents(self) -> Iterator[Matches]:
        """Where the grid spells its words, and then where it spells obscenities."""
        grid = self.grid()
        return (search(grid, words, paths) for words, paths in self.unwanted)

    def _tangled(self, places: dict[int, Indices]) -> set[int]:
        """For each unwanted spelling that lies in no one word, the shortest word that it uses."""
        owners: dict[tuple[int, int], set[int]] = defaultdict(set)
        for i, place in places.items():
            for position in place.tolist():
                owners[self.layout.cell(position)].add(i)
        spelled = (
            [owners[c] for c in match.cells] for found in self._accidents() for match in found
        )
        return {max(set.union(*words)) for words in spelled if not set.intersection(*words)}

    def _one_cell_of_each(self, found: Matches, filler: NDArray[np.bool_]) -> Indices:
        """A filler cell at random from each match that has any."""
        best, chosen = np.zeros(len(found)), np.zeros(len(found), int)
        for left, at in found.positions():
            lots = self.rng.random(len(at)) * filler[at]
            wins = lots > best[left]
            best[left[wins]], chosen[left[wins]] = lots[wins], at[wins]
        return chosen[best > 0]

    def _place(self, word: Indices, crossing: float) -> Indices | None:
        """A random path that the word fits. Each shared letter adds `crossing` to its log odds."""
        kinds = [kind for kind in self.kinds if len(word) in kind.lengths]
        for tries in _TRIES if kinds else ():
            paths = self._wander(kinds[self.rng.integers(len(kinds))], len(word), tries)
            there = self.cells.take(paths, mode="clip")
            fits = ((there == word) | (there == _FREE)).all(axis=1)
            fits &= np.diff(np.sort(paths, axis=1), axis=1).all(axis=1)
            if fits.any():
                merit = crossing * (there == word).sum(axis=1) + self.rng.gumbel(size=tries)
                return np.array(paths[np.where(fits, merit, -np.inf).argmax()])
        return None

    def _wander(self, kind: Paths, length: int, tries: int) -> Indices:
        """[try, letter]: the positions along random paths, which may leave the grid."""
        layout, headings = self.layout, self.rng.choice(list(kind.turns), tries)
        row, column = self.rng.integers((layout.height, layout.width), size=(tries, 2)).T
        positions = [layout.origin + row * layout.pitch + column]
        follows = kind.follows if kind.winds else None
        for _ in range(length - 1):
            positions.append(layout.step(positions[-1], headings))
            if follows is not None:
                headings = (follows[headings] * (1 + self.rng.random((tries, 8)))).argmax(axis=1)
        return np.column_stack(positions)
