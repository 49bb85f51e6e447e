"""What is known of a text, when that is not a board."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from math import fsum, inf, log2
from typing import Any, ClassVar, Self

from lmsolve import display
from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.fragments import atoms, patterns, syntax
from lmsolve.fragments.automaton import SPACE, Automaton, Label, check_states
from lmsolve.languages import fold, language_of
from lmsolve.text import (
    APOSTROPHE,
    BLANK,
    NUMBER,
    TEXT_TOKEN,
    as_word,
    is_letter,
    normalise,
    typed_plainly,
)

DIGITS = "0123456789"
OTHERS = APOSTROPHE + DIGITS + "and"  # that a text may show, whatever its alphabet; & is `and`
Square = tuple[tuple[str, float], ...]


@dataclass(frozen=True, repr=False)
class Fragment:
    """A regular expression that the whole text matches, in which `_` is any one letter.

    category: the show's hint
    dropped:  symbols that may have been left out anywhere, such as the space or the vowels

    It is matched against a text's words, parted by single spaces and without punctuation.
    """

    pattern: str
    category: str | None = None
    _: KW_ONLY
    dropped: str = ""
    likelihoods: tuple[Square, ...] = ()  # in place of the pattern, as `squares` gives them
    _parsed: syntax.Node = field(init=False, compare=False)
    rejected: ClassVar[tuple[str, ...]] = ()  # as a board may have

    def __post_init__(self) -> None:
        if not (isinstance(self.pattern, str) and isinstance(self.dropped, str)):
            raise InputError("a fragment's pattern and its dropped letters are strings")
        if not isinstance(self.category, str | None):
            raise InputError(f"a category is a name, not {self.category!r:.60}")
        if not self.pattern.strip():
            raise InputError("the fragment is empty: give a pattern, with _ for any letter")
        if odd := [c for c in normalise(self.dropped) if not _is_symbol(c)]:
            raise InputError(f"{odd[0]!r} is no letter, apostrophe or space, so it is not dropped")
        typed = BLANK if self.likelihoods else typed_plainly(self.pattern)
        object.__setattr__(self, "_parsed", syntax.parse(typed))

    @classmethod
    def joined(cls, text: str, dropped: str = "", category: str | None = None) -> Self:
        """A text whose breaks are unknown, as in a hashtag. The `dropped` letters are gone too."""
        return cls(text, category, dropped=SPACE + dropped if isinstance(dropped, str) else dropped)

    @classmethod
    def squares(
        cls, squares: Iterable[Mapping[str, float] | Iterable[str]], category: str | None = None
    ) -> Self:
        """A text of so many squares, with the likelihood of each letter in each.

        A square is a dict, or a string or list of equally likely letters, `_` and spaces.
        """
        if not isinstance(squares, Iterable) or isinstance(squares, Mapping):
            raise InputError(f"give a list with one item for each square, not {squares!r:.40}")
        likelihoods = tuple(_square(square, i) for i, square in enumerate(squares, 1))
        check_states(len(likelihoods))
        shown = ("".join(symbol for symbol, _ in square) for square in likelihoods)
        pattern = "".join(held if len(held) == 1 else f"[{held}]" for held in shown)
        return cls(pattern if pattern.strip() else "", category, likelihoods=likelihoods)

    def __repr__(self) -> str:
        if self.likelihoods:
            return f"<Fragment of {len(self.likelihoods)} squares: {display.shorten(self.pattern)}>"
        known = {"category": self.category, "dropped": self.dropped}
        return f"Fragment({self.pattern!r}{''.join(f', {k}={v!r}' for k, v in known.items() if v)})"

    def _repr_html_(self) -> str:
        return display.tag("p", display.code(self.pattern), style="font-size: 150%")

    def spelled(self, alphabet: str) -> Self:
        """As for a board. A fragment's letters are folded when its automaton is made."""
        return self

    def automaton(self, alphabet: str, others: str = OTHERS) -> Automaton:
        """The fragment in the letters of an alphabet. A wildcard may be one of the `others` too."""
        if self.likelihoods:
            return _of_squares(self.likelihoods, alphabet)
        lost = dict.fromkeys(fold(self.dropped, alphabet), 1.0)
        labels, looking = (
            partial(atoms.labels, symbols=alphabet + more + SPACE, language=language_of(alphabet))
            for more in (others, OTHERS)
        )
        return patterns.automaton(self._parsed, labels, looking, lost)

    def tally(
        self, texts: Mapping[str, float], alphabet: str
    ) -> tuple[list[dict[str, float]], list[float]]:
        """Add up some weighted texts: what each square holds, and whether a space follows it."""
        before, spaced = self.automaton(alphabet).squares()
        squares: list[dict[str, float]] = [{} for _ in range(before[-1])]
        breaks = [0.0] * before[-1]
        for text, weight in texts.items():
            square = 0
            for symbol in SPACE.join(words_of(text, alphabet)):
                if symbol == SPACE:
                    breaks[square - 1] += weight
                if symbol != SPACE or spaced:
                    squares[square][symbol] = squares[square].get(symbol, 0) + weight
                    square += 1
        return list(map(likeliest_first, squares)), breaks

    def nothing_fits(self, alphabet: str, cause: str = "") -> InputError:
        """The error to raise when no text fits. A cause that is plain to see replaces `cause`."""
        letters = set(filter(is_letter, fold(re.sub(r"\\.", "", self.pattern), alphabet)))
        if foreign := " ".join(sorted(letters.difference(alphabet))):
            cause = f"the model has no such letters as {foreign}"
        elif re.search(r"(?<!\\)\$\w", self.pattern):
            cause = "$ is the end of the text, so write a dollar sign as \\$"
        elif re.search(r"(^| ) (?![?*{])| $", self.pattern):
            cause = (
                "one space parts two words, and there is none before the first or after the last"
            )
        return InputError(f"no text fits {display.shorten(self.pattern)!r}{cause and ': '}{cause}")


