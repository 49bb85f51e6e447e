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

from lmsolve.arrays import distinct, in_threads, pieces, sort_order
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import FIRST, Codec, Codes, Floats, Ints, row_hashes
from lmsolve.lm.vocabulary import Vocabulary

Strings = NDArray[np.bytes_]
Flags = NDArray[np.bool_]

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

_WORDS_AT_ONCE, _ROWS_AT_ONCE = 2**15, 2**13  # spellings, and rows of traits, that fit in the cache


def derive(vocabulary: Vocabulary) -> tuple[Vocabulary, Floats]:
    """The likeliest unlisted relatives of the listed words, and their probabilities by id."""
    proposals, traits = _proposals(vocabulary)
    listed = _strings(*_matrices(vocabulary))
    real = _among(_keys(proposals), _keys(listed))
    if min(real.sum(), (~real).sum()) < FEWEST_EXAMPLES:
        return Vocabulary.of(vocabulary.codec, []), np.zeros(FIRST)
    lengths = np.strings.str_len(proposals).astype(np.uint8)
    # By their first five letters. Like spellings are far quicker to score and to sort.
    alike = sort_order(_matrix(proposals).view(">u8")[:, 0] >> 24).astype(np.int32)
    letter_scores = _letter_scores(vocabulary.codec, listed, proposals, alike)
    traits += np.log(lengths, dtype=np.float64), letter_scores
    odds = np.exp(_log_odds(traits, real).clip(-30, 30))  # so that none overflows
    del traits, letter_scores

    kept, share = _best(odds, real, len(vocabulary))
    best = alike[kept[alike]]
    sizes = lengths[best]
    by_length = (best[sizes == size] for size in range(LONGEST + 1))
    shelves = list(in_threads(lambda rows: _sorted(proposals, rows), by_length))
    best, codes = map(np.concatenate, zip(*shelves, strict=True))
    words = Vocabulary(vocabulary.codec, codes, np.bincount(sizes).astype(np.int32))
    probability = np.zeros(words.size)
    # Rounding leaves few distinct values, which store small.
    probability[FIRST:] = np.exp(np.log(odds[best]).clip(max=BEST_LOG_ODDS).round(1))
    return words, probability * (share / probability.sum())


def _sorted(strings: Strings, rows: Ints) -> tuple[Ints, Codes]:
    """Some rows in the order of their strings, and those strings' codes."""
    rows = rows[np.argsort(strings[rows], kind="stable")]
    return rows, _codes(strings[rows])[0]


