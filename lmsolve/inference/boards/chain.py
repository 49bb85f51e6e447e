"""The joint distribution of a board's words, each of which depends on the two before it."""

from collections.abc import Sequence
from functools import cache, partial
from math import inf, log2
from typing import NamedTuple

import numpy as np

from lmsolve.inference import layout, phrases, sampling
from lmsolve.inference.boards.cells import Cells, columns
from lmsolve.inference.boards.rules import Passage
from lmsolve.inference.boards.slot import Options, Slot, Word
from lmsolve.inference.boards.slots import Slots
from lmsolve.inference.choices import Choices, Listed, Texts, Unlisted
from lmsolve.inference.graph import Indices, Records, joined, precision, push_rows
from lmsolve.inference.junctions import Junctions
from lmsolve.inference.kinds import Kinds
from lmsolve.inference.lattice import Speller
from lmsolve.inference.ngram_arrays import WORD
from lmsolve.inference.word_graph import WordGraph
from lmsolve.kernels import kernel, signed
from lmsolve.lm.symbols import END, START, UNKNOWN, Codes, Floats, Ints
from lmsolve.lm.words import Mixture
from lmsolve.text import APOSTROPHE

_START, _END = np.array([[(START, 0, 0, 1.0)], [(END, 0, 0, 1.0)]], WORD)


class Stage(NamedTuple):
    """A slot as exits of the word graph: one for each kind of its candidates."""

    slot: Slot
    kinds: Kinds
    exits: Records
    absent: Floats  # kinds × the letters not called: the part of the kind that lacks the letter
    nbytes: int


