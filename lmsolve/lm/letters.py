"""The letter model: a probability for every spelling, listed or not."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.counting import count
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import END, MARKERS, START, Codec, Codes, Floats, Ints, draw_from, padded


class Automaton(NamedTuple):
    """An n-gram with the links that let it read a symbol at a time."""

    first: Ints
    symbol: Ints
    rest: Floats
    probability: Floats  # of a node's last symbol after the others
    shorter: Ints  # a node's longest proper suffix
    state: Ints  # a node's longest suffix that has children: all of it that still matters


class LetterModel:
    """A letter n-gram. Letters that training never saw are all scored as one, `<unk>`."""

    def __init__(self, codec: Codec, ngram: NGram) -> None:
        self.codec, self.ngram = codec, ngram

    @classmethod
    def fit(cls, codec: Codec, codes: Codes, lengths: Ints, order: int, smoother: Smoother) -> Self:
        """From words whose codes are run together."""
        levels = count(padded(codes, lengths), codec.size, order)
        return cls(codec, smoother.fit(levels, open_ended=True))

    def __reduce__(self) -> tuple[type, tuple[Codec, NGram]]:
        return LetterModel, (self.codec, self.ngram)

    @property
    def order(self) -> int:
        return self.ngram.order

    @cached_property
    def automaton(self) -> Automaton:
        ngram = self.ngram
        links = _link(ngram.first, ngram.symbol, ngram.rest, ngram.share)
        return Automaton(ngram.first, ngram.symbol, ngram.rest, *links)

    def scores(self, words: Sequence[str]) -> Floats:
        """The log2 probability of each word, its end included."""
        return self.code_scores(*self._encode([words] if isinstance(words, str) else words))

    def code_scores(self, codes: Codes, lengths: Ints) -> Floats:
        if not len(lengths):
            return np.empty(0)
        steps = self._steps(codes, lengths)
        return np.add.reduceat(steps, np.cumsum(lengths + 1) - lengths - 1)

    def probabilities(self, spellings: Codes) -> Floats:
        """The probability of each row of codes."""
        lengths = np.full(len(spellings), spellings.shape[1], np.int32)
        return np.exp2(self.code_scores(spellings.ravel(), lengths))

    def symbol_scores(self, word: str) -> Floats:
        """The log2 probability of each letter in turn, and last of the word's end."""
        return self._steps(*self._encode([word]))

    def next_symbols(self, prefix: str = "") -> dict[str, float]:
        """The distribution of what follows the first letters of a word."""
        row = self.following(self._encode([prefix])[0]).tolist()
        names = [*MARKERS, *self.codec.symbols]
        return {name: p for name, p in zip(names, row, strict=True) if name != MARKERS[START]}

    def following(self, prefix: Codes) -> Floats:
        """The same by code."""
        return _following(self.automaton, prefix)

    def branches(self, prefix: Codes) -> Floats:
        """The mass of the spellings that go on from `prefix` with each code."""
        steps = _read(self.automaton, prefix, np.array([len(prefix)], np.int32))
        return float(steps[:-1].prod()) * self.following(prefix)

    def draw(self, rng: np.random.Generator) -> Codes:
        """A random spelling, which may be empty or hold UNKNOWN."""
        codes = np.empty(0, np.uint8)
        while (code := draw_from(self.following(codes), rng)) != END:
            codes = np.append(codes, np.uint8(code))
        return codes

    def _steps(self, codes: Codes, lengths: Ints) -> Floats:
        with np.errstate(divide="ignore"):  # an imported n-gram may rule a spelling out
            return np.log2(_read(self.automaton, codes, lengths))

    def _encode(self, words: Sequence[str]) -> tuple[Codes, Ints]:
        language = self.codec.language
        played = language.fold if language.letters else language.lower
        joined = played("\n".join(words))  # far quicker than a word at a time
        spellings = joined.split("\n") if len(words) else []
        if len(spellings) != len(words) or " " in joined or "\t" in joined:
            raise InputError(
                "the letter n-gram spells single words, and knows no spaces: for a phrase, "
                "use the model's next_letters or letter_scores"
            )
        return self.codec.encode_all(spellings)


@inlined
def _advance(
    first: Ints, symbol: Ints, rest: Floats, shorter: Ints, node: int, sought: int
) -> tuple[int, float]:
    """The longest n-gram that ends in `sought` after `node`, and the cost of backing off to it."""
    cost = 1.0
    while node:
        for child in range(first[node], first[node + 1]):
            if symbol[child] == sought:
                return child, cost
        cost *= rest[node]
        node = shorter[node]
    return 1 + sought, cost


@kernel
def _link(first: Ints, symbol: Ints, rest: Floats, share: Floats) -> tuple[Floats, Ints, Ints]:
    probability = share.copy()
    shorter, state = np.zeros(len(symbol), np.int32), np.zeros(len(symbol), np.int32)
    for parent in range(len(symbol)):
        for node in range(first[parent], first[parent + 1]):
            if parent:
                suffix, cost = _advance(first, symbol, rest, shorter, shorter[parent], symbol[node])
                shorter[node] = suffix
                probability[node] = max(share[node] + rest[parent] * cost * probability[suffix], 0)
            state[node] = node if first[node] < first[node + 1] else state[shorter[node]]
    return probability, shorter, state


@kernel
def _read(automaton: Automaton, codes: Codes, lengths: Ints) -> Floats:
    """The probability of each letter of each word, and of each word's end."""
    first, symbol, rest, probability, shorter, state = automaton
    steps = np.empty(len(codes) + len(lengths))
    at = 0
    for word, length in enumerate(lengths):
        node = 1 + START
        for i in range(length + 1):
            code = codes[at - word] if i < length else END
            node, cost = _advance(first, symbol, rest, shorter, state[node], code)
            steps[at] = cost * probability[node]
            at += 1
    return steps


@kernel
def _following(automaton: Automaton, prefix: Codes) -> Floats:
    first, symbol, rest, probability, shorter, state = automaton
    node = 1 + START
    for code in prefix:
        node, _ = _advance(first, symbol, rest, shorter, state[node], code)
    row = np.empty(first[1] - 1)
    for code in range(len(row)):
        child, cost = _advance(first, symbol, rest, shorter, state[node], code)
        row[code] = cost * probability[child]
    return row
