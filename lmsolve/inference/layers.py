"""One slot as a layer of a graph: the arcs that need no knowledge of its neighbours.

A smoothed n-gram is a few stored entries plus a shorter n-gram, so the graph needs an arc for each
stored entry, not for each pair of words. In every component of the word model, mass flows

    word → its context → (a stored bigram, or the hub and the unigram) → next token → next word.

A layer's nodes are numbered: its words, their total, each component's hub on the way in, the same
on the way out, and then the tokens and contexts.

An unlisted word comes unless the phrase ends. So it takes the total of the layer before, and here
stands for the token END with the sign turned.
"""

from typing import NamedTuple

import numpy as np

from lmsolve.inference.graph import ARC, Records, record
from lmsolve.inference.reveals import Indices
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

# A token stands for so many `words`. Mass for it goes to the node `head`, times `gain`, and mass
# that leaves it gathers in the node `context`.
TOKEN = record("token words head context", "gain")


class Layer(NamedTuple):
    ids: Ints
    factors: Floats
    tokens: Records  # component k's are `starts[k]` to `starts[k + 1]` - 1, in rising order
    starts: Indices
    held: Ints  # words × components: the word's place among the tokens, or -1
    inward: Records  # arcs from the hubs to the words
    outward: Records  # and from the words, through their contexts, to the hubs
    nodes: int


@kernel
def layer(mixture: Mixture, ids: Ints, factors: Floats) -> Layer:
    """The layer of some words, whose probabilities are multiplied by `factors`."""
    components = len(mixture.roots)
    tokens, starts = np.empty(len(ids) * components, TOKEN), np.zeros(components + 1, np.intp)
    held = np.empty((len(ids), components), np.int32)
    for k in range(components):
        starts[k + 1] = _distinct(mixture, k, ids, tokens, starts[k], held)
    tokens = tokens[: starts[-1]].copy()
    inward = np.empty(held.size + len(tokens), ARC)
    outward = np.empty(held.size + len(tokens) + len(ids), ARC)
    arcs_in, arcs_out, nodes = _wire(
        mixture, Layer(ids, factors, tokens, starts, held, inward, outward, 0)
    )
    inward, outward = inward[:arcs_in].copy(), outward[:arcs_out].copy()
    return Layer(ids, factors, tokens, starts, held, inward, outward, nodes)


@kernel
def _distinct(mixture: Mixture, k: int, ids: Ints, tokens: Records, count: int, held: Ints) -> int:
    """Write a component's distinct tokens after the first `count`, and return the new count."""
    of, least, most = np.empty(len(ids), np.int64), 2**31, FIRST
    for i in range(len(ids)):
        of[i] = END if ids[i] == UNKNOWN else mixture.tokens[ids[i], k]
        least, most = min(least, of[i] if of[i] >= FIRST else least), max(most, of[i])
    # Words of one length have neighbouring tokens, so the table need hold just that stretch.
    skipped = min(least, most) - FIRST
    table = np.zeros(most - skipped + 1, np.int32)
    for i in range(len(ids)):
        of[i] -= skipped * (of[i] >= FIRST)
        table[of[i]] += of[i] != UNKNOWN
    for at in range(len(table)):
        if table[at]:
            tokens[count]["token"], tokens[count]["words"] = at + skipped * (at >= FIRST), table[at]
            count += 1
            table[at] = count
    for i in range(len(ids)):
        held[i, k] = table[of[i]] - 1
    return count


@inlined
def _wire(mixture: Mixture, own: Layer) -> tuple[int, int, int]:
    """Number the nodes and write the arcs, a word at a time so that a pass reads each word once.

    Returns how many arcs lead in and out, and how many nodes there are.
    """
    total, components = len(own.ids), len(mixture.roots)
    hubs_in, hubs_out = total + 1, total + 1 + components
    nodes, arcs_in, arcs_out = hubs_out + components, 0, 0
    for k in range(components):
        for t in range(own.starts[k], own.starts[k + 1]):
            token = own.tokens[t]
            node = mixture.roots[k] + 1 + token["token"]
            if token["words"] > 1:  # one that stands for a single word needs no node of its own
                token["head"], token["gain"] = nodes, 1.0
                arcs_in = _arc(own.inward, arcs_in, hubs_in + k, nodes, mixture.share[node])
                nodes += 1
            continues = mixture.orders[k] > 1 and mixture.first[node] < mixture.first[node + 1]
            token["context"] = nodes if continues else hubs_out + k
            nodes += continues
    for i, word in enumerate(own.ids):
        arcs_out = _arc(own.outward, arcs_out, i, total, 1.0)
        for k in range(components):
            if own.held[i, k] < 0:
                arcs_out = _arc(own.outward, arcs_out, i, hubs_out + k, mixture.weight[word, k])
                continue
            token = own.tokens[own.held[i, k]]
            gain = own.factors[i] * (-1.0 if word == UNKNOWN else mixture.emission[word, k])
            if token["words"] > 1:
                arcs_in = _arc(own.inward, arcs_in, token["head"], i, gain)
            else:
                token["head"], token["gain"] = i, gain
                unigram = mixture.share[mixture.roots[k] + 1 + token["token"]]
                arcs_in = _arc(own.inward, arcs_in, hubs_in + k, i, unigram * gain)
            arcs_out = _arc(own.outward, arcs_out, i, token["context"], mixture.weight[word, k])
    for k in range(components):
        for t in range(own.starts[k], own.starts[k + 1]):
            token = own.tokens[t]
            if token["context"] != hubs_out + k:
                rest = mixture.rest[mixture.roots[k] + 1 + token["token"]]
                arcs_out = _arc(own.outward, arcs_out, token["context"], hubs_out + k, rest)
    return arcs_in, arcs_out, nodes


@inlined
def _arc(arcs: Records, count: int, tail: int, head: int, weight: float) -> int:
    arcs[count]["tail"], arcs[count]["head"], arcs[count]["weight"] = tail, head, weight
    return count + 1
