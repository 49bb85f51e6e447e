"""The arcs by which the word n-grams lead from one word to the next.

An arc from every word to every word would take billions. But a smoothed n-gram is a few stored
entries plus a shorter n-gram. So at a junction, in each component of the word model, mass flows

    arrival ──weight──▶ its context ──a stored bigram──────────────▶ token ──emission──▶ word
                             └──rest──▶ the unigram ──its share──────┘

A token that stands for one word needs no node, nor does a context with no stored bigram.

Trigrams ride along as corrections. A *pair* node repeats the mass of two words in a row. At the
next junction it adds their stored trigrams, and takes as much back from the second word's context.

An unlisted word comes unless the phrase ends. So UNKNOWN takes all that arrives, and stands for
the token END with the sign turned.

The kernels share their helpers, so they share this file.
"""

from lmsolve.inference.graph import INDEX, Records
from lmsolve.inference.ngram_arrays import Junction, Marks, Pairs
from lmsolve.kernels import inlined, kernel, signed, unsigned
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture


@kernel
def bigrams(
    mixture: Mixture,
    words: Records,
    arrivals: Records,
    starts: Ints,
    nodes: int,
    skipped: int,
    ours: Marks,
    theirs: Marks,
    found: Pairs,
    pair_of: Ints,
    spans: Ints,
    arcs: Records,
) -> int:
    """Lay each junction's arcs but for the trigrams, with new nodes from `nodes` on.

    Row j of `starts` has the junction's first word and first arrival. Row j of `spans` gets its
    first arc, and the count of nodes before it. `pair_of` starts at -1 for each word. Returns the
    number of arcs.
    """
    count = paired = signed(0)
    for j in range(len(starts) - 1):
        spans[j, 0], spans[j, 1], earlier = count, nodes, paired
        here = Junction(starts[j, 0], starts[j + 1, 0], starts[j, 1], starts[j + 1, 1], nodes)
        if j == skipped:
            for a in range(here.coming, here.came):
                found.leading[a] = min(paired, len(found.pairs) - 1)
            continue
        nodes = _number_nodes(mixture, words, arrivals, here, ours, theirs)
        count = _into_contexts(mixture, words, arrivals, here, theirs, found.contexts, arcs, count)
        count, paired = _from_contexts(
            mixture, here, ours, theirs, found, pair_of, paired, arcs, count
        )
        for p in range(earlier, min(paired, len(found.pairs) - 1)):
            found.pairs[p]["node"] = nodes
            nodes += 1
        count = _into_pairs(mixture, arrivals, here, ours, found, earlier, paired, arcs, count)
        count = _into_words(mixture, words, here, ours, arcs, count)
    spans[-1, 0], spans[-1, 1] = count, nodes
    for a in range(starts[-1, 1], len(found.leading)):
        found.leading[a] = paired
    return count


@inlined
def _number_nodes(
    mixture: Mixture, words: Records, arrivals: Records, here: Junction, ours: Marks, theirs: Marks
) -> int:
    """Mark the tokens of the words and of the arrivals, and return the next free node."""
    first, roots, orders = mixture.first, mixture.roots, mixture.orders
    nodes, trigrams = here.total + 1 + len(roots), 0
    for k in range(len(roots)):
        trigrams += orders[k] == 3  # where there are two, each must correct the other's pairs
    for k in range(len(roots)):
        _mark(mixture.tokens, mixture.emission, k, words, here.low, here.high, ours)
        for t in range(ours.extent[k, 0]):
            if ours.tokens[k, t]["words"] > 1:
                ours.tokens[k, t]["node"], ours.tokens[k, t]["gain"] = nodes, 1.0
                nodes += 1
        _mark(mixture.tokens, mixture.emission, k, arrivals, here.coming, here.came, theirs)
        for t in range(theirs.extent[k, 0]):
            context = roots[k] + 1 + theirs.tokens[k, t]["token"]
            needed = first[context] < first[context + 1] or (orders[k] == 3 and trigrams > 1)
            theirs.tokens[k, t]["node"] = nodes if needed else here.total + 1 + k
            nodes += needed
    return nodes


