"""From a player's recipe to its model, and to what the model makes of the secrets."""

import os
from dataclasses import dataclass
from typing import Any

from lmsolve import corpus, loading
from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.lm.model import Model
from lmsolve.sweeps.makers import beneath
from lmsolve.sweeps.plan import Sweep
from lmsolve.sweeps.played import Secret
from lmsolve.sweeps.settings import Recipe
from lmsolve.sweeps.splits import Split, digest
from lmsolve.training import train

READING = tuple(corpus.Reading.__annotations__)
LEARNING = ("letter_order", "word_order", "smoothing", "k", "novelty", "derive", "weight")


@dataclass(frozen=True)
class Knowledge:
    """A model, and what this sweep trained it on."""

    model: Model
    training: Corpus | None = None

    def facts(self, secrets: list[Secret]) -> dict[str, Any]:
        """All that the results need of it, so that a rerun can do without the model."""
        model, training, texts = self.model, self.training, [secret.text for secret in secrets]
        in_training = None
        if training:
            spelled = [" ".join(words) for words in model.split(texts)]
            seen = set(spelled).intersection(training.texts())
            in_training = [secret in seen for secret in spelled]
        return {
            "model": model.fingerprint,
            "alphabet": model.alphabet,
            "training": len(training.weights) if training else 0,
            "sources": {s.name: s.sha256 for s in training.sources} if training else {},
            "in_training": in_training,
            "unlisted": [not listed for listed in model.listed(texts)],
        }


def check(recipe: Recipe, sweep: Sweep, prefix: str) -> None:
    """Refuse what can be refused before a model is trained."""
    if recipe.train and sweep.secrets.split != "none":
        raise InputError("give secrets.train or secrets.split, not both")
    if not isinstance(recipe.base, str | Model | None):
        raise InputError(f"{prefix}base is a model or its name; any other prior is {prefix}prior")
    if not (recipe.rescore is None or isinstance(recipe.rescore, str) or callable(recipe.rescore)):
        raise InputError(f"{prefix}rescore is a scorer or its name, not {recipe.rescore!r:.40}")
    if isinstance(name := base(recipe, sweep), str):
        loading.model_file(name, sweep.folder)
    if not recipe.train and sweep.secrets.split == "none":
        idle = recipe.given(*READING, *LEARNING).keys() - {"novelty", "language"}
        if idle := idle | ({"size"} if recipe.size not in (0, "all") else set()):
            raise InputError(
                f"{prefix}{min(idle)} needs secrets.split or secrets.train to learn from"
            )


def ready_model(recipe: Recipe) -> Model | None:
    """The model in a prior that was given as an object, which nothing trains."""
    prior = None if recipe.prior is None else beneath(recipe.prior)
    return prior if isinstance(prior, Model) else None


def trains(recipe: Recipe, sweep: Sweep) -> bool:
    has_data = bool(recipe.train) or sweep.secrets.split != "none"
    return has_data and recipe.size != 0 and ready_model(recipe) is None


def base(recipe: Recipe, sweep: Sweep) -> Model | str | None:
    """What training starts from or, with no training, is played: by default the language's own."""
    given = ready_model(recipe) or recipe.base
    if given is None and not trains(recipe, sweep):
        given = recipe.language or sweep.secrets.language
    return os.path.expanduser(given) if isinstance(given, str) else given


def is_english(recipe: Recipe, sweep: Sweep) -> bool:
    """Is it the shipped model, but perhaps for its novelty?"""
    given = base(recipe, sweep)
    if trains(recipe, sweep) or isinstance(given, Model):
        return False
    return loading.model_file(given, sweep.folder) == loading.model_file()


def learn(recipe: Recipe, sweep: Sweep, split: Split, progress: bool = False) -> Knowledge:
    """Train on the training data, on top of the base if there is one. With no data, the base."""
    model, learns = base(recipe, sweep), trains(recipe, sweep)
    if isinstance(model, str) or (model is None and not learns):
        model = loading.load(model, sweep.folder)
    if model is None or learns:
        training = _training(recipe, sweep, split, model)
        options = recipe.given(*LEARNING)
        return Knowledge(train(training, base=model, progress=progress, **options), training)
    if recipe.novelty is None or ready_model(recipe):
        return Knowledge(model)
    return Knowledge(model.replace(novelty=recipe.novelty))


def _training(recipe: Recipe, sweep: Sweep, split: Split, base: Model | None) -> Corpus:
    language = recipe.language or sweep.secrets.language or (base and base.language)
    reading: Any = {"language": language} if language else {}
    if recipe.train:
        reading |= {"encoding": sweep.secrets.encoding} | recipe.given(*READING)
        try:
            whole = corpus.read(*map(sweep.source, recipe.train), **reading)
        except InputError as error:
            if "column" not in str(error):
                raise
            hint = "for training data, set model.column or model.weight_column"
            raise InputError(f"{error} ({hint})") from error
    else:
        records = [
            {"phrase": secret.text, "category": secret.category} for secret in split.training
        ]
        whole = corpus.read(records, **reading | recipe.given("kind", "letters", "fold_accents"))
    if recipe.size == "all" or recipe.size >= len(whole.weights):
        return whole
    # By hash, so that each size holds the smaller ones.
    digests = [digest(record, sweep.seed) for record in whole.texts()]
    return whole.subset(sorted(range(len(digests)), key=digests.__getitem__)[: recipe.size])
