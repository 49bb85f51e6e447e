"""A sweep's models: each is known by its inputs, and is made only when something needs it."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve import corpus, loading
from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.fragments.fragment import Fragment
from lmsolve.lm.model import Model
from lmsolve.sweeps.plan.makers import PriorMaker, beneath
from lmsolve.sweeps.plan.settings import Recipe, words_in
from lmsolve.sweeps.plan.splits import Split, digest
from lmsolve.sweeps.plan.sweep import Sweep
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.database import Store
from lmsolve.training import train

Learnt = tuple[Model, Corpus | None]  # with what this sweep trained it on

READING = tuple(corpus.Reading.__annotations__)
LEARNING = ("letter_order", "word_order", "smoothing", "k", "novelty", "derive", "weight")

log = logging.getLogger("lmsolve")


def kept_model(folder: Path, fingerprint: str) -> Path:
    """Where a folder of results keeps a model, for replays."""
    return folder / "models" / f"{re.sub('[^0-9a-f]', '', fingerprint)[:16]}.npz"


class Models:
    def __init__(self, sweep: Sweep, split: Split, folder: Path, store: Store, progress: bool):
        self._sweep, self._split, self._folder = sweep, split, folder
        self._store, self._progress = store, progress
        self._training_key, self._test_key = keys.key(split.training), keys.key(split.test)
        self._digests: dict[object, object] = {}  # so that each input is read once
        self._facts: dict[str, dict[str, Any]] = {}
        self._held: dict[str, tuple[str, Learnt]] = {}  # a player's model, and the judge's

    def key(self, recipe: Recipe) -> str:
        sweep, (base, trains) = self._sweep, _start(recipe, self._sweep)
        causes: list[object] = [recipe.given(*READING, *LEARNING)]
        if isinstance(base, Model):
            causes.append(base is beneath(recipe.prior))  # as a prior it keeps its own novelty
        if trains:
            causes += map(self._corpus, recipe.train) if recipe.train else [self._training_key]
            causes += [recipe.size, sweep.seed, sweep.secrets.encoding, sweep.secrets.language]
        return keys.key(keys.IMPORTED_CODE, (base or not trains) and self._base(base), *causes)

    def facts(self, recipe: Recipe) -> dict[str, Any]:
        """All that the results need of a model. A copy is kept, unless it is the shipped one."""
        key = keys.key(self.key(recipe), self._test_key)
        if key not in self._facts:
            if (facts := self._store.fact(key, "model")) is None:
                facts = _facts(*self._learnt(recipe), [secret.text for secret in self._split.test])
                self._store.set_fact(key, "model", facts)
            base, trains = _start(recipe, self._sweep)
            path = kept_model(self._folder, facts["model"])
            if not path.exists() and (trains or self._base(base) != self._base(None)):
                path.parent.mkdir(exist_ok=True)
                self._learnt(recipe)[0].save(path)
            self._facts[key] = facts
        return self._facts[key]

    def filled(self, prior: PriorMaker, recipe: Recipe, role: str, texts: bool) -> PriorMaker:
        """With its model and, if `texts` are wanted, those that the model was trained on."""
        model, training = self._learnt(recipe, role)
        return replace(prior, model=model, training=training.texts() if texts and training else [])

    def _learnt(self, recipe: Recipe, role: str = "player") -> Learnt:
        key = self.key(recipe)
        if key not in dict(self._held.values()):
            self._held.pop(role, None)
            self._held[role] = key, _learn(recipe, self._sweep, self._split, self._progress)
        return dict(self._held.values())[key]

    def _base(self, name: Model | str | None) -> object:
        if isinstance(name, Model):
            return name.fingerprint
        path = loading.model_file(name, self._sweep.folder)
        if path not in self._digests:  # a language's file is missing if its cache is read-only
            self._digests[path] = keys.file_digest(path) if path.exists() else keys.once()
        return self._digests[path]

    def _corpus(self, source: Any) -> object:
        if isinstance(source, Corpus):
            return source.digest, repr(source.language)
        place = source if isinstance(source, str) else id(source)
        if place not in self._digests:
            self._digests[place] = self._contents(source)
        return self._digests[place]

    def _contents(self, source: Any) -> object:
        if corpus.is_named(source):
            return corpus.read(source).digest
        if isinstance(source, str):  # a name's ending says how the file is read
            paths = corpus.paths(self._sweep.source(source))
            return [(Path(path).suffixes, keys.file_digest(path)) for path in paths]
        listed = dict(source) if isinstance(source, Mapping) else list(source)
        return keys.of_settings(listed, vouched=True)


def check(recipe: Recipe, sweep: Sweep, prefix: str) -> None:
    """Refuse what can be refused before a model is trained."""
    if recipe.train and sweep.secrets.split != "none":
        raise InputError("give secrets.train or secrets.split, not both")
    if not isinstance(recipe.base, str | Model | None):
        raise InputError(f"{prefix}base is a model or its name; any other prior is {prefix}prior")
    if not (recipe.rescore is None or isinstance(recipe.rescore, str) or callable(recipe.rescore)):
        raise InputError(f"{prefix}rescore is a scorer or its name, not {recipe.rescore!r:.40}")
    if recipe.rule is not None:
        Fragment(recipe.rule)
    if isinstance(name := _start(recipe, sweep)[0], str):
        loading.model_file(name, sweep.folder)
    if not recipe.train and sweep.secrets.split == "none":
        idle = recipe.given(*READING, *LEARNING).keys() - {"novelty", "language"}
        if idle := idle | ({"size"} if recipe.size not in (0, "all") else set()):
            raise InputError(
                f"{prefix}{min(idle)} needs secrets.split or secrets.train to learn from"
            )


def _start(recipe: Recipe, sweep: Sweep) -> tuple[Model | str | None, bool]:
    """The model or name to start from, and whether there is training. A given prior gets none."""
    if isinstance(given := beneath(recipe.prior), Model):
        return given, False
    trains = recipe.size != 0 and (bool(recipe.train) or sweep.secrets.split != "none")
    base = recipe.base or (None if trains else recipe.language or sweep.secrets.language)
    return os.path.expanduser(base) if isinstance(base, str) else base, trains


def _learn(recipe: Recipe, sweep: Sweep, split: Split, progress: bool) -> Learnt:
    """Train on the training data, on top of the base if there is one. With no data, the base."""
    base, trains = _start(recipe, sweep)
    if isinstance(base, str) or (base is None and not trains):
        base = loading.load(base, sweep.folder)
    if trains or base is None:
        training = _training(recipe, sweep, split, base)
        return train(training, base=base, progress=progress, **recipe.given(*LEARNING)), training
    if recipe.novelty is None or base is beneath(recipe.prior):
        return base, None
    return base.replace(novelty=recipe.novelty), None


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
    return whole if recipe.size == "all" else _sample(whole, recipe.size, sweep.seed)


def _sample(whole: Corpus, size: int | str, seed: int) -> Corpus:
    """So many records or words, taken by hash so that each size holds the smaller ones."""
    if isinstance(size, int):
        wanted, unit, counts = size, "records", np.ones(len(whole.weights))
    else:
        wanted, unit, counts = words_in(size), "words", _word_counts(whole)
    if wanted >= (held := round(counts.sum())):
        if wanted > held:
            log.warning(f"size asks for {wanted:,} {unit}, but the training data has only {held:,}")
        return whole
    digests = [digest(record, seed) for record in whole.texts()]
    order = np.array(sorted(range(len(digests)), key=digests.__getitem__))
    return whole.subset(order[: np.searchsorted(counts[order].cumsum(), wanted) + 1])


def _word_counts(training: Corpus) -> NDArray[np.float64]:
    """Of each record. In running text, a sentence's weight is the number of its copies."""
    lengths = np.diff(training.offsets).astype(float)
    return lengths * training.weights if training.kind == "text" else lengths


