"""The model of phrases: listed words from the word model, all others by their spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from lmsolve import text
from lmsolve.errors import InputError, check_probability
from lmsolve.files import StrPath
from lmsolve.languages import Alphabet, Language, fold
from lmsolve.lm import storage
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import END, MARKERS, START, UNKNOWN, Codec, Floats, Ints, padded
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import WordModel, trigrams_of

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

        (1 - novelty) · P_words(word | h)   if it is listed, or
        novelty · P_spelling(word)          if it is not.

    `derives` says whether P_spelling favours the likely relatives of listed words.
    """

    vocabulary: Vocabulary
    words: WordModel
    letters: LetterModel
    novelty: float
    provenance: Mapping[str, Any] = field(default_factory=dict)
    derives: bool = False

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
        return cls(vocabulary, words, letters, novelty, provenance)

    def __repr__(self) -> str:
        return (
            f"<Model of {len(self.vocabulary):,} words: word order {self.words.order}, "
            f"letter order {self.letters.order}, novelty {self.novelty:.3g}>"
        )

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

    def knows_category(self, name: str) -> bool:
        return self.words.mixture(name) is not self.words.mixture()

    @cached_property
    def spelling(self) -> SpellingModel:
        return SpellingModel(self.vocabulary, self.letters, self.derives)

    def replace(self, *, novelty: float) -> Self:
        """The same model with another novelty."""
        model = replace(self, novelty=novelty)
        vars(model)["spelling"] = self.spelling
        return model

    def score(self, phrase: str, category: str | None = None) -> float:
        """The log2 probability of a phrase."""
        return float(self.scores([phrase], category)[0])

    def scores(self, phrases: Iterable[str], category: str | None = None) -> Floats:
        """The log2 probability of each phrase. One with no words has none: minus infinity."""
        return self._scores(self.split(phrases), category)

    def word_scores(self, phrase: str, category: str | None = None) -> list[tuple[str, float]]:
        """The log2 probability of each word in turn, and last of the phrase's end."""
        (words,) = self.split([phrase])
        steps = self._steps([words], category).tolist()
        return list(zip([*words, MARKERS[END]], steps, strict=True))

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

    def next_words(
        self, history: str = "", k: int | None = 10, category: str | None = None
    ) -> dict[str, float]:
        """The `k` likeliest next words, with `</s>` for the end and `<unk>` for all unlisted."""
        older, last = [END, START, *self.vocabulary.find(self.split([history])[0])][-2:]
        row = self._following(older, last, category)
        best = np.argsort(-row, kind="stable")[:k]
        return {self.vocabulary.word(i): float(row[i]) for i in best if row[i] > 0}

    def sample(self, n: int = 1, seed: int = 0, category: str | None = None) -> list[str]:
        """Random phrases. The same seed gives the same ones."""
        if n < 0 or seed < 0:
            raise InputError("the number of samples and the seed cannot be negative")
        rng = np.random.default_rng(seed)
        return [self._draw_phrase(rng, category) for _ in range(n)]

    def step_scores(self, trigrams: Ints, spelled: Floats, category: str | None = None) -> Floats:
        """For rows of three word ids, the log2 probability of the last after the others.

        `spelled` is read where the last is UNKNOWN: its log2 probability, given that a word comes.
        """
        unlisted, asked = trigrams[:, 2] == UNKNOWN, trigrams.copy()
        asked[unlisted, 2] = END
        p = self.words.probabilities(asked, category)
        p *= np.where(asked[:, 2] == END, 1, 1 - self.novelty)
        with np.errstate(divide="ignore"):
            return np.where(unlisted, np.log2(np.maximum(1 - p, 0)) + spelled, np.log2(p))

    def split(self, phrases: Iterable[str]) -> list[list[str]]:
        phrases = [phrases] if isinstance(phrases, str) else phrases
        return [text.words(fold(p, self.alphabet)) for p in phrases]

    def _unlisted(self, split: Sequence[list[str]]) -> list[str]:
        words = [word for word in chain(*split) if word != text.NUMBER]
        return [words[i] for i in np.flatnonzero(self.vocabulary.find(words) == UNKNOWN)]

    def _scores(self, split: Sequence[list[str]], category: str | None) -> Floats:
        steps = np.array([len(words) + 1 for words in split], int)
        owner = np.repeat(np.arange(len(split)), steps)
        return np.bincount(owner, self._steps(split, category), len(split)).astype(np.float64)

    def _steps(self, split: Sequence[list[str]], category: str | None) -> Floats:
        """The score of each word and each end."""
        if not split:
            return np.empty(0)
        words = list(chain(*split))
        ids = self.vocabulary.find(words)
        lengths = np.array([len(phrase) for phrase in split], np.int32)
        trigrams = trigrams_of(padded(ids, lengths))
        novel = [words[i] for i in np.flatnonzero(ids == UNKNOWN)]
        spelled = np.zeros(len(trigrams))
        if novel:
            scores = np.full(len(novel), -np.inf)
            if self.novelty:
                codes = self.codec.encode_all(novel)
                scores = self.spelling.code_scores(*codes) + np.log2(self.novelty)
            numbers = np.array([word == text.NUMBER for word in novel])  # given, so they are free
            spelled[trigrams[:, 2] == UNKNOWN] = np.where(numbers, 0, scores)
        steps = self.step_scores(trigrams, spelled, category)
        empty = self.words.probabilities(np.array([[END, START, END]], np.int32), category)[0]
        opening = trigrams[:, 1] == START
        steps[opening] -= np.log2(1 - empty)
        steps[opening & (trigrams[:, 2] == END)] = -np.inf
        return steps

    def _following(self, older: int, last: int, category: str | None) -> Floats:
        trigrams = np.tile(np.array([older, last, 0], np.int32), (self.vocabulary.size, 1))
        trigrams[:, 2] = np.arange(self.vocabulary.size)
        with np.errstate(divide="ignore"):
            row = np.exp2(self.step_scores(trigrams, np.log2([self.novelty]), category))
        row[END] *= last != START
        return row / float(row.sum())

    def _draw_phrase(self, rng: np.random.Generator, category: str | None) -> str:
        older, last = END, START
        words: list[str] = []
        while len(words) < MAX_SAMPLED_WORDS:
            row = self._following(older, last, category)
            older, last = last, int(rng.choice(len(row), p=row))
            if last == END:
                break
            words.append(self.spelling.draw(rng) if last == UNKNOWN else self.vocabulary.word(last))
        return " ".join(words)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides the model's probabilities."""
        return storage.fingerprint(self._parts())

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
            "format": storage.format_of(self._parts()),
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

    def save(self, path: StrPath) -> None:
        """Write the model. A file already at `path` stays whole until the new one is."""
        storage.write(path, self._parts(), self.provenance)

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """The model saved in a file. `lmsolve.load` also knows models by name."""
        (words, spelling, novelty), provenance, fingerprint = storage.read(path)
        derives = len(spelling.derived.vocabulary) > 0
        model = cls(spelling.vocabulary, words, spelling.letters, novelty, provenance, derives)
        vars(model).update(spelling=spelling, fingerprint=fingerprint)  # slow to work out again
        return model

    def _parts(self) -> storage.Parts:
        return storage.Parts(self.words, self.spelling, float(self.novelty))


def load(path: StrPath | None = None) -> Model:
    package = Path(__file__).parents[1]
    english = (package if (package / "models").exists() else package.parent) / "models/english.npz"
    return Model.read(english if path is None else path)
