"""The word model between two neighbouring slots, as a small weighted graph.

A smoothed n-gram is a few stored entries plus a shorter n-gram, so the graph needs an arc for
each stored entry, not for each pair of words. In every component, mass flows

    word → its token → (a stored bigram, or the hub and the unigram) → next token → next word.

Trigrams ride along as corrections. A pair node repeats the mass of two words in a row; it adds
their stored trigrams, and takes as much back from the last word's token.

Nodes are numbered: the words and the pairs that come in, those that go out, then all others.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import END, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

Arcs = NDArray[Any]
Pairs = NDArray[np.int64]  # sorted; i * n + j is word i of a slot, then word j of the next one's n
ARC = np.dtype([("tail", np.int32), ("head", np.int32), ("weight", np.float64)])


class Gap(NamedTuple):
    """The word ids of three slots in a row. The graph leads from `before` to `after`."""

    older: Ints
    before: Ints
    after: Ints
    pairs_in: Pairs  # of `older` and `before`
    pairs_out: Pairs  # of `before` and `after`
    factor: Floats  # multiplies the probability of each word of `after`


class _Targets(NamedTuple):
    """One component's distinct tokens for the words of the next slot."""

    tokens: Ints
    word_of: Ints  # for each of those, the position of one of its words
    least: int  # of the tokens but END
    most: int
    place: Ints  # for every token, its position among those from 1, or 0
    found: Ints  # where `_children` leaves its nodes


def choose_pairs(
    mixture: Mixture, before: Ints, ahead: Floats, after: Ints, place: Ints, limit: int
) -> Pairs:
    """The `limit` heaviest pairs that some trigram continues. `ahead` weighs `before`."""
    keys = _heaviest_pairs(mixture, before, ahead, after, place, limit)
    keys.sort()
    distinct: Pairs = keys[1:][keys[1:] != keys[:-1]]
    return distinct


def link(mixture: Mixture, gap: Gap, place: Ints) -> tuple[Arcs, int]:
    """The arcs, each after all those into its tail, and how many nodes there are.

    `place` is zeros, one for each token, to work in.
    """
    count = 64 * (len(gap.before) + len(gap.after) + len(gap.pairs_in) + len(gap.pairs_out))
    while True:
        arcs = np.empty(count, ARC)
        count, nodes = _link(mixture, gap, place, arcs)
        if count <= len(arcs):
            return arcs[:count], nodes


@kernel
def _link(mixture: Mixture, gap: Gap, place: Ints, arcs: Arcs) -> tuple[int, int]:
    """Fill `arcs` as far as they go. Returns how many are needed, and how many nodes."""
    older, before, after, pairs_in, pairs_out, factor = gap
    words_out = len(before) + len(pairs_in)
    nodes = words_out + len(after) + len(pairs_out)
    # An unlisted word comes unless the phrase ends: it gets all the mass, less what END would.
    count = len(before) if after[-1] == UNKNOWN else 0
    if count:
        for i in range(count):
            _arc(arcs, i, i, words_out + len(after) - 1, factor[-1])
        after, factor = after.copy(), factor.copy()
        after[-1], factor[-1] = END, -factor[-1]
        gap = Gap(older, before, after, pairs_in, pairs_out, factor)
    for k in range(len(mixture.roots)):
        # A component's own nodes are its hub, its contexts, and then its targets from `base` + 1.
        hub = nodes
        history, contexts, count = _words_to_contexts(mixture, k, before, place, hub, arcs, count)
        targets = _targets(mixture, k, after, place)
        base = hub + len(contexts)
        nodes = base + 1 + len(targets.tokens)
        if mixture.orders[k] == 3:
            count = _trigrams(mixture, k, gap, history, targets, base, arcs, count)
        count = _contexts_to_words(mixture, k, gap, contexts, targets, hub, arcs, count)
        count = _bigrams_to_pairs(mixture, k, gap, history, hub, arcs, count)
        for token in targets.tokens:
            place[token] = 0
    return count, nodes


@inlined
def _words_to_contexts(
    mixture: Mixture, k: int, words: Ints, place: Ints, hub: int, arcs: Arcs, count: int
) -> tuple[Ints, Ints, int]:
    """Arcs from each word to its token's node or, if that has no stored bigram, to the hub.

    Returns each word's node, and the tokens that have one.
    """
    first, unigrams, distinct = mixture.first, mixture.roots[k] + 1, 0
    history, contexts = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    for i in range(len(words)):
        token, history[i] = mixture.tokens[words[i], k], hub
        if first[unigrams + token] < first[unigrams + token + 1]:
            if not place[token]:
                contexts[distinct], place[token] = token, distinct + 1
                distinct += 1
            history[i] += place[token]
        count = _arc(arcs, count, i, history[i], mixture.weight[words[i], k])
    for c in range(distinct):
        place[contexts[c]] = 0
    return history, contexts[:distinct], count


