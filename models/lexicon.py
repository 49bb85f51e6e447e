"""The English vocabulary, and what the sources tell of each word in it."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Self

import numpy as np

from lmsolve import corpus
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import END, FIRST, MARKERS, Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component, WordModel
from lmsolve.text import APOSTROPHE, without_accents, words
from lmsolve.training.fitting import Phrases, component

from . import sphinx, traits, wordnet

SPOKEN_WORDS = 1e8  # the shares of speech become counts in so many words


@dataclass(frozen=True)
class Lexicon:
    """Arrays run over the vocabulary's ids."""

    vocabulary: Vocabulary
    common: Vocabulary  # the smallest of the SCOWL lists
    trigrams: dict[str, Component]  # of speech, of WordNet and of the everyday phrases
    phrases: dict[str, Phrases]  # the everyday ones, and four kinds from WordNet
    categories: dict[str, Phrases]  # the everyday phrases again
    compounds: Ints  # rows such as the ids of snowshoes, snow and shoes
    fields: Floats  # the part of a word's senses that is in each of WordNet's fields
    traits: dict[str, Floats]

    @classmethod
    def of(cls, files: dict[str, bytes]) -> Self:
        spoken, trigram = sphinx.read(files["en-us.lm.bin"])
        lists = [
            without_accents(files[f"american-english{size}"].decode()).split()
            for size in ("", "-large", "-huge")
        ]
        lower = [[word.lower() for word in each] for each in lists]
        synsets = list(wordnet.synsets(files))
        read = {name: corpus.read(each, kind="phrases") for name, each in _texts(synsets).items()}
        rows = csv.DictReader(files["everyday.csv"].decode().splitlines())
        read["everyday"] = everyday = corpus.read(list(rows), kind="phrases")
        codec = Codec(APOSTROPHE + ascii_lowercase)
        written = [word for each in read.values() for word in each.words]
        vocabulary = Vocabulary.of(codec, spoken + lower[-1] + written)
        size, spellings = vocabulary.size, [*MARKERS, *vocabulary]

        def member(listed: Iterable[str]) -> Floats:
            return np.isin(np.arange(size), vocabulary.find(list(listed))).astype(np.float64)

        phrases = {name: Phrases.of(c, vocabulary.find(c.words)) for name, c in read.items()}
        categories = {
            name: phrases["everyday"].where(everyday.category == i)
            for i, name in enumerate(everyday.categories)
        }
        # Compounds come twice over, as puzzles are most like them. Definitions would gain little.
        sayings = Phrases.join(phrases[name] for name in ("collocations", "compounds", "examples"))
        speech = Component.over("speech", trigram, vocabulary.find(spoken), size)
        trigrams = {
            "speech": speech,
            "wordnet": component("wordnet", sayings, size, 3, KneserNey()),
            "everyday": component("everyday", phrases["everyday"], size, 3, KneserNey()),
        }
        common, known = member(lower[0]), member(lower[1])
        lower_case = member(filter(str.islower, lists[-1]))
        compounds = traits.compounds(spellings, known * lower_case, common * lower_case)
        fields, family = traits.fields(spellings, synsets), traits.families(spellings)
        counts = {name: np.bincount(p.ids, minlength=size) for name, p in phrases.items()}
        lengths = np.array([len(word) for word in spellings])
        told = {
            "spoken": np.log1p(SPOKEN_WORDS * speech.prior()),
            "spoken_apart": np.log1p(SPOKEN_WORDS * _apart(speech, compounds)),
            **{name: np.log1p(count) for name, count in counts.items()},
            "in_everyday": 1.0 * (counts["everyday"] > 0),
            "everyday_family": np.log1p(np.bincount(family, counts["everyday"])[family]),
            "common": common,
            "known": known,
            "lower_case": lower_case,
            "two_halves": 1.0 * np.isin(np.arange(size), compounds[:, 0]),
            "lone_letter": (lengths == 1) * (1 - member("ai")),
            "length": np.log(lengths),
            **{f"-{e}": np.array([1.0 * w.endswith(e) for w in spellings]) for e in traits.ENDINGS},
            **{kind: fields[:, chosen].sum(axis=1) for kind, chosen in traits.KINDS.items()},
        }
        # Where the everyday phrases lack a word, the other sources have more to say.
        for name in ("spoken", "everyday_family"):
            told[f"only_{name}"] = told[name] * (1 - told["in_everyday"])
        for values in told.values():
            values[:FIRST] = 0
        listed = Vocabulary.of(codec, lower[0])
        return cls(vocabulary, listed, trigrams, phrases, categories, compounds, fields, told)


def _texts(synsets: list[wordnet.Synset]) -> dict[str, list[str]]:
    collocations = {lemma for s in synsets for lemma in s.lemmas if len(words(lemma)) > 1}
    return {
        "collocations": list({lemma.lower() for lemma in collocations}),
        "examples": [example for s in synsets for example in s.examples],
        "definitions": [definition for s in synsets for definition in s.definitions],
        "compounds": [lemma for lemma in collocations if lemma.islower()],  # and not names
    }


def _apart(speech: Component, compounds: Ints) -> Floats:
    """How often speech has each compound as two words. Transcribers often write `snow shoes`."""
    whole, left, right = compounds.T
    follows = WordModel([speech]).probabilities(np.column_stack([0 * left + END, left, right]))
    together = np.bincount(whole, speech.prior()[left] * follows, len(speech.tokens))
    return together.astype(np.float64)
