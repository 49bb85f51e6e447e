"""Finding the words of a list that an automaton reads, by walking the two together."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.graph import Indices, Records, record
from lmsolve.inference.lattice import Speller
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, FIRST, Codes, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary

MAX_WORDS = 6_000_000  # that fit a fragment, counted once for each place where they fit
MAX_STEPS = 20 * MAX_WORDS

# A word that is read from the state `start`, and whose space leads to the state `end`.
MATCH = record("word start end", "weight")


class WordTrie(NamedTuple):
    """For the words a, at and it, whose ids are 3, 4 and 5:

    node    0  1  2  3  4     `first`: node i's children are `first[i]` to `first[i + 1]` - 1
    symbol     a  i  t  t
    first   1  3  4  5  5  5
    word    0  3  0  4  5     or 0 where no word ends
    """

    first: Ints
    symbol: Codes
    word: Ints
    longest: int

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        size, lengths = vocabulary.codec.size, vocabulary.lengths()
        places, nodes = np.cumsum(lengths) - lengths, np.zeros(len(lengths), np.int64)
        keys, count = [np.empty(0, np.int64)], 1
        for depth in range(len(vocabulary.counts) - 1):
            longer = slice(lengths.searchsorted(depth + 1), None)
            own = nodes[longer] * size + vocabulary.codes[places[longer] + depth]
            # Asking for the index makes the sort a merge, which is quick on these sorted runs.
            level, _, inverse = np.unique(own, return_index=True, return_inverse=True)
            nodes[longer], count = count + inverse, count + len(level)
            keys.append(level)
        parents, symbol = np.divmod(np.concatenate(keys), size)
        word = np.zeros(count, np.int32)
        word[nodes] = FIRST + np.arange(len(nodes))
        first = np.cumsum(np.append(1, np.bincount(parents, minlength=count)), dtype=np.int32)
        return cls(first, np.append(END, symbol).astype(np.uint8), word, len(vocabulary.counts))

    def matches(self, speller: Speller) -> Records:
        """Each word with each way from one state between words to another, by its start."""
        order = np.argsort(speller.tails, kind="stable")
        leaving = speller.tails[order].searchsorted(np.arange(len(speller.between) + 1))
        widest = np.bincount(speller.tails, np.count_nonzero(speller.weights, axis=1)).max()
        edges = speller.heads, speller.weights, np.flatnonzero(speller.between), order, leaving
        walk = partial(_walk, self.first, self.symbol, self.word, *edges)
        stack, found = np.empty(int(widest) * self.longest + 1, MATCH), np.empty(2**14, MATCH)
        while (count := walk(stack, found)) == len(found):
            if len(found) >= MAX_WORDS:
                break
            found = np.empty(min(128 * len(found), MAX_WORDS), MATCH)
        if not 0 <= count < MAX_WORDS:
            raise InputError(
                f"the fragment leaves too much open: listed words fit it in over {MAX_WORDS:,} "
                "ways. Give more of its letters or its spaces"
            )
        return found[:count]


@kernel
def _walk(
    first: Ints,
    symbol: Codes,
    word: Ints,
    heads: Ints,
    weights: Floats,
    starts: Indices,
    edges: Indices,
    leaving: Indices,
    stack: Records,
    found: Records,
) -> int:
    """Depth first. On the stack, a `word` is a node of the trie. It gives -1 if it gives up."""
    count = steps = 0
    for start in starts:
        stack[0]["word"], stack[0]["end"], stack[0]["weight"], height = 0, start, 1.0, 1
        while height:
            height, steps = height - 1, steps + 1
            node, state, weight = (
                stack[height]["word"],
                stack[height]["end"],
                stack[height]["weight"],
            )
            for at in range(leaving[state], leaving[state + 1]):
                edge = edges[at]
                if word[node] and weights[edge, END]:
                    match = found[count]
                    match["word"], match["start"], match["end"] = word[node], start, heads[edge]
                    match["weight"] = weight * weights[edge, END]
                    count += 1
                    if count == len(found):
                        return count
                for child in range(first[node + 1] - 1, first[node] - 1, -1):  # the first on top
                    likelihood = weights[edge, symbol[child]]
                    if likelihood:
                        top = stack[height]
                        top["word"], top["end"], top["weight"] = (
                            child,
                            heads[edge],
                            weight * likelihood,
                        )
                        height += 1
        if steps > MAX_STEPS:
            return -1
    return count
