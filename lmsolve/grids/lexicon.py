"""A model's words as a grid can hold them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lmsolve.lm.model import Model
from lmsolve.lm.symbols import FIRST, Floats, Ints
from lmsolve.text import APOSTROPHE


class Lexicon(NamedTuple):
    words: list[str]  # the likeliest first
    probabilities: Floats
    lengths: Ints


@lru_cache(maxsize=1)
def lexicon(model: Model, shortest: int) -> Lexicon:
    """The listed words that have `shortest` letters or more, and no apostrophe."""
    prior, lengths = model.words.prior()[FIRST:], model.vocabulary.lengths()
    words = list(model.vocabulary)
    plain = np.array([APOSTROPHE not in word for word in words], bool)
    usable = np.flatnonzero(plain & (lengths >= shortest) & (prior > 0))
    usable = usable[np.argsort(-prior[usable], kind="stable")]
    return Lexicon([words[i] for i in usable.tolist()], prior[usable], lengths[usable])
