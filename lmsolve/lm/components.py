"""The parts that a word model is mixed from, and which of them each category has."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.forest import Forest
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints

MAX_WORD_ORDER = 3
WHOLE = ""  # in place of a category: the whole model
LEANS = 1e-100, 1e100  # the least and the most, within which no sum overflows


@dataclass(frozen=True, eq=False)
class Component:
    """An n-gram over tokens, each of which stands for one word or for a class of words.

    The arrays run over the vocabulary's ids:
    tokens:   the word's token, or UNKNOWN if this component lacks the word
    emission: P(word | token)
    weight:   this component's part in predicting what follows the word
    lean:     what the word's probability is multiplied by in every context, which is then scaled
              to sum to 1 again. `WordModel` works that out; kept apart, it stores far smaller.

    `trust` has two factors for the weight: at a phrase's start, and after any word. So categories
    can weigh their components differently, and still share the array of weights.
    """

    name: str
    ngram: NGram
    tokens: Ints
    emission: Floats
    weight: Floats
    lean: Floats | None = None
    trust: Floats | None = None

    @classmethod
    def over(cls, name: str, ngram: NGram, ids: Ints, size: int) -> Self:
        """A component whose tokens, from FIRST on, are the words `ids` of a vocabulary."""
        tokens = tokens_for(ids, size)
        return cls(name, ngram, tokens, (tokens != UNKNOWN).astype(np.float64), np.ones(size))

    def prior(self, ids: slice = slice(None)) -> Floats:
        """This component's part of each word's probability where there is no context."""
        return (
            float(self.weight[UNKNOWN]) * self.ngram.unigram[self.tokens[ids]] * self.emission[ids]
        )

    @property
    def has_classes(self) -> bool:
        """Whether its tokens stand for classes of words, rather than for one word each."""
        return int(np.count_nonzero(self.tokens > UNKNOWN)) > self.ngram.size - FIRST

    def following(self, history: Sequence[int]) -> Floats:
        """The probability of each token after some word ids."""
        return self.ngram.following(self.tokens[list(history)].tolist())

    def members(self, token: int) -> Ints:
        """The ids of the words that a token stands for."""
        ids, tokens = self._by_token
        return ids[slice(*tokens.searchsorted(np.array([token, token + 1], tokens.dtype)))]

    @cached_property
    def _by_token(self) -> tuple[Ints, Ints]:
        ids = np.argsort(self.tokens, kind="stable").astype(np.int32)
        return ids, self.tokens[ids]

    def check(self, size: int) -> None:
        """Refuse arrays that do not suit one another, before a kernel indexes them."""
        tokens, symbols = self.tokens, self.ngram.size
        lean, trust = (np.ones(2) if a is None else a for a in (self.lean, self.trust))
        arrays = [a for a in (tokens, self.emission, self.weight, self.lean) if a is not None]
        if any(len(array) != size for array in arrays) or len(trust) != 2:
            raise InputError("a component does not match the vocabulary")
        markers_fixed = tokens[:FIRST].tolist() == [END, START, UNKNOWN]
        if not markers_fixed or tokens[FIRST:].min() < UNKNOWN or tokens.max() >= symbols:
            raise InputError("a component's tokens are out of range")
        emitted = np.delete(np.bincount(tokens, self.emission, symbols), UNKNOWN)
        in_range = all(a.min() >= 0 and a.max() <= 1 for a in (self.emission, self.weight))
        leans = all(LEANS[0] <= a.min() and a.max() <= LEANS[1] for a in (lean, trust))
        if not (in_range and leans and np.allclose(emitted, 1)):
            raise InputError("a component's probabilities are not a distribution")
        if self.ngram.order == MAX_WORD_ORDER and self.has_classes:
            raise InputError("a trigram's tokens must be single words")


def tokens_for(ids: Ints, size: int) -> Ints:
    """For each of `size` word ids, its token, where only the words `ids` have one each."""
    tokens = np.full(size, UNKNOWN, np.int32)
    tokens[[END, START]] = END, START
    tokens[ids] = FIRST + np.arange(len(ids))
    return tokens


class Once:
    """Calls a function once for each set of objects, which it tells apart by identity.

    Categories share most of their arrays, and what is made from those must be shared too.
    """

    def __init__(self) -> None:
        self._made: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def __call__(self, work: Callable[..., Any], *arguments: Any) -> Any:
        key = work, *map(id, arguments)
        if key not in self._made:
            self._made[key] = work(*arguments), arguments  # kept, or their ids could be used again
        return self._made[key][0]


class Catalogue(Mapping[str, Sequence[Component]]):
    """The components of the WHOLE model and of each category, by `text.category_key`.

    A category shares whatever it does not change: its arrays and n-grams are the same objects.
    """

    def __init__(self, components: Mapping[str, Sequence[Component]]) -> None:
        self._components = {name: tuple(components[name]) for name in sorted(components)}
        self.once = Once()  # what `WordModel` has worked out from the components
        self.lock = RLock()  # held while that or the forest is added to

    def __reduce__(self) -> tuple[Any, ...]:
        return Catalogue, (dict(self),)

    def __getitem__(self, category: str) -> Sequence[Component]:
        return self._components[category]

    def __iter__(self) -> Iterator[str]:
        return iter(self._components)

    def __len__(self) -> int:
        return len(self._components)

    @cached_property
    def order(self) -> int:
        return max(c.ngram.order for components in self.values() for c in components)

    @cached_property
    def nodes(self) -> int:
        """How many there are in its n-grams. One that leans in two ways counts twice."""
        sizes = {
            (c.ngram, *(() if c.lean is None else map(id, (c.tokens, c.emission, c.lean)))): c.ngram
            for components in self.values()
            for c in components
        }
        return sum(len(ngram.symbol) for ngram in sizes.values())

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.nodes)

    def changed(self, **changes: Callable[[Any], Any]) -> "Catalogue":
        """With a function applied to a field of every component, as in `changed(ngram=cut)`."""
        once = Once()

        def change(component: Component) -> Component:
            fields = {name: once(work, getattr(component, name)) for name, work in changes.items()}
            return replace(component, **fields)

        return Catalogue({name: list(map(change, each)) for name, each in self.items()})
