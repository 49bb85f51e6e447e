"""What a sweep is given as `train`: the names of corpora, or corpora in memory."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from lmsolve.corpus import Corpus, is_named
from lmsolve.corpus.sources import names_files
from lmsolve.errors import InputError


class Texts(tuple[Any, ...]):
    """A corpus that was given as its texts or records, and so is no list of values to sweep."""


def of_train(train: Any, inline: bool) -> Any:
    """`train` as a list of corpora, each a tuple of the sources that are read together.

    A string is always a name, since a mistyped one cannot be told from a text. In an `inline`
    sweep a list of texts is the likely mistake, which is told before they are multiplied out.
    """

    def sources(given: Any) -> tuple[Any, ...]:
        if isinstance(given, str | os.PathLike):
            return (os.fspath(given),)
        if texts := _texts(given):
            refuse_files(texts, 'train: "texts"', "give the names without it")
            return (texts,)
        if isinstance(given, Mapping | Corpus):
            return (given,)
        if not (isinstance(given, Collection) and len(given)):
            raise InputError(f"train names a corpus or a list of them, not {given!r:.40}")
        for name in given if inline else ():
            if isinstance(name, str) and not _exists(name):
                hint = 'to train on texts, give {"texts": [...]}'
                raise InputError(f"train: no file or corpus is named {name!r:.60}; {hint}")
        return tuple(source for part in given for source in sources(part))

    if train is None:
        return None
    joined = sources(train)  # which checks the names
    return list(map(sources, train)) if isinstance(train, list) and not _texts(train) else joined


def refuse_files(texts: Sequence[Any], where: str, advice: str) -> None:
    """The names of files, where texts belong, would be learnt or played as if they were words."""
    words = all(isinstance(text, str) and text.isalnum() for text in texts[:100])
    if not words and names_files(texts):
        raise InputError(f"{where} holds names of files, such as {str(texts[0])!r:.60}: {advice}")


def _exists(name: str) -> bool:
    return is_named(name) or name == "-" or os.path.exists(os.path.expanduser(name))


def _texts(given: Any) -> Texts | None:
    """Those of `{"texts": [...]}`, of a data frame, or of a list of records."""
    if isinstance(given, Mapping):
        texts = given.get("texts") if len(given) == 1 else None
        many = isinstance(texts, Collection) and not isinstance(texts, str | Mapping)
        return Texts(listed(texts)) if many else None
    if hasattr(given, "columns"):
        return Texts(listed(given))
    records = given if isinstance(given, list | tuple) else ()
    return (
        Texts(records) if all(isinstance(r, Mapping) and "phrase" in r for r in records) else None
    )


def name_of(sources: tuple[Any, ...]) -> Any:
    """The names of the files, or else what stands for a corpus in memory."""
    if all(isinstance(source, str) for source in sources):
        return "+".join(sources)
    return SimpleNamespace(name="texts")


def listed(given: Any) -> Any:
    if hasattr(given, "columns"):  # a data frame, which would list its headings
        return given.to_dict("records")
    return list(given) if isinstance(given, Iterable) and type(given) is not str else given
