"""The word model between two neighbouring slots, as a small weighted graph.

A smoothed n-gram is a few stored entries plus a shorter n-gram, so the graph needs an arc for
each stored entry, not for each pair of words. For every component, mass flows

    word → its token → (a stored bigram, or the hub and the unigram) → next token → next word.

Trigrams ride along as corrections. A pair node repeats the mass of two words in a row; it adds
their stored trigrams, and takes as much back from the last word's token.

Nodes are numbered: the words and pairs that come in, those that go out, then the rest.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

Arcs = NDArray[Any]
ARC = np.dtype([("tail", np.int32), ("head", np.int32), ("weight", np.float64)])


@kernel
def _arc(arcs: Arcs, count: int, tail: int, head: int, weight: float) -> int:
    if count < len(arcs):  # past the end, only count: the caller then brings more room
        arcs[count]["tail"], arcs[count]["head"], arcs[count]["weight"] = tail, head, weight
    return count + 1


@kernel
def _bisect(symbol: Ints, low: int, high: int, sought: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if symbol[middle] < sought:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _child(first: Ints, symbol: Ints, node: int, sought: int) -> int:
    at = _bisect(symbol, first[node], first[node + 1], sought)
    return at if at < first[node + 1] and symbol[at] == sought else -1


@kernel
def _children(first: Ints, symbol: Ints, node: int, sought: Ints, place: Ints, found: Ints) -> int:
    """Put in `found` the children whose symbols are `sought`: sorted, and with a `place` each."""
    low, high, count = first[node], first[node + 1], 0
    skip = sought[0] == END  # it stands far from the words, which lie together by length
    if skip and low < high and symbol[low] == END:
        found[0], count = low, 1
    if len(sought) == skip:
        return count
    low = _bisect(symbol, low, high, sought[int(skip)])
    high = _bisect(symbol, low, high, sought[-1] + 1)
    if high - low > 12 * len(sought):
        for token in sought[int(skip) :]:
            low = found[count] = _bisect(symbol, low, high, token)
            count += low < high and symbol[low] == token
    else:
        for child in range(low, high):
            found[count] = child
            count += place[symbol[child]] > 0
    return count


@kernel
def _choose_pairs(
    mixture: Mixture, before: Ints, ahead: Floats, said: Ints, place: Ints, limit: int
) -> Ints:
    """The `limit` heaviest pairs of candidates that some trigram continues, in order."""
    first, symbol, share, _, roots, orders, tokens, _, weight = mixture
    keys, masses = [0][:0], [0.0][:0]
    found = np.empty(len(said) + 1, np.int32)
    light = 1e-3 / limit if len(before) * len(said) > limit else 0.0
    for k in np.flatnonzero(orders == 3):
        sought = np.sort(tokens[said, k])
        for j, word in enumerate(said):
            place[tokens[word, k]] = j + 1
        known = sought[np.searchsorted(sought, UNKNOWN + 1) :]
        for i, word in enumerate(before):
            mass, context = ahead[i] * weight[word, k], roots[k] + 1 + tokens[word, k]
            if mass >= light and len(known):
                for child in found[: _children(first, symbol, context, known, place, found)]:
                    if first[child] < first[child + 1]:
                        keys.append(i * len(said) + place[symbol[child]] - 1)
                        masses.append(-mass * abs(share[child]))
        place[sought] = 0
    chosen = np.array(keys)
    if len(keys) > limit:
        chosen = chosen[np.argsort(np.array(masses))[:limit]]
    chosen = np.unique(chosen)
    pairs = np.empty((len(chosen), 2), np.int32)
    pairs[:, 0], pairs[:, 1] = chosen // len(said), chosen % len(said)
    return pairs


@kernel
def link(
    mixture: Mixture,
    older: Ints,
    before: Ints,
    ahead: Floats,
    pairs_in: Ints,
    after: Ints,
    factor: Floats,
    limit: int,
    place: Ints,
    arcs: Arcs,
) -> tuple[int, int, Ints]:
    """Fill `arcs`, each after all those into its tail. Returns how many arcs and nodes there are,
    and the pairs that go out.

    older, before, after: the word ids of three slots in a row
    ahead:    the forward probabilities of `before`
    pairs_in: rows of an index into `older` and one into `before`
    factor:   multiplies the probability of each word of `after`
    place:    zeros, one for each token, to work in
    """
    first, symbol, share, rest, roots, orders, tokens, emission, weight = mixture
    # An unlisted word comes unless the phrase ends: all the mass, less that of END.
    said, signed = np.where(after == UNKNOWN, END, after), factor.copy()
    said = said.astype(np.int32)
    signed[after == UNKNOWN] *= -1
    pairs = _choose_pairs(mixture, before, ahead, said, place, limit) if limit else pairs_in[:0]
    keys = pairs[:, 0].astype(np.int64) * len(after) + pairs[:, 1]
    words_out = len(before) + len(pairs_in)
    pairs_out = words_out + len(after)
    nodes, count = pairs_out + len(pairs), 0
    if after[-1] == UNKNOWN:
        for i in range(len(before)):
            count = _arc(arcs, count, i, pairs_out - 1, factor[-1])
    found, sought = np.empty(len(after) + 1, np.int32), np.empty(len(after), np.int32)
    history, contexts = np.empty(len(before), np.int32), np.empty(len(before), np.int32)
    word_of, stored = np.empty(len(after), np.int32), np.empty(len(pairs_in), np.int32)
    for k, root in enumerate(roots):
        # Words to their tokens. Those with no stored bigram go straight to the hub.
        hub, distinct = nodes, 0
        for i, word in enumerate(before):
            token, history[i] = tokens[word, k], hub
            if first[root + 1 + token] < first[root + 2 + token]:
                if not place[token]:
                    contexts[distinct], place[token] = token, distinct + 1
                    distinct += 1
                history[i] += place[token]
            count = _arc(arcs, count, i, history[i], weight[word, k])
        place[contexts[:distinct]] = 0
        for p in range(len(pairs_in) * (orders[k] == 3)):
            word, i = older[pairs_in[p, 0]], pairs_in[p, 1]
            stored[p] = _child(first, symbol, root + 1 + tokens[word, k], tokens[before[i], k])
            if stored[p] >= 0:
                taken = weight[before[i], k] * (rest[stored[p]] - 1)
                count = _arc(arcs, count, len(before) + p, history[i], taken)

        # Tokens to the next tokens.
        base, targets = hub + distinct, 0
        for j, word in enumerate(said):
            if emission[word, k] and not place[tokens[word, k]]:
                sought[targets], word_of[targets] = tokens[word, k], j
                targets += 1
                place[tokens[word, k]] = targets
        nodes = base + targets + 1
        if not targets:
            continue
        wanted = np.sort(sought[:targets]) if distinct else sought[:targets]
        for c in range(distinct):
            context = root + 1 + contexts[c]
            count = _arc(arcs, count, hub + 1 + c, hub, rest[context])
            for child in found[: _children(first, symbol, context, wanted, place, found)]:
                count = _arc(arcs, count, hub + 1 + c, base + place[symbol[child]], share[child])
        for token in wanted:
            count = _arc(arcs, count, hub, base + place[token], share[root + 1 + token])

        # Stored trigrams, to the next tokens and to the pairs that go out.
        for p in range(len(pairs_in) * (orders[k] == 3)):
            i, tail = pairs_in[p, 1], len(before) + p
            if stored[p] < 0:
                continue
            for child in found[: _children(first, symbol, stored[p], wanted, place, found)]:
                added, j = weight[before[i], k] * share[child], word_of[place[symbol[child]] - 1]
                count = _arc(arcs, count, tail, base + place[symbol[child]], added)
                q = np.searchsorted(keys, i * len(after) + j)
                if q < len(keys) and keys[q] == i * len(after) + j:
                    count = _arc(arcs, count, tail, pairs_out + q, added * signed[j])

        # Bigrams to the pairs that go out. Only a token of one word can carry its corrections.
        for q in range(len(pairs)):
            i, j = pairs[q, 0], pairs[q, 1]
            context, token = root + 1 + tokens[before[i], k], tokens[said[j], k]
            child = _child(first, symbol, context, token)
            p_next = rest[context] * share[root + 1 + token] + (share[child] if child >= 0 else 0)
            p_next *= emission[said[j], k] * signed[j]
            if orders[k] == 3 and history[i] != hub:
                count = _arc(arcs, count, history[i], pairs_out + q, p_next)
            else:
                count = _arc(arcs, count, i, pairs_out + q, p_next * weight[before[i], k])

        # Tokens to their words.
        for j, word in enumerate(said):
            if emission[word, k]:
                emitted = emission[word, k] * signed[j]
                count = _arc(arcs, count, base + place[tokens[word, k]], words_out + j, emitted)
        place[wanted] = 0
    return count, nodes, pairs
