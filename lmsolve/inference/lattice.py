"""Every spelling that an automaton reads, as a graph on the letter n-gram's own trie.

Each state of the automaton has a layer of nodes: the letter histories that can end there. Call h⁻
the history h less its first letter. The n-gram stores few continuations of h, and reads any other
letter as from h⁻, at the cost `rest(h)`. So a node has these arcs:

    h ──rest(h)──▶ h⁻                    to back off, within the layer
    h ──P(s | h)──▶ hs                   for each stored hs that the automaton allows
    h ──−rest(h) · P(s | h⁻)──▶ h⁻s      which takes back what backing off gives to that s

There is an arc or two for each stored n-gram, so nothing needs pruning. A history that nothing
stored can follow gets no node, and its suffix stands for it. For the word `_t`, where the blank is
a or i and the n-gram stores only `^a` and `at`:

    state 0   state 1   state 2   state 3
    "" ─a,i─▶ ""  ─t─▶  ""  ─end─▶ end        and every node backs off to its layer's ""
    ^  ──a──▶ a   ─t─▶  t
              i
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.fragments.automaton import SPACE, Automaton
from lmsolve.inference.graph import ARC, INDEX, Records, record
from lmsolve.inference.scratch import KEPT, Scratch
from lmsolve.kernels import inlined, kernel, signed, unsigned
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.symbols import END, START, Codec, Codes, Floats, Ints
from lmsolve.text import APOSTROPHE

# An n-gram hs below the top order. Its children are `first` to `last` - 1, and `follows` has a bit
# for each one's symbol. It gives P(s | h), and takes back rest(h) · P(s | h⁻).
HISTORY = record("first last follows shorter", "rest given taken")
PLACE = record("node", "cost")  # the node that stands for a history, and the cost of backing off
ENTRY, EXIT = 1, 2  # in the layer of a state between words: the nodes where words begin and end
_FIRST_ROOM = 250_000  # arcs

Histories = NDArray[np.uint32]  # that some nodes stand for, as places in the trie


class Speller(NamedTuple):
    """An automaton in arrays, with its edges in the order of their heads. For `c[ao]`:

    tails 0 1 2    heads 1 2 3    weights [c] [a, o] [END]    between True False False True
    """

    tails: Ints
    heads: Ints
    weights: Floats  # edges × codes, where END stands for the space
    between: NDArray[np.bool_]  # for each state, whether it lies between words

    @classmethod
    def of(cls, automaton: Automaton, codec: Codec, shown: str = APOSTROPHE) -> Self:
        """Symbols that the model cannot spell are left out, but those `shown` are UNKNOWN."""
        codes = {c: codec.code(c) for c in codec.symbols + shown} | {SPACE: END}
        edges = [(to, at, label) for at, each in enumerate(automaton.edges) for label, to in each]
        edges.sort(key=lambda edge: edge[0])
        weights = np.zeros((len(edges), codec.size))
        for edge, (_, _, label) in enumerate(edges):
            for symbol, weight in label.items():
                if symbol in codes:
                    weights[edge, codes[symbol]] = weight
        heads, tails = (np.array([edge[i] for edge in edges], np.int32) for i in (0, 1))
        between = np.zeros(len(automaton.edges), bool)
        between[0] = between[heads[weights[:, END] > 0]] = True
        return cls(tails, heads, weights, between)


class LetterTrie(NamedTuple):
    """The letter n-gram, laid out for `lay`."""

    histories: Records
    symbol: Codes
    shorter: Ints
    share: Floats

    @classmethod
    def of(cls, letters: LetterModel) -> Self:
        ngram, automaton = letters.ngram, letters.automaton
        count = ngram.levels[max(ngram.order, 2) - 1].stop  # single letters always get nodes
        first, last = ngram.first[:count], ngram.first[1 : count + 1]
        histories = np.zeros(count, HISTORY)
        histories["first"], histories["last"] = first, last
        bits = INDEX(1) << (ngram.symbol % 32).astype(INDEX)
        histories["follows"][first < last] = np.bitwise_or.reduceat(bits, first[first < last])
        histories["shorter"], histories["rest"] = automaton.shorter[:count], ngram.rest[:count]
        histories["given"] = automaton.probability[:count]
        histories["taken"] = histories["given"] - ngram.share[:count]
        return cls(histories, ngram.symbol.astype(np.uint8), automaton.shorter, ngram.share)


class Lattice(NamedTuple):
    """The arcs of each state lie together: those that read a symbol into it, then its backoffs."""

    speller: Speller
    symbol: Codes  # the last of each node's history
    arcs: Records
    layers: Ints  # a row for each state, and one more: its first node, arc and backoff
    spans: Ints  # a row for each edge: its first arc, and the one after its last


def lay(
    trie: LetterTrie, speller: Speller, most: float = np.inf, scratch: Scratch | None = None
) -> Lattice:
    """The lattice of an automaton, in `most` arcs at most. With `scratch`, it is only lent.

    A loop leads from a layer that is not laid yet, so it starts from the layer of the round before.
    A history has only so many letters, and after as many rounds nothing changes.
    """
    earlier = np.empty(0, INDEX), np.zeros((len(speller.between) + 1, 3), np.int32)
    loops = bool((speller.tails >= speller.heads).any())
    while True:
        history, lattice = _round(trie, speller, earlier, most, scratch or Scratch())
        if not loops or np.array_equal(history, earlier[0]):
            return lattice
        earlier = history.copy(), lattice.layers


def _round(
    trie: LetterTrie,
    speller: Speller,
    earlier: tuple[Histories, Ints],
    most: float,
    scratch: Scratch,
) -> tuple[Histories, Lattice]:
    layers, spans = np.zeros_like(earlier[1]), np.empty((len(speller.tails), 2), np.int32)
    room = max(_FIRST_ROOM, min(16 * len(trie.symbol), KEPT // ARC.itemsize))
    history = scratch.empty("history", room, INDEX)
    symbol = scratch.empty("symbol", room, np.uint8)
    arcs = scratch.empty("arcs", room, ARC)
    places = scratch.empty("places", len(trie.histories), PLACE)
    backoffs = scratch.empty("backoffs", len(trie.histories), ARC)
    state = 0
    while True:
        working = *earlier, places, backoffs
        state = _lay(*trie, *speller, history, symbol, arcs, layers, spans, *working, state)
        nodes, count, _ = layers[state].tolist()
        if state == len(speller.between):
            return history[:nodes], Lattice(speller, symbol[:nodes], arcs[:count], layers, spans)
        if room >= most:
            raise InputError(f"too many letters are open: their sums need over {most:,} arcs")
        room = int(min(4 * room, most))  # room that is never written takes no memory
        history, symbol = _grown(history[:nodes], room), _grown(symbol[:nodes], room)
        arcs = _grown(arcs[:count], room)


def _grown(used: Records, room: int) -> Records:
    grown = np.empty(room, used.dtype)
    grown[: len(used)].view(np.uint8)[:] = used.view(np.uint8)
    return grown


@kernel
def _lay(
    histories: Records,
    symbol: Codes,
    shorter: Ints,
    share: Floats,
    tails: Ints,
    heads: Ints,
    weights: Floats,
    between: NDArray[np.bool_],
    history: Histories,
    last: Codes,
    arcs: Records,
    layers: Ints,
    spans: Ints,
    earlier: Histories,
    earlier_layers: Ints,
    places: Records,
    backoffs: Records,
    first_state: int,
) -> int:
    """Lay the layers from `first_state` on, and return the state at which the room ran out."""
    size, edge = weights.shape[1], 0
    ahead = np.zeros(len(between), np.int32)  # a bit for each symbol that a state reads
    for e in range(len(tails)):
        edge += heads[e] < first_state
        for code in range(size):
            ahead[tails[e]] |= (weights[e, code] > 0) << code % 32
    for state in range(first_state, len(between)):
        root, count, backed = signed(layers[state, 0]), signed(layers[state, 1]), 0
        nodes = root + (EXIT + 1 if between[state] else 1)
        if nodes > len(history) or count + 1 > len(arcs):
            return state
        for node in range(root, nodes):
            first = (0, 1 + START, 1 + END)[node - root]
            history[node], places[first]["node"], places[first]["cost"] = first, node, 1.0
            last[node] = symbol[first]
        if between[state]:
            backed = _arc(backoffs, backed, root + ENTRY, root, histories[1 + START]["rest"])
        while edge < len(heads) and heads[edge] == state:
            tail, spans[edge, 0], likelihoods = tails[edge], count, weights[edge]
            sources, starts = (earlier, earlier_layers) if tail >= state else (history, layers)
            merging = between[state] or (edge > 0 and heads[edge - 1] == state)  # with nodes laid
            for parent in range(starts[tail, 0], starts[tail + 1, 0]):
                if count + backed + 3 * size > len(arcs) or nodes + size > len(history):
                    return state
                context = histories[sources[unsigned(parent)]]
                for child in range(context["first"], context["last"]):
                    likelihood = likelihoods[symbol[child]]
                    if not likelihood:
                        continue
                    if child >= len(histories):  # at the top order, the two arcs are one
                        suffix = places[unsigned(shorter[child])]
                        weight = share[child] * suffix["cost"] * likelihood
                        count = _arc(arcs, count, parent, suffix["node"], weight)
                        continue
                    own, place, single = histories[child], places[child], child <= size
                    back, cost = places[own["shorter"]]["node"], places[own["shorter"]]["cost"]
                    weight, rest = -own["taken"] * cost, own["rest"] * cost
                    # A single letter always gets a node, so that all but the root have a symbol.
                    if single or own["follows"] & ahead[state]:
                        known = merging and root <= place["node"] < nodes
                        if not (known and history[place["node"]] == child):
                            history[unsigned(nodes)], last[unsigned(nodes)] = child, symbol[child]
                            place["node"], place["cost"] = nodes, 1.0
                            backed = _arc(backoffs, backed, nodes, back, rest)
                            nodes += 1
                        count = _arc(arcs, count, parent, place["node"], own["given"] * likelihood)
                    else:
                        place["node"], place["cost"] = back, rest
                        weight += own["given"] * rest
                    if not single:
                        count = _arc(arcs, count, parent, back, weight * likelihood)
            spans[edge, 1] = count
            edge += 1
        layers[state, 2] = count
        for i in range(backed):  # the longest histories first, as they back off through the others
            arcs[unsigned(count + i)] = backoffs[unsigned(backed - 1 - i)]
        layers[state + 1, 0], layers[state + 1, 1] = nodes, count + backed
    return len(between)


@inlined
def _arc(arcs: Records, count: int, tail: int, head: int, weight: float) -> int:
    arc = arcs[unsigned(count)]
    arc["tail"], arc["head"], arc["weight"] = tail, head, weight
    return count + 1
