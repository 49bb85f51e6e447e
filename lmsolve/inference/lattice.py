"""Every spelling that fits some cells, summed exactly on the letter n-gram's own trie.

Before each cell stands a layer of states: the histories that fit the cells before it. Call
`backward(h)` the probability of going on from the history h to the word's end, and h⁻ the history
less its first letter. A letter that is no child of h is read as from h⁻, at the cost `rest(h)`, so

    backward(h) = rest(h) · backward(h⁻)
                + Σ over the children hs that the cell allows of
                      P(s | h) · backward′(hs) − rest(h) · P(s | h⁻) · backward′(h⁻s)

where `backward′` is the next layer's. The sum has a term for each stored n-gram, and a long history
has about one, so nothing needs pruning. A history with none is no state: its suffix stands for it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.cache import Cache
from lmsolve.inference.cells import Cells
from lmsolve.inference.graph import ARC, INDEX, LARGE, Records, record
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.reveals import Indices
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.symbols import END, START, Codes, Floats, Ints

Flags = NDArray[np.bool_]
CACHED_BYTES = 2**25  # of summaries, which are small for the work that they save
# An n-gram hs below the top order. Its children are `first` to `last` - 1, and `follows` has a bit
# for each one's symbol. It gives P(s | h), and takes back rest(h) · P(s | h⁻).
NODE = record("first last follows shorter", "rest given taken")
STATE = record("first last symbol suffix", "rest")
PLACE = record("state", "cost")  # that stands for a node, and of backing off to it


class Trie(NamedTuple):
    nodes: Records
    symbol: Codes
    shorter: Ints
    share: Floats
    order: int


class LetterLayer(NamedTuple):
    states: Records  # the empty history first, and each state after its suffix
    arcs: Records  # the terms of the sum, in the order of their tails


class Lattice:
    """Sums and searches the spellings of one letter model."""

    def __init__(self, letters: LetterModel) -> None:
        self.letters = letters
        self._summaries: Cache[Floats] = Cache(CACHED_BYTES, _weigh)
        ngram, automaton = letters.ngram, letters.automaton
        order = max(ngram.order, 2)  # as single letters are always states
        count = ngram.levels[order - 1].stop
        first, last = ngram.first[:count], ngram.first[1 : count + 1]
        nodes = np.zeros(count, NODE)
        nodes["first"], nodes["last"] = first, last
        bits = INDEX(1) << (ngram.symbol % 32).astype(INDEX)
        nodes["follows"][first < last] = np.bitwise_or.reduceat(bits, first[first < last])
        nodes["shorter"], nodes["rest"] = automaton.shorter[:count], ngram.rest[:count]
        nodes["given"] = automaton.probability[:count]
        nodes["taken"] = nodes["given"] - ngram.share[:count]
        symbol = ngram.symbol.astype(np.uint8)
        self._trie = Trie(nodes, symbol, automaton.shorter, ngram.share, order)

    def summary(self, cells: Cells) -> Floats:
        """The summary, as `reveals` has it, of the mass on the spellings that fit."""
        return self._summaries.get(cells, lambda: _summary(self._trie, cells.codes, cells.allowed))

    def likeliest(self, cells: Cells, beam: int, floor: float) -> tuple[Codes, float]:
        """What a beam finds of the spellings over `floor`, and a mass that no other is above."""
        layers, backward = _unroll(self._trie, cells.codes, cells.allowed)
        spellings, states, prefix = np.empty((1, 0), np.uint8), np.ones(1, np.int32), np.ones(1)
        size, bound = len(cells.free), 0.0
        for layer, after, onward in zip(layers[:-2], layers[1:], backward[1:], strict=False):
            step, to = _rows(layer, after.states, states, size)
            step *= prefix[:, None]
            kept, unseen = heaviest((step * onward[to]).ravel(), beam, floor)
            row, code = np.divmod(kept, size)
            spellings = np.column_stack([spellings[row], code.astype(np.uint8)])
            states, prefix, bound = to[row, code], step[row, code], max(bound, unseen)
        return spellings, bound


def _weigh(totals: Floats) -> int:
    return totals.nbytes + 500


@kernel
def _unroll(trie: Trie, shown: Codes, allowed: Flags) -> tuple[list[LetterLayer], list[Floats]]:
    """A layer before each cell, before the word's end and after it; and `backward` for each."""
    length, places = len(shown), np.empty(len(trie.nodes), PLACE)
    wanted = np.zeros((length + 2, len(allowed)), np.bool_)
    for cell in range(length):
        for code in range(len(allowed)):
            wanted[cell, code] = allowed[code] if shown[cell] == END else code == shown[cell]
    wanted[length, END] = True
    states = np.zeros(2, STATE)
    _enter(states[0], trie.nodes[0], END, 0, 1.0)
    _enter(states[1], trie.nodes[1 + START], START, 0, 1.0)
    layers, run = [LetterLayer(states, np.empty(0, ARC))] * (length + 2), 0
    for cell in range(length + 2):
        run = run + 1 if cell + 1 < length and shown[cell] == shown[cell + 1] == END else 0
        if run > trie.order:  # deep in a row of blanks, each layer is like the one before
            layers[cell] = layers[cell - 1]
            continue
        now, then = wanted[cell], wanted[min(cell + 1, length + 1)]
        room, most = 2, int(np.count_nonzero(now))
        for state in states:
            room += min(int(np.int64(state["last"] - state["first"])), most)
        arcs, following = np.empty(3 * room, ARC), np.empty(room, STATE)
        count, found = _expand(trie, states, now, then, places, arcs, following)
        layers[cell], states = LetterLayer(states, arcs[:count]), following[:found]
    backward = [np.ones(len(layers[-1].states))] * (length + 2)
    for cell in range(length, -1, -1):
        backward[cell] = np.zeros(len(layers[cell].states))
        _backward(layers[cell], backward[cell + 1], backward[cell])
    return layers, backward


