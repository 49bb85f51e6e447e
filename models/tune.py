"""Fit the recipe's settings: `python -m lmsolve.models.tune PUZZLES PROSE`.

PUZZLES is a table of phrases with categories, and PROSE has a clause on each line. It prints a new
settings.toml. Only its coefficients come from the two files, and none of them names a word.
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from lmsolve import corpus
from lmsolve.errors import InputError
from lmsolve.lm.categories import nearest
from lmsolve.lm.components import WHOLE
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Floats, Ints
from lmsolve.lm.words import WordModel, trigrams_of
from lmsolve.training.fitting import Phrases

from . import build, merging, sources
from .build import Settings, Style
from .classes import Classes
from .lexicon import Lexicon
from .merging import Level, Stored, places

STEPS = 150  # of L-BFGS
DECAY = 1.0  # the precision of a Gaussian prior, which holds back what the phrases say little of
DREAD = (
    0.05  # the loss of a word is p ** -DREAD, not -log p, as games are lost on the unlikely ones
)
USUAL = 2**-8  # a word's probability at which the two losses have the same slope
WORD_LIST_STEP = 30  # one common word in so many is a phrase of the general style, by itself
NOTES = {
    "target": "A word's log frequency, up to a constant, is the sum of its traits times these.",
    "pairs": "The log odds of a stored pair, in speech, WordNet and the everyday phrases.",
    "triples": "The same for a stored triple.",
    "ends": "The log odds that the phrase ends, from the word before.",
    "gates": "The log weights of the components, from the word before.",
}


def fit_target(lexicon: Lexicon, ids: Ints) -> dict[str, float]:
    """A log-linear unigram, by maximum likelihood."""
    traits = np.column_stack(list(lexicon.traits.values()))[FIRST:]
    words = ids[ids >= FIRST] - FIRST
    observed = traits[words].mean(axis=0)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        scores, decay = traits @ coefficients, DECAY / len(words) * coefficients
        total = float(logsumexp(scores))
        slope = np.exp(scores - total) @ traits - observed + decay
        return total + (decay / 2 - observed) @ coefficients, slope

    fitted = minimize(loss, np.zeros(len(observed)), jac=True, method="L-BFGS-B")
    return dict(zip(lexicon.traits, fitted.x.round(2).tolist(), strict=True))


class _Order:
    """One order of the merged trigram, at the steps of some phrases."""

    def __init__(self, stored: list[Stored], contexts: Ints, words: Ints, size: int) -> None:
        met = [np.isin(each.contexts, contexts) for each in stored]
        needed = [Stored(c[m], w[m], t[m]) for (c, w, t), m in zip(stored, met, strict=True)]
        self.level = Level.of(needed, size)
        self.keys = places(self.level.keys, contexts * np.int64(size) + words)
        self.contexts = places(self.level.contexts, contexts.astype(np.int64))

    def forward(self, coefficients: Floats, shorter: Floats) -> Floats:
        """Each step's probability, from that under the order below."""
        self.each, odds, totals = self.level.odds(coefficients.astype(np.float32))
        self.total = 1 + np.append(totals, 0)[self.contexts]
        self.p = (np.append(odds, 0)[self.keys] + shorter) / self.total
        return np.asarray(self.p)

    def backward(self, slope: Floats) -> tuple[Floats, Floats]:
        """From a slope in what `forward` gave, the slopes in its two arguments."""
        level, shorter = self.level, slope / self.total
        by_key = np.bincount(self.keys, shorter, len(level.keys) + 1)[:-1]
        by_context = np.bincount(self.contexts, shorter * self.p, len(level.contexts) + 1)
        by_key -= by_context[level.parents]
        pulls = zip(level.sources, self.each, strict=True)
        slopes = [(by_key[at] * odds).astype(np.float32) @ traits for (at, traits), odds in pulls]
        return np.array(slopes), shorter


