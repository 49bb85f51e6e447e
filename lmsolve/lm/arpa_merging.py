"""An n-gram of cased, punctuated text as an n-gram of our symbols, several of theirs to one.

As a prediction, "The" adds its probability to "the". As a context, the two are averaged by how
often each occurs. A stop ends one phrase and opens the next. What other punctuation would have
had is left to the shorter context, which stands in for the word after it.
"""

import numpy as np

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, START, UNKNOWN, Floats, Ints

_ROUNDS = 20  # of the power method; it need only tell a common spelling from a rare one


def merged(raw: NGram, symbols: Ints, size: int) -> NGram:
    """`symbols` has ours for each of `raw`'s: END for a stop, and a negative one for none."""
    parents, share = raw.parents(), np.maximum(raw.share, 0)
    last = symbols[raw.symbol]
    kept = (symbols >= 0) & (symbols != START)
    unigram = np.bincount(symbols[kept], raw.unigram[kept], size)

    # For each node of the order in hand: how often it occurs, and its place in the new n-gram.
    occurs = _frequencies(raw)
    places = np.where(symbols == END, START, np.where(symbols == UNKNOWN, -1, symbols))
    places[END] = -1
    levels, count, opening = [], size, START
    for above, level in zip(raw.levels[1:], raw.levels[2:], strict=False):
        nodes = np.arange(level.start, level.stop)
        context = parents[nodes] - above.start
        mass = occurs[context] * share[nodes]
        mass[(places[context] == opening) & (last[nodes] == END)] = 0  # as in ". </s>"
        live = places >= 0
        whole = occurs * raw.rest[above.start : above.stop] + np.bincount(context, mass, len(above))
        total = np.bincount(places[live], whole[live], count)

        kept = live[context] & (last[nodes] >= 0)
        if not kept.any():
            break
        keys = places[context[kept]].astype(np.int64) * size + last[nodes[kept]]
        keys, merging = np.unique(keys, return_inverse=True)
        parent, symbol = np.divmod(keys, size)
        levels.append((parent, symbol, np.bincount(merging, mass[kept]) / total[parent]))

        backed_off = raw.rest[parents[nodes]] * raw.unigram[raw.symbol[nodes]]
        occurs = np.maximum(occurs[context] * (share[nodes] + backed_off), 1e-200)
        places, count, opening = np.full(len(nodes), -1), len(keys), -2
        places[kept] = np.where(np.isin(symbol[merging], (END, UNKNOWN)), -1, merging)
    return NGram.of(unigram / unigram.sum(), *levels)


def _frequencies(raw: NGram) -> Floats:
    """How often each symbol occurs, by the bigrams. Kneser-Ney's unigram counts something else."""
    bigrams = np.array(raw.levels[2] if raw.order > 1 else [], int)
    before, after = raw.parents()[bigrams] - 1, raw.symbol[bigrams]
    rest, share = raw.rest[1 : raw.size + 1], np.maximum(raw.share[bigrams], 0)
    often = raw.unigram
    for _ in range(_ROUNDS):
        step = (often @ rest) * raw.unigram + np.bincount(after, often[before] * share, raw.size)
        step[[START, END]] = step[END], 0  # the next phrase begins
        often = (often + step / step.sum()) / 2
    return np.maximum(often, 1e-200)
