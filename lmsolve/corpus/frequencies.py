"""The word frequencies of the wordfreq package, in the alphabet of each language's games."""

from collections import defaultdict
from itertools import islice

from lmsolve.errors import InputError
from lmsolve.importing import extra
from lmsolve.languages import Language
from lmsolve.text import APOSTROPHE

PREFIX = "wordfreq:"
LICENCE = (
    "made from the data of wordfreq, by Robyn Speer, under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/); its NOTICE credits the sources"
)
MOST_WORDS = 400_000  # about as many as the English model has, so that none is slower to load
PER = 1e9  # words of text, for which the counts are given
# wordfreq counts "l'eau" as "l" and "eau", but on a board it is one word.
ELIDED = {"ca": "d l m n s t", "fr": "c d j l m n qu s t", "it": "c d l"}


def frequencies(language: Language) -> dict[str, float]:
    """How often each word comes. Numbers, and words with foreign letters, are left out."""
    wordfreq = extra("wordfreq", "languages")
    if language.code not in wordfreq.available_languages():
        raise InputError(f"name a language that wordfreq has, as in {PREFIX}es")
    listed = dict(islice(wordfreq.get_frequency_dict(language.code).items(), MOST_WORDS))
    symbols = {*language.letters, APOSTROPHE}
    counts: dict[str, float] = defaultdict(float)
    played = language.fold("\n".join(listed)).split("\n")
    for word, share in zip(played, listed.values(), strict=True):
        if symbols.issuperset(word) and word.strip(APOSTROPHE):
            counts[word] += round(share * PER)
    return _rejoined(dict(counts), ELIDED.get(language.code, "").split())


def _rejoined(counts: dict[str, float], elided: list[str]) -> dict[str, float]:
    """Share each elided word's count among the words that can follow it, as often as those come."""
    hosts = {w: n for w, n in counts.items() if w[0] in "aeiouyh" and APOSTROPHE not in w}
    total, rarest = sum(hosts.values()), min(counts.values())
    for short in elided:
        share = counts.pop(short, 0) / total
        joined = ((short + APOSTROPHE + host, round(share * n)) for host, n in hosts.items())
        counts.update((word, n) for word, n in joined if n >= rarest)
    return counts