@inlined
def _into_contexts(
    mixture: Mixture,
    words: Records,
    arrivals: Records,
    here: Junction,
    theirs: Marks,
    contexts: Ints,
    arcs: Records,
    count: int,
) -> int:
    unlisted = False
    for w in range(here.low, here.high):
        unlisted |= words[w]["word"] == UNKNOWN
    for a in range(here.coming, here.came):
        word, node = arrivals[a]["word"], arrivals[a]["node"]
        if unlisted:
            count = _arc(arcs, count, node, here.total, 1.0)
        for k in range(len(mixture.roots)):
            t = theirs.held[a - here.coming, k]["place"]
            contexts[a, k] = theirs.tokens[k, t]["node"] if t >= 0 else here.total + 1 + k
            count = _arc(arcs, count, node, contexts[a, k], mixture.weight[word, k])
    return count


@inlined
def _from_contexts(
    mixture: Mixture,
    here: Junction,
    ours: Marks,
    theirs: Marks,
    found: Pairs,
    pair_of: Ints,
    paired: int,
    arcs: Records,
    count: int,
) -> tuple[int, int]:
    """Lay the stored bigrams and the backoffs. A bigram that trigrams follow is noted as a pair."""
    first, symbol, share, rest, roots, orders, _, _, _ = mixture
    pairs, stored, leading, contexts = found
    for a in range(here.coming, here.came):
        leading[a] = min(paired, len(pairs) - 1)
        for k in range(len(roots)):
            node, unigram, t = (
                contexts[a, k],
                here.total + 1 + k,
                theirs.held[a - here.coming, k]["place"],
            )
            if node == unigram or theirs.tokens[k, t]["last"] != a:  # a class's is laid just once
                continue
            context = roots[k] + 1 + theirs.tokens[k, t]["token"]
            count = _arc(arcs, count, node, unigram, rest[context])
            for f in range(_find(symbol, first[context], first[context + 1], k, ours)):
                child = unsigned(ours.found[0, f])
                token = ours.tokens[k, unsigned(ours.found[1, f])]
                count = _arc(arcs, count, node, token["node"], share[child] * token["gain"])
                if orders[k] == 3 and first[child] < first[child + unsigned(1)]:
                    p = pair_of[token["last"]]  # a trigram's tokens are single words
                    if p < leading[a]:
                        p = pair_of[token["last"]] = min(paired, len(pairs) - 1)
                        pairs[p]["arrives"], pairs[p]["leaves"] = a, token["last"]
                        paired += 1
                        for other in range(len(roots)):
                            stored[p, other] = -1
                    stored[p, k] = child
    return count, paired


@inlined
def _into_pairs(
    mixture: Mixture,
    arrivals: Records,
    here: Junction,
    ours: Marks,
    found: Pairs,
    low: int,
    high: int,
    arcs: Records,
    count: int,
) -> int:
    """A pair takes its second word's whole probability after its first, from every component."""
    first, symbol, share, rest, roots, orders, tokens, _, weight = mixture
    pairs, stored, _, contexts = found
    for p in range(unsigned(low), unsigned(min(high, len(pairs) - 1))):
        a, node = pairs[p]["arrives"], pairs[p]["node"]
        leaving = ours.held[unsigned(pairs[p]["leaves"] - here.low)]
        word, direct = arrivals[a]["word"], 0.0
        for k in range(len(roots)):
            token, unigrams = leaving[k]["token"], roots[k] + 1
            if token == UNKNOWN:
                continue
            context, child = unsigned(unigrams + tokens[word, k]), signed(stored[p, k])
            if child < 0:
                child = _child(first, symbol, context, token)
            chance = share[unsigned(max(child, 0))] * (child >= 0)
            chance += rest[context] * share[unsigned(unigrams + token)]
            chance *= leaving[k]["gain"]
            if orders[k] == 3 and contexts[a, k] != here.total + 1 + k:
                count = _arc(arcs, count, contexts[a, k], node, chance)  # as pairs correct that
            else:
                direct += chance * weight[word, k]
        count = _arc(arcs, count, arrivals[a]["node"], node, direct)
    return count


