"""From a corpus to a model."""

from dataclasses import asdict
from typing import Any, Unpack

from tqdm import tqdm

from lmsolve.corpus import Corpus, CorpusSource, Reading, read
from lmsolve.errors import InputError, check_probability
from lmsolve.languages import Language, choose
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import MAX_ORDER
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import Codec
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import MAX_WORD_ORDER, WordModel
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases

LETTER_ORDER = 8
BASE_NOVELTY_WORDS = 1000  # held-out words that a base model's novelty counts for


def train(
    source: CorpusSource,
    *,
    letter_order: int | None = None,
    word_order: int | None = None,
    smoothing: str = "kneser-ney",
    k: float = 1.0,
    novelty: float | None = None,
    derive: bool = True,
    base: Model | None = None,
    weight: float | None = None,
    progress: bool = False,
    **reading: Unpack[Reading],
) -> Model:
    """Train a model on a path, an iterable of texts, or {text: weight}.

    kind:         words, counts, phrases or text; judged from the contents unless given
    word_order:   1 to 3; by default 1 for a list of words and 3 otherwise
    smoothing:    kneser-ney, witten-bell, or add-k with its `k`
    novelty:      the probability that a word is unlisted; estimated unless given
    derive:       favour unlisted words that are likely relatives of listed ones
    base:         a model to mix the corpus into
    weight:       the corpus's part of that mixture; fitted unless given
    """
    for name, order, most in (
        ("letter", letter_order, MAX_ORDER),
        ("word", word_order, MAX_WORD_ORDER),
    ):
        if order is not None and order not in range(1, most + 1):
            raise InputError(f"the {name} order is 1 to {most}, not {order}")
    check_probability("novelty", novelty or 0)
    if weight is not None and (base is None or not 0 < weight < 1):
        raise InputError("a weight needs a base model, and lies strictly between 0 and 1")
    letter_smoother, word_smoother = Smoother(smoothing, k), Smoother(smoothing, k)
    corpus = read(source, progress=progress, **reading)
    word_order = int(word_order or (1 if corpus.kind in ("words", "counts") else MAX_WORD_ORDER))
    provenance: dict[str, Any] = {
        "kind": corpus.kind,
        "records": len(corpus.weights),
        "digest": corpus.digest,
        "sources": [asdict(each) for each in corpus.sources],
        "smoothing": smoothing,
        # The orders whose discounts could not be estimated; the smoothers fill these lists in.
        "fixed_discounts": {
            "letters": letter_smoother.fixed_orders,
            "words": word_smoother.fixed_orders,
        },
    }
    if base is not None:
        provenance["base"] = {"fingerprint": base.fingerprint, **base.provenance}
    with tqdm(total=2, desc="training", disable=not progress, leave=False) as bar:
        if base is None:
            vocabulary, words, estimate = _fit(
                corpus,
                word_order,
                word_smoother,
                getattr(corpus, "language", None)
                or choose(reading.get("language"), reading.get("letters")),
            )
        else:
            vocabulary, words, estimate = _adapt(corpus, word_order, word_smoother, base, weight)
        bar.update()
        if base is None or letter_order or base.codec.symbols != vocabulary.codec.symbols:
            order = int(letter_order or (base.letters.order if base else LETTER_ORDER))
            letters = fitting.letter_model(vocabulary, order, letter_smoother)
        else:
            letters = base.letters
        bar.update()
    novelty = estimate if novelty is None else novelty
    derive = derive and (base is None or len(base.spelling.derived.vocabulary) > 0)
    return Model(vocabulary, words, letters, novelty, provenance, derive)


def _fit(
    corpus: Corpus, order: int, smoother: Smoother, language: Language
) -> tuple[Vocabulary, WordModel, float]:
    """The vocabulary, the word model and the estimated novelty."""
    vocabulary = Vocabulary.of(Codec.of(corpus.words, language=language), corpus.words)
    phrases = Phrases.of(corpus, vocabulary.find(corpus.words))
    if corpus.categories:
        from lmsolve.training.adapting import Mixer  # only now, as SciPy is slow to import

        words, _ = Mixer([], corpus, vocabulary.size, order, smoother).mix(phrases, None)
    else:
        words = WordModel([fitting.component("corpus", phrases, vocabulary.size, order, smoother)])
    return vocabulary, words, fitting.novelty(corpus)


def _adapt(
    corpus: Corpus, order: int, smoother: Smoother, base: Model, weight: float | None
) -> tuple[Vocabulary, WordModel, float]:
    """The same, with the corpus mixed into a base."""
    from lmsolve.training.adapting import Mixer, widen

    vocabulary, ids, components = widen(base, corpus)
    mixer = Mixer(components, corpus, vocabulary.size, order, smoother)
    words, unlisted = mixer.mix(Phrases.of(corpus, ids), weight)
    novelty = base.novelty
    if 0 < novelty < 1:
        total = float(unlisted.sum()) + BASE_NOVELTY_WORDS * novelty
        novelty = total / (len(unlisted) + BASE_NOVELTY_WORDS)
    return vocabulary, words, novelty
