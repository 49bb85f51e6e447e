"""The corpora of NLTK."""

import re
from collections.abc import Iterable
from typing import Any

from lmsolve.errors import InputError
from lmsolve.importing import extra

PREFIX = "nltk:"
_CHATTER = re.compile(r"[\d-]+[a-z]+User\d+")  # an alias in nps_chat


def texts(name: str) -> tuple[list[Any], str | None]:
    """A corpus's largest units of speech or writing, and their kind if that is known."""
    corpora = extra("nltk.corpus", "nltk")
    reader = vars(corpora).get(name)
    if not isinstance(reader, corpora.LazyCorpusLoader | corpora.CorpusReader):
        raise InputError(f"NLTK has no corpus named {name!r}")
    try:
        reader.ensure_loaded()
        units, kind = _units(reader, corpora)
        return list(units), kind
    except LookupError as error:
        missing = re.search(r"nltk\.download\('([\w-]+)'\)", str(error))
        command = f"python -m nltk.downloader {missing[1] if missing else name}"
        raise InputError(f"nltk:{name} needs data that is not installed: run {command}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"nltk:{name} offers neither sentences nor words: {error}") from error


def _units(reader: Any, corpora: Any) -> tuple[Iterable[Any], str | None]:
    if isinstance(reader, corpora.PlaintextCorpusReader):  # its own tokens cut up "don't"
        return map(reader.raw, reader.fileids()), "text"
    for units, kind in ("sents", "phrases"), ("turns", "text"), ("strings", "text"):
        if hasattr(reader, units):
            return getattr(reader, units)(), kind
    if hasattr(reader, "xml_posts"):
        posts = (post for post in reader.xml_posts() if post.get("class") != "System")
        return (_CHATTER.sub(" ", post.text) for post in posts), "text"
    if isinstance(reader, corpora.XMLCorpusReader):  # plays
        speeches = (each for play in reader.fileids() for each in reader.xml(play).iter("SPEECH"))
        return (" ".join(line.text or "" for line in s.iter("LINE")) for s in speeches), "text"
    return reader.words(), None
