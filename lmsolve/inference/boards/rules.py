"""A board under a rule: the ways through each of its words, from one state of the rule to another.

Under "every word opens alike", the board `___ ___` has 26 passages through its first word, one for
each opening, and from each of those states one passage through the second.
"""

from typing import NamedTuple

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.fragments.automaton import SPACE, Automaton, Edges, Label
from lmsolve.fragments.fragment import words_of
from lmsolve.lm.symbols import Codec
from lmsolve.text import BLANK, BOARD_TOKEN

MAX_PASSAGES = 2000


class Passage(NamedTuple):
    word: int  # of the board
    start: int  # states of the rule, on this board
    end: int
    automaton: Automaton  # of this one word


def passages(board: Board, rule: Automaton, codec: Codec) -> list[Passage]:
    """By word, and then by start. There are none if the rule allows nothing on this board."""
    alphabet = codec.alphabet
    blank = {symbol: 1.0 for symbol in board.uncalled(alphabet) if symbol in codec.symbols}
    words = [
        token if BLANK in token else SPACE.join(words_of(token, alphabet))
        for token in BOARD_TOKEN.findall(board.pattern)
    ]
    labels = [blank if c == BLANK else {c: 1.0} for c in SPACE.join(words) + SPACE]
    edges: Edges = [[(label, i)] for i, label in enumerate(labels, 1)]
    whole = Automaton([*edges, []]) & rule
    found: list[Passage] = []
    starts = [0] if whole.edges else []
    for number, word in enumerate(words):
        first = len(found)
        for start in starts:
            ends = {start}
            for _ in word + SPACE:
                ends = {to for state in ends for _, to in whole.edges[state]}
            if len(found) + len(ends) > MAX_PASSAGES:
                raise InputError(f"the rule has over {MAX_PASSAGES:,} ways through this board")
            found += [Passage(number, start, end, _part(whole, start, end, ends)) for end in ends]
        starts = sorted({passage.end for passage in found[first:]})
    return found


def _part(whole: Automaton, start: int, end: int, ends: set[int]) -> Automaton:
    """The paths from `start` to `end`, with their states in the order of the cells."""

    def steps(state: int) -> list[tuple[Label, int]]:
        return [] if state in ends else whole.edges[state]

    part = Automaton.explored(start, steps, end)
    order = [0]
    for state in order:  # breadth first
        order += [to for to in dict.fromkeys(to for _, to in part.edges[state]) if to not in order]
    number = {state: i for i, state in enumerate(order)}
    return Automaton([[(label, number[to]) for label, to in part.edges[s]] for s in order])
