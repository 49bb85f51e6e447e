"""From the exits of a word graph back to the words that they stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import Indices, Records
from lmsolve.inference.ranking import heaviest_in_groups
from lmsolve.inference.spellings import Spelled, Spellings
from lmsolve.inference.word_graph import WordGraph
from lmsolve.lm.symbols import FIRST, Codec, Codes, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.text import APOSTROPHE

Texts = NDArray[np.str_]


class Words(NamedTuple):
    """Words, each of which takes an exit and becomes an arrival."""

    exits: Ints
    arrivals: Indices
    parts: Floats  # multiply the exit's weight
    marginals: Floats  # the probability that a text has the word there
    texts: Texts

    def take(self, rows: Indices) -> "Words":
        return Words(*(column[rows] for column in self))  # type: ignore[arg-type]


class Listed(NamedTuple):
    """Listed words, in the order of their junctions. Each is a part of an exit."""

    ids: Ints
    exits: Ints
    parts: Floats


class Unlisted(NamedTuple):
    exits: Ints  # one for each start of the spellings
    spellings: Callable[[], Spellings]  # which are slow to prepare, and often not needed
    ends: Indices  # the first node of each stretch of the lattice in which they may end
    arrivals: Indices  # that a word becomes if it ends there


@dataclass(frozen=True)
class Choices:
    """`fixed` has the text of each exit that is no word of the model: a number, or the END."""

    graph: WordGraph
    vocabulary: Vocabulary
    listed: Listed
    unlisted: list[Unlisted]
    fixed: Mapping[int, str]

    @cached_property
    def marginals(self) -> Floats:
        return self.graph.marginals()

    def likeliest(self, most: int, beam: int, floor: float) -> tuple[Words, float]:
        """Up to `most` words over `floor` at each junction, with a `beam` through unlisted ones.

        Also gives a probability that no other word is above.
        """
        junctions, marginals = self.graph.junctions, self.marginals
        floors = np.full(len(junctions.starts), floor)
        rows, floors, bound = _heaviest(*self._shares, most, floors)
        found = [self._listed(rows), self._fixed(np.array([*self.fixed], np.int32))]
        for each in self.unlisted:
            whole, least = marginals[each.exits], floors[junctions.of_exits(each.exits)]
            if not (beam and (whole > least).any()):
                bound = max(bound, whole.max())
                continue
            spellings = each.spellings()
            scale = np.divide(
                whole, spellings.totals, np.zeros(len(whole)), where=spellings.totals > 0
            )
            lowest = np.divide(least, scale, np.full(len(whole), np.inf), where=scale > 0)
            spelled, bounds = spellings.likeliest(beam, lowest)
            found.append(self._unlisted(each, spelled, scale[spelled.starts] * spelled.masses))
            bound = max(bound, (np.where(scale > 0, bounds, 0) * scale).max())
        words = joined(found)
        words = words.take(np.argsort(words.exits, kind="stable"))
        rows, _, cut = _heaviest(*self._parted(words.marginals, words.exits), most, floors)
        return words.take(rows), max(bound, cut)

    def draw(self, exits: Ints, rng: np.random.Generator) -> tuple[Indices, Words]:
        """A random word for each of some exits. They come in a new order, which is given first."""
        places = [np.flatnonzero(self.graph.exits["word"][exits] >= FIRST)]
        order, cumulative, before = self._by_exit
        low, high = before[exits[places[0]]], before[exits[places[0]] + 1]
        shares = low + rng.random(len(low)) * (high - low)
        rows = np.minimum(cumulative.searchsorted(shares, "right"), len(order) - 1)
        places.append(np.flatnonzero(np.isin(exits, [*self.fixed])))
        found = [self._listed(order[rows]), self._fixed(exits[places[1]])]
        for each in self.unlisted:
            own = np.flatnonzero(np.isin(exits, each.exits))
            if len(own):
                own = own[np.argsort(exits[own], kind="stable")]
                starts = np.searchsorted(each.exits, exits[own])
                spelled = each.spellings().draw(np.bincount(starts), rng)
                rank = np.arange(len(spelled.starts)) - spelled.starts.searchsorted(spelled.starts)
                places.append(own[starts.searchsorted(spelled.starts) + rank])
                found.append(self._unlisted(each, spelled, spelled.masses))
        return np.concatenate(places), joined(found)

    def records(self, words: Words) -> Records:
        """The words as `WordGraph.extensions` takes them."""
        records = self.graph.exits[words.exits]
        records["weight"] *= words.parts
        records["node"] = self.graph.arrivals["node"][words.arrivals]
        return records

    @cached_property
    def _shares(self) -> tuple[list[Floats], Indices]:
        _, exits, parts = self.listed
        return self._parted(self.marginals.take(exits) * parts, exits)

    @cached_property
    def _ways(self) -> tuple[Indices, NDArray[np.bool_]]:
        """Each exit's junction, and whether it leads back."""
        at = self.graph.junctions.at()
        return at, self.graph.junctions.to() <= at

    def _parted(self, marginals: Floats, exits: Ints) -> tuple[list[Floats], Indices]:
        """Some words' marginals, and their junctions. A long text takes a loop so often that the
        words in it would crowd out those that leave it, so the two are kept apart.
        """
        at, back = self._ways
        if not back.any():
            return [marginals], at.take(exits)
        looping = marginals * back.take(exits)
        return [looping, marginals - looping], at.take(exits)

    @cached_property
    def _by_exit(self) -> tuple[Indices, Floats, Floats]:
        """The listed words by exit, their parts added up, and that sum before each exit's first."""
        order = np.argsort(self.listed.exits, kind="stable")
        cumulative = np.cumsum(self.listed.parts[order])
        firsts = self.listed.exits[order].searchsorted(np.arange(len(self.graph.exits) + 1))
        return order, cumulative, np.append(0, cumulative)[firsts]

    def _listed(self, rows: Indices) -> Words:
        ids, exits, parts = self.listed.ids[rows], self.listed.exits[rows], self.listed.parts[rows]
        texts = decoded(self.vocabulary.codec, self.vocabulary.spellings(ids))
        return self._words(exits, parts, texts)

    def _fixed(self, exits: Ints) -> Words:
        texts = np.array([self.fixed[e] for e in exits.tolist()], str)
        return self._words(exits, np.ones(len(exits)), texts)

    def _words(self, exits: Ints, parts: Floats, texts: Texts) -> Words:
        arrivals = self.graph.exits["next"][exits].astype(np.intp)
        return Words(exits, arrivals, parts, self.marginals[exits] * parts, texts)

    def _unlisted(self, source: Unlisted, spelled: Spelled, marginals: Floats) -> Words:
        exits = source.exits[spelled.starts]
        arrivals = source.arrivals[source.ends.searchsorted(spelled.ends, "right") - 1]
        texts = decoded(self.vocabulary.codec, spelled.codes)
        return Words(exits, arrivals, spelled.weights, marginals, texts)


def _heaviest(
    parts: list[Floats], junctions: Indices, most: int, floors: Floats
) -> tuple[Indices, Floats, float]:
    """The `most` heaviest in each part at each junction; a floor for each junction that more
    words would have to pass; and a weight that no other is above.
    """
    rows, cuts = zip(
        *(heaviest_in_groups(part, junctions, most, floors) for part in parts), strict=True
    )
    return np.sort(np.concatenate(rows)), np.min(cuts, axis=0), float(np.max(cuts))


def joined(parts: list[Words]) -> Words:
    return Words(*map(np.concatenate, zip(*parts, strict=True)))


def letters_of(codec: Codec, codes: Codes) -> Texts:
    """A symbol for each code, and none for END. The one unknown symbol that is ever read is `'`."""
    symbols: Texts = np.array(["", "", APOSTROPHE, *codec.symbols])[codes]
    return symbols


def decoded(codec: Codec, codes: Codes) -> Texts:
    """The text of each row of codes."""
    if not codes.size:
        return np.zeros(len(codes), "U1")
    return letters_of(codec, codes).view(f"U{codes.shape[1]}")[:, 0]