@inlined
def _trigrams(
    mixture: Mixture,
    k: int,
    gap: Gap,
    history: Ints,
    targets: _Targets,
    base: int,
    arcs: Arcs,
    count: int,
) -> int:
    """Arcs from each pair that comes in: to its trigrams' tokens and pairs, and its own context."""
    first, symbol, share, rest, roots, _, tokens, _, weight = mixture
    older, before, after, pairs_in, pairs_out, factor = gap
    pair_nodes = len(before) + len(pairs_in) + len(after)
    for p in range(len(pairs_in)):
        h, i = divmod(pairs_in[p], len(before))
        context = _child(first, symbol, roots[k] + 1 + tokens[older[h], k], tokens[before[i], k])
        if context < 0:
            continue
        tail, part = len(before) + p, weight[before[i], k]
        count = _arc(arcs, count, tail, history[i], part * (rest[context] - 1))
        for f in range(_children(first, symbol, context, targets)):
            child = targets.found[f]
            added, target = part * share[child], targets.place[symbol[child]]
            count = _arc(arcs, count, tail, base + target, added)
            j = targets.word_of[target - 1]
            q = _bisect(pairs_out, 0, len(pairs_out), i * len(after) + j)
            if q < len(pairs_out) and pairs_out[q] == i * len(after) + j:
                count = _arc(arcs, count, tail, pair_nodes + q, added * factor[j])
    return count


@inlined
def _contexts_to_words(
    mixture: Mixture,
    k: int,
    gap: Gap,
    contexts: Ints,
    targets: _Targets,
    hub: int,
    arcs: Arcs,
    count: int,
) -> int:
    """Arcs from contexts to the next tokens, by a bigram or the hub, and from those to words."""
    first, symbol, share, rest, roots, _, tokens, emission, _ = mixture
    after, place, words_out = gap.after, targets.place, len(gap.before) + len(gap.pairs_in)
    unigrams, base = roots[k] + 1, hub + len(contexts)
    for c in range(len(contexts)):
        tail, context = hub + 1 + c, unigrams + contexts[c]
        count = _arc(arcs, count, tail, hub, rest[context])
        for f in range(_children(first, symbol, context, targets)):
            child = targets.found[f]
            count = _arc(arcs, count, tail, base + place[symbol[child]], share[child])
    for t in range(len(targets.tokens)):
        count = _arc(arcs, count, hub, base + 1 + t, share[unigrams + targets.tokens[t]])
    for j in range(len(after)):
        if tokens[after[j], k] != UNKNOWN:
            tail = base + place[tokens[after[j], k]]
            count = _arc(arcs, count, tail, words_out + j, emission[after[j], k] * gap.factor[j])
    return count


@inlined
def _bigrams_to_pairs(
    mixture: Mixture, k: int, gap: Gap, history: Ints, hub: int, arcs: Arcs, count: int
) -> int:
    """An arc to each pair that goes out: from its context, if trigrams have corrected that."""
    first, symbol, share, rest, roots, orders, tokens, emission, weight = mixture
    _, before, after, pairs_in, pairs_out, factor = gap
    unigrams, pair_nodes = roots[k] + 1, len(before) + len(pairs_in) + len(after)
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
    return count


@kernel
def _heaviest_pairs(
    mixture: Mixture, before: Ints, ahead: Floats, after: Ints, place: Ints, limit: int
) -> Pairs:
    """In no order, perhaps with repeats, and filled up with -1 once or more."""
    first, symbol, share, _, roots, orders, tokens, _, weight = mixture
    keys, masses = np.full(limit + 1, -1), np.zeros(limit)
    for k in range(len(roots)):
        if orders[k] < 3:
            continue
        targets = _targets(mixture, k, after, place)
        for i in range(len(before)):
            mass, context = ahead[i] * weight[before[i], k], roots[k] + 1 + tokens[before[i], k]
            if mass < 10 * masses[0]:  # a bigram seldom takes a tenth of its context
                continue
            for f in range(_children(first, symbol, context, targets)):
                child = targets.found[f]
                heft = mass * abs(share[child]) + 1e-300
                if heft > masses[0] and first[child] < first[child + 1]:
                    j = targets.word_of[place[symbol[child]] - 1]
                    _replace_least(masses, keys, heft, i * len(after) + j)
        for token in targets.tokens:
            place[token] = 0
    return keys


@kernel
def _targets(mixture: Mixture, k: int, words: Ints, place: Ints) -> _Targets:
    """They are marked in `place`, which the caller clears."""
    tokens, word_of = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    count, least, most = 0, len(place), END
    for j in range(len(words)):
        token = mixture.tokens[words[j], k]
        if token != UNKNOWN and not place[token]:
            tokens[count], word_of[count], place[token] = token, j, count + 1
            count += 1
            if token != END:
                least, most = min(least, token), max(most, token)
    return _Targets(tokens[:count], word_of, least, most, place, np.empty(count + 1, np.int32))


@inlined
def _children(first: Ints, symbol: Ints, node: int, targets: _Targets) -> int:
    """Put a node's children among the targets in `targets.found`, and return how many there are."""
    sought, _, least, most, place, found = targets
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


@inlined
def _child(first: Ints, symbol: Ints, node: int, sought: int) -> int:
    at = _bisect(symbol, first[node], first[node + 1], sought)
    return at if at < first[node + 1] and symbol[at] == sought else -1


@inlined
def _bisect(symbol: NDArray[np.integer], low: int, high: int, sought: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        below = symbol[middle] < sought
        low, high = (middle + 1 if below else low), (high if below else middle)
    return low


@inlined
def _arc(arcs: Arcs, count: int, tail: int, head: int, weight: float) -> int:
    at = min(count, len(arcs) - 1)  # past the end, only count: `link` then brings more room
    arcs[at]["tail"], arcs[at]["head"], arcs[at]["weight"] = tail, head, weight
    return count + 1


@inlined
def _replace_least(heap: Floats, keys: Pairs, mass: float, key: int) -> None:
    at = 0
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= mass:
            break
        heap[at], keys[at], at = heap[child], keys[child], child
    heap[at], keys[at] = mass, key
