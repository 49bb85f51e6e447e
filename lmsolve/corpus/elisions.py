"""Putting back the apostrophes that wordfreq drops, by the rules in `elisions.toml`.

wordfreq counts French `l'eau` as `l` and `eau`, but on a board it is one word.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from lmsolve.text import APOSTROPHE

RULES = Path(__file__).with_suffix(".toml")
COMMON = 60_000  # the words that may be joined; rarer pairs are left to the letter model
WITNESSED = 0.002  # the least share of a noun's uses that follow the witness
ALONE = 0.05  # the least share of a word's uses that follow no elision


def rejoined(counts: Mapping[str, float], code: str, foreign: Container[str]) -> dict[str, float]:
    """The counts, commonest first, with elided words joined to the words that can follow them.

    Of 1,000 uses of `eau`, 350 become `l'eau` and 180 `d'eau`. No `foreign` word is joined.
    """
    grammar = tomllib.loads(RULES.read_text("utf-8")).get(code, {})
    result = dict(counts)
    for (elided, word), share in _shares(counts, grammar, foreign).items():
        count = share * counts[word]
        result[elided + word] = result.get(elided + word, 0) + count
        for part in word, elided.strip(APOSTROPHE):
            if part in counts:
                result[part] = max(result[part] - count, ALONE * counts[part])
    for part in grammar.get("parts", "").split():
        result.pop(part, None)
    for word in grammar.get("clipped", "").split():
        result[word] = result.pop(word.strip(APOSTROPHE), 0)
    rarest = min(counts.values())
    return {word: count for word, count in result.items() if count >= rarest}


def _shares(
    counts: Mapping[str, float], grammar: dict[str, Any], foreign: Container[str]
) -> dict[tuple[str, str], float]:
    """For each elided word and each word that can follow it, the share of that word's uses."""
    if "rules" not in grammar:
        return {}
    elides = re.compile(grammar["elides"]).fullmatch
    common = [word for word in islice(counts, COMMON) if elides(word) and APOSTROPHE not in word]
    stems = _stems(common, grammar["stem"].split())

    def listed(words: str) -> Iterator[str]:
        for word in words.split():
            if word.startswith("-"):
                yield from filter(elides, (stem + word[1:] for stem in stems))
            else:
                yield word

    not_nouns = set(listed(grammar["not_nouns"]))
    nouns = [
        word
        for word in common
        if word not in not_nouns and word not in foreign
        if counts.get(grammar.get("witness", "") + word, 0) >= WITNESSED * counts[word]
    ]
    shares: dict[tuple[str, str], float] = {}
    for rule in grammar["rules"]:
        if "nouns" in rule:
            words: Iterator[str] = filter(re.compile(rule["nouns"]).fullmatch, nouns)
        else:
            words = listed(rule["words"])
        for word in words:
            shares.setdefault((rule["after"], word), rule["share"])
    return {pair: share for pair, share in shares.items() if share and pair[1] in counts}


def _stems(words: list[str], endings: list[str]) -> list[str]:
    """The stems of verbs: French `aim` is one, as both `aimait` and `aimer` are words."""
    seen = Counter(word.removesuffix(e) for word in words for e in endings if word.endswith(e))
    stems = (word.removesuffix(endings[0]) for word in words if word.endswith(endings[0]))
    return [stem for stem in stems if seen[stem] > 1 and len(stem) > 2]
