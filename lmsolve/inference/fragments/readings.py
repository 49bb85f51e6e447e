"""All the readings of a fragment, as a word graph. Each state between words is a junction."""

from functools import cache, partial

import numpy as np

from lmsolve.errors import InputError
from lmsolve.fragments.automaton import SPACE, Automaton
from lmsolve.inference.choices import Choices, Listed, Unlisted
from lmsolve.inference.fragments.unlisted import UnlistedWords
from lmsolve.inference.graph import Indices
from lmsolve.inference.index import ModelIndex
from lmsolve.inference.junctions import Junctions
from lmsolve.inference.lattice import Speller
from lmsolve.inference.layout import Lay, anyhow
from lmsolve.inference.ngram_arcs import Laid
from lmsolve.inference.ngram_arrays import WORD
from lmsolve.inference.open_junction import Splice, Spliced
from lmsolve.inference.word_graph import WordGraph
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Mixture

OPEN = 10_000  # words that loop at one junction, from which it is worth keeping


class Readings:
    """`numbers` are those that the pattern spells. Each is an unlisted word that costs nothing."""

    def __init__(
        self,
        index: ModelIndex,
        mixture: Mixture,
        automaton: Automaton,
        numbers: list[str],
        may_be_rough: bool,
    ) -> None:
        self._index, self._mixture, self._may_be_rough = index, mixture, may_be_rough
        self._speller = Speller.of(automaton, index.vocabulary.codec)
        self._states = np.flatnonzero(self._speller.between)  # of the junctions from 1 on
        self._matches = index.word_tries[0].matches(self._speller)
        self._numbers = [
            (start, end, weight, number)
            for number in numbers
            for start in self._states.tolist()
            for end, weight in automaton.read({start: 1.0}, number + SPACE).items()
        ]
        if any(automaton.leads(end, start) for start, end, _, _ in self._numbers):
            raise InputError(
                "a number costs a model nothing, so a pattern cannot repeat it at will"
            )
        self._join(np.full(len(self._states), index.novelty * index.spelling.letter_weight))
        # A novelty of 1 rules listed words out. Where only they fit, rounding would leave a trace
        # of them, so such junctions are closed and the sums are done again.
        if (
            self._unlisted
            and index.novelty == 1
            and (hollow := self._unlisted.hollow(self.graph))[:-1].any()
        ):
            self._join(np.where(hollow, 0.0, index.spelling.letter_weight))

    def _join(self, entering: Floats) -> None:
        """`entering` is the weight with which each junction leads into the letter lattice."""
        index, last = self._index, len(self._states)
        junction = np.cumsum(self._speller.between, dtype=np.int32)  # of each such state
        matches = self._matches if index.novelty < 1 else self._matches[:0]
        ids = matches["word"].astype(np.int32)
        at, to = junction.take(matches["start"]), junction.take(matches["end"])
        weights = matches["weight"] * (1 - index.novelty)
        alike = index.kinds(self._mixture, ids, weights, at * (last + 1) + to)
        self._unlisted = (
            UnlistedWords(index, self._speller, self._matches) if index.novelty else None
        )
        entries = np.arange(1, last + 1 if self._unlisted else 0)
        groups = [  # of exits: their words, the junctions they are at and lead to, their weights
            ([START], [0], [1], [1.0]),
            (ids[alike.first], at[alike.first], to[alike.first], alike.weights),
            *(([UNKNOWN], [junction[a]], [junction[b]], [w]) for a, b, w, _ in self._numbers),
            # No word begins at the last junction. Its entry only gives it an arrival, so it is
            # put at the first, which nothing reaches.
            (np.full(len(entries), UNKNOWN), entries % last, entries, entering[: len(entries)]),
            ([END], [last], [last + 1], [1.0]),
        ]
        words, at, to, weights = map(np.concatenate, zip(*groups, strict=True))
        order = np.argsort(at, kind="stable")
        exits, place = np.empty(len(order), WORD), np.empty(len(order), np.int32)
        exits["word"], exits["weight"] = words[order], weights[order]
        place[order] = np.arange(len(order))
        first_number, unlisted = 1 + len(alike.first), []
        fixed = {int(place[first_number + i]): each[-1] for i, each in enumerate(self._numbers)}

        spelled = self._unlisted
        first_node, lay = self._laying(words, at, to, len(spelled.lattice.symbol) if spelled else 0)
        junctions = Junctions.of(exits, at[order], to[order], first_node)
        if spelled:
            doors = place[first_number + len(fixed) : -1]
            arrivals = exits["next"][doors].astype(np.intp)
            exits["node"][doors] = spelled.entries
            junctions.arrivals["node"][arrivals] = spelled.exits
        layout = anyhow(self._mixture, junctions, spelled.between() if spelled else None, lay)
        self.graph = WordGraph(self._mixture, junctions, layout, self._may_be_rough)
        if spelled:
            spellings = cache(partial(spelled.spellings, self.graph))
            unlisted = [Unlisted(doors[:-1], spellings, spelled.exits, arrivals)]
        listed, fixed[len(exits) - 1] = Listed(ids, place[1:].take(alike.of), alike.parts), ""
        self.choices = Choices(self.graph, index.vocabulary, listed, unlisted, fixed)

    def _laying(self, words: Ints, at: Ints, to: Ints, nodes: int) -> tuple[int, Lay]:
        """The exits' first node, given how many the lattice has, and how to lay the n-grams."""
        loops = np.bincount(at[at == to], minlength=1)
        if loops.max() < OPEN:
            return nodes, Laid
        junction = int(loops.argmax())
        there = np.append(range(FIRST), words[(at == junction) | (to == junction)])
        ids = np.flatnonzero(np.bincount(there)).astype(np.int32)
        kinds = self._index.kinds(self._mixture, ids, np.ones(len(ids)), np.minimum(ids, FIRST))
        # It begins at a round number, so that other fragments can have it at the same nodes.
        first_node = max(1 << nodes.bit_length(), 2**15)
        shared = self._index.open_junction(self._mixture, ids[kinds.first], first_node)
        return shared.nodes, partial(Spliced, Splice(shared, junction, ids, kinds))

    def squares(self, before: Indices) -> tuple[Floats, Floats, list[tuple[int, str, float]]]:
        """Given how many squares come `before` each state, this gives three things: squares ×
        codes, the chance that each holds each; the chance that a word begins at each square; and
        for each number its first square, its digits and its chance.
        """
        graph, marginals, (ids, exits, parts) = (
            self.graph,
            self.choices.marginals,
            self.choices.listed,
        )
        held = np.zeros((before[-1] + 1, self._index.vocabulary.codec.size))
        opens = np.append(0, before[self._states])[graph.junctions.at()]
        codes, firsts = self._index.known_codes
        words = [(firsts[ids - FIRST], opens[exits], marginals[exits] * parts)]
        if self._unlisted:
            np.add.at(held, before, self._unlisted.letters(graph))
            _, places, starts, _, _ = self._unlisted.named
            words.append(
                (places, before[self._states][starts], self._unlisted.named_chances(graph))
            )
        places, squares, chances = map(np.concatenate, zip(*words, strict=True))
        while len(going := np.flatnonzero(codes[places] != END)):
            places, squares, chances = places[going], squares[going], chances[going]
            np.add.at(held, (squares, codes[places]), chances)
            places, squares = places + 1, squares + 1
        begins = np.bincount(opens[1:-1], marginals[1:-1], len(held))
        numbers = [(opens[e], text, float(marginals[e])) for e, text in self.choices.fixed.items()]
        return np.clip(held[:-1], 0, 1), np.minimum(begins, 1), numbers
