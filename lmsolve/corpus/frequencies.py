"""The word frequencies of the wordfreq package, in the alphabet of each language's games."""

from collections import defaultdict
from itertools import islice
from typing import Any

from lmsolve.corpus import elisions
from lmsolve.errors import InputError
from lmsolve.importing import extra
from lmsolve.languages import Language
from lmsolve.text import APOSTROPHE

PREFIX = "wordfreq:"
LICENCE = (
    "made from the data of wordfreq, by Robyn Speer, under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/). Its sources include the SUBTLEX word lists "
    "of Marc Brysbaert et al., which are freely available data; OpenSubtitles "
    "(http://www.opensubtitles.org/), by way of OPUS; Google Books Ngrams "
    "(http://books.google.com/ngrams); Wikipedia; the Leeds Internet Corpus; and ParaCrawl"
)
MOST_WORDS = 400_000  # about as many as the English model has, so that none is slower to load
PER = 1e9  # words of text, for which the counts are given
STRAY = 10  # a word that is this many times commoner in English has strayed in from English


def frequencies(language: Language) -> dict[str, float]:
    """How often each word comes. Numbers, and words with foreign letters, are left out."""
    if language.code == "ko":
        raise InputError(
            "there is no Korean model, since wordfreq lists the parts of Korean words and not the "
            "words: train one on a corpus of your own, with --language ko"
        )
    wordfreq = extra("wordfreq", "languages")
    if language.code not in wordfreq.available_languages():
        raise InputError(f"name a language that wordfreq has, as in {PREFIX}es")
    listed = dict(islice(wordfreq.get_frequency_dict(language.code).items(), MOST_WORDS))
    strays = _strays(wordfreq, listed)
    listed = elisions.rejoined(listed, language.code, strays)
    for word in strays:
        if APOSTROPHE in word:  # a stray without one, as French `or`, may be a native word too
            listed.pop(word, None)
    symbols = {*language.letters, APOSTROPHE}
    counts: dict[str, float] = defaultdict(float)
    played = language.fold("\n".join(listed)).split("\n")
    for word, share in zip(played, listed.values(), strict=True):
        if symbols.issuperset(word) and word.strip(APOSTROPHE):
            counts[word] += round(share * PER)
    return dict(counts)


def _strays(wordfreq: Any, listed: dict[str, float]) -> set[str]:
    """The words that are far commoner in English than in this list, as `the` and `don't` are."""
    english = wordfreq.get_frequency_dict("en", "small")
    return {word for word, share in english.items() if share > STRAY * listed.get(word, 1)}
