"""What a word's spelling and its senses tell of it. Arrays run over the vocabulary's ids."""

import re
from collections import defaultdict

import numpy as np

from lmsolve.lm.symbols import Floats, Ints

from .wordnet import Synset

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
SHORTEST_HALF = 3  # letters in each half of a compound
# An ending and what stands for it in the lemma. Those of the second row are only of verbs.
_INFLECTIONS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("'s", ""))
_VERB_FORMS = (("ing", "e"), ("ing", ""), ("ed", "e"), ("ed", ""), ("ied", "y"))
_STEM = re.compile(r"(?<=...)(?:'s|ies|ied|ing|es|ed|e|y|(?<!s)s)$")


def fields(spellings: list[str], synsets: list[Synset]) -> Floats:
    """Words × FIELDS: the part of a word's senses that is in each."""
    senses = defaultdict(list)
    for synset in synsets:
        for lemma in synset.lemmas:
            senses[lemma.lower()].append(synset.field)
    parts = np.zeros((len(spellings), FIELDS))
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
                parts[i] = np.bincount(found, minlength=FIELDS) / len(found)
                break
    return parts


def families(spellings: list[str]) -> Ints:
    """A number for each word, which `bake`, `bakes` and `baking` share."""
    numbers: dict[str, int] = {}
    stems = (_STEM.sub("", word) for word in spellings)
    return np.array([numbers.setdefault(stem, len(numbers)) for stem in stems], np.int32)


def compounds(spellings: list[str], whole: Floats, half: Floats) -> Ints:
    """Rows such as the ids of `snowshoes`, `snow` and `shoes`.

    `whole` and `half` are positive for the words that may be a compound, and a half of one.
    """
    halves = {spellings[i]: i for i in np.flatnonzero(half).tolist()}
    rows = []
    for i in np.flatnonzero(whole).tolist():
        word = spellings[i]
        for cut in range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1):
            if word[:cut] in halves and word[cut:] in halves:
                rows.append((i, halves[word[:cut]], halves[word[cut:]]))
    return np.array(rows, np.int32).reshape(-1, 3)