def _best(odds: Floats, real: Flags, listed: int) -> tuple[Flags, float]:
    """Which unlisted proposals to keep, and their share of all unlisted words."""
    ranked = sort_order(~odds.view(np.uint64))  # positive floats sort as their bits do
    best = ranked[~real[ranked]][: KEPT * listed]
    # Together they get about the share of listed words that would have been found so. A list that
    # already holds most of the best proposals is near complete, and what it lacks is less like it.
    found = np.count_nonzero(odds[real] >= odds[best[-1]]) / listed
    complete = real[ranked[: listed // 2]].mean()
    kept = np.zeros(len(odds), bool)
    kept[best] = True
    return kept, min(OPTIMISM * found, max(ROOM * (1 - complete), LEAST_ROOM), LARGEST_SHARE)


def _proposals(vocabulary: Vocabulary) -> tuple[Strings, list[Floats]]:
    """The distinct spellings that rules at either end propose, and columns of evidence for them."""
    budget = min(PROPOSED * len(vocabulary), MOST_PROPOSED)
    sides = list(in_threads(lambda at_end: _propose(vocabulary, at_end, budget), (True, False)))
    proposals, places = _distinct([spellings for spellings, _ in sides])
    columns = [evidence for _, evidence in sides]
    del sides

    def summed(side: int) -> list[Floats]:
        traits = []
        while columns[side]:  # each is let go once it is summed
            sums = np.zeros(len(proposals))
            np.add.at(sums, places[side], columns[side].pop(0))
            traits.append(np.log(np.add(sums, NO_EVIDENCE, out=sums), out=sums))
        return traits

    return proposals, [trait for traits in in_threads(summed, (0, 1)) for trait in traits]


def _cuts(vocabulary: Vocabulary, at_end: bool) -> tuple[Strings, Codes, Ints, Ints]:
    """Every cut of a word in two: the distinct stems and affixes, and which of each a cut has."""
    stems, affixes = [], []
    for matrix in _matrices(vocabulary):
        length = matrix.shape[1]
        for size in range(min(LONGEST_AFFIX, length - SHORTEST_STEM) + 1):
            # An ending comes with the letter before it, on which its spelling often depends.
            stems.append(matrix[:, : length - size] if at_end else matrix[:, size:])
            affixes.append(matrix[:, length - size - 1 :] if at_end else matrix[:, :size])
    stem, (row,) = _distinct([_strings(*stems)])
    affix, (column,) = _distinct([_strings(*affixes)])
    return stem, _matrix(affix)[:, int(at_end) :], row, column


def _propose(vocabulary: Vocabulary, at_end: bool, budget: int) -> tuple[Strings, list[Floats]]:
    """What the most reliable rules at one end make of the list, and the evidence for each."""
    stem, affix, row, column = _cuts(vocabulary, at_end)
    uses, family = np.bincount(column).astype(np.int32), np.bincount(row).astype(np.int32)
    kept = (uses[column] >= FEWEST_STEMS) & (family[row] <= LARGEST_FAMILY)
    has = sparse.csr_array(  # stems × affixes
        (np.ones(kept.sum(), np.int32), (row[kept], column[kept])), (len(stem), len(affix))
    )
    del row, column, kept

    old, new, together = _pairs(has)
    sizes = np.count_nonzero(affix, axis=1).astype(np.int8)
    inner = affix[:, 0] if at_end else affix[np.arange(len(affix)), sizes - 1]
    reliability = (together - CHANCE) / (uses[old] + DOUBT)
    # Affixes that agree next to the stem are a shorter pair, with a longer stem.
    rules = np.flatnonzero(inner[old] != inner[new])
    rules = rules[np.argsort(-reliability[rules], kind="stable")]
    rules = rules[np.cumsum(uses[old[rules]]) <= budget]

    def applied(power: int) -> sparse.coo_array:
        table = reliability[rules] ** power, (old[rules], new[rules])
        made = has @ sparse.csr_array(table, (len(affix), len(affix)))
        made.sort_indices()
        return sparse.coo_array(made)

    made = applied(1)
    row, column = made.coords
    stem_lengths, affixes = np.strings.str_len(stem).astype(np.uint8), _strings(affix)
    fits = stem_lengths[row] + sizes[column] <= LONGEST
    row, column, summed = row[fits], column[fits], made.data[fits]
    spellings = np.empty(len(row), f"S{LONGEST}")
    for piece in pieces(len(row)):
        parts = stem[row[piece]], affixes[column[piece]]
        spellings[piece] = np.strings.add(*(parts if at_end else parts[::-1]))
    others = np.maximum(family[row] - has[row, column], 1) if len(row) else row
    # The rules' summed reliability; that of the best few; more for a long stem; per relative.
    return spellings, [summed, applied(2).data[fits], summed * stem_lengths[row], summed / others]


def _pairs(has: sparse.csr_array) -> tuple[Ints, ...]:
    """Pairs of affixes that share enough stems, and how many they share."""
    stems_of, found = sparse.csr_array(has.T), []
    for piece in pieces(stems_of.shape[0], _ROWS_AT_ONCE):  # most pairs share one stem, by chance
        pairs = sparse.coo_array(stems_of[piece] @ has)
        enough = pairs.data >= FEWEST_STEMS
        found.append((pairs.col[enough], pairs.row[enough] + piece.start, pairs.data[enough]))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def _letter_scores(codec: Codec, listed: Strings, proposals: Strings, order: Ints) -> Floats:
    """Each proposal's score under a letter n-gram that has not seen it, read in this `order`."""
    scores = np.empty(len(proposals))
    folds, listed_folds = (_keys(proposals) % FOLDS).astype(np.uint8)[order], _keys(listed) % FOLDS
    for fold in range(FOLDS):
        letters = LetterModel.fit(codec, *_codes(listed[listed_folds != fold]), ORDER, KneserNey())
        letters.automaton  # noqa: B018 - made once, before the threads ask for it
        own = order[folds == fold]
        parts = [own[piece] for piece in pieces(len(own), _WORDS_AT_ONCE)]

        def score(part: Ints, letters: LetterModel = letters) -> Floats:
            return letters.code_scores(*_codes(proposals[part]))

        scores[own] = np.concatenate(list(in_threads(score, parts)))
    return scores


def _log_odds(columns: list[Floats], real: Flags) -> Floats:
    """Logistic regression on the traits and their products, fitted by Newton's method."""
    scales = list(in_threads(lambda column: (column.mean(), column.std() + 1e-9), columns))

    def traits(rows: slice | NDArray[np.intp]) -> Floats:
        """A row of ones, and one for each trait, with a mean of 0 and a deviation of 1."""
        scaled = [(c[rows] - mean) / sd for c, (mean, sd) in zip(columns, scales, strict=True)]
        return np.array([np.ones(len(scaled[0])), *scaled])

    left, right = np.triu_indices(1 + len(columns))
    classes = [np.flatnonzero(real == label) for label in (False, True)]
    steps = [1 + len(rows) // MOST_EXAMPLES for rows in classes]
    sample = np.concatenate([rows[::step] for rows, step in zip(classes, steps, strict=True)])
    parts = [(traits(sample[p]), real[sample[p]]) for p in pieces(len(sample), _ROWS_AT_ONCE)]
    coefficients, prior = np.zeros(len(left)), RIDGE * np.eye(len(left))

    def derivatives(part: tuple[Floats, Flags]) -> tuple[Floats, Floats]:
        scaled, is_real = part
        terms = scaled[left] * scaled[right]
        p = expit(coefficients @ terms)
        slope = terms @ (p - is_real)
        terms *= np.sqrt(p * (1 - p))
        return slope, terms @ terms.T

    for _ in range(NEWTON_STEPS):
        slope, curvature = map(sum, zip(*in_threads(derivatives, parts), strict=True))
        coefficients -= np.linalg.solve(curvature + prior, slope + prior @ coefficients)
    form = np.zeros((1 + len(columns),) * 2)
    form[right, left] = coefficients

    def predict(rows: slice) -> Floats:
        scaled = traits(rows)
        scores: Floats = np.einsum("ij,ij->j", form @ scaled, scaled)
        return scores

    scores = np.concatenate(list(in_threads(predict, pieces(len(real), _ROWS_AT_ONCE))))
    log_odds: Floats = scores + np.log(steps[1] / steps[0])  # undoes the sampling
    return log_odds


def _matrices(vocabulary: Vocabulary) -> Iterator[Codes]:
    return (vocabulary.matrix(n) for n in range(SHORTEST_STEM, LONGEST + 1) if vocabulary.ids(n))


def _strings(*matrices: Codes) -> Strings:
    """Rows of codes as byte strings of one width, so that words of any length share an array."""
    wide, start = np.zeros((sum(map(len, matrices)), LONGEST), np.uint8), 0
    for matrix in matrices:
        wide[start : start + len(matrix), : matrix.shape[1]] = matrix
        start += len(matrix)
    return wide.view(f"S{LONGEST}")[:, 0]


def _matrix(strings: Strings) -> Codes:
    return strings.view(np.uint8).reshape(-1, LONGEST)


def _codes(strings: Strings) -> tuple[Codes, Ints]:
    return _matrix(strings)[_matrix(strings) > 0], np.strings.str_len(strings).astype(np.int32)


def _keys(strings: Strings) -> NDArray[np.uint64]:
    eights = _matrix(strings).view("<u8")  # eight letters at a time
    return np.concatenate([row_hashes(eights[p]) for p in pieces(len(eights), _WORDS_AT_ONCE)])


def _among(ordered: NDArray[np.uint64], keys: NDArray[np.uint64]) -> Flags:
    """`np.isin`, for keys that are distinct and sorted already."""
    keys = np.sort(keys)
    found = np.zeros(len(ordered), bool)
    first, after = ordered.searchsorted(keys), ordered.searchsorted(keys, "right")
    found[first[first < after]] = True
    return found


def _distinct(groups: list[Strings]) -> tuple[Strings, list[Ints]]:
    """The distinct strings, in the order of their keys, and each group's places among them."""
    keys, place = distinct(np.concatenate([_keys(group) for group in groups]))
    places = np.split(place, np.cumsum([len(group) for group in groups[:-1]], dtype=int))
    strings = np.empty(len(keys), f"S{LONGEST}")
    for group, own in zip(groups, places, strict=True):
        strings[own] = group
    return strings, places
