"""A sweep's models: each is known by its inputs, and is made only when something needs it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lmsolve import corpus, loading
from lmsolve.corpus import Corpus
from lmsolve.lm.model import Model
from lmsolve.sweeps import keys, recipes
from lmsolve.sweeps.makers import PriorMaker
from lmsolve.sweeps.plan import Sweep
from lmsolve.sweeps.recipes import Knowledge
from lmsolve.sweeps.settings import Recipe
from lmsolve.sweeps.splits import Split
from lmsolve.sweeps.store import Store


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
        self._held: dict[str, tuple[str, Knowledge]] = {}  # a player's model, and the judge's

    def key(self, recipe: Recipe) -> str:
        sweep, base = self._sweep, recipes.base(recipe, self._sweep)
        if not recipes.trains(recipe, sweep):
            novelty = None if recipes.ready_model(recipe) else recipe.novelty
            return keys.key(keys.IMPORTED_CODE, self._base(base), novelty)
        return keys.key(
            keys.IMPORTED_CODE,
            base and self._base(base),
            list(map(self._corpus, recipe.train)) if recipe.train else self._training_key,
            recipe.given(*recipes.READING, *recipes.LEARNING),
            (recipe.size, sweep.seed, sweep.secrets.encoding, sweep.secrets.language),
        )

    def facts(self, recipe: Recipe) -> dict[str, Any]:
        """`Knowledge.facts`. The model is kept beside the results, unless it is the shipped one."""
        key = keys.key(self.key(recipe), self._test_key)
        if key not in self._facts:
            if (facts := self._store.fact(key, "model")) is None:
                facts = self._knowledge(recipe, "player").facts(self._split.test)
                self._store.set_fact(key, "model", facts)
            path = kept_model(self._folder, facts["model"])
            if not (path.exists() or recipes.is_english(recipe, self._sweep)):
                path.parent.mkdir(exist_ok=True)
                self._knowledge(recipe, "player").model.save(path)
            self._facts[key] = facts
        return self._facts[key]

    def filled(self, prior: PriorMaker, recipe: Recipe, role: str, texts: bool) -> PriorMaker:
        """With its model and, if `texts` are wanted, those that the model was trained on."""
        knowledge = self._knowledge(recipe, role)
        training = knowledge.training.texts() if texts and knowledge.training else []
        return replace(prior, model=knowledge.model, training=training)

    def _knowledge(self, recipe: Recipe, role: str) -> Knowledge:
        key = self.key(recipe)
        if key not in dict(self._held.values()):
            self._held.pop(role, None)
            self._held[role] = key, recipes.learn(recipe, self._sweep, self._split, self._progress)
        return dict(self._held.values())[key]

    def _base(self, name: Model | str | None) -> object:
        if isinstance(name, Model):
            return name.fingerprint
        path = loading.model_file(name, self._sweep.folder)
        if ("model", path) not in self._digests:
            self._digests["model", path] = keys.file_digest(path) if path.exists() else keys.once()
        return self._digests["model", path]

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
