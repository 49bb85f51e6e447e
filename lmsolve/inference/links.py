"""The word model between two neighbouring slots, as a small weighted graph.

A smoothed n-gram is a few stored entries plus a shorter n-gram, so the graph needs an arc for
each stored entry, not for each pair of words. In every component, mass flows

    word → its token → (a stored bigram, or the hub and the unigram) → next token → next word.

Trigrams ride along as corrections. A pair node repeats the mass of two words in a row; it adds
their stored trigrams, and takes as much back from the last word's token.

Nodes are numbered: the words and the pairs that come in, those that go out, then all others.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import END, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

Arcs = NDArray[Any]
ARC = np.dtype([("tail", np.int32), ("head", np.int32), ("weight", np.float64)])


@inlined
def _arc(arcs: Arcs, count: int, tail: int, head: int, weight: float) -> int:
    at = min(count, len(arcs) - 1)  # past the end, only count: the caller then brings more room
    arcs[at]["tail"], arcs[at]["head"], arcs[at]["weight"] = tail, head, weight
    return count + 1


@inlined
def _bisect(symbol: NDArray[np.integer], low: int, high: int, sought: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        below = symbol[middle] < sought
        low, high = (middle + 1 if below else low), (high if below else middle)
    return low


@inlined
def _child(first: Ints, symbol: Ints, node: int, sought: int) -> int:
    at = _bisect(symbol, first[node], first[node + 1], sought)
    return at if at < first[node + 1] and symbol[at] == sought else -1


@kernel
def _targets(mixture: Mixture, k: int, words: Ints, place: Ints) -> tuple[Ints, Ints, int, int]:
    """A component's distinct tokens for some words, a word of each, and the range of all but END.

    Each token's `place` is set to its position, from 1.
    """
    tokens, word_of = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    count, least, most = 0, len(place), END
    for j in range(len(words)):
        token = mixture.tokens[words[j], k]
        if token != UNKNOWN and not place[token]:
            tokens[count], word_of[count], place[token] = token, j, count + 1
            count += 1
            if token != END:
                least, most = min(least, token), max(most, token)
    return tokens[:count], word_of, least, most


@inlined
def _children(
    first: Ints,
    symbol: Ints,
    node: int,
    sought: Ints,
    least: int,
    most: int,
    place: Ints,
    found: Ints,
) -> int:
    """Put in `found` a node's children among the `_targets`, and return how many there are."""
    low, high, count = first[node], first[node + 1], 0
    if place[END] and low < high and symbol[low] == END:
        found[0], count = low, 1
    # Words of one length have neighbouring tokens, so only a stretch of the children can match.
    low = _bisect(symbol, low, high, least)
    far = low + 16 * len(sought)
    if far < high and symbol[far] <= most:
        for j in range(len(sought)):
            at = found[count] = _bisect(symbol, low, high, sought[j])
            count += at < high and symbol[at] == sought[j]
    else:
        while low < high and symbol[low] <= most:
            found[count] = low
            count += place[symbol[low]] > 0
            low += 1
    return count


@kernel
def choose_pairs(
    mixture: Mixture, before: Ints, ahead: Floats, after: Ints, place: Ints, limit: int
) -> NDArray[np.int64]:
    """The `limit` heaviest pairs that some trigram continues, as sorted `i * len(after) + j`."""
    first, symbol, share, _, roots, orders, tokens, _, weight = mixture
    keys, masses = np.full(limit, -1), np.zeros(limit)
    found = np.empty(len(after) + 1, np.int32)
    for k in range(len(roots)):
        if orders[k] < 3:
            continue
        sought, word_of, least, most = _targets(mixture, k, after, place)
        for i in range(len(before)):
            mass, context = ahead[i] * weight[before[i], k], roots[k] + 1 + tokens[before[i], k]
            if mass < 10 * masses[0]:  # a bigram seldom takes a tenth of its context
                continue
            for f in range(_children(first, symbol, context, sought, least, most, place, found)):
                child = found[f]
                heft = mass * abs(share[child]) + 1e-300
                if heft > masses[0] and first[child] < first[child + 1]:
                    _replace_least(
                        masses, keys, heft, i * len(after) + word_of[place[symbol[child]] - 1]
                    )
        for token in sought:
            place[token] = 0
    distinct, last = 0, -1
    for key in np.sort(keys):
        keys[distinct] = key
        distinct, last = distinct + (key != last), key
    return keys[:distinct]


@inlined
def _replace_least(heap: Floats, keys: NDArray[np.int64], mass: float, key: int) -> None:
    at = 0
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= mass:
            break
        heap[at], keys[at], at = heap[child], keys[child], child
    heap[at], keys[at] = mass, key


