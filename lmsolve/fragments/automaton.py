"""A weighted automaton that reads a text a symbol at a time, with a space after every word.

The weight of a text is the product of the weights along its path. `c[ao]t` is

    0 ──c──▶ 1 ──a, o──▶ 2 ──t──▶ 3 ──space──▶ 4

No text has two paths, so one that fits a pattern in several ways still counts once.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf, log2
from typing import Self, TypeVar

from lmsolve.errors import InputError
from lmsolve.text import APOSTROPHE

SPACE = " "
MAX_STATES = 20_000
_NOTHING, _APOSTROPHES, _WORD = range(3)  # what has been read since the last space

State = TypeVar("State", bound=Hashable)
Label = Mapping[str, float]  # the symbols that an edge reads, and the weight of each
Edges = list[list[tuple[Label, int]]]  # for each state, its labels and the states they lead to


@dataclass(frozen=True, eq=False)
class Automaton:
    """State 0 is the start and the last state is the end. With no states, no text fits.

    Edges lead to higher states, unless they close a loop.
    `shift` is the log2 of a factor that was taken out of the weights, to keep them at most 1.
    """

    edges: Edges
    shift: float = 0.0

    @classmethod
    def explored(
        cls,
        start: State,
        steps: Callable[[State], Iterable[tuple[Label, State]]],
        end: State,
        shift: float = 0.0,
    ) -> Self:
        """The automaton of all the states that lie on some path from `start` to `end`."""
        onward = {start: list(steps(start))}
        finished, path = [], [(start, iter(onward[start]))]
        while path:  # depth first, so that a state is finished after those that it leads to
            for _, state in path[-1][1]:
                if state not in onward:
                    onward[state] = [] if state == end else list(steps(state))
                    path.append((state, iter(onward[state])))
                    break
            else:
                finished.append(path.pop()[0])
            check_states(len(onward))
        useful = _leading_to(end, onward)
        order = [state for state in reversed(finished) if state in useful and state != end]
        number = {state: i for i, state in enumerate([*order, end])}
        edges = [[(label, number[to]) for label, to in onward[s] if to in number] for s in order]
        return cls([*edges, []] if order else [], shift)

    @classmethod
    def of_words(
        cls,
        start: State,
        steps: Callable[[State], Iterable[tuple[Label, State]]],
        accepts: Callable[[State], float],
        shift: float = 0.0,
    ) -> Self:
        """From an automaton of any strings: keep those that are words parted by single spaces.

        `accepts` gives the weight with which a string may end at a state, or False.
        Apostrophes alone make no word, as in any text.
        """

        def word_steps(
            place: tuple[State, int] | None,
        ) -> Iterator[tuple[Label, tuple[State, int] | None]]:
            assert place is not None
            state, begun = place
            for label, to in steps(state):
                if SPACE in label:
                    if begun == _WORD:
                        yield {SPACE: label[SPACE]}, (to, _NOTHING)
                    label = _without(label, SPACE)
                if APOSTROPHE in label and begun != _WORD:
                    yield {APOSTROPHE: label[APOSTROPHE]}, (to, _APOSTROPHES)
                    label = _without(label, APOSTROPHE)
                if label:
                    yield label, (to, _WORD)
            if begun == _WORD and (weight := float(accepts(state))):
                yield {SPACE: weight}, None

        return cls.explored((start, _NOTHING), word_steps, None, shift)

    @property
    def end(self) -> int:
        return len(self.edges) - 1

    def __and__(self, other: Self) -> Self:
        """The automaton whose weight for each text is the product of both."""
        if not (self.edges and other.edges):
            return type(self)([])

        def steps(pair: tuple[int, int]) -> Iterator[tuple[Label, tuple[int, int]]]:
            for ours, here in self.edges[pair[0]]:
                for theirs, there in other.edges[pair[1]]:
                    if label := both(ours, theirs):
                        yield label, (here, there)

        return self.explored((0, 0), steps, (self.end, other.end), self.shift + other.shift)

    def minimal(self) -> Self:
        """A deterministic automaton, with one state for all that weigh every ending alike.

        Each state between words costs a search of the whole vocabulary, so a few more matter. All
        start as one group, which is split until its states lead to the same groups.
        """
        if not self.edges:
            return self
        sources: list[set[int]] = [set() for _ in self.edges]
        between = {0}  # a state between words is never merged with one inside a word
        for state, edges in enumerate(self.edges):
            for label, to in edges:
                sources[to].add(state)
                between |= {to} if SPACE in label else set()
        group = [int(state in between) for state in range(len(self.edges))]
        sizes, doubted = [group.count(0), group.count(1)], set(range(len(self.edges)))
        while doubted:
            alike = defaultdict(list)
            for state in sorted(doubted):
                ways = (
                    (*read, group[to]) for label, to in self.edges[state] for read in label.items()
                )
                alike[group[state], frozenset(ways)].append(state)
            doubted = set()
            for (old, _), states in sorted(alike.items(), key=lambda pair: len(pair[1])):
                if len(states) < sizes[old]:  # the last to be left keep their group's number
                    sizes[old] -= len(states)
                    for state in states:
                        group[state] = len(sizes)
                        doubted |= sources[state]
                    sizes.append(len(states))
        edges_of = dict(zip(group, self.edges, strict=True))

        def steps(state: int) -> list[tuple[Label, int]]:
            return [(label, group[to]) for label, to in edges_of[state]]

        return self.explored(group[0], steps, group[self.end], self.shift)

    def read(self, weights: Mapping[int, float], symbols: str) -> dict[int, float]:
        """From some weighted states, the weight with which the symbols lead to each state."""
        for symbol in symbols:
            reached: dict[int, float] = defaultdict(float)
            for state, weight in weights.items():
                for label, to in self.edges[state]:
                    if symbol in label:
                        reached[to] += weight * label[symbol]
            weights = reached
        return dict(weights)

    def score(self, words: Iterable[str]) -> float:
        """The log2 weight of a text: minus infinity if it does not fit."""
        weights, score = {0: 1.0} if self.edges else {}, self.shift
        for word in words:
            weights = self.read(weights, word + SPACE)
            if not (most := max(weights.values(), default=0)):
                return -inf
            weights, score = {s: w / most for s, w in weights.items()}, score + log2(most)
        return score + log2(weights[self.end]) if self.end in weights else -inf

    def leads(self, start: int, end: int) -> bool:
        """Is there a way from one state to the other?"""
        return start in _leading_to(end, dict(enumerate(self.edges)))

    def squares(self) -> tuple[list[int], bool]:
        """How many squares come before each state, and whether a space is a square.

        It is if all texts are of one length. If not, they must have equally many letters.
        """
        for spaced in True, False:
            before, agreed = {0: 0}, True
            for state, edges in enumerate(self.edges):
                for label, to in edges:
                    count = before[state] + (SPACE not in label or (spaced and to != self.end))
                    agreed &= before.setdefault(to, count) == count
            if agreed:
                return [before[state] for state in range(len(self.edges))], spaced
        raise InputError("the texts that fit differ in length, so they have no fixed squares")


def both(ours: Label, theirs: Label) -> Label:
    return {symbol: weight * theirs[symbol] for symbol, weight in ours.items() if symbol in theirs}


def _without(label: Label, unwanted: str) -> Label:
    return {symbol: weight for symbol, weight in label.items() if symbol != unwanted}


def check_states(count: int) -> None:
    if count > MAX_STATES:
        raise InputError(
            f"the fragment is too large or intricate: it needs over {MAX_STATES:,} states"
        )


def _leading_to(end: State, onward: Mapping[State, list[tuple[Label, State]]]) -> set[State]:
    sources = defaultdict(list)
    for state, edges in onward.items():
        for _, to in edges:
            sources[to].append(state)
    found, pending = {end}, [end]
    while pending:
        for state in sources[pending.pop()]:
            if state not in found:
                found.add(state)
                pending.append(state)
    return found
