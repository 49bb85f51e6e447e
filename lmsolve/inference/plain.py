"""A model times a weighted automaton, in plain Python.

`Weighted` lists every phrase, but a model has infinitely many. So read the text a symbol at a time,
and take together all the beginnings that have the same future. The future depends on two things:
where the automaton stands, and what the model remembers. Such a pair is a *node*, and each symbol
is an *arc* to another node:

    (0, "") ──c──▶ (1, "c") ──a──▶ (2, "ca") ──t──▶ (3, "cat") ──end──▶ DONE
                       └──────o──▶ (2, "co") ──t──▶ (3, "cot") ──end───┘

An arc weighs what the model gives the symbol, times what the automaton gives it. Each text that
fits is one path, and the product along it is prior × likelihood. All else is a sum over paths.

This is too slow for a large model. The rest of `inference/` is tested against it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import inf, log2
from typing import NamedTuple

from lmsolve.fragments.automaton import SPACE, Automaton
from lmsolve.lm.model import Model

DONE = "done"  # the node after a text's end
NEGLIGIBLE = 1e-14  # a loop is followed until it adds less than this to any sum


class Arc(NamedTuple):
    tail: Hashable
    head: Hashable
    weight: float
    symbol: str
    state: int  # of the automaton, before the symbol


class PlainPosterior:
    """`backward` has, for each node, the weight of all paths from it to the end."""

    def __init__(self, model: Model, automaton: Automaton, category: str | None = None) -> None:
        self.model, self.automaton, self.category = model, automaton, category
        self.listed = set(model.vocabulary)
        known = [*self.listed, *model.spelling.derived.vocabulary]
        self.beginnings = {word[:n] for word in known for n in range(len(word) + 1)}
        self.arcs = self.explore() if automaton.edges else []
        self.backward = path_sums(DONE, [(a.head, a.tail, a.weight) for a in self.arcs])
        self.total = self.backward[self.node(0, "")]

    def node(self, state: int, text: str) -> Hashable:
        """The automaton's state, and all that the model remembers of the text so far."""
        *words, begun = text.split(SPACE)
        history = tuple(word if word in self.listed else None for word in words[-2:])
        if begun in self.beginnings:
            return state, history, begun
        # No known word begins so. It will leave no history, and only its last letters matter.
        return state, None, begun[-self.model.letters.order :]

    def explore(self) -> list[Arc]:
        """Every arc that can be reached from the start. One text stands for each node."""
        arcs, pending, seen = [], [(0, "")], {self.node(0, "")}
        for state, text in pending:
            here, chances = self.node(state, text), self.model.next_letters(text, self.category)
            for label, to in self.automaton.edges[state]:
                for symbol, likelihood in label.items():
                    ends = to == self.automaton.end
                    if weight := chances.get("</s>" if ends else symbol, 0) * likelihood:
                        there = DONE if ends else self.node(to, text + symbol)
                        arcs.append(Arc(here, there, weight, symbol, state))
                        if not ends and there not in seen:
                            seen.add(there)
                            pending.append((to, text + symbol))
        return arcs

    @property
    def evidence(self) -> float:
        """The log2 of the sum of prior × likelihood over all texts."""
        return log2(self.total) + self.automaton.shift if self.total else -inf

    def probability(self, text: str) -> float:
        """Bayes' rule: prior × likelihood ÷ evidence."""
        score = self.model.score(text, self.category) + self.automaton.score(text.split())
        return float(2 ** (score - self.evidence)) if self.total else 0.0

    def symbols(self) -> dict[tuple[int, str], float]:
        """How often each symbol is read from each state: the share of the paths that do so.

        Those through one arc are all ways to its tail, times the arc, times all ways on.
        """
        forward = path_sums(self.node(0, ""), [(a.tail, a.head, a.weight) for a in self.arcs])
        shares: dict[tuple[int, str], float] = defaultdict(float)
        for arc in self.arcs:
            paths = forward[arc.tail] * arc.weight * self.backward[arc.head]
            shares[arc.state, arc.symbol] += paths / self.total
        return shares


def path_sums(
    source: Hashable, arcs: Iterable[tuple[Hashable, Hashable, float]]
) -> dict[Hashable, float]:
    """For each node, the weight of all paths to it from `source`: those of one arc, of two, ..."""
    leaving = defaultdict(list)
    for tail, head, weight in arcs:
        leaving[tail].append((head, weight))
    sums: dict[Hashable, float] = defaultdict(float)
    wave = {source: 1.0}
    while wave:
        following: dict[Hashable, float] = defaultdict(float)
        for node, mass in wave.items():
            sums[node] += mass
            for head, weight in leaving[node]:
                following[head] += mass * weight
        wave = {node: mass for node, mass in following.items() if mass > NEGLIGIBLE * sums[node]}
    return sums
