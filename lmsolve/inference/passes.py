"""Forward and backward over one step of the chain of words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import Records
from lmsolve.inference.kinds import Kinds
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import Floats, Ints


class Step(NamedTuple):
    """The arcs into one layer and within it, in the order in which mass takes them."""

    bigrams: Records
    trigrams: Records
    inward: Records
    corrections: Records
    outward: Records
    words: int  # which are the first nodes
    seconds: Ints  # of the pairs, which are the last
    nodes: int


@kernel
def start(outward: Records, nodes: int) -> Floats:
    """The forward values of the layer whose one word is START."""
    values = np.zeros(nodes)
    values[0] = 1
    _push(outward, values, values)
    return values


@kernel
def forward(step: Step, coming: Floats) -> tuple[Floats, float]:
    """The mass that reaches each node, divided by the words' total; and that total."""
    values = np.zeros(step.nodes)
    _push(step.bigrams, coming, values)
    _push(step.trigrams, coming, values)
    _push(step.inward, values, values)
    total = max(values[: step.words].sum(), 1e-300)
    values *= 1 / total
    _push(step.corrections, values, values)
    _push(step.outward, values, values)
    return values, total


@kernel
def backward(step: Step, following: Step, going: Floats, total: float) -> Floats:
    """The probability of going on from each word and pair of a step, given those of the next."""
    going, values = going * (1 / total), np.zeros(step.nodes)
    _pull(following.inward, going, going)
    _pull(following.trigrams, values, going)
    _pull(following.bigrams, values, going)
    _pull(step.outward, values, values)
    _pull(step.corrections, values, values)
    return values


@kernel
def marginal(step: Step, ahead: Floats, behind: Floats, kinds: Kinds) -> Floats:
    """The probability of each candidate, from a step's forward and backward values."""
    mass = np.zeros(step.words)
    for row in range(step.words + len(step.seconds)):
        node, word = _word_or_pair(step, row)
        mass[word] += ahead[node] * behind[node]
    each, scale = np.empty(len(kinds.of)), 1 / max(mass.sum(), 1e-300)
    for i, kind in enumerate(kinds.of):
        each[i] = max(mass[kind], 0.0) * scale * kinds.parts[i]
    return each


@kernel
def begin(step: Step, ahead: Floats, factor: Floats, like: NDArray[Any]) -> Floats:
    """The columns of the first step that has a factor, in the precision of the array `like`."""
    values = np.zeros((step.nodes, factor.shape[1]), like.dtype)
    for row in range(step.words + len(step.seconds)):
        node, word = _word_or_pair(step, row)
        for column in range(factor.shape[1]):
            values[node, column] = ahead[node] * factor[word, column]
    return values


@kernel
def columns(before: Step, coming: Floats, step: Step, total: float, factor: Floats) -> Floats:
    """`forward` for many columns at once, from the words of one step to those of the next.

    Each word is multiplied by its row of `factor`, if that has rows.
    """
    _spread(before.corrections, coming, coming, 1.0)
    _spread(before.outward, coming, coming, 1.0)
    values = np.zeros((step.nodes, coming.shape[1]), coming.dtype)
    _spread(step.bigrams, coming, values, 1 / total)
    _spread(step.trigrams, coming, values, 1 / total)
    _spread(step.inward, values, values, 1.0)
    for row in range(step.words + len(step.seconds) if len(factor) else 0):
        node, word = _word_or_pair(step, row)
        for column in range(factor.shape[1]):
            values[node, column] *= factor[word, column]
    return values


@kernel
def finish(step: Step, values: Floats, behind: Floats) -> Floats:
    """The total of each column, from the last step that has a factor."""
    totals = np.zeros(values.shape[1])
    for row in range(step.words + len(step.seconds)):
        node, _ = _word_or_pair(step, row)
        for column in range(len(totals)):
            totals[column] += values[node, column] * behind[node]
    return totals


@inlined
def _word_or_pair(step: Step, row: int) -> tuple[int, int]:
    """Counting the words and then the pairs: that one's node, and the word that it ends in."""
    if row < step.words:
        return row, row
    return step.nodes - len(step.seconds) + row - step.words, step.seconds[row - step.words]


@inlined
def _push(arcs: Records, tails: Floats, heads: Floats) -> None:
    for arc in arcs:
        heads[arc["head"]] += arc["weight"] * tails[arc["tail"]]


@inlined
def _pull(arcs: Records, tails: Floats, heads: Floats) -> None:
    for i in range(len(arcs) - 1, -1, -1):
        arc = arcs[np.uint64(i)]
        tails[arc["tail"]] += arc["weight"] * heads[arc["head"]]


@inlined
def _spread(arcs: Records, tails: Floats, heads: Floats, scale: float) -> None:
    for arc in arcs:
        head, tail, weight = arc["head"], arc["tail"], heads.dtype.type(arc["weight"] * scale)
        for column in range(heads.shape[1]):
            heads[head, column] += weight * tails[tail, column]
