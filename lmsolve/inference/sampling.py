"""Random texts, each as likely to be drawn as the belief says.

The backward pass gives the weight of all that can follow each word. So a word is drawn in
proportion to its own probability times that weight, and no draw ever leads to a dead end.
"""

import numpy as np

from lmsolve.inference.choices import Choices, Texts
from lmsolve.inference.graph import Indices
from lmsolve.inference.word_graph import WordGraph
from lmsolve.lm.symbols import END, Ints

_BLOCK = 2**20  # extensions that are weighed at once


def sample(choices: Choices, count: int, rng: np.random.Generator) -> Texts:
    """A row of words for each text, filled up with empty strings. Rounding may lose the odd one."""
    graph, columns = choices.graph, []
    going, finished = np.arange(count), np.zeros(count, bool)
    older, arrivals = np.full(count, END), np.zeros(count, np.intp)
    while len(going):
        exits = _drawn_exits(graph, older, arrivals, rng)
        finished[going[exits == len(graph.exits) - 1]] = True
        more = np.flatnonzero((exits >= 0) & (exits < len(graph.exits) - 1))
        places, words = choices.draw(exits[more], rng)
        going, older = going[more[places]], graph.arrivals["word"][arrivals[more[places]]]
        arrivals = words.arrivals
        columns.append(np.zeros(count, words.texts.dtype))
        columns[-1][going] = words.texts
    return np.column_stack(columns)[finished]


def _drawn_exits(
    graph: WordGraph, older: Indices, arrivals: Indices, rng: np.random.Generator
) -> Ints:
    """An exit for each history, or -1 if rounding led to it. Equal histories share their sums."""
    keys, rows, counts = np.unique(arrivals << 32 | older, return_inverse=True, return_counts=True)
    junctions = graph.junctions.of_arrivals(keys >> 32)
    low, high = graph.starts[junctions, 0], graph.starts[junctions + 1, 0]
    histories = np.column_stack([keys & 0xFFFFFFFF, keys >> 32, low, high]).astype(np.int32)
    every, drawn = np.arange(len(graph.exits), dtype=np.int32), []
    blocks = np.flatnonzero(np.diff(np.cumsum(high - low) // _BLOCK)) + 1
    for block, wanted in zip(np.split(histories, blocks), np.split(counts, blocks), strict=True):
        chances, onward = graph.extensions(block, graph.exits, every)
        masses, at = np.maximum(np.multiply(chances, onward, out=onward), 0, out=onward), 0
        for (first, stop), count in zip(block[:, 2:].tolist(), wanted.tolist(), strict=True):
            sums, at = masses[at : at + stop - first].cumsum(), at + stop - first
            if len(sums) and sums[-1] > 0:
                drawn.append(first + sums.searchsorted(rng.random(count) * sums[-1], "right"))
            else:
                drawn.append(np.full(count, -1))
    exits = np.empty(len(rows), np.int32)
    exits[np.argsort(rows, kind="stable")] = np.concatenate(drawn)
    return exits
