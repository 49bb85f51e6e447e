"""The arcs between two neighbouring layers: the bigrams and trigrams that are stored for them.

Trigrams ride along as corrections. A *pair* node repeats the mass of two words in a row. It adds
their stored trigrams, and takes as much back from the second word's context. Pairs are numbered
after the nodes of their second word's layer.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import ARC, Records
from lmsolve.inference.layers import Layer
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

Pairs = NDArray[np.int64]  # sorted; i * n + j is word i of a layer, then word j of the next one's n


class Link(NamedTuple):
    arcs: Records  # from one layer to the next, and to its pairs
    pairs: Pairs
    seconds: Ints  # each pair's second word
    stored: Ints  # components × pairs: the bigram's node in the trie if trigrams follow it, or -1
    corrections: Records  # from the pairs to the contexts of their own layer

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


class _Sought(NamedTuple):
    """Some tokens in rising order, to be found among the children of many nodes."""

    tokens: Ints
    least: int  # of those that are no marker
    place: Ints  # from `least` on, each token's place among them, counted from 1, or 0
    children: Ints  # where `_children` leaves the nodes that it finds
    places: Ints  # and their tokens' places


@kernel
def link(mixture: Mixture, before: Layer, after: Layer) -> Link:
    """The bigrams between two layers, and the pairs that trigrams may continue."""
    components, room = len(mixture.roots), 2
    for k in range(components):
        nodes = mixture.roots[k] + 1 + _tokens(before, k)
        room += 1 + _room(mixture.first, nodes, after.starts[k + 1] - after.starts[k])
    arcs, keys, count, found = np.empty(room, ARC), np.empty(room, np.int64), 0, 0
    if after.ids[-1] == UNKNOWN:
        count = _arc(arcs, count, len(before.ids), len(after.ids) - 1, after.factors[-1])
    for k in range(components):
        sought = _sought(_tokens(after, k))
        count, found = _bigrams(mixture, k, before, after, sought, arcs, count, keys, found)
    keys = np.sort(keys[:found])
    pairs = np.array([keys[p] for p in range(found) if not p or keys[p] != keys[p - 1]], np.int64)
    more = np.empty(len(pairs) * (components + 1), ARC)
    stored, seconds = (
        np.full((components, len(pairs)), -1, np.int32),
        np.empty(len(pairs), np.int32),
    )
    corrections = np.empty(len(pairs) * components, ARC)
    added, corrected = _pairs(
        mixture, before, after, Link(more, pairs, seconds, stored, corrections)
    )
    arcs = np.concatenate((arcs[:count], more[:added]))
    return Link(arcs, pairs, seconds, stored, corrections[:corrected].copy())


@inlined
def _bigrams(
    mixture: Mixture,
    k: int,
    before: Layer,
    after: Layer,
    sought: _Sought,
    arcs: Records,
    count: int,
    keys: Pairs,
    pairs: int,
) -> tuple[int, int]:
    """Add one component's arcs after the first `count`, and its pairs after the first `pairs`."""
    first, hub = mixture.first, len(before.ids) + 1 + len(mixture.roots) + k
    count = _arc(arcs, count, hub, len(after.ids) + 1 + k, 1.0)
    for s in range(before.starts[k], before.starts[k + 1] if mixture.orders[k] > 1 else 0):
        source = before.tokens[s]
        for f in range(_children(mixture, mixture.roots[k] + 1 + source["token"], sought)):
            child, target = sought.children[f], after.tokens[after.starts[k] + sought.places[f]]
            weight = mixture.share[child] * target["gain"]
            count = _arc(arcs, count, source["context"], target["head"], weight)
            # A trigram's tokens are single words, so their heads are those words.
            keys[pairs] = np.int64(source["head"]) * len(after.ids) + target["head"]
            pairs += mixture.orders[k] == 3 and first[child] < first[child + 1]
    return count, pairs


