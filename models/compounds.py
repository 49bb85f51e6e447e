"""Making `snowshoes` likelier than `snow shoes`.

Two common words in a row are likelier than one rare word under almost any n-gram, and transcripts
of speech often write a compound apart. But a dictionary that lists it as one word knows better.
"""

from dataclasses import replace

import numpy as np

from lmsolve.lm.symbols import Floats, Ints
from lmsolve.lm.words import Component, WordModel, trigrams_of

from .lexicon import Lexicon

MARGIN = 2  # how many times as likely as its halves a compound is made, as a phrase by itself
MOST_OFTEN = 1e-5  # of all words: `longhair` is not made common just because `long hair` is


def closing_compounds(lexicon: Lexicon, components: list[Component]) -> list[Component]:
    """The components, leaning in every context to each compound that its halves would beat."""
    model, rows = WordModel(components), closed(lexicon)
    needed = MARGIN * _probabilities(model, rows[:, 1:]) / _probabilities(model, rows[:, :1])
    lean = np.ones(lexicon.vocabulary.size)
    np.maximum.at(lean, rows[:, 0], np.minimum(needed, MOST_OFTEN / model.prior()[rows[:, 0]]))
    leaning = WordModel([replace(c, lean=lean) for c in components]).components
    return [replace(new, weight=old.weight) for new, old in zip(leaning, components, strict=True)]


def closed(lexicon: Lexicon) -> Ints:
    """The common compounds, but for those that everyday phrases mostly write apart: `hot dog`."""
    size, everyday = np.int64(lexicon.vocabulary.size), lexicon.phrases["everyday"]
    _, last, word = trigrams_of(everyday.ids, everyday.lengths).T
    whole, left, right = lexicon.compounds.T
    pairs, sought = np.sort(last * size + word), left * size + right
    apart = pairs.searchsorted(sought, "right") - pairs.searchsorted(sought)
    together = np.bincount(word, minlength=size)[whole]
    kept = (lexicon.traits["common"][whole] > 0) & (apart <= together)
    return np.asarray(lexicon.compounds[kept])


def _probabilities(model: WordModel, phrases: Ints) -> Floats:
    """Of phrases of one length, a row each."""
    count, length = phrases.shape
    steps = model.steps(phrases.ravel(), np.full(count, length, np.int32)).probability
    return np.asarray(steps.reshape(count, length + 1).prod(axis=1))
