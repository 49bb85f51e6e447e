"""A sweep file, or a mapping like one: read, checked, and multiplied out into players."""

import hashlib
import itertools
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lmsolve import languages
from lmsolve.corpus import is_named
from lmsolve.display import shorten
from lmsolve.errors import InputError
from lmsolve.files import StrPath, read_text
from lmsolve.guessers.registry import is_guesser
from lmsolve.sweeps.plan import chat, corpora
from lmsolve.sweeps.plan.makers import prior_of
from lmsolve.sweeps.plan.names import check_names, is_plain, label, package
from lmsolve.sweeps.plan.settings import Entry, Recipe, Rules, Secrets, Top, checked

Settings = Mapping[str, Any]

MAX_PLAYERS = 1000


@dataclass(frozen=True)
class Player:
    """A guesser with one value for every setting: a row of the results."""

    guesser: str
    use: Any
    version: str
    repeats: int | None
    arguments: dict[str, Any]
    recipe: Recipe
    rules: Rules
    settings: dict[str, Any]  # the labels of those that were swept

    @property
    def name(self) -> str:
        return " ".join([self.guesser, *(f"{key}={value}" for key, value in self.settings.items())])


@dataclass(frozen=True)
class Sweep:
    """A checked sweep. Paths in it count from `folder`."""

    name: str
    title: str
    folder: Path
    seed: int
    repeats: int
    baseline: str
    secrets: Secrets
    players: list[Player]
    judge: Recipe | None
    labels: dict[str, Any]  # all that was given, as the results store it

    def source(self, given: Any) -> Any:
        """What `corpus` should read: a file's name becomes its path."""
        is_file = isinstance(given, str) and not is_named(given)
        return self.folder / os.path.expanduser(given) if is_file else given

    def reference(self, player: Player) -> str | None:
        """The name of the player that `player` is compared with, under the same rules.

        It is the baseline's player with most settings in common. The baseline's own variants face
        the first of them.
        """
        rivals = [p for p in self.players if p.guesser == self.baseline and p.rules == player.rules]
        if player.guesser == self.baseline:
            return None if rivals[0] is player else rivals[0].name
        ours = player.settings.items()
        return max(rivals, key=lambda rival: sum(s in ours for s in rival.settings.items())).name


def read_sweep(
    source: StrPath | Settings,
    changes: Settings | None = None,
    guessers: Iterable[str] | None = None,
) -> Sweep:
    """A sweep from a TOML file or a mapping like one, with the overrides of `evaluate`."""
    if isinstance(source, Mapping):
        table, path = _in_full(source), None
    elif isinstance(source, str | os.PathLike):
        table, path = _in_full(_parse(read_text(source, limit=2**20), str(source))), Path(source)
    else:
        raise InputError(f"a sweep is the path of a file or a dict, not {source!r:.40}")
    if guessers:
        defined = checked(Top, table, "").guessers
        chosen = {name: defined.get(name, {}) for name in guessers}
        table = {**table, "guessers": chosen, "baseline": next(iter(chosen))}
    for key, value in (changes or {}).items():
        table = _in_full(_changed(table, key.split("."), value))
    top = checked(Top, table, "")
    if not top.guessers:
        raise InputError("no guessers: add a table such as [guessers.entropy], or --guesser")
    top = top.model_copy(update={"rules": chat.default_rules(top.guessers) | top.rules})
    baseline = top.baseline or next(iter(top.guessers))
    check_names([baseline], top.guessers, "baseline")
    secrets = _secrets(top)
    shared, inline = {"train": top.secrets.get("train")} | top.model, path is None
    each = (player for name in top.guessers for player in _players(name, top, shared, inline))
    players = list(itertools.islice(each, MAX_PLAYERS + 1))
    if len(players) > MAX_PLAYERS:
        raise InputError(f"a sweep has at most {MAX_PLAYERS} combinations of settings")
    if twice := [name for name, n in Counter(p.name for p in players).items() if n > 1]:
        raise InputError(f"a list of settings holds the same value twice, in {twice[0]}")
    labels = label(table)
    if path or isinstance(secrets.file, str):
        name = title = re.sub(r"\..*", "", Path(path or str(secrets.file)).name).replace(":", "-")
    else:  # so that one notebook's sweeps do not share a folder
        digest = hashlib.sha256(ascii([labels, label(secrets.file[:100])]).encode()).hexdigest()
        name, title = f"sweep-{digest[:8]}", "sweep"
    return Sweep(
        name=name or "sweep",
        title=top.title or title or "sweep",
        folder=path.parent if path else Path(),
        seed=top.seed,
        repeats=top.repeats,
        baseline=baseline,
        secrets=secrets,
        players=players,
        judge=_judge(top.judge, shared, inline),
        labels=labels,
    )