def check_evidence(evidence: object) -> None:
    if not isinstance(evidence, Board | Fragment):
        raise InputError(f"{evidence!r:.60} is no evidence: make a Board or a Fragment of it")


def require_board(evidence: Board | Fragment) -> Board:
    if isinstance(evidence, Board):
        return evidence
    if isinstance(evidence, Fragment):
        raise InputError("this needs a Board: a fragment has no blanks in which to call letters")
    raise InputError(f"{evidence!r:.60} is no board: make a Board of it")


def require_fragment(evidence: Board | Fragment) -> Fragment:
    if isinstance(evidence, Board):
        raise InputError("a board's spaces are known, and blanks() has what its squares hold")
    return evidence


def likeliest_first(square: Mapping[str, float]) -> dict[str, float]:
    return {symbol: square[symbol] for symbol in sorted(square, key=lambda s: -square[s])}


def words_of(text: str, alphabet: str) -> list[str]:
    """A text as a fragment reads it. `&` is the word `and`, and a number is its digits."""
    words = []
    for token in TEXT_TOKEN.findall(fold(text, alphabet)):
        if as_word(token) == NUMBER:
            parts = re.split("[.,:]", token)
            words += ["".join(str(unicodedata.digit(c, 0)) for c in part) for part in parts]
        else:
            words.append(as_word(token))
    return words


def _is_symbol(symbol: str) -> bool:
    return is_letter(symbol) or symbol in (APOSTROPHE, SPACE)


def _square(given: Mapping[str, float] | Iterable[str], number: int) -> Square:
    listed = isinstance(given, str | list | tuple | set) and all(isinstance(s, str) for s in given)
    weights: Any = dict.fromkeys(given, 1.0) if listed else given
    if not hasattr(weights, "items"):
        raise InputError(f"square {number} is {given!r:.40}, not letters or a dict of likelihoods")
    for symbol, weight in weights.items():
        if not (isinstance(symbol, str) and (symbol == BLANK or _is_symbol(typed_plainly(symbol)))):
            raise InputError(f"square {number} holds {symbol!r:.20}, which is not one letter")
        if not (hasattr(weight, "__float__") and 0 <= weight < inf):
            raise InputError(f"square {number} has {weight!r:.20}; a likelihood is a number from 0")
    if not any(weights.values()):
        raise InputError(f"square {number} allows no letter")
    return tuple((symbol, float(weight)) for symbol, weight in weights.items() if weight)


def _of_squares(squares: tuple[Square, ...], alphabet: str) -> Automaton:
    labels: list[Label] = []
    shifts, symbols = [], {*alphabet, APOSTROPHE, SPACE}
    for square in squares:
        held = [
            (symbol, weight)
            for typed, weight in square
            for symbol in (alphabet if typed == BLANK else [fold(typed, alphabet)])
            if symbol in symbols  # or it would set the scale, and the others might underflow
        ]
        if not held:
            return Automaton([])
        most = max(weight for _, weight in held)
        label: dict[str, float] = {}
        for symbol, weight in held:  # those that fold to one letter add up
            label[symbol] = label.get(symbol, 0) + weight / most
        top = max(label.values())
        labels.append({symbol: weight / top for symbol, weight in label.items()})
        shifts.append(log2(most) + log2(top))

    def steps(square: int) -> list[tuple[Label, int]]:
        return [(label, square + 1) for label in labels[square : square + 1]]

    return Automaton.of_words(0, steps, len(labels).__eq__, fsum(shifts))