@kernel
def link(
    mixture: Mixture,
    older: Ints,
    before: Ints,
    pairs_in: NDArray[np.int64],
    after: Ints,
    pairs_out: NDArray[np.int64],
    factor: Floats,
    place: Ints,
    arcs: Arcs,
) -> tuple[int, int]:
    """Fill `arcs`, each after all those into its tail. Returns how many arcs and nodes there are.

    older, before, after: the word ids of three slots in a row
    pairs_in, pairs_out:  sorted keys, as from `choose_pairs`
    factor:               multiplies the probability of each word of `after`
    place:                zeros, one for each token, to work in
    """
    first, symbol, share, rest, roots, orders, tokens, emission, weight = mixture
    word_nodes = len(before) + len(pairs_in)
    pair_nodes = word_nodes + len(after)
    nodes, count = pair_nodes + len(pairs_out), 0
    if after[-1] == UNKNOWN:  # an unlisted word comes unless the phrase ends: all, less END's
        for i in range(len(before)):
            count = _arc(arcs, count, i, pair_nodes - 1, factor[-1])
        after, factor = after.copy(), factor.copy()
        after[-1], factor[-1] = END, -factor[-1]
    found = np.empty(len(after) + 1, np.int32)
    history, contexts = np.empty(len(before), np.int32), np.empty(len(before), np.int32)
    for k in range(len(roots)):
        # Words to their tokens. Those with no stored bigram go straight to the hub.
        unigrams, hub, distinct = roots[k] + 1, nodes, 0
        for i in range(len(before)):
            token, history[i] = tokens[before[i], k], hub
            if first[unigrams + token] < first[unigrams + token + 1]:
                if not place[token]:
                    contexts[distinct], place[token] = token, distinct + 1
                    distinct += 1
                history[i] += place[token]
            count = _arc(arcs, count, i, history[i], weight[before[i], k])
        for c in range(distinct):
            place[contexts[c]] = 0
        sought, word_of, least, most = _targets(mixture, k, after, place)
        base = hub + distinct
        nodes = base + len(sought) + 1

        # Stored trigrams, to the next tokens and to the pairs that go out.
        for p in range(len(pairs_in) if orders[k] == 3 else 0):
            h, i = divmod(pairs_in[p], len(before))
            context = _child(first, symbol, unigrams + tokens[older[h], k], tokens[before[i], k])
            if context < 0:
                continue
            tail, part = len(before) + p, weight[before[i], k]
            count = _arc(arcs, count, tail, history[i], part * (rest[context] - 1))
            for f in range(_children(first, symbol, context, sought, least, most, place, found)):
                added, target = part * share[found[f]], place[symbol[found[f]]]
                count = _arc(arcs, count, tail, base + target, added)
                j = word_of[target - 1]
                q = _bisect(pairs_out, 0, len(pairs_out), i * len(after) + j)
                if q < len(pairs_out) and pairs_out[q] == i * len(after) + j:
                    count = _arc(arcs, count, tail, pair_nodes + q, added * factor[j])

        # Tokens to the next tokens, and those to their words.
        for c in range(distinct):
            tail, context = hub + 1 + c, unigrams + contexts[c]
            count = _arc(arcs, count, tail, hub, rest[context])
            for f in range(_children(first, symbol, context, sought, least, most, place, found)):
                count = _arc(arcs, count, tail, base + place[symbol[found[f]]], share[found[f]])
        for t in range(len(sought)):
            count = _arc(arcs, count, hub, base + 1 + t, share[unigrams + sought[t]])
        for j in range(len(after)):
            if tokens[after[j], k] != UNKNOWN:
                tail = base + place[tokens[after[j], k]]
                count = _arc(arcs, count, tail, word_nodes + j, emission[after[j], k] * factor[j])
        for t in range(len(sought)):
            place[sought[t]] = 0

        # Bigrams to the pairs that go out, from the token where it carries corrections.
        for q in range(len(pairs_out)):
            i, j = divmod(pairs_out[q], len(after))
            context, token = unigrams + tokens[before[i], k], tokens[after[j], k]
            child = _child(first, symbol, context, token)
            bigram = rest[context] * share[unigrams + token] + (share[child] if child >= 0 else 0)
            bigram *= emission[after[j], k] * factor[j]
            if orders[k] == 3 and history[i] != hub:
                count = _arc(arcs, count, history[i], pair_nodes + q, bigram)
            else:
                count = _arc(arcs, count, i, pair_nodes + q, bigram * weight[before[i], k])
    return count, nodes
