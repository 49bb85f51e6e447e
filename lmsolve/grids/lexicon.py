"""A model's words and letters, as a grid can hold them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.grids.grid import split_cells
from lmsolve.languages import Language
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import FIRST, Floats, Ints
from lmsolve.loading import load
from lmsolve.text import APOSTROPHE

_SAMPLED_WORDS = 5000  # the likeliest words of a model, which settle its letter frequencies


class RankedWords(NamedTuple):
    words: list[str]  # the likeliest first
    probabilities: Floats
    lengths: Ints


def model_of(language: Language) -> Model:
    """The shipped model serves for English, and where no language is named."""
    return load(None if language.code in ("", "en") else language.code)


@lru_cache(maxsize=1)
def lexicon(model: Model, shortest: int) -> RankedWords:
    """The listed words that have `shortest` letters or more, and no apostrophe."""
    prior, lengths = model.words.prior()[FIRST:], model.vocabulary.lengths()
    words = list(model.vocabulary)
    plain = np.array([APOSTROPHE not in word for word in words], bool)
    usable = np.flatnonzero(plain & (lengths >= shortest) & (prior > 0))
    usable = usable[np.argsort(-prior[usable], kind="stable")]
    return RankedWords([words[i] for i in usable.tolist()], prior[usable], lengths[usable])


@lru_cache(maxsize=1)
def letter_shares(model: Model) -> dict[str, float]:
    """Each letter's share of the model's text, with the signs that it carries in a cell."""
    prior, weights = model.words.prior(), defaultdict[str, float](float)
    for i in (FIRST + np.argsort(-prior[FIRST:], kind="stable")[:_SAMPLED_WORDS]).tolist():
        for cell in split_cells(model.vocabulary.word(i)):
            weights[cell] += float(prior[i]) * cell[0].isalpha()
    if not (total := sum(weights.values())):
        raise InputError("the model lists no words")
    return {cell: weight / total for cell, weight in weights.items() if weight}
