"""The recipe of the English model. From a clone: `python -m lmsolve.models.build`."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit, softmax

from lmsolve.errors import InputError
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats
from lmsolve.lm.words import Component, WordModel
from lmsolve.training.fitting import Phrases, letter_model
from lmsolve.training.tilting import tilt

from . import classes, sources
from .lexicon import Lexicon
from .rounding import compact, rounded

HERE = Path(__file__).parent
NOVELTY = 0.003
LETTER_ORDER = 5
GATE_TRAITS = ("spoken", "adjective", "verb", "-ing", "-s")
# How far each source leans from its own word frequencies to the target's: 0 not at all, 1 fully.
SPEECH_LEAN, WORDNET_LEAN = 0.85, 0.6
FLATTENING = 0.85  # the power of speech's shares, which evens out the words after a context
END_ODDS = 0.05  # of a phrase's end against a word, once a trigram has backed off
UNREAD, UNSPOKEN = 0.5, 1e-7  # the count in WordNet, and the share of speech, of a word they lack
ENDING, GOING_ON = 0.999, 0.001  # the component that does little but end a phrase
GATE_STEPS = 4  # to each unit of log weight: gates are rounded, to store small


def target_of(lexicon: Lexicon, coefficients: dict[str, float]) -> Floats:
    """How likely each word is in a puzzle, judged from its traits alone."""
    scores = np.sum([c * lexicon.traits[name] for name, c in coefficients.items()], axis=0)
    target = np.append(np.zeros(FIRST), rounded(softmax(scores[FIRST:])))
    return target / float(target.sum())


def components_of(lexicon: Lexicon, target: Floats) -> list[Component]:
    size = lexicon.vocabulary.size
    read = np.bincount(Phrases.join(lexicon.phrases.values()).ids, minlength=size) + UNREAD
    spoken = lexicon.speech.ngram.unigram[lexicon.speech.tokens] + UNSPOKEN
    by_class = classes.component(lexicon, target)
    # All but certain of the end, so that its weight after a word sets how often a phrase ends.
    ending = np.append([ENDING, 0, 0], by_class.ngram.unigram[FIRST:])
    ending[FIRST:] *= GOING_ON / ending[FIRST:].sum()
    return [
        _retargeted(_sharpened(lexicon.speech), target, (target / spoken) ** SPEECH_LEAN),
        _retargeted(lexicon.written, target, (target / read * read.sum()) ** WORDNET_LEAN),
        by_class,
        replace(by_class, name="ending", ngram=NGram.of(ending)),
    ]


def _sharpened(speech: Component) -> Component:
    """Puzzles have more set phrases than speech and no stutters: trust trigrams, drop repeats."""
    ngram = speech.ngram
    parents, share = ngram.parents(), ngram.share**FLATTENING
    kept = 1 - ngram.rest
    stutters = (ngram.symbol == ngram.symbol[parents]) & (parents > 0)
    kept -= np.bincount(parents, ngram.share * stutters, len(share))
    share[stutters] = 0
    contexts = slice(ngram.levels[2].start, ngram.levels[2].stop)
    kept[contexts] *= 2 / (1 + kept[contexts])  # which doubles the odds of not backing off
    share *= (kept / np.maximum(np.bincount(parents, share, len(share)), 1e-300))[parents]
    return replace(speech, ngram=NGram(ngram.first, ngram.symbol, share))


def _retargeted(words: Component, target: Floats, lean: Floats) -> Component:
    """Tilted by `lean`, and backing off to the target."""
    lean[[END, START]] = 1
    tilted = tilt(words, lean).ngram
    unigram = np.bincount(words.tokens, target * words.emission)
    unigram[END] = END_ODDS * unigram.sum()
    tilted.unigram[:] = unigram / unigram.sum()
    return replace(words, ngram=compact(tilted))


def gate_traits(lexicon: Lexicon) -> dict[str, Floats]:
    """What decides the weights of the components after each word."""
    size = lexicon.vocabulary.size
    traits = {"constant": np.ones(size), "start": 1.0 * (np.arange(size) == START)}
    for source in (lexicon.speech, lexicon.written):
        ends = logit(WordModel([source]).ending_after().clip(1e-4, 1 - 1e-4))
        traits[f"ends_in_{source.name}"] = (ends - ends[UNKNOWN]) * (1 - traits["start"])
    return traits | {name: lexicon.traits[name] for name in GATE_TRAITS}


def build(lexicon: Lexicon, settings: dict[str, Any], provenance: dict[str, Any]) -> Model:
    components = components_of(lexicon, target_of(lexicon, settings["target"]))
    traits = gate_traits(lexicon)
    scores = np.sum([np.outer(traits[name], c) for name, c in settings["gates"].items()], axis=0)
    weights = softmax(np.round(GATE_STEPS * scores) / GATE_STEPS, axis=1)
    words = WordModel([replace(c, weight=w) for c, w in zip(components, weights.T, strict=True)])
    letters = letter_model(lexicon.common, LETTER_ORDER, KneserNey())
    return Model.of(lexicon.vocabulary, words, letters, NOVELTY, provenance)


def main() -> None:
    try:
        files = sources.fetch(HERE.parent / "corpora")
    except InputError as error:
        raise SystemExit(str(error)) from None
    settings = tomllib.loads((HERE / "settings.toml").read_text("utf-8"))
    model = build(Lexicon.of(files), settings, {"sources": sources.describe(files)})
    path = HERE / "english.npz"
    if path.exists() and Model.read(path).fingerprint == model.fingerprint:
        print(f"{path} is unchanged: its fingerprint is {model.fingerprint}")
    else:
        model.save(path)
        print(f"wrote {path}: {model}")


if __name__ == "__main__":
    main()