@inlined
def _pairs(mixture: Mixture, before: Layer, after: Layer, own: Link) -> tuple[int, int]:
    """Write the arcs into the pairs and the corrections from them, and return how many of each."""
    first, share, rest = mixture.first, mixture.share, mixture.rest
    count = corrected = 0
    for p, key in enumerate(own.pairs):
        i, j = key // len(after.ids), key % len(after.ids)
        last, word, pair, direct = before.ids[i], after.ids[j], after.nodes + p, 0.0
        for k in range(len(mixture.roots)):
            if after.held[j, k] < 0:
                continue
            unigrams, token, order = (
                mixture.roots[k] + 1,
                mixture.tokens[word, k],
                mixture.orders[k],
            )
            context = unigrams + mixture.tokens[last, k]
            child = _child(mixture, context, token) if order > 1 else -1
            bigram = rest[context] * share[unigrams + token] + (share[child] if child >= 0 else 0)
            bigram *= mixture.emission[word, k] * after.factors[j]
            if order == 3 and first[context] < first[context + 1]:  # as earlier pairs correct it
                tail = before.tokens[before.held[i, k]]["context"]
                count = _arc(own.arcs, count, tail, pair, bigram)
            else:
                direct += bigram * mixture.weight[last, k]
            if order == 3 and child >= 0 and first[child] < first[child + 1]:
                head = after.tokens[after.held[j, k]]["context"]
                taken = mixture.weight[word, k] * (rest[child] - 1)
                corrected = _arc(own.corrections, corrected, pair, head, taken)
                own.stored[k, p] = child
        count, own.seconds[p] = _arc(own.arcs, count, i, pair, direct), j
    return count, corrected


@kernel
def trigrams(mixture: Mixture, coming: Link, before: Layer, going: Link, after: Layer) -> Records:
    """The arcs from the pairs that end in `before` to the words and the pairs of `after`."""
    room, count = 0, 0
    for k in range(len(mixture.roots)):
        room += 2 * _room(mixture.first, coming.stored[k], after.starts[k + 1] - after.starts[k])
    arcs = np.empty(room, ARC)
    for k in range(len(mixture.roots)):
        if mixture.orders[k] == 3:
            sought = _sought(_tokens(after, k))
            count = _trigrams(mixture, k, coming, before, going.pairs, after, sought, arcs, count)
    return arcs[:count].copy()


@inlined
def _trigrams(
    mixture: Mixture,
    k: int,
    coming: Link,
    before: Layer,
    pairs: Pairs,
    after: Layer,
    sought: _Sought,
    arcs: Records,
    count: int,
) -> int:
    for p, i in enumerate(coming.seconds):
        node = coming.stored[k, p]
        for f in range(_children(mixture, node, sought) if node >= 0 else 0):
            child, target = sought.children[f], after.tokens[after.starts[k] + sought.places[f]]
            weight = mixture.weight[before.ids[i], k] * mixture.share[child] * target["gain"]
            count = _arc(arcs, count, before.nodes + p, target["head"], weight)
            key = np.int64(i) * len(after.ids) + target["head"]
            q = _bisect(pairs, 0, len(pairs) * (target["token"] != END), key)
            if q < len(pairs) and pairs[q] == key:
                count = _arc(arcs, count, before.nodes + p, after.nodes + q, weight)
    return count


@kernel
def following(mixture: Mixture, histories: Ints, words: Ints) -> Floats:
    """Histories of two word ids × words: the probability of each after each.

    For UNKNOWN it is that of any word at all.
    """
    rows = np.zeros((len(histories), len(words)))
    for j in range(len(words)):
        for h in range(len(histories) if words[j] == UNKNOWN else 0):
            rows[h, j] = 1
    for k in range(len(mixture.roots)):
        asked = np.array([END if w == UNKNOWN else mixture.tokens[w, k] for w in words], np.int64)
        gain = np.array([-1.0 if w == UNKNOWN else mixture.emission[w, k] for w in words])
        rising = np.sort(asked)
        distinct = [rising[t] for t in range(len(rising)) if not t or rising[t] != rising[t - 1]]
        sought = _sought(np.array(distinct, np.int32))
        place = np.array([_bisect(sought.tokens, 0, len(distinct), t) for t in asked], np.uint32)
        unigram = np.array([mixture.share[mixture.roots[k] + 1 + token] for token in distinct])
        row = np.empty(len(distinct))
        for h in range(len(histories)):
            _tokens_following(mixture, k, histories[h, 0], histories[h, 1], sought, unigram, row)
            for j in range(len(words)):
                rows[h, j] += row[place[j]] * gain[j]
    return rows


