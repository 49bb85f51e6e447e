"""Forward and backward over one step of the chain of words."""

from typing import Any, NamedTuple

import numpy as np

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
def forward(step: Step, coming: Floats) -> tuple[Floats, float]:
    """The mass that reaches each node, divided by the words' total; and that total."""
    values = np.zeros(step.nodes)
    _push(step.bigrams, coming, values)
    _push(step.trigrams, coming, values)
    _push(step.inward, values, values)
    total = max(values[: step.words].sum(), 1e-300)
    for node in range(step.nodes):
        values[node] /= total
    _push(step.corrections, values, values)
    _push(step.outward, values, values)
    return values, total


@kernel
def backward(step: Step, following: Step, going: Floats, total: float) -> Floats:
    """The probability of going on from each word and pair of a step, given those of the next."""
    going, values = going / total, np.zeros(step.nodes)
    _pull(following.inward, going, going)
    _pull(following.trigrams, values, going)
    _pull(following.bigrams, values, going)
    _pull(step.outward, values, values)
    _pull(step.corrections, values, values)
    return values


@kernel
def marginal(step: Step, ahead: Floats, behind: Floats, kinds: Kinds) -> Floats:
    """The probability of each candidate, from a step's forward and backward values."""
    mass, pairs = ahead[: step.words] * behind[: step.words], step.nodes - len(step.seconds)
    for p, word in enumerate(step.seconds):
        mass[word] += ahead[pairs + p] * behind[pairs + p]
    each, scale = np.empty(len(kinds.of)), 1 / max(mass.sum(), 1e-300)
    for i, kind in enumerate(kinds.of):
        each[i] = max(mass[kind], 0.0) * scale * kinds.parts[i]
    return each


@kernel
def columns(step: Step, coming: Floats, total: float, factor: Floats, real: Any) -> Floats:
    """`forward` for many columns at once. Each word is multiplied by its row of `factor`, if any."""
    values, pairs = np.zeros((step.nodes, coming.shape[1]), real), step.nodes - len(step.seconds)
    _spread(step.bigrams, coming, values, 1 / total, real)
    _spread(step.trigrams, coming, values, 1 / total, real)
    _spread(step.inward, values, values, 1.0, real)
    if len(factor):
        for word in range(step.words):
            _multiply(values, word, factor, word)
        for p, word in enumerate(step.seconds):
            _multiply(values, pairs + p, factor, word)
    _spread(step.corrections, values, values, 1.0, real)
    _spread(step.outward, values, values, 1.0, real)
    return values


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
def _spread(arcs: Records, tails: Floats, heads: Floats, scale: float, real: Any) -> None:
    for arc in arcs:
        head, tail, weight = arc["head"], arc["tail"], real(arc["weight"] * scale)
        for column in range(heads.shape[1]):
            heads[head, column] += weight * tails[tail, column]


@inlined
def _multiply(values: Floats, node: int, factor: Floats, word: int) -> None:
    for column in range(values.shape[1]):
        values[node, column] *= factor[word, column]