def _overlap(model: Model, training: Corpus | None, secrets: list[str]) -> list[bool] | None:
    """Is each secret a training record, but for punctuation and the accents that games fold?

    The English model's own phrases count too. With no records that are known, the answer is None.
    """
    fold, records = model.language.fold, training.texts() if training else []
    if training and (words := {w: fold(w) for w in training.words if not w.isascii()}):
        records = [" ".join(words.get(word, word) for word in each.split()) for each in records]
    records += map(" ".join, model.split(loading.bundled_phrases(model)))
    if not records:
        return None
    # A secret is in lower case already, so a plain word needs no tokenising.
    spelled = [
        secret if secret.isascii() and secret.isalpha() else fold(" ".join(*model.split(secret)))
        for secret in secrets
    ]
    seen = set(spelled).intersection(records)
    return [secret in seen for secret in spelled]


def _facts(model: Model, training: Corpus | None, secrets: list[str]) -> dict[str, Any]:
    return {
        "model": model.fingerprint,
        "alphabet": model.alphabet,
        "training": len(training.weights) if training else 0,
        "training_words": round(_word_counts(training).sum()) if training else 0,
        "sources": {s.name: s.sha256 for s in training.sources} if training else {},
        "in_training": _overlap(model, training, secrets),
        "unlisted": [not listed for listed in model.listed(secrets)],
    }
