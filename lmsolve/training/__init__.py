"""From a corpus to a model."""

from dataclasses import asdict
from typing import Any, Unpack

from tqdm import tqdm

from lmsolve.corpus import Corpus, CorpusSource, Reading, frequencies, read
from lmsolve.errors import InputError, check_probability
from lmsolve.languages import NO_LANGUAGE
from lmsolve.lm.components import WHOLE
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import MAX_ORDER
from lmsolve.lm.smoothing import Smoother, smoother_named
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import Codec
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import MAX_WORD_ORDER, WordModel
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases

LETTER_ORDER = 8
BASE_NOVELTY_WORDS = 1000  # held-out words that a base model's novelty counts for
_STEPS = 4  # the vocabulary, derived words, word n-grams and letter n-grams
_BAR = "{desc}: {n}/{total} |{bar}| {elapsed}"  # the steps are too uneven for a rate


def train(
    source: CorpusSource,
    *,
    letter_order: int | None = None,
    word_order: int | None = None,
    smoothing: str | Smoother = "kneser-ney",
    k: float = 1.0,
    novelty: float | None = None,
    derive: bool = True,
    base: Model | None = None,
    weight: float | None = None,
    progress: bool = False,
    **reading: Unpack[Reading],
) -> Model:
    """Train a model on a path, an iterable of texts, or {text: weight}.

    word_order:   1 to 3; by default 1 for a list of words and 3 otherwise
    smoothing:    kneser-ney, witten-bell, add-k with its `k`, or a `Smoother` of your own
    novelty:      the probability that a word is unlisted; estimated unless given
    derive:       favour unlisted words that are likely relatives of listed ones
    base:         a model to mix the corpus into
    weight:       the corpus's part of that mixture; fitted unless given
    reading:      the options of `corpus.read`, such as `language` and `kind`
    """
    _check_order("letter", letter_order, MAX_ORDER)
    _check_order("word", word_order, MAX_WORD_ORDER)
    check_probability("novelty", novelty or 0)
    if weight is not None and (base is None or not 0 < weight < 1):
        raise InputError("a weight needs a base model, and lies strictly between 0 and 1")
    smoother = smoothing if isinstance(smoothing, Smoother) else smoother_named(smoothing, k)
    if base and base.language != NO_LANGUAGE and not reading.get("language"):
        reading["language"] = base.language
    corpus = read(source, progress=progress, **reading)
    word_order = int(word_order or (1 if corpus.kind in ("words", "counts") else MAX_WORD_ORDER))

    bar = tqdm(
        total=_STEPS, desc="listing words", bar_format=_BAR, disable=not progress, leave=False
    )
    with bar:
        if base is None:
            codec = Codec.of(corpus.words, language=corpus.language)
            vocabulary = Vocabulary.of(codec, corpus.words)
            novelty = fitting.novelty(corpus) if novelty is None else novelty
            _step(bar, "deriving unlisted words")  # first, while no n-gram is taking up memory
            derived = fitting.derived(vocabulary) if derive and novelty else None
            _step(bar, "counting words")
            words = _fit(corpus, vocabulary, word_order, smoother)
        else:
            _step(bar, "counting words")
            vocabulary, words, estimate = _adapt(corpus, word_order, smoother, base, weight)
            novelty = estimate if novelty is None else novelty
            _step(bar, "deriving unlisted words")
            derive = derive and base.spelling.derives
            derived = fitting.derived(vocabulary) if derive and novelty else None
        counted = words.catalogue[WHOLE][len(base.words.catalogue[WHOLE]) if base else 0].ngram
        fixed = {"letters": [], "words": list(counted.fixed_orders)}

        _step(bar, "counting letters")
        if base is None or letter_order or base.codec != vocabulary.codec:
            order = int(letter_order or (base.letters.order if base else LETTER_ORDER))
            letters = fitting.letter_model(vocabulary, order, smoother)
            fixed["letters"] = list(letters.ngram.fixed_orders)
        else:
            letters = base.letters
        spelling = SpellingModel(vocabulary, letters, derived, postponed=derive and not novelty)
        spelling = spelling.completed if novelty else spelling
    method = smoothing if isinstance(smoothing, str) else type(smoothing).__name__
    provenance = _provenance(corpus, base) | {"smoothing": method, "fixed_discounts": fixed}
    return Model(words, spelling, novelty, provenance)


def _check_order(name: str, order: int | None, most: int) -> None:
    if order is not None and order not in range(1, most + 1):
        raise InputError(f"the {name} order is 1 to {most}, not {order}")


def _step(bar: "tqdm[Any]", name: str) -> None:
    bar.update()
    bar.set_description_str(name)


def _fit(corpus: Corpus, vocabulary: Vocabulary, order: int, smoother: Smoother) -> WordModel:
    if not corpus.categories:
        return WordModel([fitting.whole(corpus, vocabulary, order, smoother)])
    from lmsolve.training.adapting import Mixer  # only now, as SciPy is slow to import

    phrases = Phrases.of(corpus, vocabulary.find(corpus.words))
    return Mixer(None, corpus, vocabulary, order, smoother).mix(phrases, None)[0]


def _adapt(
    corpus: Corpus, order: int, smoother: Smoother, base: Model, weight: float | None
) -> tuple[Vocabulary, WordModel, float]:
    """The vocabulary, the word model and the novelty, with the corpus mixed into a base."""
    from lmsolve.training.adapting import Mixer, widen

    vocabulary, ids, components = widen(base, corpus)
    mixer = Mixer(components, corpus, vocabulary, order, smoother)
    words, unlisted = mixer.mix(Phrases.of(corpus, ids), weight)
    novelty = base.novelty
    if 0 < novelty < 1:
        total = float(unlisted.sum()) + BASE_NOVELTY_WORDS * novelty
        novelty = total / (len(unlisted) + BASE_NOVELTY_WORDS)
    return vocabulary, words, novelty


def _provenance(corpus: Corpus, base: Model | None) -> dict[str, Any]:
    provenance: dict[str, Any] = {
        "kind": corpus.kind,
        "records": len(corpus.weights),
        "digest": corpus.digest,
        "sources": [asdict(each) for each in corpus.sources],
    }
    if base is not None:
        provenance["base"] = {"fingerprint": base.fingerprint, **base.provenance}
    if any(each.name.startswith(frequencies.PREFIX) for each in corpus.sources):
        provenance["licence"] = frequencies.LICENCE
    elif base is not None and "licence" in base.provenance:
        provenance["licence"] = base.provenance["licence"]
    return provenance
