"""The places between words, and the words that lead from one to another.

A *junction* is a place between words. Its *exits* are the words that can come next, and each leads
to another junction, where that word is an *arrival*. For `hot ?dog`:

    junction   0       1            2     3
    exits      START   hot, hotdog  dog   END
    lead to    1       2,   3       3

A board is the case in which every exit leads to the very next junction. An exit stands for a kind
of listed words, or as UNKNOWN for words that are not listed. Its weight multiplies the word model's
probability of it; for UNKNOWN, of any word at all.
"""

from typing import NamedTuple, Self

import numpy as np

from lmsolve.inference.graph import Indices, Records
from lmsolve.inference.ngram_arrays import WORD
from lmsolve.lm.symbols import Ints


class Junctions(NamedTuple):
    """The first exit is START and the last is END. Each exit becomes the arrival `next`."""

    exits: Records
    arrivals: Records
    starts: Ints  # a row for each junction, and one more: its first exit and its first arrival

    @classmethod
    def in_a_row(cls, exits: Records, counts: list[int]) -> Self:
        """Each exit is an arrival at the next junction, so one node serves as both."""
        exits["node"] = exits["next"] = np.arange(len(exits))
        starts = np.zeros((len(counts) + 1, 2), np.int32)
        starts[1:, 0] = np.cumsum(counts)
        starts[1:, 1] = starts[:-1, 0]
        return cls(exits, exits, starts)

    @classmethod
    def of(cls, exits: Records, at: Ints, to: Ints, first_node: int = 0) -> Self:
        """Each exit is `at` a junction, in rising order, and leads `to` any other.

        Exits that bring one word to one junction share an arrival, and so share all that follows.
        """
        junctions = np.arange(at[-1] + 2)
        exits["node"] = first_node + np.arange(len(exits))
        arrivals, exits["next"], firsts = distinct(exits, to, junctions, first_node + len(exits))
        return cls(
            exits, arrivals, np.column_stack([at.searchsorted(junctions), firsts]).astype(np.int32)
        )

    def of_exits(self, exits: Indices | Ints) -> Indices:
        """The junction that each of some exits is at."""
        return self.starts[:, 0].searchsorted(exits, "right") - 1

    def of_arrivals(self, arrivals: Indices | Ints) -> Indices:
        return self.starts[:, 1].searchsorted(arrivals, "right") - 1

    def at(self) -> Indices:
        """The junction that every exit is at."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts[:, 0]))

    def to(self) -> Indices:
        """The junction that every exit leads to."""
        return self.of_arrivals(self.exits["next"])


def distinct(
    exits: Records, places: Ints | Indices, junctions: Indices, first_node: int
) -> tuple[Records, Indices, Indices]:
    """A node for each distinct word at each place; each exit's; and the first at each junction."""
    keys = places.astype(np.int64) << 32 | exits["word"]
    # Asking for the index makes the sort a merge, which is quick on these sorted runs.
    keys, _, own = np.unique(keys, return_index=True, return_inverse=True)
    words = np.empty(len(keys), WORD)
    words["word"], words["weight"] = keys & 0xFFFFFFFF, 1
    words["node"] = first_node + np.arange(len(keys))
    return words, own, keys.searchsorted(junctions.astype(np.int64) << 32)
