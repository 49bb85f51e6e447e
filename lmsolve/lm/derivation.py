"""Guessing unlisted words by analogy: if `bake` and `baking` are listed, `raking` suggests `rake`.

A rule swaps one ending for another, or one beginning for another. It is as reliable as the list
bears it out. Applied to the list, the rules propose spellings, some of which are listed already;
a logistic regression learns from those which proposals are real words.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from lmsolve.lm.letters import LetterModel
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import FIRST, Codec, Codes, Floats, Ints, row_hashes
from lmsolve.lm.vocabulary import Vocabulary

Strings = NDArray[np.bytes_]
Indices = NDArray[np.intp]

# Rules
LONGEST = 24  # letters in a word that takes part: three 64-bit integers, for `_keys`
LONGEST_AFFIX = 6  # enough for "ations"
SHORTEST_STEM = 3  # words that share less do so by chance
FEWEST_STEMS = 4  # that must bear a rule out
LARGEST_FAMILY = 40  # words of one stem; a stem with more is just a common opening
# A rule's reliability is (stems with both affixes - CHANCE) / (stems with the first + DOUBT), so
# that a rule that held 4 times out of 4 does not outrank one that held 300 times out of 400.
CHANCE, DOUBT = 1.5, 10

# Proposals. These bound time, memory and the model's file.
PROPOSED = 12  # for each listed word, from each end
MOST_PROPOSED = 2_000_000  # from each end
KEPT = 4  # for each listed word

# The regression
FEWEST_EXAMPLES = 200  # listed proposals, and unlisted ones: a few for each coefficient
MOST_EXAMPLES = 40_000  # of each sort; more only take longer
NO_EVIDENCE = 1e-3  # added before taking logs, since most proposals come from one end only
RIDGE = 3  # the precision of a Gaussian prior on the coefficients
NEWTON_STEPS = 7
FOLDS, ORDER = 3, 5  # of the letter n-grams that judge proposals; each is blind to its fold

# The result
BEST_LOG_ODDS = 2  # the surest proposals are taken to be equally likely
OPTIMISM = 0.9  # unlisted words are found less often than listed ones, from which the rules came
ROOM, LEAST_ROOM = 1.1, 0.2  # the share allowed, as a multiple of what the list seems to lack
LARGEST_SHARE = 0.6  # the letter n-gram keeps the rest, for words with no listed relative


def derive(vocabulary: Vocabulary) -> tuple[Vocabulary, Floats]:
    """The likeliest unlisted relatives of the listed words, and their probabilities by id."""
    proposals, traits = _proposals(vocabulary)
    listed = np.concatenate([_strings(m) for m in _matrices(vocabulary)] or [proposals[:0]])
    real = np.isin(_keys(proposals), _keys(listed))
    if min(real.sum(), (~real).sum()) < FEWEST_EXAMPLES:
        return Vocabulary.of(vocabulary.codec, []), np.zeros(FIRST)
    traits.append(np.log(np.strings.str_len(proposals)))
    traits.append(_letter_scores(vocabulary.codec, listed, proposals))
    odds = np.exp(_log_odds(traits, real).clip(-30, 30))  # so that none overflows
    ranked = np.argsort(-odds, kind="stable")
    best = ranked[~real[ranked]][: KEPT * len(vocabulary)]
    # Together they get about the share of listed words that would have been found so. A list that
    # already holds most of the best proposals is near complete, and what it lacks is less like it.
    found = np.count_nonzero(odds[real] >= odds[best[-1]]) / len(vocabulary)
    complete = real[ranked[: len(vocabulary) // 2]].mean()
    share = min(OPTIMISM * found, max(ROOM * (1 - complete), LEAST_ROOM), LARGEST_SHARE)
    best = best[np.lexsort((proposals[best], np.strings.str_len(proposals[best])))]
    codes, lengths = _codes(proposals[best])
    words = Vocabulary(vocabulary.codec, codes, np.bincount(lengths).astype(np.int32))
    probability = np.zeros(words.size)
    # Rounding leaves few distinct values, which store small.
    probability[FIRST:] = np.exp(np.log(odds[best]).clip(max=BEST_LOG_ODDS).round(1))
    return words, probability * (share / probability.sum())


def _proposals(vocabulary: Vocabulary) -> tuple[Strings, list[Floats]]:
    """The distinct spellings that rules at either end propose, and columns of evidence for them."""
    budget = min(PROPOSED * len(vocabulary), MOST_PROPOSED)
    ends, fronts = (_propose(vocabulary, at_end, budget) for at_end in (True, False))
    spellings = np.concatenate([ends[0], fronts[0]])
    first, place = _distinct(spellings)
    sides = zip(np.split(place, [len(ends[0])]), (ends[1], fronts[1]), strict=True)
    summed = (np.bincount(at, each, len(first)) for at, evidence in sides for each in evidence)
    return spellings[first], [np.log(NO_EVIDENCE + column) for column in summed]


def _cuts(vocabulary: Vocabulary, at_end: bool) -> tuple[Strings, Codes, Indices, Indices]:
    """Every cut of a word in two: the distinct stems and affixes, and which of each a cut has."""
    stems, affixes = [np.empty(0, f"S{LONGEST}")], [np.empty(0, f"S{LONGEST}")]
    for matrix in _matrices(vocabulary):
        length = matrix.shape[1]
        for size in range(min(LONGEST_AFFIX, length - SHORTEST_STEM) + 1):
            # An ending comes with the letter before it, on which its spelling often depends.
            stems.append(_strings(matrix[:, : length - size] if at_end else matrix[:, size:]))
            affixes.append(_strings(matrix[:, length - size - 1 :] if at_end else matrix[:, :size]))
    stem, affix = np.concatenate(stems), np.concatenate(affixes)
    (first_stem, row), (first_affix, column) = _distinct(stem), _distinct(affix)
    return stem[first_stem], _matrix(affix[first_affix])[:, int(at_end) :], row, column


def _propose(vocabulary: Vocabulary, at_end: bool, budget: int) -> tuple[Strings, list[Floats]]:
    """What the most reliable rules at one end make of the list, and the evidence for each."""
    stem, affix, row, column = _cuts(vocabulary, at_end)
    uses, family = np.bincount(column), np.bincount(row)
    kept = (uses[column] >= FEWEST_STEMS) & (family[row] <= LARGEST_FAMILY)
    has = sparse.csr_array(  # stems × affixes
        (np.ones(kept.sum()), (row[kept], column[kept])), (len(stem), len(affix))
    )

    pairs = sparse.coo_array(has.T @ has)
    (old, new), together = pairs.coords, pairs.data
    sizes = np.count_nonzero(affix, axis=1)
    inner = affix[:, 0] if at_end else affix[np.arange(len(affix)), sizes - 1]
    reliability = (together - CHANCE) / (uses[old] + DOUBT)
    # Affixes that agree next to the stem are a shorter pair, with a longer stem.
    rules = np.flatnonzero((together >= FEWEST_STEMS) & (inner[old] != inner[new]))
    rules = rules[np.argsort(-reliability[rules], kind="stable")]
    rules = rules[np.cumsum(uses[old[rules]]) <= budget]

    def applied(power: int) -> sparse.coo_array:
        table = reliability[rules] ** power, (old[rules], new[rules])
        made = has @ sparse.csr_array(table, pairs.shape)
        made.sort_indices()
        return sparse.coo_array(made)

    made = applied(1)
    row, column = np.array(made.coords, np.intp)
    stem_lengths = np.strings.str_len(stem)
    fits = stem_lengths[row] + sizes[column] <= LONGEST
    parts = stem[row[fits]], _strings(affix)[column[fits]]
    others = np.maximum(family[row] - has[row, column], 1) if len(row) else row
    # The rules' summed reliability; that of the best few; more for a long stem; per relative.
    evidence = made.data, applied(2).data, made.data * stem_lengths[row], made.data / others
    spellings = np.strings.add(*(parts if at_end else parts[::-1])).astype(f"S{LONGEST}")
    return spellings, [each[fits] for each in evidence]


def _letter_scores(codec: Codec, listed: Strings, proposals: Strings) -> Floats:
    """Each proposal's score under a letter n-gram that has not seen it."""
    scores = np.empty(len(proposals))
    folds, listed_folds = _keys(proposals) % FOLDS, _keys(listed) % FOLDS
    for fold in range(FOLDS):
        letters = LetterModel.fit(codec, *_codes(listed[listed_folds != fold]), ORDER, KneserNey())
        scores[folds == fold] = letters.code_scores(*_codes(proposals[folds == fold]))
    return scores


