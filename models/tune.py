"""Fit the recipe's settings to a file of phrases: `python -m lmsolve.models.tune PHRASES`.

It prints a new settings.toml. Only those few dozen coefficients come from the phrases.
"""

import sys

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from lmsolve import corpus
from lmsolve.errors import InputError
from lmsolve.lm.symbols import FIRST, UNKNOWN, Floats
from lmsolve.lm.words import WordModel
from lmsolve.training.fitting import Phrases
from lmsolve.training.mixing import fit_gates

from . import build, sources
from .lexicon import Lexicon


def fit_target(lexicon: Lexicon, phrases: Phrases) -> dict[str, float]:
    """A log-linear unigram, by maximum likelihood."""
    traits = np.column_stack(list(lexicon.traits.values()))[FIRST:]
    observed = traits[phrases.ids[phrases.ids >= FIRST] - FIRST].mean(axis=0)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        scores = traits @ coefficients
        total = float(logsumexp(scores))
        return total - observed @ coefficients, np.exp(scores - total) @ traits - observed

    fitted = minimize(loss, np.zeros(len(observed)), jac=True, method="L-BFGS-B")
    return dict(zip(lexicon.traits, fitted.x.round(2).tolist(), strict=True))


def tune(lexicon: Lexicon, path: str) -> str:
    read = corpus.read(path, kind="phrases")
    phrases = Phrases.of(read, lexicon.vocabulary.find(read.words))
    target = fit_target(lexicon, phrases)
    components = build.components_of(lexicon, build.target_of(lexicon, target))
    before, word, predictions = WordModel(components).step_predictions(phrases.ids, phrases.lengths)
    listed = word != UNKNOWN
    traits = build.gate_traits(lexicon)
    seen = np.column_stack(list(traits.values()))[before[listed]]
    gates = fit_gates(predictions[listed], seen, np.ones(len(seen)), np.zeros(len(components)))
    rows = zip(traits, gates.round(2).tolist(), strict=True)
    lines = [
        "# A word's log frequency, up to a constant, is the sum of its traits times these.",
        "[target]",
        *(f'"{name}" = {value}' for name, value in target.items()),
        "",
        f"# The log weights of {', '.join(c.name for c in components)}, from the word before.",
        "[gates]",
        *(f'"{name}" = {row}' for name, row in rows),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m lmsolve.models.tune PHRASES")
    try:
        print(tune(Lexicon.of(sources.fetch(build.HERE.parent / "corpora")), sys.argv[1]))
    except InputError as error:
        sys.exit(str(error))