@inlined
def _enter(state: Any, node: Any, symbol: int, suffix: int, cost: float) -> None:
    state["first"], state["last"], state["rest"] = node["first"], node["last"], node["rest"] * cost
    state["symbol"], state["suffix"] = symbol, suffix


@inlined
def _expand(
    trie: Trie,
    states: Records,
    now: Flags,
    then: Flags,
    places: Records,
    arcs: Records,
    following: Records,
) -> tuple[int, int]:
    """Write a layer's arcs, which read the symbols `now`, and the states that will read `then`.

    Returns how many there are of each. To spare the processor branches that it cannot predict,
    each is written whether or not it is wanted, and counted only if it is.
    """
    ahead, count, found, tail = 0, 0, 1, 0
    for code in range(len(then)):
        ahead |= then[code] << code % 32
    following[0] = states[0]
    places[0]["state"], places[0]["cost"] = 0, 1.0
    children, fitting = arcs[len(arcs) - len(following) :], 0  # room to work in
    while tail < len(states) and states[tail]["first"] < len(trie.nodes):
        for child in range(states[tail]["first"], states[tail]["last"]):
            fitting += _arc(children[fitting], tail, child, 0.0, now[trie.symbol[child]])
        tail += 1
    for each in children[:fitting]:
        parent, child = each["tail"], each["head"]
        node, here = trie.nodes[child], places[child]
        suffix, cost = places[node["shorter"]]["state"], places[node["shorter"]]["cost"]
        _enter(following[found], node, trie.symbol[child], suffix, cost)
        # A single letter is always a state, so that every state but the first has a symbol.
        goes_on = (node["follows"] & ahead != 0) | (parent == 0)
        here["state"] = found if goes_on else suffix
        here["cost"] = 1.0 if goes_on else node["rest"] * cost
        back = (0.0 if goes_on else node["given"] * here["cost"]) - node["taken"] * cost
        count += _arc(arcs[count], parent, found, node["given"], goes_on)
        count += _arc(arcs[count], parent, suffix, back, parent != 0)
        found += goes_on
    for parent in range(tail, len(states)):  # at the top order, the two terms are one
        for child in range(states[parent]["first"], states[parent]["last"]):
            place, fits = places[INDEX(trie.shorter[child])], now[trie.symbol[child]]
            weight = trie.share[child] * place["cost"]
            count += _arc(arcs[count], parent, place["state"], weight, fits)
    return count, found


@inlined
def _arc(arc: Any, tail: int, head: int, weight: float, wanted: bool) -> bool:
    arc["tail"], arc["head"], arc["weight"] = tail, head, weight
    return wanted


@inlined
def _backward(layer: LetterLayer, onward: Floats, backward: Floats) -> None:
    states, arcs = layer
    for arc in arcs:
        backward[arc["tail"]] += arc["weight"] * onward[arc["head"]]
    for i in range(1, len(states)):
        backward[i] += states[i]["rest"] * backward[states[i]["suffix"]]


@inlined
def _forward(layer: LetterLayer, forward: Floats, onward: Floats) -> None:
    """The same sums the other way: the probability of reaching each state of the next layer."""
    states, arcs = layer
    for i in range(len(states) - 1, 0, -1):
        forward[states[i]["suffix"]] += states[i]["rest"] * forward[i]
    for arc in arcs:
        onward[arc["head"]] += arc["weight"] * forward[arc["tail"]]


