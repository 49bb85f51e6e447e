"""The likeliest whole phrases, by a beam search that the backward pass steers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lmsolve.inference.chain import Chain, Independent
from lmsolve.inference.slot import Slot
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, START, Codes, Floats, Ints

_TRIED = 30  # extensions scored for each place in the beam


class Options(NamedTuple):
    """Spellings for one slot, likeliest first."""

    spellings: Codes
    probabilities: Floats
    candidates: Ints  # which of the slot's candidates each is, or is part of
    parts: Floats  # how much of that candidate


def options(slot: Slot, probabilities: Floats, count: int) -> Options:
    """The `count` likeliest spellings, listed or not, given each candidate's probability."""
    listed = len(slot.spellings)
    spellings, candidates, parts = slot.spellings, np.arange(listed), np.ones(listed)
    to_beat = np.partition(probabilities[:listed], -count)[-count] if listed >= count else 0
    if slot.unlisted and probabilities[-1] > to_beat:
        unlisted, unlisted_parts = slot.unlisted.best(count)
        spellings, parts = np.concatenate([spellings, unlisted]), np.append(parts, unlisted_parts)
        candidates = np.append(candidates, np.full(len(unlisted), listed))
    weights = probabilities[candidates] * parts
    best = np.argsort(-weights, kind="stable")[:count]
    return Options(spellings[best], weights[best], candidates[best].astype(np.int32), parts[best])


def best_phrases(
    model: Model,
    category: str | None,
    slots: Sequence[Slot],
    chain: Chain | Independent,
    width: int,
) -> tuple[Codes, Floats]:
    """Up to `width` phrases, likeliest first, as what their blanks hold and their probabilities."""
    filled = np.empty((1, 0), np.uint8)
    history, scores, promise = np.array([[END, START]], np.int32), np.zeros(1), np.zeros(1)
    with np.errstate(divide="ignore"):
        for i, slot in enumerate(slots):
            # `scores` are of the words so far, and `promise` adds what the later slots say of them.
            # Only the extensions that look best without their context are scored with it.
            words = options(slot, chain.marginals[i], width)
            rough = (promise[:, None] + np.log2(words.probabilities)).ravel()
            tried = np.arange(len(rough))
            if len(rough) > _TRIED * width:
                tried = np.sort(np.argpartition(-rough, _TRIED * width)[: _TRIED * width])
            phrase, word = np.divmod(tried, max(len(words.parts), 1))
            candidate = words.candidates[word]
            trigrams = np.column_stack([history[phrase], slot.ids[candidate]])
            spelled = np.log2(slot.weight[candidate]) + np.log2(words.parts[word])
            scores = scores[phrase] + model.step_scores(trigrams, spelled, category)
            promise = scores + np.log2(chain.hindsight(i)[candidate])
            kept = np.argsort(-promise, kind="stable")[:width]
            letters = words.spellings[word[kept]][:, slot.blanks]
            filled = np.column_stack([filled[phrase[kept]], letters])
            history, scores, promise = trigrams[kept, 1:], scores[kept], promise[kept]
    ending = np.column_stack([history, np.full(len(history), END, np.int32)])
    scores = scores + model.step_scores(ending, scores, category) - chain.log_total
    best = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
    probabilities = np.exp2(scores[best])
    # Pruning can leave the total a little short of what these phrases alone come to.
    return filled[best], probabilities / max(float(probabilities.sum()), 1)
