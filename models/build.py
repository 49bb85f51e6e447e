"""The recipe of the English model. From a clone: `python -m lmsolve.models.build`."""

import tomllib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from lmsolve.errors import InputError
from lmsolve.lm.components import WHOLE, Catalogue
from lmsolve.lm.model import Model
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats
from lmsolve.lm.words import Component, WordModel
from lmsolve.training.fitting import letter_model

from . import merging, sources
from .classes import Classes
from .compounds import closing_compounds
from .lexicon import Lexicon
from .rounding import compact, rounded

HERE = Path(__file__).parent
NOVELTY = 0.003
LETTER_ORDER = 4  # a fifth order spells little better, and adds a fifth to a game's time
CATEGORY_ORDER = 2  # of a category's own n-gram; its triples are in the trigram already
WORD_TRAITS = (
    "spoken",
    "everyday",
    "in_everyday",
    "adjective",
    "verb",
    "-ing",
    "-s",
    "lone_letter",
)
GENERAL_SHARE = 0.2  # of the puzzles' target: games are lost on the words that it does not expect
GATE_STEPS = 4  # to each unit of log weight: gates are rounded, to store small

Settings = dict[str, Any]


class Shape(NamedTuple):
    """The first two trade strength for the speed of a game."""

    words: int  # in the trigram
    least_gain: float  # of an n-gram that is stored, in nats a word
    outside: float  # times their target that the classes give to all other words


# The general classes keep the plain target, as they stand for word frequencies in word searches.
SHAPES = {"general": Shape(55_000, 6e-8, 1), "puzzles": Shape(55_000, 3e-8, 30)}


@dataclass(frozen=True)
class Style:
    """English in `general`, as the whole model has it, or that of `puzzles`, under a category."""

    name: str
    lexicon: Lexicon
    classes: Classes
    targets: dict[str, dict[str, float]]  # the coefficients of each style's target

    @cached_property
    def target(self) -> Floats:
        """How likely each word is, judged from its traits alone."""

        def fitted(name: str) -> Floats:
            scores = sum(c * self.lexicon.traits[trait] for trait, c in self.targets[name].items())
            return softmax(np.asarray(scores)[FIRST:])

        mixed = (1 - GENERAL_SHARE) * fitted(self.name) + GENERAL_SHARE * fitted("general")
        target = np.append(np.zeros(FIRST), rounded(mixed))
        return target / float(target.sum())

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """The words of the trigram. All others are known only by their class."""
        ranked = np.lexsort((-self.target, -self.lexicon.traits["in_everyday"]))
        inside = np.isin(np.arange(len(ranked)), ranked[: SHAPES[self.name].words])
        inside[[END, START, UNKNOWN]] = True, True, False
        return inside

    @cached_property
    def word_traits(self) -> dict[str, Floats]:
        """What decides the chance of an end after each word, and the components' weights.

        Words outside the trigram are all alike here, so that a game can take each class as one.
        """
        size = len(self.target)
        start = 1.0 * (np.arange(size) == START)
        traits = {name: self.lexicon.traits[name] for name in WORD_TRAITS}
        for source in (*self.lexicon.trigrams.values(), self.by_class):
            ends = logit(WordModel([source]).ending_after().clip(1e-3, 1 - 1e-3))
            traits[f"ends_in_{source.name}"] = (ends - ends[UNKNOWN]) * (1 - start)
        fixed = {"constant": np.ones(size), "start": start, "outside": 1.0 - self.inside}
        return fixed | {name: values * self.inside for name, values in traits.items()}

    @cached_property
    def by_class_target(self) -> Floats:
        """The target of the classes, which make up for the words that the trigram lacks."""
        boosted = self.target * np.where(self.inside, 1, SHAPES[self.name].outside)
        return np.asarray(boosted / boosted.sum())

    @cached_property
    def by_class(self) -> Component:
        return self.classes.component(self.by_class_target)

    def small_components(self) -> dict[str, list[Component]]:
        """What goes beside the trigram, by category. Their weights are set afterwards."""
        if self.name == "general":
            return {WHOLE: [self.by_class]}
        everyday, small = self.lexicon.trigrams["everyday"], {}
        for name, phrases in self.lexicon.categories.items():
            own = phrases.ngram(everyday.tokens, CATEGORY_ORDER, KneserNey())
            small[name] = [
                replace(self.by_class, ngram=self.classes.ngram_for(phrases, self.by_class_target)),
                replace(everyday, name="category", ngram=own),
            ]
        return small

    def components(self, settings: Settings) -> dict[str, list[Component]]:
        traits = np.column_stack([self.word_traits[name] for name in settings["ends"]])
        ends = expit(traits @ list(settings["ends"].values()))
        orders = [
            [settings[order][name] for name in merging.TRAITS] for order in ("pairs", "triples")
        ]
        trigram = merging.merged(
            self.lexicon,
            self.target,
            self.inside,
            np.transpose(orders, (0, 2, 1)),
            ends,
            SHAPES[self.name].least_gain,
        )
        scores = traits @ [settings["gates"][name] for name in settings["ends"]]
        scores -= scores.max(axis=1, keepdims=True)
        weights = list(np.exp(np.round(GATE_STEPS * scores) / GATE_STEPS).T.copy())
        return {
            category: [
                replace(c, weight=w) for c, w in zip([trigram, *small], weights, strict=True)
            ]
            for category, small in self.small_components().items()
        }


def build(lexicon: Lexicon, classes: Classes, settings: Settings, provenance: Settings) -> Model:
    by_category: dict[str, list[Component]] = {}
    targets = {name: own["target"] for name, own in settings.items()}
    for name, own in settings.items():
        by_category |= Style(name, lexicon, classes, targets).components(own)
    by_category[WHOLE] = closing_compounds(lexicon, by_category[WHOLE])
    words = WordModel(Catalogue(by_category).changed(ngram=compact))
    letters = letter_model(lexicon.common, LETTER_ORDER, KneserNey())
    return Model.of(lexicon.vocabulary, words, letters, NOVELTY, provenance)


def main() -> None:
    try:
        files = sources.fetch(HERE.parent / "corpora")
    except InputError as error:
        raise SystemExit(str(error)) from None
    settings = tomllib.loads((HERE / "settings.toml").read_text("utf-8"))
    lexicon = Lexicon.of(files)
    model = build(lexicon, Classes.of(lexicon), settings, {"sources": sources.describe(files)})
    path = HERE / "english.npz"
    if path.exists() and Model.read(path).fingerprint == model.fingerprint:
        print(f"{path} is unchanged: its fingerprint is {model.fingerprint}")
    else:
        model.save(path)
        print(f"wrote {path}: {model}")


if __name__ == "__main__":
    main()