class Chain:
    """slots: one for each word of the board, whatever the rule says
    ways:  the word of the board and the stage of each group of exits, but for START and END
    """

    def __init__(
        self,
        source: Slots,
        words: Sequence[Cells],
        category: str | None,
        passages: Sequence[Passage] | None = None,
    ) -> None:
        self._source, self._category = source, category
        self._mixture = mixture = source.index.words.mixture(category)
        self.ways = [(i, self._stage(cells, None)) for i, cells in enumerate(words)]
        self.slots = [stage.slot for _, stage in self.ways]
        if passages:
            self.ways = [(way.word, self._ruled(words[way.word], way)) for way in passages]
        self._bounds = np.cumsum([1, *(len(stage.exits) for _, stage in self.ways)]).tolist()
        exits = joined([_START, *(stage.exits for _, stage in self.ways), _END])
        counts = [1, *(len(stage.exits) for _, stage in self.ways), 1]
        if passages:
            states = dict.fromkeys([-1, *(way.start for way in passages), passages[-1].end, -2])
            number = {state: j for j, state in enumerate(states)}
            at = [0, *(number[way.start] for way in passages), len(states) - 2]
            to = [1, *(number[way.end] for way in passages), len(states) - 1]
            junctions = Junctions.of(exits, np.repeat(at, counts), np.repeat(to, counts))
            self._at = at[1:-1]
        else:
            junctions, self._at = Junctions.in_a_row(exits, counts), list(range(1, len(words) + 1))
        lay = layout.anyhow if passages else layout.in_a_row
        self.graph = WordGraph(mixture, junctions, lay(mixture, junctions))
        self.possible = self.graph.total > 0 and all(slot.possible for slot in self.slots)
        self._marginals = self.graph.marginals()
        self._choices: Choices | None = None
        self._misses: Floats | None = None

    def _stage(self, cells: Cells, rule: Speller | None) -> Stage:
        key = id(self._mixture.weight), rule and tuple(part.tobytes() for part in rule)
        make = partial(_stage, self._source, self._mixture, cells, rule)
        return self._source.remembered(cells, key, make)

    def _ruled(self, cells: Cells, passage: Passage) -> Stage:
        if not cells.shown:  # a number, which only a pattern can allow, and so at a weight of 1
            return self._stage(cells, None)
        codec = self._source.index.vocabulary.codec
        return self._stage(cells, Speller.of(passage.automaton, codec, APOSTROPHE + "and"))

    @property
    def score(self) -> float:
        """The log2 weight of all that fits. A phrase cannot open with its end."""
        opening = 1 - self._source.index.words.ending([], self._category)
        return self.graph.score - log2(opening) if self.possible else -inf

    def marginals(self, i: int) -> list[tuple[Slot, Floats]]:
        """For each way through the i-th word, its slot and the probability of each candidate."""
        return [
            (stage.slot, self._marginals[low:].take(stage.kinds.of) * stage.kinds.parts)
            for (word, stage), low in zip(self.ways, self._bounds, strict=False)
            if word == i
        ]

    def word(self, i: int) -> Word:
        slot, ways = self.slots[i], self.marginals(i)
        if ways[0][0] is slot:
            return Word(slot, ways[0][1], ways[0][1][-1] * slot.rest)
        listed, rest = np.zeros(len(slot.ids)), np.zeros_like(slot.rest)
        for own, marginal in ways:
            count = len(own.spellings)
            listed[slot.ids[: len(slot.spellings)].searchsorted(own.ids[:count])] += marginal[
                :count
            ]
            rest += marginal[count:].sum() * own.rest
        return Word(slot, listed, rest)

    def worth(self, i: int) -> Floats:
        return self.word(i).worth()

    def misses(self, precise: bool) -> Floats:
        """For each code, the probability that no blank holds it.

        It is a forward pass with a column for each letter, in which a word that has the letter
        counts for nothing. Before the first open word and after the last, all columns are alike.
        """
        runs, crossings = self.graph.runs, self.graph.crossings
        if self._misses is not None:  # asked only now, as another thread may let go of the arcs
            return self._misses
        graph, (first, *_, last) = (
            self.graph,
            [i for i, s in enumerate(self.slots) if len(s.blanks)],
        )
        allowed, arcs = (
            self.slots[first].cells.allowed,
            sum(len(run) for own in runs for run in own),
        )
        real = np.float64 if precise or len(graph.exponents) else precision(arcs, graph.total)
        shown = np.zeros(columns(self.slots[first].cells.free)[1])
        rows = self._source.index.scratch.empty("rows", graph.graph.nodes * len(shown), real)
        rows = rows.reshape(-1, len(shown))
        rows.fill(0)
        pairs = graph.leading[graph.starts[:, 1]].tolist()
        for w, ((word, stage), j) in enumerate(zip(self.ways, self._at, strict=True)):
            if not first <= word <= last:
                continue
            if word > first and j != self._at[w - 1]:
                for run in runs[j]:
                    push_rows(run, rows)
            if len(stage.slot.blanks):
                own = graph.pairs[pairs[j] : pairs[j + 1]], self._bounds[w], stage.absent
                _weigh(
                    *own, graph.forward, word == first, rows, graph.backward, word == last, shown
                )
            if word < last and j != self._at[w + 1]:
                for run in crossings[j]:
                    push_rows(run, rows)
        misses = np.ones(len(allowed))
        misses[allowed] = shown[: np.count_nonzero(allowed)]
        self._misses = misses
        graph.let_go()
        return misses

    def scores(self, phrases: Sequence[Options]) -> Floats:
        """The log2 probability of each of some phrases but for the rule, given a slot at a time."""
        ids = np.column_stack(
            [s.ids[o.candidates] for s, o in zip(self.slots, phrases, strict=True)]
        )
        lengths = np.full(len(ids), len(self.slots), np.int32)
        steps = self._source.index.words.steps(ids.ravel(), lengths, self._category).probability
        factors = [
            s.factors[o.candidates] * o.parts for s, o in zip(self.slots, phrases, strict=True)
        ]
        with np.errstate(divide="ignore"):
            scores = np.log2(steps).reshape(len(ids), -1).sum(axis=1) + np.log2(factors).sum(axis=0)
        relative: Floats = scores - self.graph.score
        return relative

    def likeliest(self, count: int) -> tuple[Texts, Floats]:
        """The letters under the blanks of the likeliest phrases, and their probabilities."""
        words, probabilities, _ = phrases.likeliest(self.choices(), count)
        return self._fillings(words), probabilities

    def sample(self, count: int, rng: np.random.Generator) -> Texts:
        return self._fillings(sampling.sample(self.choices(), count, rng))

    def _fillings(self, words: Texts) -> Texts:
        cells = np.concatenate([slot.blanks for slot in self.slots])
        if not len(words):
            return np.empty((0, len(cells)), "U1")
        slots = np.repeat(np.arange(len(self.slots)), [len(slot.blanks) for slot in self.slots])
        letters: Texts = np.ascontiguousarray(words)[:, :, None].view("U1")[:, slots, cells]
        return letters

    def choices(self) -> Choices:
        if self._choices is None:
            listed, unlisted, fixed = [], [], {self._bounds[-1]: ""}
            for (_, (slot, kinds, *_)), low, high in zip(
                self.ways, self._bounds, self._bounds[1:], strict=False
            ):
                count = int(np.count_nonzero(slot.ids != UNKNOWN))
                listed.append((slot.ids[:count], low + kinds.of[:count], kinds.parts[:count]))
                if slot.unlisted and len(slot.blanks):
                    exits, spellings = (
                        np.array([high - 1], np.int32),
                        cache(slot.unlisted.spellings),
                    )
                    arrivals = self.graph.exits["next"][exits].astype(np.intp)
                    unlisted.append(Unlisted(exits, spellings, np.zeros(1, np.intp), arrivals))
                elif count < len(slot.ids):
                    fixed[high - 1] = ""
            words = Listed(*map(np.concatenate, zip(*listed, strict=True)))
            self._choices = Choices(
                self.graph, self._source.index.vocabulary, words, unlisted, fixed
            )
        return self._choices