@inlined
def _into_words(
    mixture: Mixture, words: Records, here: Junction, ours: Marks, arcs: Records, count: int
) -> int:
    """From the unigrams to the tokens, and from those that stand for several words to each."""
    for k in range(len(mixture.roots)):
        for t in range(ours.extent[k, 0]):
            token = ours.tokens[k, t]
            chance = mixture.share[mixture.roots[k] + 1 + token["token"]] * token["gain"]
            count = _arc(arcs, count, here.total + 1 + k, token["node"], chance)
    for w in range(here.low, here.high):
        word = words[w]
        if word["word"] == UNKNOWN:
            count = _arc(arcs, count, here.total, word["node"], word["weight"])
        for k in range(len(mixture.roots)):
            t, gain = ours.held[w - here.low, k]["place"], ours.held[w - here.low, k]["gain"]
            if t >= 0 and ours.tokens[k, t]["words"] > 1:
                count = _arc(arcs, count, ours.tokens[k, t]["node"], word["node"], gain)
    return count


@kernel
def trigrams(
    mixture: Mixture,
    words: Records,
    arrivals: Records,
    starts: Ints,
    found: Pairs,
    carried: Records,
    ours: Marks,
    onward: Ints,
    spans: Ints,
    arcs: Records,
) -> int:
    """Lay the arcs from the pairs that end at each junction. They go before its other arcs.

    `carried` has those pairs, in the order of the arrivals that they end in: that arrival, the
    pair's place in `found`, and its node there. `onward` starts at 0 for each word. While one
    arrival is in hand, it has the node of the pair that this arrival and the word make.
    """
    first, symbol, share, rest, roots, orders, tokens, emission, weight = mixture
    pairs, stored, leading, contexts = found
    count = at = signed(0)
    for j in range(len(starts) - 1):
        spans[j] = count
        if at == len(carried) or carried[at]["arrives"] >= starts[j + 1, 1]:
            continue
        for k in range(len(roots)):
            if orders[k] == 3:
                _mark(tokens, emission, k, words, starts[j, 0], starts[j + 1, 0], ours)
        while at < len(carried) and carried[at]["arrives"] < starts[j + 1, 1]:
            a = carried[at]["arrives"]
            for p in range(leading[a], leading[a + 1]):
                onward[pairs[p]["leaves"]] = pairs[p]["node"]
            while at < len(carried) and carried[at]["arrives"] == a:
                tail = carried[at]["node"]
                for k in range(len(roots)):
                    bigram, trust = stored[carried[at]["leaves"], k], weight[arrivals[a]["word"], k]
                    if bigram < 0:
                        continue
                    count = _arc(arcs, count, tail, contexts[a, k], trust * (rest[bigram] - 1))
                    for f in range(_find(symbol, first[bigram], first[bigram + 1], k, ours)):
                        token = ours.tokens[k, unsigned(ours.found[1, f])]
                        chance = trust * share[unsigned(ours.found[0, f])] * token["gain"]
                        count = _arc(arcs, count, tail, token["node"], chance)
                        if onward[token["last"]]:
                            count = _arc(arcs, count, tail, onward[token["last"]], chance)
                at += 1
            for p in range(leading[a], leading[a + 1]):
                onward[pairs[p]["leaves"]] = 0
    spans[-1] = count
    return count


@kernel
def following(
    mixture: Mixture, histories: Ints, words: Records, ours: Marks, row: Floats, chances: Floats
) -> None:
    """The probability of some weighted words after each history, in `chances`, one after another.

    A history is two word ids, and then the range of `words` that is asked about.
    """
    first, symbol, share, rest, roots, orders, tokens, emission, weight = mixture
    at, marked, upto = 0, -1, -1
    for h in range(len(histories)):
        older, last, low, high = histories[h, 0], histories[h, 1], histories[h, 2], histories[h, 3]
        for i in range(high - low):
            chances[at + i] = words[low + i]["weight"] * (words[low + i]["word"] == UNKNOWN)
        for k in range(len(roots)):
            if (low, high) != (marked, upto):
                _mark(tokens, emission, k, words, low, high, ours)
                for t in range(ours.extent[k, 0]):
                    ours.tokens[k, t]["gain"] = share[roots[k] + 1 + ours.tokens[k, t]["token"]]
            context, bigram = roots[k] + 1 + tokens[last, k], -1
            if orders[k] == 3:
                bigram = _child(first, symbol, roots[k] + 1 + tokens[older, k], tokens[last, k])
            trust = weight[last, k]
            backed = trust * (rest[bigram] if bigram >= 0 else 1.0)
            for t in range(ours.extent[k, 0]):
                row[t] = backed * rest[context] * ours.tokens[k, t]["gain"]
            for node, scale in (signed(context), backed), (signed(bigram), trust):
                if node >= 0:
                    for f in range(_find(symbol, first[node], first[node + 1], k, ours)):
                        row[ours.found[1, f]] += scale * share[ours.found[0, f]]
            row[-1] = 0  # for the words that this component lacks
            for i in range(high - low):
                chances[at + i] += row[ours.held[i, k]["place"]] * ours.held[i, k]["gain"]
        at, marked, upto = at + high - low, low, high