@inlined
def _tokens_following(
    mixture: Mixture, k: int, older: int, last: int, sought: _Sought, unigram: Floats, row: Floats
) -> None:
    """Write one component's weighted probability of each sought token into `row`."""
    unigrams, weight, order = mixture.roots[k] + 1, mixture.weight[last, k], mixture.orders[k]
    context, pair = unigrams + mixture.tokens[last, k], -1
    if order == 3:
        pair = _child(mixture, unigrams + mixture.tokens[older, k], mixture.tokens[last, k])
    backed = weight * (mixture.rest[pair] if pair >= 0 else 1.0)
    lowest = backed * mixture.rest[context]
    for t in range(len(row)):
        row[t] = lowest * unigram[t]
    for f in range(_children(mixture, context, sought) if order > 1 else 0):
        row[sought.places[f]] += backed * mixture.share[sought.children[f]]
    for f in range(_children(mixture, pair, sought) if pair >= 0 else 0):
        row[sought.places[f]] += weight * mixture.share[sought.children[f]]


@kernel
def _tokens(own: Layer, k: int) -> Ints:
    tokens = np.empty(own.starts[k + 1] - own.starts[k], np.int32)
    for t in range(len(tokens)):
        tokens[t] = own.tokens[own.starts[k] + t]["token"]
    return tokens


@kernel
def _sought(tokens: Ints) -> _Sought:
    markers = _bisect(tokens, 0, len(tokens), FIRST)
    least, most = (tokens[markers], tokens[-1]) if markers < len(tokens) else (FIRST, UNKNOWN)
    place = np.zeros(most - least + 1, np.int32)
    for t in range(markers, len(tokens)):
        place[tokens[t] - least] = t + 1
    room = len(tokens) + 1
    return _Sought(tokens, least, place, np.empty(room, np.int32), np.empty(room, np.int32))


@inlined
def _room(first: Ints, nodes: NDArray[np.integer], most: int) -> int:
    """How many children some nodes have, counting `most` for each at most."""
    room = 0
    for node in nodes:
        room += min(first[node + 1] - first[node], most) if node >= 0 else 0
    return room


@inlined
def _children(mixture: Mixture, node: int, sought: _Sought) -> int:
    """Find a node's children among the sought tokens, and return how many there are."""
    tokens, least, place, children, places = sought
    symbol, low, high, count = mixture.symbol, mixture.first[node], mixture.first[node + 1], 0
    if low < high and len(tokens) and tokens[0] == END == symbol[low]:
        children[0], places[0], count = low, 0, 1
    if not len(place):
        return count
    low, beyond = _bisect(symbol, low, high, least), least + len(place)
    far = low + 16 * len(tokens)
    if far < high and symbol[far] < beyond:  # far more children than tokens: look each one up
        for t in range(len(tokens)):
            low = _bisect(symbol, low, high, tokens[t])
            children[count], places[count] = low, t
            count += low < high and symbol[low] == tokens[t]
    else:
        while low < high and symbol[low] < beyond:
            children[count], places[count] = low, place[symbol[low] - least] - 1
            count += places[count] >= 0
            low += 1
    return count


@inlined
def _child(mixture: Mixture, node: int, token: int) -> int:
    at = _bisect(mixture.symbol, mixture.first[node], mixture.first[node + 1], token)
    return at if at < mixture.first[node + 1] and mixture.symbol[at] == token else -1


@inlined
def _bisect(rising: NDArray[np.integer], low: int, high: int, sought: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        below = rising[np.uint64(middle)] < sought
        low, high = (middle + 1 if below else low), (high if below else middle)
    return low


@inlined
def _arc(arcs: Records, count: int, tail: int, head: int, weight: float) -> int:
    arcs[count]["tail"], arcs[count]["head"], arcs[count]["weight"] = tail, head, weight
    return count + 1
