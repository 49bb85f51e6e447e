"""Weighing the components of a word model against each other, by the word before."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from lmsolve.lm.symbols import Floats


def fit_gates(predictions: Floats, traits: Floats, weights: Floats, offsets: Floats) -> Floats:
    """The coefficients under which held-out words are likeliest, as traits × components.

    Each row is one held-out word: every component's probability of it, the traits of the word
    before, and its weight. The components are mixed by softmax(offsets + traits @ coefficients).
    A unit Gaussian prior keeps the coefficients near 0 where there is little to go on.
    """
    shape = traits.shape[1], predictions.shape[1]
    weights = weights[:, None] / weights.mean()

    def loss(flat: Floats) -> tuple[float, Floats]:
        gates = softmax(offsets + traits @ flat.reshape(shape), axis=1)
        joint = gates * (predictions + 1e-300)
        mixed = joint.sum(axis=1, keepdims=True)
        slope = traits.T @ (weights * (gates - joint / mixed))
        return float(flat @ flat / 2 - (weights * np.log(mixed)).sum()), flat + slope.ravel()

    start = np.zeros(shape[0] * shape[1])
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return fitted.x.reshape(shape)