def _stage(source: Slots, mixture: Mixture, cells: Cells, rule: Speller | None) -> Stage:
    slot = source.slot(cells, rule)
    kinds = source.index.kinds(mixture, slot.ids, slot.factors, np.zeros(len(slot.ids), np.int32))
    exits = np.empty(len(kinds.first), WORD)
    exits["word"], exits["weight"] = slot.ids.take(kinds.first), kinds.weights
    column, width = columns(cells.free)
    absent = np.ones((len(exits), width))
    if len(slot.blanks):
        _subtract(
            kinds.of,
            kinds.parts,
            slot.spellings,
            slot.blanks,
            column,
            np.zeros_like(column),
            absent,
        )
        if slot.unlisted:
            absent[-1, : column[-1] + 1] -= slot.rest[-1, cells.allowed]
    return Stage(
        slot, kinds, exits, absent, slot.nbytes + 24 * len(slot.ids) + exits.nbytes + absent.nbytes
    )


@kernel
def _subtract(
    of: Ints,
    parts: Floats,
    spellings: Codes,
    blanks: Indices,
    column: Indices,
    last_in: Indices,
    absent: Floats,
) -> None:
    """Take each spelling's part from its kind, once for each letter that it has under a blank."""
    for i in range(len(spellings)):
        for blank in range(len(blanks)):
            code = spellings[i, blanks[blank]]
            absent[of[i], column[code]] -= parts[i] * (last_in[code] != i + 1)
            last_in[code] = i + 1


@kernel
def _weigh(
    pairs: Records,
    low: int,
    absent: Floats,
    forward: Floats,
    first: bool,
    rows: Floats,
    backward: Floats,
    last: bool,
    totals: Floats,
) -> None:
    """Multiply the rows of the exits from `low` on, and of the pairs that end in them, by `absent`.

    The `first` open word starts from the forward values, and the `last` ends in the backward ones.
    """
    for i in range(len(absent) + len(pairs)):
        node, kind = low + i, i
        if i >= len(absent):
            pair = pairs[i - len(absent)]
            node, kind = signed(pair["node"]), signed(pair["leaves"]) - low
        if 0 <= kind < len(absent):
            row, lacks = rows[node], absent[kind]
            ahead, behind = forward[node] * first, backward[node]
            for column in range(len(row)):
                row[column] = (row[column] + ahead) * lacks[column]
            if last:
                for column in range(len(row)):
                    totals[column] += row[column] * behind
