"""One search for every kind of path, in NumPy.

All the words and all the paths advance together, a letter at a time. Those that have read the same
letters share a node, as in a trie. A path with no word at its node is dropped, and so is a word
with no path, so only the part of the trie that the grid spells is ever built.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.grids import spellings
from lmsolve.grids.grid import MARGIN, CodedWords, Grid, Indices, Rows, as_grid
from lmsolve.grids.matches import Match, Matches, runs
from lmsolve.grids.paths import Paths, distinct_headings, opposite, parse_paths
from lmsolve.grids.prefixes import PrefixFilter
from lmsolve.languages import Language

MAX_LETTERS = 10_000  # in a word
MAX_MATCHES = 30_000_000
_MAX_WORK = 200_000_000  # letters read by all paths together, beyond `_WORK_PER_CELL`
_WORK_PER_CELL = 100
_MAX_TRAILS = 2**25  # steps remembered by the winding paths that are followed at one time
_BAND = 2**20  # cells whose straight paths are followed at one time
_WINDING_BAND = _BAND // 64  # fewer, as winding paths branch
_MAX_TABLE = 2**22  # keys that are numbered by a table; more are sorted
# The nearest match is a hint for puzzles of human size, as it searches for every misspelling.
_HINTED_CELLS, _HINTED_WORDS, _HINTED_LENGTHS, _HINTED_LETTERS = 250_000, 100, range(3, 51), 300

# Some matches: a key for each (word << 32 | start << 3 | first heading), and its trail.
Found = tuple[Indices, Indices]


def search(
    grid: Grid | Rows,
    words: Iterable[str],
    paths: str | Iterable[str] = "all",
    *,
    wrap: bool = False,
    language: str | Language | None = None,
) -> Matches:
    """Every occurrence of the words in a grid, which is given as its rows.

    `paths` names compass directions ("E,S,SE"), "all" eight, "bent", "snake4" or "snake8".
    Case, and a word's spaces and punctuation, do not count. `wrap` and `language` are `Grid`'s.
    """
    grid = as_grid(grid, wrap, language)
    words = [words] if isinstance(words, str) else list(words)
    coded, others = grid.encode(words), spellings.others(grid, words)
    walk = _Walk(grid, coded.extended([codes for _, codes in others]) if others else coded)
    found = [part for kind in parse_paths(paths, walk.distinct) for part in walk.find(kind)]
    matches = Matches(grid, words, walk.words.lengths, *_in_order(found))
    return _by_word(matches, [word for word, _ in others]) if others else matches


def _by_word(matches: Matches, others: list[int]) -> Matches:
    """Each word keeps the matches of the first of its spellings that has any.

    The ids past the last word are further spellings, and `others` gives the word of each.
    """
    words = np.arange(len(matches.words))
    word_of = np.concatenate([words, others])
    spellings_found = np.unique(matches.ids)
    words_found, first = np.unique(word_of[spellings_found], return_index=True)
    spelling = words.copy()
    spelling[words_found] = spellings_found[first]
    kept = matches[np.flatnonzero(np.isin(matches.ids, spelling))]
    kept = kept[np.argsort(word_of[kept.ids], kind="stable")]
    return replace(kept, ids=word_of[kept.ids], lengths=matches.lengths[spelling])


def _in_order(found: list[Found]) -> tuple[Indices, Indices, Indices]:
    """The ids, starts and headings of the matches, by word and then in reading order."""
    keys = np.concatenate([np.zeros(0, np.int64), *(keys for keys, _ in found)])
    steps = np.arange(max((trail.shape[1] for _, trail in found), default=1))
    if len(steps) == 1:  # the key is the whole of a straight match, and values sort fastest
        keys.sort()
        headings = (keys & 7).astype(np.int8)[:, None]
    else:
        order = np.argsort(keys, kind="stable")
        trails = [trail.take(steps, axis=1, mode="clip") for _, trail in found]
        keys, headings = keys[order], np.concatenate(trails)[order]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32) >> 3, headings


class _Walk:
    def __init__(self, grid: Grid, words: CodedWords) -> None:
        if words.lengths.max(initial=0) > MAX_LETTERS:
            raise InputError(f"a word may have {MAX_LETTERS:,} letters")
        self.grid, self.words, self.palindromes = grid, words, words.palindromes()
        self.work_left = _MAX_WORK + _WORK_PER_CELL * grid.height * grid.width
        self.matches_left = MAX_MATCHES
        self.distinct = distinct_headings(grid.height, grid.width) if grid.wrap else range(8)

    def find(self, paths: Paths) -> Iterator[Found]:
        grid, lengths = self.grid, self.words.lengths
        room = grid.height * grid.width if paths.winds else grid.reach().max()
        longest = min(room, paths.lengths.stop - 1)
        ids = np.flatnonzero((lengths >= paths.lengths.start) & (lengths <= longest))
        if not len(ids):
            return
        prefixes = PrefixFilter(grid, self.words, ids, paths)
        for at, heading in prefixes.batches(_WINDING_BAND if paths.winds else _BAND):
            yield from self._follow(paths, ids, at, heading)

    def _follow(self, paths: Paths, ids: Indices, at: Indices, heading: Indices) -> Iterator[Found]:
        """Follow paths from their first cells, on their first headings, while any word fits."""
        grid, words, size = self.grid, self.words, len(self.grid.alphabet) + 1
        trail = heading[:, None]  # the steps taken; a straight path needs only its first
        word_node, path_node, nodes = np.zeros_like(ids), np.zeros_like(at), 1
        read = 0
        while len(ids) and len(at):
            # Until a word may end or a path turn, several letters can be read into one key.
            most = 1 if paths.winds else min(MARGIN, words.lengths[ids].min() - read)
            for ahead in range(most):
                if ahead and nodes * size > _MAX_TABLE // 4:
                    break
                if read:
                    at = grid.step(at, trail[:, -1])
                self._spend(work=trail.size)
                word_node = word_node * size + words.letters.take(words.starts[ids] + read)
                path_node = path_node * size + grid.flat.take(at)
                nodes, read = nodes * size, read + 1
            word_node, path_node, nodes = _meet(word_node, path_node, nodes)
            alive = path_node >= 0
            if paths.winds and read > 1:
                alive[alive] = self._fresh(at[alive], trail[alive])
            elif grid.wrap:
                alive &= grid.reach()[trail[:, 0]] >= read
            if not alive.all():
                kept = np.flatnonzero(alive)
                at, trail, path_node = at[kept], trail.take(kept, axis=0), path_node[kept]

            met, whole = word_node >= 0, words.lengths[ids] == read
            if (ended := met & whole).any():
                word, path = self._pair(word_node[ended], path_node, nodes)
                yield self._report(paths, ids[ended][word], at[path], trail.take(path, 0), read)
            kept = np.flatnonzero(met & ~whole)
            ids, word_node = ids[kept], word_node[kept]

            if paths.winds and read > 1 and len(ids):
                self._spend(trails=trail.size * max(map(len, paths.turns.values())))
                path, turn = np.nonzero(paths.follows[trail[:, -1]])
                at, path_node = at[path], path_node[path]
                trail = np.column_stack([trail[path], turn.astype(np.int8)])

    def _fresh(self, at: Indices, trail: Indices) -> NDArray[np.bool_]:
        """Whether each winding path has come to a cell that it has not used."""
        fresh, earlier = np.ones(len(at), bool), at
        for heading in trail.T[::-1]:
            earlier = self.grid.step(earlier, heading, -1)
            fresh &= earlier != at
        return fresh

    def _pair(self, word_node: Indices, path_node: Indices, nodes: int) -> tuple[Indices, Indices]:
        """Each word with each path at its node. Words that are spelled alike share one."""
        counts = np.bincount(word_node, minlength=nodes)
        path = np.flatnonzero((counts > 0)[path_node])
        node, order = path_node[path], np.argsort(word_node)
        first, sharing = (np.cumsum(counts) - counts)[node], counts[node]
        self._spend(matches=(total := int(sharing.sum())))
        if total > len(path):
            first, path = runs(first, sharing), np.repeat(path, sharing)
        return order[first], path

    def _report(self, paths: Paths, ids: Indices, ends: Indices, trail: Indices, n: int) -> Found:
        """The matches of `n` letters that end at `ends`, a palindrome only once."""
        starts = ends
        for heading in trail.T:
            starts = self.grid.step(starts, heading, -1 if paths.winds else 1 - n)
        keys = ids << 32 | starts << 3 | trail[:, 0]
        two_way = np.array([self.distinct[opposite(h)] in paths.turns for h in range(8)])
        again = np.flatnonzero(self.palindromes[ids] & (ends < starts))
        again = again[two_way[trail[again]].all(axis=1)]
        self._spend(matches=-len(again))
        return np.delete(keys, again), np.delete(trail, again, axis=0)

    def _spend(self, work: int = 0, trails: int = 0, matches: int = 0) -> None:
        self.work_left -= work
        self.matches_left -= matches
        if self.matches_left < 0:
            raise InputError(f"the words occur more than {MAX_MATCHES:,} times, which is the limit")
        if self.work_left < 0 or trails > _MAX_TRAILS:
            raise InputError("the grid is too repetitive: too many paths spell the start of a word")


def _meet(word_keys: Indices, path_keys: Indices, size: int) -> tuple[Indices, Indices, int]:
    """Number the keys, all below `size`, that both a word and a path have. The rest get -1."""
    if size > min(_MAX_TABLE, 64 * (len(word_keys) + len(path_keys))):  # too sparse for a table
        keys, dense = np.unique(np.concatenate([word_keys, path_keys]), return_inverse=True)
        word_keys, path_keys, size = dense[: len(word_keys)], dense[len(word_keys) :], len(keys)
    in_words, in_paths = np.zeros((2, size), bool)
    in_words[word_keys] = in_paths[path_keys] = True
    shared = np.flatnonzero(in_words & in_paths)
    nodes = np.full(size, -1)
    nodes[shared] = np.arange(len(shared))
    return nodes[word_keys], nodes[path_keys], len(shared)


def nearest(matches: Matches, paths: str | Iterable[str] = "all") -> dict[str, Match]:
    """For each missing word, the first place where the grid spells it with one letter wrong."""
    grid = matches.grid
    if grid.height * grid.width > _HINTED_CELLS:
        return {}
    words = matches.missing[:_HINTED_WORDS]
    coded, letters = grid.encode(words), [*grid.alphabet, ""]  # "" for one it lacks
    spelled = {word: [letters[code] for code in coded[i]] for i, word in enumerate(words)}
    variants = [
        (word, "".join([*cells[:i], letter, *cells[i + 1 :]]))
        for word, cells in spelled.items()
        if len(cells) in _HINTED_LENGTHS
        for i in range(len(cells))
        if "" not in cells[:i] + cells[i + 1 :]
        for letter in grid.alphabet[1:_HINTED_LETTERS]
    ]
    try:
        found = search(grid, [variant for _, variant in variants], paths).first()
    except InputError:  # past a limit, which is no reason to withhold the matches
        return {}
    return {variants[found.ids[i]][0]: found[i] for i in np.argsort(-found.starts).tolist()}
