"""Finding the words of a list that an automaton reads, by walking the two together."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.graph import Indices, Records, record
from lmsolve.inference.lattice import Speller
from lmsolve.kernels import kernel, unsigned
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
        return cls(first, np.append(END, symbol).astype(np.uint8), word)

    def matches(self, speller: Speller) -> Records:
        """Each word with each way from one state between words to another, by start and by id."""
        order = np.argsort(speller.tails, kind="stable")
        leaving = speller.tails[order].searchsorted(np.arange(len(speller.between) + 1))
        edges = speller.heads[order], speller.weights[order], leaving
        walk = partial(_walk, self.first, self.symbol, self.word, np.flatnonzero(speller.between))
        for room in min(2**14, MAX_WORDS), min(2**21, MAX_WORDS), MAX_WORDS:
            paths, found = np.empty((2, room), MATCH), np.empty(room, MATCH)
            if (count := walk(*edges, paths, found)) < room:
                break
        if not 0 <= count < room:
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
    starts: Indices,
    heads: Ints,
    weights: Floats,
    leaving: Indices,
    paths: Records,
    found: Records,
) -> int:
    """A letter at a time, so that words come in the order of their ids.

    The two rows of `paths` take turns to hold the prefixes, whose `word` is a node of the trie.
    Gives the number of words: all of `found` if it runs out of room, or -1 if it gives up.
    """
    count = steps = 0
    for start in starts:
        shorter, longer, prefixes = paths[0], paths[1], 1
        shorter[0]["word"], shorter[0]["end"], shorter[0]["weight"] = 0, start, 1.0
        while prefixes:
            grown = 0
            for i in range(prefixes):
                node, state, weight = shorter[i]["word"], shorter[i]["end"], shorter[i]["weight"]
                for at in range(leaving[state], leaving[state + 1]):
                    likelihoods, head = weights[unsigned(at)], heads[unsigned(at)]
                    if count == len(found) or grown + len(likelihoods) > len(longer):
                        return len(found)
                    if likelihoods[END]:  # an edge reads either the space or some letters
                        match = found[unsigned(count)]
                        match["word"], match["start"], match["end"] = word[node], start, head
                        match["weight"] = weight * likelihoods[END]
                        count += word[node] > 0
                        continue
                    for child in range(first[node], first[node + 1]):
                        likelihood = likelihoods[symbol[unsigned(child)]]
                        path = longer[unsigned(grown)]
                        path["word"], path["end"], path["weight"] = child, head, weight * likelihood
                        grown += likelihood > 0
            shorter, longer, prefixes, steps = longer, shorter, grown, steps + grown
        if steps > MAX_STEPS:
            return -1
    return count
