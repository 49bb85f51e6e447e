"""The likeliest whole phrases, by a beam search that knows what it may have missed.

A search keeps the beginnings that hold the most probability, and reports a *bound*: no phrase that
it dropped is likelier than that. The beam is widened until the phrases asked for are all above the
bound, which proves them the likeliest, or until it is as wide as it gets. So asking for more never
changes the first ones.
"""

from math import frexp, ldexp
from typing import NamedTuple

import numpy as np

from lmsolve.inference.chain import Chain
from lmsolve.inference.independent import Independent
from lmsolve.inference.links import Pairs, following
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.reveals import Indices
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, START, Codes, Floats

BEAMS = (32, 256, 2048)
_WORDS = 6000  # that may follow each beginning, shared among a board's open slots
_FEWEST_WORDS = 32
_BLOCK = 2**17  # extensions that are weighed at once


class Found(NamedTuple):
    """Phrases, likeliest first."""

    fillings: Codes  # what each one's blanks hold
    probabilities: Floats
    bound: float


def likeliest(joint: Chain | Independent, count: int) -> Found:
    floor = 0.0
    for beam in [beam for beam in BEAMS if beam >= count] or [count]:
        spelled = beam if beam > BEAMS[0] else 0  # most boards are settled by listed words alone
        if isinstance(joint, Chain):
            found = _in_context(joint, beam, spelled, floor)
        else:
            found = _alone(joint, count, spelled, floor)
        # Nothing under the last of these can be among the best, so a wider beam need not look.
        last = found.probabilities[count - 1] if len(found.probabilities) >= count else 0.0
        if last > found.bound or not found.bound:
            break
        floor = last * (1 - 1e-9)
    return Found(found.fillings[:count], found.probabilities[:count], found.bound)


def _alone(joint: Independent, count: int, spelled: int, floor: float) -> Found:
    """The best beginning with the r-th best word is beaten r - 1 times, so few need be tried."""
    filled, mass, unit, bound = np.empty((1, 0), np.uint8), np.ones(1), 1.0, 0.0
    for slot, marginal in zip(joint.slots, joint.marginals, strict=True):
        if not len(slot.blanks):
            continue
        words, _, lost = slot.likeliest(marginal, count, spelled, floor)
        each = marginal[words.candidates] * words.parts
        if not len(each):
            return Found(filled[:0], each, lost)
        bound = max(bound * max(each[0], lost), unit * mass[0] * lost)
        if not filled.shape[1]:  # the first open slot
            filled, mass = words.spellings[:, slot.blanks], each
            continue
        tried = np.minimum(count // np.arange(1, len(mass) + 1), len(each))
        prefix = np.repeat(np.arange(len(mass)), tried)
        word = np.arange(len(prefix)) - (np.cumsum(tried) - tried)[prefix]
        mass = mass[prefix] * each[word]
        kept = np.argsort(-mass, kind="stable")[:count]
        filled = np.hstack([filled[prefix[kept]], words.spellings[word[kept]][:, slot.blanks]])
        scale = _scale(mass[kept])
        mass, unit = mass[kept] / scale, unit * scale
    return Found(filled, mass * unit, bound)


def _in_context(chain: Chain, beam: int, spelled: int, floor: float) -> Found:
    """A beginning's mass is its forward value times its backward one. Both are in `unit`s."""
    filled, history = np.empty((1, 0), np.uint8), np.array([[END, START]], np.int32)
    forward, mass, last, unit, bound = np.ones(1), np.ones(1), np.zeros(1, np.intp), 1.0, 0.0
    open_slots = [i for i, slot in enumerate(chain.slots) if len(slot.blanks)] or [-1]
    for i in range(open_slots[-1] + 1):
        slot, marginal, kinds = chain.slots[i], chain.marginals[i], chain.stages[i].kinds
        most = beam if i == open_slots[0] else max(_WORDS // len(open_slots), _FEWEST_WORDS)
        words, cut, lost = slot.likeliest(marginal, min(most, beam), spelled, floor)
        each = marginal[words.candidates] * words.parts
        ids, gains = slot.ids[words.candidates], chain.gains(i, words)
        kind = kinds.of[words.candidates].astype(np.intp)
        pairs, backward = chain.links[i].pairs, chain.backward[i]
        # No extension is likelier than its beginning, nor than its word. Both come likeliest
        # first, so as the best so far get better, fewer of each are left to try.
        least, start = floor / unit if floor else 0.0, 0
        prefix = word = np.empty(0, np.intp)
        reached = best = np.empty(0)
        while start < len(mass) and mass[start] > least:
            width = int(np.count_nonzero(each >= least * unit))
            if not width:
                break
            rows = slice(start, start + min(_BLOCK // width, start + BEAMS[0]) + 1)
            step = following(chain.mixture, history[rows], ids[:width]) * gains[:width]
            step *= forward[rows, None]
            onward = _onward(pairs, backward, len(kinds.ids), last[rows], kind[:width])
            new, lower = heaviest((step * onward).ravel(), beam, least)
            row, column = np.divmod(new, width)
            best = np.concatenate([best, step[row, column] * onward[row, column]])
            kept, higher = heaviest(best, beam)
            prefix, word = np.append(prefix, start + row)[kept], np.append(word, column)[kept]
            reached, best = np.append(reached, step[row, column])[kept], best[kept]
            least, start = max(least, lower, higher), rows.stop
        bound, scale = max(bound, cut, lost, least * unit), _scale(best)
        filled = np.hstack([filled[prefix], words.spellings[word][:, slot.blanks]])
        history, last = np.column_stack([history[prefix, 1], ids[word]]), kind[word]
        forward, mass, unit = reached / scale, best / scale, unit * scale
    return Found(filled, mass * unit, bound if unit else np.inf)


def _scale(masses: Floats) -> float:
    """A power of two near the first mass: dividing by it stops underflow, and rounds nothing."""
    return ldexp(1.0, frexp(masses[0])[1]) if len(masses) else 1.0


@kernel
def _onward(pairs: Pairs, backward: Floats, words: int, last: Indices, kinds: Indices) -> Floats:
    """Last words × next words: the backward value, with the correction for the two as a pair."""
    onward, column = np.empty((len(last), len(kinds))), np.full(words, -1)
    for j, kind in enumerate(kinds):
        column[kind] = j
    for row in range(len(last)):
        for j, kind in enumerate(kinds):
            onward[row, j] = backward[kind]
        p = np.searchsorted(pairs, last[row] * words)
        while p < len(pairs) and pairs[p] // words == last[row]:
            if column[pairs[p] % words] >= 0:
                onward[row, column[pairs[p] % words]] += backward[len(backward) - len(pairs) + p]
            p += 1
    return onward
