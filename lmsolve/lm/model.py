"""The model of phrases: listed words from the word model, all others by their spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from lmsolve import text
from lmsolve.errors import InputError, check_probability
from lmsolve.files import StrPath
from lmsolve.languages import Alphabet, Language, fold
from lmsolve.lm import storage
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.prefixes import Prefixes
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import END, FIRST, MARKERS, START, UNKNOWN, Codec, Floats
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import WordModel

MAX_SAMPLED_WORDS = 1000


class Perplexity(NamedTuple):
    perplexity: float  # per word, where the end of each text counts as a word
    bits_per_character: float  # where the end of each word counts as a character
    words: int
    unlisted: int


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A distribution over phrases of one word or more.

    After a history h the phrase ends with P(end | h). Otherwise the next word comes from

        (1 - novelty) · P_words(word | h)               if it is listed, or
        novelty · (1 - P(end | h)) · P_spelling(word)   if it is not.
    """

    words: WordModel
    spelling: SpellingModel
    novelty: float
    provenance: Mapping[str, Any] = field(default_factory=dict)
    stored: storage.Stored | None = None  # what its file held, if it was read from one

    def __post_init__(self) -> None:
        check_probability("novelty", self.novelty)

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        words: WordModel,
        letters: LetterModel,
        novelty: float,
        provenance: Mapping[str, Any],
    ) -> Self:
        """A model whose unlisted words come from the letter n-gram alone."""
        return cls(words, SpellingModel(vocabulary, letters), novelty, provenance)

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """The model saved in a file. `lmsolve.load` also knows models by name."""
        stored = storage.read(path)
        return cls(*stored.parts, stored.provenance, stored)

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the model. It replaces another model, and any other file only by `force`."""
        fingerprint = storage.write(path, self._parts(), self.provenance, force)
        if not self._as_stored():  # it is costly to work out again
            object.__setattr__(self, "fingerprint", fingerprint)

    def replace(self, *, novelty: float) -> Self:
        """The same model with another novelty, as `train` would have made it."""
        check_probability("novelty", novelty)
        needed = novelty > 0 and self.spelling.postponed
        spelling = self.spelling.completed if needed else self.spelling
        return replace(self, spelling=spelling, novelty=novelty)

    # What it is

    def __repr__(self) -> str:
        return (
            f"<Model of {len(self.vocabulary):,} words: word order {self.words.order}, "
            f"letter order {self.letters.order}, novelty {self.novelty:.3g}>"
        )

    @property
    def vocabulary(self) -> Vocabulary:
        return self.spelling.vocabulary

    @property
    def letters(self) -> LetterModel:
        return self.spelling.letters

    @property
    def codec(self) -> Codec:
        return self.vocabulary.codec

    @property
    def alphabet(self) -> Alphabet:
        return self.codec.alphabet

    @property
    def language(self) -> Language:
        return self.codec.language

    @property
    def categories(self) -> list[str]:
        return self.words.categories

    def category(self, name: str) -> str | None:
        """The one of `categories` that a name means, such as `event` for `Events`, or None."""
        return self.words.category(name) or None

    def knows_category(self, name: str) -> bool:
        return self.category(name) is not None

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides the model's probabilities."""
        stored = self._as_stored()
        return stored.fingerprint if stored else storage.fingerprint(self._parts())

    def _as_stored(self) -> storage.Stored | None:
        """What its file held, unless the model has been changed since."""
        return self.stored if self.stored and self.stored.parts == self._parts() else None

    def info(self) -> dict[str, Any]:
        """What the model is, and what it was trained on."""
        prior = self.words.prior()
        components = [
            {
                "name": c.name,
                "ngrams": [len(level) for level in c.ngram.levels[1:]],
                "weight": float(np.average(c.weight, weights=prior)),
            }
            for c in self.words.components
        ]
        return {
            "format": stored.format if (stored := self._as_stored()) else storage.FORMAT,
            "fingerprint": self.fingerprint,
            "language": self.language.code or None,
            "alphabet": str(self.alphabet),
            "words": len(self.vocabulary),
            "derived_words": len(self.spelling.derived.vocabulary),
            "novelty": self.novelty,
            "letter_order": self.letters.order,
            "word_order": self.words.order,
            "components": components,
            "categories": self.categories,
            "provenance": dict(self.provenance),
        }

    def _parts(self) -> storage.Parts:
        return storage.Parts(self.words, self.spelling, float(self.novelty))

    # Whole phrases

    def split(self, phrases: Iterable[str]) -> list[list[str]]:
        """The words of each phrase, as the model spells them. A number is `#`."""
        phrases = [phrases] if isinstance(phrases, str) else phrases
        return [text.words(fold(text.untokenised(phrase), self.alphabet)) for phrase in phrases]

    def score(self, phrase: str, category: str | None = None) -> float:
        """The log2 probability of a phrase."""
        return float(self.scores([phrase], category)[0])

    def scores(self, phrases: Iterable[str], category: str | None = None) -> Floats:
        """The log2 probability of each phrase. One with no words has none: minus infinity."""
        return self._scores(self.split(phrases), category)

    def listed(self, phrases: Iterable[str]) -> list[bool]:
        """Whether each phrase has words, and none but listed ones."""
        split = self.split(phrases)
        unlisted = set(self._unlisted(split))
        return [bool(words) and unlisted.isdisjoint(words) for words in split]

    def perplexity(self, phrases: Iterable[str], category: str | None = None) -> Perplexity:
        split = [words for words in self.split(phrases) if words]
        if not split:
            raise InputError("there are no words to score")
        bits = -float(self._scores(split, category).sum())
        words = [word for word in chain(*split) if word != text.NUMBER]
        with np.errstate(over="ignore"):
            perplexity = float(np.exp2(bits / (len(words) + len(split))))
        characters = max(sum(map(len, words)) + len(words), 1)
        return Perplexity(perplexity, bits / characters, len(words), len(self._unlisted(split)))

    def sample(self, n: int = 1, seed: int = 0, category: str | None = None) -> list[str]:
        """Random phrases. The same seed gives the same ones."""
        if n < 0 or seed < 0:
            raise InputError("the number of samples and the seed cannot be negative")
        rng = np.random.default_rng(seed)
        return [self._draw(rng, category) for _ in range(n)]

    def _unlisted(self, split: Sequence[list[str]]) -> list[str]:
        words = [word for word in chain(*split) if word != text.NUMBER]
        return [words[i] for i in np.flatnonzero(self.vocabulary.find(words) == UNKNOWN)]

    def _scores(self, split: Sequence[list[str]], category: str | None) -> Floats:
        steps = np.array([len(words) + 1 for words in split], int)
        owner = np.repeat(np.arange(len(split)), steps)
        return np.bincount(owner, self._steps(split, category), len(split)).astype(np.float64)

    def _draw(self, rng: np.random.Generator, category: str | None) -> str:
        history: list[int] = []
        words: list[str] = []
        while len(words) < MAX_SAMPLED_WORDS:
            drawn = self.words.draw(history, rng, category, may_end=bool(words))
            if drawn == END:
                break
            unlisted = rng.random() < self.novelty
            history.append(UNKNOWN if unlisted else drawn)
            words.append(self.spelling.draw(rng) if unlisted else self.vocabulary.word(drawn))
        return " ".join(words)

    # A word at a time

    def word_scores(self, phrase: str, category: str | None = None) -> list[tuple[str, float]]:
        """The log2 probability of each word in turn, and last of the phrase's end."""
        (words,) = self.split([phrase])
        steps = self._steps([words], category).tolist()
        return list(zip([*words, MARKERS[END]], steps, strict=True))

    def next_words(
        self, history: str = "", k: int | None = 10, category: str | None = None
    ) -> dict[str, float]:
        """The `k` likeliest next words, with `</s>` for the end and `<unk>` for all unlisted."""
        before = self.vocabulary.find(self.split([history])[0]).tolist()
        listed = self.words.following(before, category)
        row = (1 - self.novelty) * listed
        row[UNKNOWN] = self.novelty * (1 - listed[END])
        row[END] = listed[END] if before else 0
        row /= row.sum()
        best = np.argsort(-row, kind="stable")[:k]
        return {self.vocabulary.word(i): float(row[i]) for i in best if row[i] > 0}

    def _steps(self, split: Sequence[list[str]], category: str | None) -> Floats:
        """The score of each word and each end."""
        if not split:
            return np.empty(0)
        words = list(chain(*split))
        ids = self.vocabulary.find(words)
        lengths = np.array([len(phrase) for phrase in split], np.int32)
        before, word, probability = self.words.steps(ids, lengths, category)
        with np.errstate(divide="ignore"):
            steps: Floats = np.log2(probability * np.where(word >= FIRST, 1 - self.novelty, 1))
        steps[word == UNKNOWN] += self._spelled([words[i] for i in np.flatnonzero(ids == UNKNOWN)])
        steps[before == START] -= np.log2(1 - self.words.ending([], category))
        steps[(before == START) & (word == END)] = -np.inf
        return steps

    def _spelled(self, unlisted: list[str]) -> Floats:
        """The score of each unlisted word, given that a word comes. A number is free."""
        scores = np.full(len(unlisted), -np.inf)
        if unlisted and self.novelty:
            codes = self.codec.encode_all(unlisted)
            scores = self.spelling.code_scores(*codes) + np.log2(self.novelty)
        return np.where([word == text.NUMBER for word in unlisted], 0, scores)

    # A letter at a time

    def next_letters(self, prefix: str = "", category: str | None = None) -> dict[str, float]:
        """The probability of each symbol after the start of a phrase, likeliest first.

        A space ends the word, `</s>` ends the phrase, and `<unk>` is any letter that the model
        lacks. Punctuation at the end of the prefix stands for a space.
        """
        if prefix[-1:].isnumeric():
            *before, begun = self.split([prefix])[0]
        else:  # one more letter shows where the unfinished word starts, though it may be empty
            *before, longer = text.words(fold(prefix, self.alphabet) + "a")
            begun = longer[:-1]
        history = self.vocabulary.find(before[-self.words.order :]).tolist()
        row = Prefixes(*self._parts(), category).following(history, begun)
        if not any(row.values()):
            raise InputError(f"no word of the model starts with {begun!r}")
        return dict(sorted(row.items(), key=lambda item: -item[1]))

    def letter_scores(self, phrase: str, category: str | None = None) -> list[tuple[str, float]]:
        """The log2 probability of each letter and space in turn, and last of the phrase's end."""
        (words,) = self.split([phrase])
        ids = self.vocabulary.find(words).tolist()
        prefixes = Prefixes(*self._parts(), category)
        steps = [] if words else [(MARKERS[END], 0.0)]
        for i, word in enumerate(words):
            history = ids[max(0, i - self.words.order) : i]
            for at, symbol in enumerate([*word, " " if i + 1 < len(words) else MARKERS[END]]):
                row = prefixes.following(history, word[:at])
                free = symbol == text.NUMBER
                steps.append((symbol, 1.0 if free else row.get(symbol, row[MARKERS[UNKNOWN]])))
        with np.errstate(divide="ignore"):
            return [(symbol, float(np.log2(p))) for symbol, p in steps]
