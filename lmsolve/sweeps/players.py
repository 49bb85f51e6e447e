"""From a player's settings to its model and its guesser."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import cloudpickle

from lmsolve import corpus, text
from lmsolve.board import Guesser
from lmsolve.corpus import Corpus
from lmsolve.corpus.records import Entries, collect
from lmsolve.errors import InputError
from lmsolve.games import TOSS_UP_CONFIDENCE
from lmsolve.guessers import registry
from lmsolve.lm.model import Model, load
from lmsolve.sweeps.plan import Player, Recipe, Sweep, check_names
from lmsolve.sweeps.splits import Split, digest
from lmsolve.training import train

ENGLISH = "english"
_HANDED = ("model", "words", "alphabet", "seed", "training")


@dataclass(frozen=True)
class Knowledge:
    """A model, what this sweep trained it on, and how each secret stands to them."""

    recipe: Recipe
    model: Model
    training: Corpus | None
    in_training: list[bool] | None
    unlisted: list[bool]


def check(player: Player, sweep: Sweep) -> None:
    """Refuse what can be refused before a model is trained or a game is played."""
    with _blaming(player):
        parameters = inspect.signature(registry.find(player.use)).parameters.values()
    if not any(p.kind is p.VAR_KEYWORD for p in parameters):
        known = [*(p.name for p in parameters), "model", "use", "version"]
        check_names(player.arguments, dict.fromkeys(known), "key", f"guessers.{player.guesser}.")
    for p in parameters:
        needed = p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        if needed and p.name not in (*player.arguments, *_HANDED):
            raise InputError(f"guessers.{player.guesser} needs a value for {p.name}")
    recipe, options = player.recipe, _training_options(player.recipe)
    if recipe.base and recipe.base != ENGLISH and not sweep.path(recipe.base).is_file():
        raise InputError(f'model.base is "{ENGLISH}" or a model file, and {recipe.base} is neither')
    if not sweep.secrets.train and sweep.secrets.split == "none":
        idle = [*options.keys() - {"novelty"}, *["size"] * (recipe.size not in (0, "all"))]
        if idle:
            raise InputError(
                f"model.{min(idle)} needs secrets.split or secrets.train to learn from"
            )


def learn(recipe: Recipe, sweep: Sweep, split: Split) -> Knowledge:
    """Train on the training data, on top of the base if there is one. With no data, the base."""
    training = _training(recipe, sweep, split)
    secrets = [puzzle.text for puzzle in split.test]
    if training:
        base = _base(recipe, sweep) if recipe.base else None
        model = train(training, base=base, **_training_options(recipe))
        spelled = [" ".join(text.words(secret)) for secret in secrets]
        seen = set(spelled).intersection(_records(training))
        in_training = [secret in seen for secret in spelled]
    else:
        base = _base(recipe, sweep)
        model = base if recipe.novelty is None else base.replace(novelty=recipe.novelty)
        in_training = None
    return Knowledge(recipe, model, training, in_training, [not x for x in model.listed(secrets)])


def is_seeded(player: Player) -> bool:
    return "seed" in registry.parameters(player.use) and "seed" not in player.arguments


def make(player: Player, knowledge: Knowledge, seeds: range) -> dict[int, Guesser]:
    """The guesser for each seed: the same one, unless it takes a seed."""
    options, takes = dict(player.arguments), registry.parameters(player.use)
    if "confidence" in takes and player.rules.game == "tossup":  # without one it never answers
        options.setdefault("confidence", TOSS_UP_CONFIDENCE)
    if "training" in takes:
        options.setdefault(
            "training", [*_records(knowledge.training)] if knowledge.training else []
        )
    with _blaming(player):
        if not is_seeded(player):
            return dict.fromkeys(seeds, registry.make(player.use, knowledge.model, **options))
        return {s: registry.make(player.use, knowledge.model, seed=s, **options) for s in seeds}


def code(player: Player) -> bytes:
    """The source of the module that holds a guesser; in a notebook, the guesser's own code."""
    maker = registry.find(player.use)
    file = getattr(inspect.getmodule(maker), "__file__", None)
    return Path(file).read_bytes() if file and Path(file).is_file() else cloudpickle.dumps(maker)


@contextmanager
def _blaming(player: Player) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # anyone's code runs here
        raise InputError(f"cannot make {player.name}: {type(error).__name__}: {error}") from error


def _base(recipe: Recipe, sweep: Sweep) -> Model:
    return load(sweep.path(recipe.base) if recipe.base and recipe.base != ENGLISH else None)


def _training_options(recipe: Recipe) -> dict[str, Any]:
    options = asdict(recipe).items()
    return {k: v for k, v in options if v is not None and k not in ("base", "size")}


def _training(recipe: Recipe, sweep: Sweep, split: Split) -> Corpus | None:
    named = sweep.secrets.train
    if recipe.size == 0 or not (named or split.training):
        return None
    if named:
        source = named if named.startswith("nltk:") else sweep.path(named)
        whole = corpus.read(source, kind=recipe.kind, encoding=sweep.secrets.encoding)
    else:
        texts = [puzzle.text for puzzle in split.training]
        whole = corpus.read(texts, kind=recipe.kind)
        if any(categories := [puzzle.category or "" for puzzle in split.training]):
            whole = _like(whole, texts, [], categories)
    if recipe.size == "all" or recipe.size >= len(whole.weights):
        return whole
    # By hash, so that each size holds the smaller ones.
    texts, names = list(_records(whole)), [*whole.categories, ""]
    kept = sorted(range(len(texts)), key=lambda i: digest(texts[i], sweep.seed))[: recipe.size]
    categories = [names[i] for i in whole.category[kept]]
    return _like(whole, [texts[i] for i in kept], whole.weights[kept].tolist(), categories)


def _like(whole: Corpus, texts: list[str], weights: list[float], categories: list[str]) -> Corpus:
    entries = Entries(whole.sources[0], whole.kind, texts, weights, categories)
    return collect([entries], fold_accents=False, progress=False)


def _records(training: Corpus) -> Iterator[str]:
    words, tokens = [*training.words, text.NUMBER], training.tokens.tolist()
    for start, end in pairwise(training.offsets.tolist()):
        yield " ".join([words[token] for token in tokens[start:end]])
