"""Every spelling that fits some cells, summed on the letter model's lattice.

A lattice has a layer of letter histories before each cell. A layer that grows too wide is pruned
by backing off: a light history is merged into its shorter suffix. No spelling is ever dropped,
and the narrower the lattice, the lower the order with which its unlikely spellings are scored.
"""

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.cells import Cells
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.letters import Automaton, LetterModel
from lmsolve.lm.symbols import END, START, Codes, Floats, Ints


class Lattice:
    """State s reads code c with probability `step[s, c]` and moves to state `to[s, c]`.

    The states before cell i are `layers[i]` to `layers[i + 1] - 1`. `ahead[s]` is the probability
    of reaching s, and `behind[s]` that of going on from s to the word's end.
    """

    def __init__(self, letters: LetterModel, cells: Cells, width: int) -> None:
        self._shown = cells.codes
        built = _build(letters.automaton, self._shown, cells.allowed, width)
        self.step, self.to, self.layers, self.ahead, self.behind = built
        self.mass = float(self.behind[0])

    def masses(self, spellings: Codes) -> Floats:
        """What the lattice holds of each spelling, all of which must fit."""
        return _walk(self.step, self.to, self.behind, spellings)

    def avoiding(self) -> Floats:
        """For each code, the mass of the spellings that have it under no blank."""
        return np.array(_avoiding(self.step, self.to, self.layers, self.behind, self._shown)[0])

    def blanks(self) -> Floats:
        """For each blank and code, the mass of the spellings that have that code there."""
        flow = self.ahead[:, None] * self.step * self.behind[self.to]
        by_cell = np.array([layer.sum(axis=0) for layer in np.split(flow, self.layers[1:-1])])
        return by_cell[np.flatnonzero(self._shown == END)]

    def spread(self, count: int) -> Codes:
        """Spellings at even steps through the lattice's mass: a sample with no randomness."""
        return _spread(self.step, self.to, self.behind, len(self._shown), count)

    def best(self, count: int) -> Codes:
        """The likeliest spellings, by a beam of `count` prefixes."""
        spellings, states, ahead = np.empty((1, 0), np.uint8), np.zeros(1, np.int32), np.ones(1)
        for _ in self._shown:
            reached = ahead[:, None] * self.step[states]
            promise = (reached * self.behind[self.to[states]]).ravel()
            live = np.flatnonzero(promise)
            kept = live[np.argsort(-promise[live], kind="stable")[:count]]
            prefix, code = np.divmod(kept, self.step.shape[1])
            spellings = np.column_stack([spellings[prefix], code.astype(np.uint8)])
            states, ahead = self.to[states[prefix], code], reached[prefix, code]
        return spellings


@inlined
def _place(table: Ints, nodes: Ints, mass: Floats, count: int, node: int) -> int:
    """Where `node` is among the first `count` nodes, by a hash table; a new one goes next."""
    at = (node * 2654435761 >> 8) & (len(table) - 1)
    while table[at] >= 0:
        if nodes[table[at]] == node:
            return int(table[at])
        at = (at + 1) & (len(table) - 1)
    table[at], nodes[count], mass[count] = count, node, 0.0
    return count


@kernel
def _expand(
    automaton: Automaton,
    wanted: NDArray[np.bool_],
    history: Ints,
    ahead: Floats,
    step: Floats,
    to: Ints,
) -> tuple[Ints, Floats, Ints, int]:
    """Fill one layer's rows of `step` and `to`, where `to` gives places among the next histories.

    Returns those histories, their masses, their hash table, and how many there are.
    """
    first, symbol, rest, probability, shorter, state = automaton
    codes = [code for code in range(len(wanted)) if wanted[code]]
    room = len(history) * len(codes) * (2 if len(codes) > 4 else 8) + len(wanted)  # for `_prune`
    nodes, mass, count = np.empty(room, np.int32), np.empty(room), 0
    table = np.full(2 << int(np.log2(room) + 0.5), -1, np.int32)
    step[:], to[:] = 0.0, 0
    for s in range(len(history)):
        node, cost, left = history[s], 1.0, len(codes)
        while left:  # each code is read from the longest history that has it as a child
            for child in range(first[node], first[node + 1]):
                code = symbol[child]
                if wanted[code] and not to[s, code]:
                    step[s, code], to[s, code] = cost * probability[child], child
                    left -= 1
            node, cost = shorter[node], cost * rest[node]
        for code in codes:
            to[s, code] = _place(table, nodes, mass, count, state[to[s, code]])
            count += to[s, code] == count
            mass[to[s, code]] += ahead[s] * step[s, code]
    return nodes, mass, table, count


