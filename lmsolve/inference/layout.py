"""All the arcs of a word graph, put in the order in which a pass must take them."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from lmsolve.arrays import sort_order
from lmsolve.inference.graph import NO_ARCS, Graph, Indices, Records, arcs_of, joined
from lmsolve.inference.junctions import Junctions, distinct
from lmsolve.inference.loops import Letters
from lmsolve.inference.ngram_arcs import Laid
from lmsolve.inference.ngram_arrays import pairs_of
from lmsolve.lm.symbols import Ints
from lmsolve.lm.words import Mixture

Lay = Callable[[Mixture, Records, Records, Ints, int], Laid]


class Between(NamedTuple):
    """The arcs of a letter lattice, which lies between the junctions and has the first nodes."""

    runs: list[list[Records]]  # for each junction, those that follow it
    loops: Records
    groups: Indices  # of those loops
    letters: Letters | None


class Layout(NamedTuple):
    graph: Graph
    runs: list[list[Records]]  # for each junction, the arcs into its exits and pairs
    crossings: list[list[Records]]  # and those that lead out of them
    pairs: Records  # each arrival's, with the exit that it `leaves` by
    leading: Ints  # where each arrival's pairs begin
    groups: Indices  # of the graph's loops: where each leads
    letters: Letters | None


def in_a_row(mixture: Mixture, junctions: Junctions) -> Layout:
    """The n-grams lead straight into the exits, and a pair is carried on as it is."""
    laid = Laid(mixture, *junctions, len(junctions.exits))
    order = sort_order(laid.pairs["leaves"])
    carried = laid.pairs.take(order)
    carried["arrives"], carried["leaves"] = carried["leaves"], order
    runs = laid.runs(carried)
    graph = Graph([run for own in runs for run in own], NO_ARCS, laid.nodes)
    return Layout(graph, runs, [[] for _ in runs], laid.pairs, laid.leading, order[:0], None)


def anyhow(
    mixture: Mixture, junctions: Junctions, between: Between | None = None, lay: Lay = Laid
) -> Layout:
    """The n-grams lead into each distinct word, and from there an arc into each of its exits.

    So each pair has a copy for each exit too. An arc that leads back to a junction is a loop.
    """
    (exits, arrivals, starts), at, to = junctions, junctions.at(), junctions.to()
    nodes = int(arrivals[-1]["node"]) + 1
    words, word_of, firsts = distinct(exits, at, np.arange(len(starts)), nodes)
    bounds = np.column_stack([firsts, starts[:, 1]]).astype(np.int32)
    laid = lay(mixture, words, arrivals, bounds, nodes + len(words))

    pairs, copied, before = _copies(laid.pairs, word_of)
    taken, originals = pairs["leaves"].astype(np.intp), pairs["node"].copy()
    pairs["node"] = laid.looped.take(copied) * (at == to).take(taken)
    new = np.flatnonzero(pairs["node"] == 0)
    new = new[sort_order(exits["next"][taken[new]])]  # as the trigrams take them
    pairs["node"][new] = laid.nodes + np.arange(len(new))
    runs = laid.runs(pairs_of(exits["next"][taken[new]], copied[new], pairs["node"][new]))

    weights, own, every = exits["weight"], words.take(word_of), np.arange(len(exits))
    into_exits = arcs_of(own["node"], exits["node"], own["weight"] * weights)
    into_pairs = arcs_of(originals, pairs["node"], weights.take(taken))
    crossing = np.flatnonzero(exits["node"] >= exits[0]["node"])  # the others enter the lattice
    crossed = arcs_of(exits["node"], arrivals["node"][exits["next"]], 1.0).take(crossing)
    crossings: list[list[Records]] = [[] for _ in runs]
    _deal(into_exits, every, at, at + 1, runs)
    back = [_deal(into_pairs, taken, at, to, runs), _deal(crossed, crossing, at, to, crossings)]
    parts = [runs, crossings]
    if between:
        parts.append(between.runs)
        back.append((between.loops, len(starts) + between.groups))
    in_order = [run for own in zip(*parts, strict=True) for run in chain(*own) if len(run)]
    graph = Graph(in_order, joined([arcs for arcs, _ in back]), laid.nodes + len(new))
    leading, groups = before[laid.leading].astype(np.int32), np.concatenate([g for _, g in back])
    return Layout(graph, runs, crossings, pairs, leading, groups, between and between.letters)


def _copies(pairs: Records, word_of: Indices) -> tuple[Records, Indices, Indices]:
    """A copy of each pair for each exit of its second word, which it `leaves` by.

    Also gives each copy's pair, and how many copies come before each pair's and in all.
    """
    by_word, counts = np.argsort(word_of, kind="stable"), np.bincount(word_of)
    words = pairs["leaves"].astype(np.intp)
    each = counts.take(words)
    before, copied = np.append(0, np.cumsum(each)), np.repeat(np.arange(len(words)), each)
    copies, offsets = pairs.take(copied), np.cumsum(counts).take(words) - before[1:]
    copies["leaves"] = by_word.take(offsets.take(copied) + np.arange(len(copied)))
    return copies, copied, before


def _deal(
    arcs: Records, exits: Indices, at: Indices, to: Indices, runs: list[list[Records]]
) -> tuple[Records, Indices]:
    """Each arc belongs to an exit, which is `at` a junction and leads `to` another.

    Give each junction a run of its arcs that lead on. Returns the rest, and where they lead.
    """
    leads_on = (to > at).take(exits)
    onward, back = np.flatnonzero(leads_on), np.flatnonzero(~leads_on)
    bounds, kept = at[exits[onward]].searchsorted(np.arange(len(runs) + 1)), arcs.take(onward)
    for own, (start, stop) in zip(runs, pairwise(bounds.tolist()), strict=True):
        own.append(kept[start:stop])
    return arcs.take(back), to.take(exits.take(back))
