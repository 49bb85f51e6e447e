"""The word frequencies of the wordfreq package, in the alphabet of each language's games."""

from collections import defaultdict
from itertools import islice

from lmsolve.errors import InputError, extra
from lmsolve.languages import Language
from lmsolve.text import APOSTROPHE

PREFIX = "wordfreq:"
LICENCE = (
    "made from the data of wordfreq, by Robyn Speer, under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/); its NOTICE credits the sources"
)
MOST_WORDS = 400_000  # about as many as the English model has, so that none is slower to load
PER = 1e9  # words of text, for which the counts are given


def frequencies(language: Language) -> dict[str, float]:
    """How often each word comes. Numbers, and words with foreign letters, are left out."""
    wordfreq = extra("wordfreq", "languages")
    if language.code not in wordfreq.available_languages():
        raise InputError(f"wordfreq has no words of {language.name}")
    listed = dict(islice(wordfreq.get_frequency_dict(language.code).items(), MOST_WORDS))
    symbols = {*language.letters, APOSTROPHE}
    counts: dict[str, float] = defaultdict(float)
    played = language.fold("\n".join(listed)).split("\n")
    for word, share in zip(played, listed.values(), strict=True):
        if symbols.issuperset(word) and word.strip(APOSTROPHE):
            counts[word] += round(share * PER)
    return dict(counts)