@kernel
def _prune(
    automaton: Automaton, nodes: Ints, mass: Floats, table: Ints, count: int, width: int
) -> Ints:
    """Merge light histories into their suffixes, longest first. Returns where each one went.

    No more than `width` stay, besides those of one letter or none.
    """
    first, symbol, shorter = automaton.first, automaton.symbol, automaton.shorter
    light, crowded = mass[:count].sum() / width, len(nodes) - (first[1] - 1)
    into = np.empty(len(nodes), np.int32)
    for i in range(len(into)):
        into[i] = i
    starts = [first[1]]  # of each order from the second
    while count > width and starts[-1] < len(shorter):
        starts.append(first[starts[-1]])
    for order in range(len(starts) - 2, -1, -1):
        for i in range(count):
            # Written so that masses which have underflowed to 0 count as light.
            if starts[order] <= nodes[i] < starts[order + 1] and not mass[i] > light:
                suffix = shorter[nodes[i]] if count < crowded else 1 + symbol[nodes[i]]
                into[i] = _place(table, nodes, mass, count, suffix)
                count += into[i] == count
                mass[into[i]] += mass[i]
    for i in range(count):
        while into[into[i]] != into[i]:
            into[i] = into[into[i]]
    return into[:count]


@kernel
def _build(
    automaton: Automaton, shown: Codes, allowed: NDArray[np.bool_], width: int
) -> tuple[Floats, Ints, Ints, Floats, Floats]:
    size, length = len(allowed), len(shown)
    room = (length + 1) * (width + size + 1)
    step, to = np.empty((room, size)), np.empty((room, size), np.int32)
    history, ahead = np.empty(room, np.int32), np.empty(room)
    layers, wanted = np.zeros(length + 2, np.int32), allowed.copy()
    history[0], ahead[0], layers[1] = automaton.state[1 + START], 1.0, 1
    for cell in range(length + 1):
        low, high = layers[cell], layers[cell + 1]
        only = shown[cell] if cell < length else END
        for code in range(size):
            wanted[code] = allowed[code] if cell < length and only == END else code == only
        nodes, mass, table, count = _expand(
            automaton, wanted, history[low:high], ahead[low:high], step[low:high], to[low:high]
        )
        if cell == length:
            break
        into = _prune(automaton, nodes, mass, table, count, width)
        kept, top = np.empty(len(into), np.int32), high
        for i in range(len(into)):
            if into[i] == i:
                kept[i], history[top], ahead[top] = top, nodes[i], mass[i]
                top += 1
        layers[cell + 2] = top
        for code in range(size):
            for s in range(low, high if wanted[code] else low):
                to[s, code] = kept[into[to[s, code]]]
    states = layers[-1]
    behind = np.zeros(states)
    for s in range(layers[length], states):
        behind[s] = step[s, END]
    for s in range(layers[length] - 1, -1, -1):
        total = 0.0
        for code in range(size):
            total += step[s, code] * behind[to[s, code]]
        behind[s] = total
    return step[:states], to[:states], layers, ahead[:states], behind


@kernel
def _avoiding(step: Floats, to: Ints, layers: Ints, behind: Floats, shown: Codes) -> Floats:
    """`behind` again, with a column for each code in which no blank may read it."""
    size = step.shape[1]
    avoiding = np.zeros((len(behind), size))
    for s in range(layers[len(shown)], len(behind)):
        avoiding[s] = behind[s]
    for cell in range(len(shown) - 1, -1, -1):
        for s in range(layers[cell], layers[cell + 1]):
            here = avoiding[s]
            for code in range(size):
                p = step[s, code]
                if p:
                    onward, without = avoiding[to[s, code]], here[code]
                    for other in range(size):
                        here[other] += p * onward[other]
                    if shown[cell] == END:
                        here[code] = without
    return avoiding


@kernel
def _walk(step: Floats, to: Ints, behind: Floats, spellings: Codes) -> Floats:
    masses = np.ones(len(spellings))
    for i in range(len(spellings)):
        s = 0
        for cell in range(spellings.shape[1]):
            masses[i] *= step[s, spellings[i, cell]]
            s = to[s, spellings[i, cell]]
        masses[i] *= behind[s]
    return masses


@kernel
def _spread(step: Floats, to: Ints, behind: Floats, length: int, count: int) -> Codes:
    spellings = np.zeros((count, length), np.uint8)
    for i in range(count):
        s, point = 0, (i + 0.5) / count * behind[0]
        for cell in range(length):
            within = 0.0
            for code in range(step.shape[1]):
                share = step[s, code] * behind[to[s, code]]
                if point >= 0 and share:
                    spellings[i, cell], within = code, point / step[s, code]
                    point -= share
            s, point = to[s, spellings[i, cell]], within
    return spellings