@inlined
def _mark(
    tokens: Ints, emission: Floats, k: int, words: Records, low: int, high: int, marks: Marks
) -> None:
    """Each token takes the place, the node and the gain of the `last` word that it stands for."""
    count, least, most = 0, 2**30, 0
    for w in range(low, high):
        word = words[w]
        token = END if word["word"] == UNKNOWN else tokens[word["word"], k]
        held, emitted = marks.held[w - low, k], emission[word["word"], k]
        held["token"], held["place"] = token, -1
        held["gain"] = word["weight"] * (-1.0 if word["word"] == UNKNOWN else emitted)
        if token == UNKNOWN:
            continue
        t = signed(INDEX(marks.place[k, token]))
        if t >= count or marks.tokens[k, t]["token"] != token:
            t, marks.place[k, token] = count, count
            marks.tokens[k, t]["token"], marks.tokens[k, t]["words"] = token, 0
            count += 1
            if token >= FIRST:
                least, most = min(least, token), max(most, token)
        own, held["place"] = marks.tokens[k, t], t
        own["words"], own["last"] = own["words"] + 1, w
        own["node"], own["gain"] = word["node"], held["gain"]
    marks.tokens[k, count]["token"] = UNKNOWN  # which is never a child
    marks.extent[k, 0], marks.extent[k, 1], marks.extent[k, 2] = count, least, most


# These two have one way out, and use their arrays to the last. That lets numba leave out its
# counting of references to them, which would take a quarter of the kernels' time.


@inlined
def _find(symbol: Ints, at: int, stop: int, k: int, marks: Marks) -> int:
    """Find the marked tokens among the children `at` to `stop` - 1, and say how many there are."""
    count, least, most = marks.extent[k, 0], marks.extent[k, 1], marks.extent[k, 2]
    t = min(INDEX(marks.place[k, END]), INDEX(count))
    marks.found[0, 0], marks.found[1, 0] = at, t
    ends = symbol[min(at, len(symbol) - 1)] == END
    n = signed((at < stop) & ends & (marks.tokens[k, t]["token"] == END))
    at = _bisect(symbol, at, stop, least)
    stop = _bisect(symbol, at, stop, most + 1)
    if stop - at > 16 * count:  # far more children than tokens: look each token up
        for each in range(count):
            child = _bisect(symbol, at, stop - 1, marks.tokens[k, each]["token"])
            marks.found[0, n], marks.found[1, n] = child, each
            n += symbol[child] == marks.tokens[k, each]["token"]
    else:
        for child in range(at, stop):
            token = INDEX(symbol[unsigned(child)])
            t = min(INDEX(marks.place[k, token]), INDEX(count))
            marks.found[0, unsigned(n)], marks.found[1, unsigned(n)] = child, t
            n += marks.tokens[k, t]["token"] == token
    return min(n, len(symbol), marks.found.shape[1])


@inlined
def _bisect(rising: Ints, low: int, high: int, sought: int) -> int:
    """The first place from `low` whose value is not below the one sought, or else `high`."""
    low, high = signed(low), signed(high)
    while low < high:
        middle = (low + high) >> 1
        below = rising[unsigned(middle)] < sought
        low, high = (middle + 1 if below else low), (high if below else middle)
    return min(low, len(rising))


@inlined
def _child(first: Ints, symbol: Ints, node: int, token: int) -> int:
    stop = first[signed(node) + 1]
    at = _bisect(symbol, first[node], stop, token)
    there = (at < stop) & (symbol[unsigned(min(at, len(symbol) - 1))] == token)
    return at if there else -1


@inlined
def _arc(arcs: Records, count: int, tail: int, head: int, weight: float) -> int:
    arc = arcs[unsigned(min(count, len(arcs) - 1))]
    arc["tail"], arc["head"], arc["weight"] = tail, head, weight
    return count + 1
