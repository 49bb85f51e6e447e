"""The arrays that the kernels of `ngrams` work in."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import Records, record
from lmsolve.lm.symbols import Ints
from lmsolve.lm.words import Mixture

# A word, the node that its mass goes to or comes from, and what multiplies its probability.
WORD = record("word node next", "weight")
# A token stands for so many `words` of a list. Mass for it goes to its `node`, times `gain`.
TOKEN = record("token words last node", "gain")
# A word in one component: its `token`, that token's `place` in the list, and the word's own gain.
HELD = np.dtype([("token", np.int32), ("place", np.int32), ("gain", np.float64)])
# A word that `arrives` at a junction, and one that `leaves` it.
PAIR = record("arrives leaves node")


def pairs_of(arrives: NDArray[Any], leaves: NDArray[Any], nodes: NDArray[Any]) -> Records:
    pairs = np.empty(len(nodes), PAIR)
    pairs["arrives"], pairs["leaves"], pairs["node"] = arrives, leaves, nodes
    return pairs


class Marks(NamedTuple):
    """The distinct tokens of a list of words, in a row for each component. Nothing is cleared.

    For the words cat, dog and run, in a component whose tokens are classes:

        tokens  (noun, 2 words)  (verb, 1 word)          the places that are held  0 0 1
    """

    tokens: Records
    place: Ints  # of each token among them; it counts only if the token is really there
    held: Records  # words × components; the place is -1 if the component lacks the word
    extent: Ints  # how many tokens there are, the least that is no marker, and the greatest
    found: Ints  # where `_find` leaves children, and in a second row their tokens' places

    @classmethod
    def room(cls, mixture: Mixture, words: int) -> Self:
        components = len(mixture.roots)
        tokens = (mixture.first[mixture.roots + 1] - mixture.roots).max()
        return cls(
            np.empty((components, words + 1), TOKEN),
            np.empty((components, tokens), np.int32),
            np.empty((words, components), HELD),
            np.empty((components, 3), np.int32),
            np.empty((2, words + 2), np.int32),
        )


class Pairs(NamedTuple):
    """If arrivals 0 and 1 are big and hot, and trigrams follow only `hot dog` and `hot tub`:

    pairs  (1, dog)  (1, tub)          leading  0 0 2
    """

    pairs: Records
    stored: Ints  # pairs × components: the bigram in the trie if trigrams follow it, or -1
    leading: Ints  # the pairs that begin with arrival a are `leading[a]` to `leading[a + 1]` - 1
    contexts: Ints  # arrivals × components: the node of its context, or of the unigram

    @classmethod
    def room(cls, mixture: Mixture, arrivals: int, pairs: int) -> Self:
        components = len(mixture.roots)
        return cls(
            np.empty(pairs, PAIR),
            np.empty((pairs, components), np.int32),
            np.empty(arrivals + 1, np.int32),
            np.empty((arrivals, components), np.int32),
        )


class Junction(NamedTuple):
    """Its words are `low` to `high` - 1, and its arrivals `coming` to `came` - 1.

    All that arrives is added up in the node `total`. Each component's unigram has a node after it.
    """

    low: int
    high: int
    coming: int
    came: int
    total: int