class Likelihood:
    """The loss of some phrases under a style's coefficients, and its slope in each of them."""

    def __init__(self, style: Style, phrases: dict[str, Phrases]) -> None:
        small, rows, predicted = style.small_components(), [], []
        for category, each in phrases.items():
            steps = trigrams_of(each.ids, each.lengths)
            listed = steps[:, 2] != UNKNOWN
            alone = WordModel(small[category]).step_predictions(each.ids, each.lengths)
            rows.append(steps[listed])
            predicted.append(alone.probability[listed])
        older, last, word = np.concatenate(rows).T
        size, self.small = len(style.target), np.concatenate(predicted)
        pairs, triples = merging.levels(style.lexicon, style.target, style.inside)
        self.pairs = _Order(pairs, last, word, size)
        self.triples = _Order(triples, older * np.int64(size) + last, word, size)
        self.unigram = merging.unigram_of(style.target, style.inside)[word]
        self.traits = np.column_stack([values[last] for values in style.word_traits.values()])
        self.is_end, self.inside = word == END, style.inside[last]
        # The search starts from each source's own odds, which are its share over its rest.
        odds = np.zeros((2, len(pairs), len(merging.TRAITS)))
        odds[..., :3] = -1, 1, -1
        count = self.traits.shape[1]
        self.start = [odds, np.zeros(count), np.zeros((count, 1 + self.small.shape[1]))]

    def parts(self, flat: Floats) -> list[Floats]:
        cuts = np.cumsum([part.size for part in self.start])[:-1]
        moves = zip(self.start, np.split(flat, cuts), strict=True)
        return [part + move.reshape(part.shape) for part, move in moves]

    def __call__(self, flat: Floats) -> tuple[float, Floats]:
        odds, ending, gating = self.parts(flat)
        ends = np.where(self.inside, expit(self.traits @ ending), merging.END_SHARE)
        pair = self.pairs.forward(odds[0], self.unigram)
        triple = self.triples.forward(odds[1], np.where(self.is_end, ends, (1 - ends) * pair))
        gates = softmax(self.traits @ gating, axis=1)
        joint = gates * np.column_stack([triple, self.small])
        mixed = joint.sum(axis=1) + 1e-14

        dread = (mixed / USUAL) ** -DREAD
        by_triples, slope = self.triples.backward(-dread * gates[:, 0] / mixed)
        by_pairs, _ = self.pairs.backward(slope * (1 - ends) * ~self.is_end)
        by_ends = slope * np.where(self.is_end, 1, -pair) * ends * (1 - ends) * self.inside
        by_gates = self.traits.T @ (dread[:, None] * (gates - joint / mixed[:, None]))
        slopes = by_pairs, by_triples, by_ends @ self.traits, by_gates
        loss = DECAY * flat @ flat / 2 + dread.sum() / DREAD
        return float(loss), DECAY * flat + np.concatenate([each.ravel() for each in slopes])


def fit_style(style: Style, phrases: dict[str, Phrases]) -> Settings:
    likelihood = Likelihood(style, phrases)
    start = np.zeros(sum(part.size for part in likelihood.start))
    options = {"maxiter": STEPS, "maxcor": 50}
    fitted = minimize(likelihood, start, jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload]
    odds, ends, gates = (part.round(2) + 0.0 for part in likelihood.parts(fitted.x))
    return {
        "target": style.targets[style.name],
        "pairs": dict(zip(merging.TRAITS, odds[0].T.tolist(), strict=True)),
        "triples": dict(zip(merging.TRAITS, odds[1].T.tolist(), strict=True)),
        "ends": dict(zip(style.word_traits, ends.tolist(), strict=True)),
        "gates": dict(zip(style.word_traits, gates.tolist(), strict=True)),
    }


def samples(lexicon: Lexicon, puzzles: str, prose: str) -> dict[str, dict[str, Phrases]]:
    """For each style, the phrases that it is fitted to, by category."""

    def phrases(read: corpus.Corpus) -> Phrases:
        return Phrases.of(read, lexicon.vocabulary.find(read.words))

    table, clauses = corpus.read(puzzles, kind="phrases"), corpus.read(prose, kind="phrases")
    lone = corpus.read([word for word in lexicon.common if word.isalpha()][::WORD_LIST_STEP])
    near = np.array([*(nearest(name, lexicon.categories) for name in table.categories), ""])
    near = near[table.category]
    if not (known := sorted(set(near.tolist()) - {""})):
        raise InputError(f"{puzzles} has none of the categories of the everyday phrases")
    return {
        "general": {WHOLE: Phrases.join([phrases(table), phrases(clauses), phrases(lone)])},
        "puzzles": {name: phrases(table).where(near == name) for name in known},
    }


def lines(settings: Settings) -> Iterator[str]:
    yield "# Written by tune.py. The whole model has the general style, and categories the other."
    for name, style in settings.items():
        for part, values in style.items():
            yield f"\n# {NOTES[part]}\n[{name}.{part}]"
            yield from (f'"{trait}" = {value}' for trait, value in values.items())


def tune(lexicon: Lexicon, classes: Classes, puzzles: str, prose: str) -> str:
    phrases = samples(lexicon, puzzles, prose)
    targets = {
        name: fit_target(lexicon, Phrases.join(p.values()).ids) for name, p in phrases.items()
    }
    styles = [Style(name, lexicon, classes, targets) for name in phrases]
    return "\n".join(lines({style.name: fit_style(style, phrases[style.name]) for style in styles}))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python -m lmsolve.models.tune PUZZLES PROSE")
    try:
        english = Lexicon.of(sources.fetch(build.HERE.parent / "corpora"))
        print(tune(english, Classes.of(english), *sys.argv[1:]))
    except InputError as error:
        sys.exit(str(error))
