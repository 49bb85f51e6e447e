"""Sums over all the paths of a graph, whose arcs join numbered nodes.

    arcs      (0, 1, 0.5), (0, 2, 0.25), (1, 2, 0.5)
    forward   1, 0.5, 0.5     the weight of all paths from node 0 to each node
    backward  0.5, 0.5, 1     and from each node to node 2

The arcs into a node come before the arcs out of it, so one pass over them gives either sum. A
weight may be negative, where one arc takes back what another gave.
"""

from collections.abc import Callable
from math import frexp, ldexp
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import kernel, unsigned
from lmsolve.lm.symbols import Floats, Ints

Records = NDArray[Any]
Indices = NDArray[np.intp]
INDEX = np.uint32  # unsigned, so that compiled code need not allow for counting from the end

LARGE = 20_000  # arcs
NO_PATH = -(2**30)  # the exponent of a sum of 0


def record(indices: str, weights: str = "") -> np.dtype[np.void]:
    """A type of array element with so named fields, which lie together in memory."""
    fields = [(name, INDEX) for name in indices.split()]
    return np.dtype([*fields, *((name, np.float64) for name in weights.split())], align=True)


ARC = record("tail head", "weight")
NO_ARCS = np.empty(0, ARC)
_TURNED = record("head tail", "weight")  # the same bytes, read as the arc the other way
_ANY_ORDER = np.dtype(ARC, metadata={"any order": True})  # marks what `interleaved` gives


def arcs_of(tails: NDArray[Any], heads: NDArray[Any], weights: Floats | float) -> Records:
    arcs = np.empty(len(tails), ARC)
    arcs["tail"], arcs["head"], arcs["weight"] = tails, heads, weights
    return arcs


def interleaved(arcs: Records) -> Records:
    """Arcs that may be taken in any order, dealt so that neighbours have different tails.

    The processor then works on several at once, and a backward pass takes two thirds of the time.
    """
    order = np.arange(len(arcs) + -len(arcs) % 4).reshape(4, -1).T.ravel()
    return arcs.take(order[order < len(arcs)]).view(_ANY_ORDER)


def joined(parts: list[Records]) -> Records:
    """`np.concatenate`, which would copy records a field at a time."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


class Graph(NamedTuple):
    """runs:  arrays of arcs, which are in order if they are put end to end
    loops: the arcs that lead back, and so have no place in that order
    """

    runs: list[Records]
    loops: Records
    nodes: int

    def push(self, values: Floats, earlier: Floats) -> None:
        """Add a forward pass to some values. The loops take theirs from an `earlier` pass."""
        push(self.loops, earlier, values)
        for run in self.runs:
            push(run, values, values)

    def pull(self, values: Floats, earlier: Floats) -> None:
        """The same, backward. Arcs that may come in any order are quicker to turn and push."""
        if len(self.loops):  # or a board would wait for that kernel to be compiled
            push(self.loops.view(_TURNED), earlier, values)
        for run in reversed(self.runs):
            if run.dtype.metadata:
                push(run.view(_TURNED), values, values)
            else:
                pull(run, values, values)

    def exponents(self, end: int) -> Ints:
        """About the log2 of each backward sum, even where the sum itself would underflow."""
        mantissas, exponents = np.zeros(self.nodes), np.full(self.nodes, NO_PATH, np.int32)
        mantissas[end], exponents[end], reached = 1, 0, 0
        while reached < (reached := int(np.count_nonzero(mantissas))):
            for run in (self.loops, *reversed(self.runs)):
                _pull_wide(run, mantissas, exponents)
            if not len(self.loops):
                break
        return exponents


Pass = Callable[[Graph, Floats, Floats], None]  # `Graph.push` or `Graph.pull`


def precision(arcs: int, total: float) -> type[np.float32 | np.float64]:
    """The type in which a graph is summed for all letters at once.

    Single precision halves the memory, on which the time of a large graph depends, and moves a hit
    by about 1e-6. A small total would underflow in it.
    """
    return np.float32 if arcs > LARGE and total > 1e-20 else np.float64


def rescale(arcs: Records, exponents: Ints) -> None:
    """Change the weights so that each node's backward sum is divided by 2 ** its exponent."""
    by = exponents[arcs["head"]].astype(np.int64) - exponents[arcs["tail"]]
    arcs["weight"] = np.ldexp(arcs["weight"], np.clip(by, -2000, 1000))


@kernel
def push(arcs: Records, tails: Floats, heads: Floats) -> None:
    for i in range(len(arcs)):
        arc = arcs[i]
        heads[arc["head"]] += arc["weight"] * tails[arc["tail"]]


@kernel
def pull(arcs: Records, tails: Floats, heads: Floats) -> None:
    """`push` the other way. Arcs from one tail often lie together, and are added up first."""
    i = len(arcs) - 1
    while i >= 0:
        tail, total = arcs[unsigned(i)]["tail"], 0.0
        while i >= 0 and arcs[unsigned(i)]["tail"] == tail:
            total += arcs[unsigned(i)]["weight"] * heads[arcs[unsigned(i)]["head"]]
            i -= 1
        tails[tail] += total


@kernel
def push_rows(arcs: Records, rows: Floats) -> None:
    """`push` for a row of values at each node."""
    for i in range(len(arcs)):
        tail, head, weight = arcs[i]["tail"], arcs[i]["head"], rows.dtype.type(arcs[i]["weight"])
        for column in range(rows.shape[1]):
            rows[head, column] += weight * rows[tail, column]


@kernel
def _pull_wide(arcs: Records, mantissas: Floats, exponents: Ints) -> None:
    for i in range(len(arcs) - 1, -1, -1):
        tail, head = arcs[i]["tail"], arcs[i]["head"]
        term, exponent = frexp(arcs[i]["weight"] * mantissas[head])
        if term:
            exponent += exponents[head]
            top = max(exponent, exponents[tail])
            held = ldexp(mantissas[tail], max(exponents[tail] - top, -2000))
            mantissas[tail], exponents[tail] = held + ldexp(term, max(exponent - top, -2000)), top
