"""Weighing the components of a word model against each other, by the word before and the category.

They are mixed by softmax(offsets + traits @ gates + trust). The offsets and traits are those of
the word before. A category has one row of trust for a phrase's start, and one for later on.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fclusterdata
from scipy.optimize import minimize
from scipy.special import softmax

from lmsolve.lm.symbols import Floats, Ints

MOST_CLUSTERS = 8  # of categories that share their trust: each takes words × components in memory
MOST_APART = 100  # categories that are fitted apart before clustering: smaller ones go together
KNOWN_LENGTH = 0.75  # how often a word's length is taken as given: boards show it, but scores don't


class HeldOut(NamedTuple):
    """A row for each word or end that was held out. The first four have a column per component."""

    predictions: Floats  # the probability of that word or end
    of_length: Floats  # of any word of that length; 1 for an end
    of_any: Floats  # of any word at all; 1 for an end
    offsets: Floats
    traits: Floats
    weights: Floats
    category: Ints
    later: Ints  # 0 at a phrase's start, and 1 after a word
    is_word: Floats  # 1, or 0 for an end


def fit_weights(held: HeldOut, categories: int) -> tuple[Floats, Floats, Ints]:
    """The gates, the trust as clusters × 2 × components, and each category's cluster."""
    by_size = np.argsort(-np.bincount(held.category, minlength=categories), kind="stable")
    clusters = np.argsort(by_size).astype(np.int32).clip(max=MOST_APART - 1)
    gates, trust = _fit(held, clusters)
    if len(trust) > MOST_CLUSTERS:
        rows = trust.reshape(len(trust), -1)
        clusters = fclusterdata(rows, MOST_CLUSTERS, "maxclust", method="ward")[clusters] - 1
        gates, trust = _fit(held, clusters)
    return gates, trust, clusters


def _fit(held: HeldOut, clusters: Ints) -> tuple[Floats, Floats]:
    """The gates and trust under which held-out words are likeliest.

    A unit Gaussian prior keeps them near 0 where there is little to go on.
    """
    (rows, components), traits = held.predictions.shape, held.traits.shape[1]
    cell, cells = 2 * clusters[held.category] + held.later, 2 * (clusters.max() + 1)
    in_cell = sparse.csr_array((np.ones(rows), (cell, np.arange(rows))), (cells, rows))
    weights = held.weights / held.weights.mean()
    # To give a word's length is to divide its probability by of_length ÷ of_any.
    powers = np.array([1, -KNOWN_LENGTH, KNOWN_LENGTH])[:, None] * weights
    # Sums over components are several times quicker where each component's numbers lie together.
    terms = np.array([held.predictions.T, held.of_length.T, held.of_any.T], order="C") + 1e-200
    offsets = held.offsets.T.copy()

    def loss(flat: Floats) -> tuple[float, Floats]:
        gates, trust = np.split(flat.reshape(-1, components), [traits])
        mix = softmax(offsets + gates.T @ held.traits.T + trust.T.take(cell, axis=1), axis=0)
        mixed = np.einsum("tkr,kr->tr", terms, mix)
        slopes = (mix * (np.einsum("tkr,tr->kr", terms, powers / mixed) - weights)).T
        slope = np.vstack([held.traits.T @ slopes, in_cell @ slopes])
        return float(flat @ flat / 2 - (powers * np.log(mixed)).sum()), flat - slope.ravel()

    start = np.zeros((traits + cells) * components)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    gates, trust = np.split(fitted.x.reshape(-1, components), [traits])
    return gates, trust.reshape(-1, 2, components)