@kernel
def _summary(trie: Trie, shown: Codes, allowed: Flags) -> Floats:
    layers, backward = _unroll(trie, shown, allowed)
    blanks = [cell for cell in range(len(shown)) if shown[cell] == END]
    totals, mass = np.zeros((len(blanks) + 1, len(allowed))), backward[0][1]
    if len(blanks) and mass > 0:
        forward, row = np.array([0.0, 1.0]), 0
        for cell in range(blanks[-1] + 1):
            states, onward = layers[cell + 1].states, backward[cell + 1]
            coming, forward = forward, np.zeros(len(states))
            _forward(layers[cell], coming, forward)
            for i in range(len(states) if shown[cell] == END else 0):
                totals[row, states[i]["symbol"]] += forward[i] * onward[i]
            row += shown[cell] == END
        column = np.cumsum(allowed) - 1
        if sum([len(layer.arcs) for layer in layers]) > LARGE:
            showing = _showing(layers, backward, shown, column, blanks[-1], np.float32)
        else:
            showing = _showing(layers, backward, shown, column, blanks[-1], np.float64)
        for code in range(len(allowed)):
            totals[-1, code] = showing[column[code]] * allowed[code]
    for row in range(len(totals)):
        totals[row, END] = mass
    return totals


@kernel
def _showing(
    layers: list[LetterLayer],
    backward: list[Floats],
    shown: Codes,
    column: Indices,
    last: int,
    real: Any,
) -> Floats:
    """`backward` again from the `last` blank, with a column for each letter that must show.

    Each layer's rows are divided by its first `backward`, so that they cannot underflow.
    """
    shape = max([len(layer.states) for layer in layers[: last + 1]]), (column[-1] + 8) & ~7
    rows, onward = np.empty(shape, real), np.empty(shape, real)
    for cell in range(last, -1, -1):
        (states, arcs), scale = layers[cell], 1 / backward[cell][0]
        rows[: len(states)] = 0
        if cell == last:  # nothing shows after it, so an arc adds only to its own letter
            following, after = layers[cell + 1].states, backward[cell + 1]
            for arc in arcs:
                own = column[following[arc["head"]]["symbol"]]
                rows[arc["tail"], own] += arc["weight"] * after[arc["head"]] * scale
        else:
            _gather(arcs, rows, onward, backward[cell + 1][0] * scale, real)
        _back_off(states, rows, real)
        here = backward[cell]
        for i in range(1, len(states) if cell and shown[cell - 1] == END else 0):
            rows[i, column[states[i]["symbol"]]] = here[i] * scale
        rows, onward = onward, rows
    showing: Floats = onward[1].astype(np.float64) * backward[0][0]
    return showing


@inlined
def _gather(arcs: Records, rows: Floats, onward: Floats, scale: float, real: Any) -> None:
    for arc in arcs:
        tail, head, weight = arc["tail"], arc["head"], real(arc["weight"] * scale)
        for c in range(rows.shape[1]):
            rows[tail, c] += weight * onward[head, c]


@inlined
def _back_off(states: Records, rows: Floats, real: Any) -> None:
    for i in range(1, len(states)):
        suffix, rest = states[i]["suffix"], real(states[i]["rest"])
        for c in range(rows.shape[1]):
            rows[i, c] += rest * rows[suffix, c]


@kernel
def _rows(layer: LetterLayer, following: Records, starts: Ints, size: int) -> tuple[Floats, Ints]:
    """For some states and every code, the probability of reading it, and the state that follows."""
    states, arcs = layer
    step, to = np.zeros((len(starts), size)), np.zeros((len(starts), size), np.int32)
    for row in range(len(starts)):
        state, cost = np.int64(starts[row]), 1.0
        while True:
            at, high = 0, len(arcs)
            while at < high:
                middle = (at + high) >> 1
                at, high = (middle + 1, high) if arcs[middle]["tail"] < state else (at, middle)
            while at < len(arcs) and arcs[at]["tail"] == state:
                # A code's first arc leads to its longest history. Those to shorter ones cancel.
                head = arcs[at]["head"]
                code = following[head]["symbol"]
                if not to[row, code] or to[row, code] == head:
                    step[row, code] += cost * arcs[at]["weight"]
                    to[row, code] = head
                at += 1
            if not state:
                break
            state, cost = np.int64(states[state]["suffix"]), cost * states[state]["rest"]
    return step, to