def read_change(text: str) -> tuple[str, Any]:
    """`key=value` as typed in a shell, where text needs no quotes."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"a setting is written KEY=VALUE, as in rules.lives=3, not {text!r}")
    try:
        return key, _parse(f"value = {value}", key)["value"]
    except InputError:
        return key, value


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}") from error


def _changed(table: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    table = table if isinstance(table, Mapping) else {}
    return {**table, path[0]: _changed(table.get(path[0]), path[1:], value)}


def _in_full(sweep: Settings) -> dict[str, Any]:
    """The sweep with a table wherever its chief value stood for one."""
    table = dict(sweep)
    if "secrets" in table:
        table["secrets"] = _table(table["secrets"], "file")
        if "file" in table["secrets"]:
            table["secrets"]["file"] = corpora.listed(table["secrets"]["file"])
    if "model" in table:
        table["model"] = _model_table(table["model"])
    if isinstance(guessers := table.get("guessers"), list | tuple):
        guessers = {str(label(guesser)): guesser for guesser in guessers}
        if len(guessers) < len(table["guessers"]):
            raise InputError("two guessers have the same name: give them as {name: guesser}")
    if isinstance(guessers, Mapping):
        table["guessers"] = {name: _table(value, "use") for name, value in guessers.items()}
        for entry in table["guessers"].values():
            if "model" in entry:
                entry["model"] = _model_table(entry["model"])
    return table


def _table(value: Any, chief: str) -> dict[str, Any]:
    items = value.items() if isinstance(value, Mapping) else [(chief, value)]
    return {key: os.fspath(item) if isinstance(item, os.PathLike) else item for key, item in items}


def _model_table(value: Any) -> dict[str, Any]:
    """A name is a base, which training data adapts. An object is played as it is."""
    first = value[0] if isinstance(value, list) and value else value
    return _table(value, "base" if isinstance(first, str | os.PathLike) else "prior")


def _secrets(top: Top) -> Secrets:
    """Their language is by default that of the model, whose letters they must be split in."""
    table = {key: value for key, value in top.secrets.items() if key != "train"}
    for name in (top.model.get("language"), top.model.get("base")):
        name = name[0] if isinstance(name, list) and len(name) == 1 else name
        if isinstance(name, str) and name != "english" and languages.find(name):
            table.setdefault("language", name)
    if isinstance(table.get("file"), list):
        corpora.refuse_files(table["file"], "the list of secrets", "give one name, with no list")
    return checked(Secrets, table, "secrets.")


def _players(name: str, top: Top, shared: Settings, inline: bool) -> Iterator[Player]:
    own = chat.prepared(name, {"use": name, **top.guessers[name]}, _secrets(top).language)
    if _own_model(own["use"]):  # rows for settings that it ignores would show them as useless
        if own.get("model"):
            raise InputError(f"guessers.{name} brings its model: give its class to set another")
        shared = {}
    model = {**shared, **own.pop("model", {})}
    model["train"] = corpora.of_train(model.get("train"), inline)
    for (entry, recipe, rules), settings in _combinations(
        guesser=own, model=model, rules=top.rules
    ):
        guesser = checked(Entry, entry, f"guessers.{name}.")
        yield Player(
            guesser=name,
            use=guesser.use,
            version=str(guesser.version),
            repeats=guesser.repeats,
            arguments=dict(guesser.model_extra or {}),
            recipe=_recipe(recipe | _own_model(guesser.use), "model."),
            rules=checked(Rules, rules, "rules."),
            settings=settings,
        )


def _combinations(**tables: Settings) -> Iterator[tuple[list[dict[str, Any]], dict[str, Any]]]:
    """The tables with one value from each list, and the labels of the values that vary."""
    tables = {t: {k: _native(v) for k, v in tables[t].items()} for t in tables}
    lists = {(t, k): v for t in tables for k, v in tables[t].items() if isinstance(v, list)}
    for (_, key), values in lists.items():
        if not values:
            raise InputError(f"the list of values for {key} is empty")
    labels = {place: _labels(place[1], values) for place, values in lists.items() if values[1:]}
    uses = Counter(key for _, key in labels)
    for picks in itertools.product(*(range(len(values)) for values in lists.values())):
        chosen, settings = {name: dict(table) for name, table in tables.items()}, {}
        for ((name, key), values), i in zip(lists.items(), picks, strict=True):
            chosen[name][key] = values[i]
            if (name, key) in labels:
                settings[key if uses[key] == 1 else f"{name}.{key}"] = labels[name, key][i]
        yield list(chosen.values()), settings


def _native(value: Any) -> Any:
    """NumPy's numbers as Python's, so that they are checked, labelled and keyed by their values."""
    if isinstance(value, list):
        return list(map(_native, value))
    return value.item() if isinstance(value, np.generic) else value


def _labels(key: str, values: list[Any]) -> list[Any]:
    """Objects and long lists that would share a label are numbered."""
    if key == "train":
        values = [corpora.name_of(value) for value in values]
    labels = [label(value) for value in values]
    if key in ("prompt", "system"):  # too long for a player's name
        labels = [shorten(" ".join(x.split()), 30) if isinstance(x, str) else x for x in labels]
    return [
        each if labels.count(each) == 1 or (is_plain(value) and each == value) else f"{each}#{i}"
        for i, (each, value) in enumerate(zip(labels, values, strict=True), 1)
    ]


def _own_model(guesser: Any) -> dict[str, Any]:
    """A guesser that comes ready made brings its own prior, if it shows one."""
    prior = prior_of(guesser) if is_guesser(guesser) else None
    return {} if prior is None else {"prior": prior, "rule": None, "rescore": None}


def _recipe(table: Settings, prefix: str) -> Recipe:
    """`false` stands for none, which TOML cannot say."""
    none = [key for key in ("base", "prior", "rule", "rescore") if table.get(key) is False]
    return checked(Recipe, _table({**table, **dict.fromkeys(none)}, ""), prefix)


def _judge(judge: Any, shared: Settings, inline: bool) -> Recipe | None:
    """A table is a model of its own, trained on the sweep's data. A name is taken as it is."""
    if judge is None or judge is False:
        return None
    if isinstance(judge, Mapping):
        table = {"train": shared["train"], **judge}
    elif isinstance(judge, str) and judge == "model":
        table = dict(shared)
    elif package(judge):
        table = {"train": shared["train"], "prior": judge}
    else:
        table = _model_table(judge) | {"size": 0}
    table["train"] = corpora.of_train(table.get("train"), inline)
    ((recipe,), swept) = next(_combinations(judge=table))
    if swept:
        raise InputError(f"a judge is one model: give a [judge] table one {next(iter(swept))}")
    return _recipe(recipe, "judge.")
