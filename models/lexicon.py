"""The English vocabulary, and what the sources tell of each word in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Self

import numpy as np

from lmsolve import corpus
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import FIRST, MARKERS, Codec, Floats
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component
from lmsolve.text import APOSTROPHE, without_accents, words
from lmsolve.training.fitting import Phrases, component

from . import sphinx, wordnet

SPOKEN_WORDS = 1e8  # the shares of speech become counts in so many words
FIELDS = 45  # WordNet's lexicographer files
VERBS = range(29, 44)
KINDS = {
    "adjective": [0],
    "activity": [4, 11],
    "creature": [5, 20],
    "artifact": [6],
    "food": [13],
    "place": [15, 17, 19],
    "motion": [34, 38],
    "verb": list(VERBS),
}
ENDINGS = ("'s", "ing", "ed", "ly", "ss", "s", "er", "y")
# An ending and what stands for it in the lemma. Those of the second row are only of verbs.
_INFLECTIONS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("'s", ""))
_VERB_FORMS = (("ing", "e"), ("ing", ""), ("ed", "e"), ("ed", ""), ("ied", "y"))


@dataclass(frozen=True)
class Lexicon:
    """Arrays run over the vocabulary's ids."""

    vocabulary: Vocabulary
    common: Vocabulary  # the smallest of the SCOWL lists
    speech: Component  # Sphinx's trigram
    written: Component  # a trigram of WordNet's collocations and examples
    phrases: dict[str, Phrases]  # those two, definitions, and the collocations that are not names
    fields: Floats  # words × FIELDS: the part of a word's senses that is in each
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
        collocations = {lemma for s in synsets for lemma in s.lemmas if len(words(lemma)) > 1}
        texts = {
            "collocations": list({lemma.lower() for lemma in collocations}),
            "examples": [example for s in synsets for example in s.examples],
            "definitions": [definition for s in synsets for definition in s.definitions],
            "compounds": [lemma for lemma in collocations if lemma.islower()],
        }
        read = {name: corpus.read(each, kind="phrases") for name, each in texts.items()}
        codec = Codec(APOSTROPHE + ascii_lowercase)
        glossed = [word for each in read.values() for word in each.words]
        vocabulary = Vocabulary.of(codec, spoken + lower[-1] + glossed)
        size, spellings = vocabulary.size, [*MARKERS, *vocabulary]

        def member(listed: Iterable[str]) -> Floats:
            return np.isin(np.arange(size), vocabulary.find(list(listed))).astype(np.float64)

        phrases = {name: Phrases.of(c, vocabulary.find(c.words)) for name, c in read.items()}
        speech = Component.over("speech", trigram, vocabulary.find(spoken), size)
        # Compounds come twice over, as puzzles are most like them. Definitions would gain little.
        sayings = Phrases.join(phrases[name] for name in ("collocations", "compounds", "examples"))
        written = component("wordnet", sayings, size, 3, KneserNey())
        fields = _fields(spellings, synsets)
        traits = {
            "spoken": np.log1p(SPOKEN_WORDS * trigram.unigram[speech.tokens]),
            **{name: np.log1p(np.bincount(p.ids, minlength=size)) for name, p in phrases.items()},
            "common": member(lower[0]),
            "known": member(lower[1]),
            "lower_case": member(filter(str.islower, lists[-1])),
            "length": np.log([len(word) for word in spellings]),
            **{f"-{e}": np.array([float(w.endswith(e)) for w in spellings]) for e in ENDINGS},
            **{kind: fields[:, chosen].sum(axis=1) for kind, chosen in KINDS.items()},
        }
        for values in traits.values():
            values[:FIRST] = 0
        return cls(
            vocabulary, Vocabulary.of(codec, lower[0]), speech, written, phrases, fields, traits
        )


def _fields(spellings: list[str], synsets: list[wordnet.Synset]) -> Floats:
    senses = defaultdict(list)
    for synset in synsets:
        for lemma in synset.lemmas:
            senses[lemma.lower()].append(synset.field)
    fields = np.zeros((len(spellings), FIELDS))
    for i, word in enumerate(spellings):
        for ending, in_lemma in (*_INFLECTIONS, *_VERB_FORMS):
            stem = word.removesuffix(ending)
            if not word.endswith(ending) or len(stem) < 2:
                continue
            found = senses.get(stem + in_lemma, [])
            if (ending, in_lemma) in _VERB_FORMS:
                if not found and stem[-1] == stem[-2]:  # "running"
                    found = senses.get(stem[:-1], [])
                found = [field for field in found if field in VERBS]
            if found:
                fields[i] = np.bincount(found, minlength=FIELDS) / len(found)
                break
    return fields