def _log_odds(columns: list[Floats], real: NDArray[np.bool_]) -> Floats:
    """Logistic regression on the traits and their products, fitted by Newton's method."""
    traits = np.empty((len(real), 1 + len(columns)))
    traits[:, 0] = 1
    for i, column in enumerate(columns, 1):
        traits[:, i] = (column - column.mean()) / (column.std() + 1e-9)
    left, right = np.triu_indices(traits.shape[1])
    classes = [np.flatnonzero(real == label) for label in (False, True)]
    steps = [1 + len(rows) // MOST_EXAMPLES for rows in classes]
    sample = np.concatenate([rows[::step] for rows, step in zip(classes, steps, strict=True)])
    terms = traits[sample][:, left] * traits[sample][:, right]
    coefficients, prior = np.zeros(len(left)), RIDGE * np.eye(len(left))
    for _ in range(NEWTON_STEPS):
        p = expit(terms @ coefficients)
        slope = terms.T @ (p - real[sample]) + prior @ coefficients
        coefficients -= np.linalg.solve((terms.T * (p * (1 - p))) @ terms + prior, slope)
    form = np.zeros((traits.shape[1],) * 2)
    form[left, right] = coefficients
    # A part at a time, to keep memory low.
    scores = [np.einsum("ij,ij->i", part @ form, part) for part in np.array_split(traits, 16)]
    log_odds: Floats = np.concatenate(scores) + np.log(steps[1] / steps[0])  # undoes the sampling
    return log_odds


def _matrices(vocabulary: Vocabulary) -> Iterator[Codes]:
    return (vocabulary.matrix(n) for n in range(SHORTEST_STEM, LONGEST + 1) if vocabulary.ids(n))


def _strings(matrix: Codes) -> Strings:
    """Rows of codes as byte strings of one width, so that words of any length share an array."""
    wide = np.zeros((len(matrix), LONGEST), np.uint8)
    wide[:, : matrix.shape[1]] = matrix
    return wide.view(f"S{LONGEST}")[:, 0]


def _matrix(strings: Strings) -> Codes:
    return strings.view(np.uint8).reshape(-1, LONGEST)


def _codes(strings: Strings) -> tuple[Codes, Ints]:
    return _matrix(strings)[_matrix(strings) > 0], np.strings.str_len(strings).astype(np.int32)


def _keys(strings: Strings) -> NDArray[np.uint64]:
    return row_hashes(_matrix(strings).view("<u8"))  # eight letters at a time


def _distinct(strings: Strings) -> tuple[Indices, Indices]:
    """A position for each distinct string, and each string's place among those."""
    keys, place = np.unique(_keys(strings), return_inverse=True)
    first = np.empty(len(keys), np.intp)
    first[place] = np.arange(len(strings))
    return first, place
