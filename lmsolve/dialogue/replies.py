"""How a reply is read: find each move that it offers, and accept one only if it has no rival."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from lmsolve.board import Board, tidy
from lmsolve.dialogue import wording
from lmsolve.dialogue.transcript import Exchange, Spoken
from lmsolve.dialogue.wording import Force
from lmsolve.errors import InputError
from lmsolve.importing import resolve
from lmsolve.languages import fold
from lmsolve.text import BLANK

Reader = Callable[[str, Board, str], str | None]


class Offer(NamedTuple):
    start: int
    end: int
    move: str
    force: Force


def read_reply(reply: str, board: Board, alphabet: str = "") -> str | None:
    """The letter or whole answer that a reply plays, or None if it has no one clear move.

    `e`, `[E]`, `I guess e.` and `Not [t], as that missed. So: [e]` all play `e`.
    `I guess e or t` plays nothing.
    """
    text = _without_markup(_without_thinking(reply))
    offers = sorted(_offers(text, board, alphabet))
    offers = [offer for offer in offers if not _denied(text, offer)]
    if whole := _as_move(text, board, alphabet):
        # "I guess e" has the word lengths of some boards, and then means two things.
        return None if any(len(offer.move) == 1 < len(whole) for offer in offers) else whole
    closes = offers and not wording.LETTERS.search(text, offers[-1].end)
    if closes and offers[-1].force == Force.MARKED:
        return _closing_move(text, offers, board, alphabet)
    return _agreed_move(text, [offer for offer in offers if offer.move], board, alphabet)


def spoken(exchange: Exchange, board: Board, alphabet: str, read: Reader = read_reply) -> Spoken:
    """Read a reply. One that was cut off has no move, as its end might have changed it."""
    move = None if exchange.cut_off else read(exchange.reply, board, alphabet)
    if not isinstance(move, str | None):
        raise InputError(f"a reader returns text or None, not {move!r:.60}")
    guess = Spoken(move or "")
    guess.exchange = exchange
    return guess


def as_reader(given: Reader | str | None) -> Reader:
    """A function, or its `module:name`."""
    found: Reader = read_reply if given is None else resolve(given, "reader")
    if not callable(found):
        raise InputError(f"read is a function, not {given!r:.60}")
    return found


def _closing_move(text: str, offers: list[Offer], board: Board, alphabet: str) -> str | None:
    """A marked move at the very end overrules the reasoning, unless it only ends a list."""
    last = offers[-1]
    for other in offers:
        if other.force > Force.MENTIONED and other.move not in ("", last.move, *board.called):
            gap = min(other.end, last.start), last.start
            if wording.LISTED.fullmatch(text, *gap) or not wording.CHANGE.search(text, *gap):
                return None
    return None if _in_doubt(text, last, board, alphabet) else last.move or None


def _agreed_move(text: str, offers: list[Offer], board: Board, alphabet: str) -> str | None:
    """The move that all offers agree on. Mentions count only where nothing is plainer."""
    offers = [offer for offer in offers if offer.force > Force.MENTIONED] or offers
    if not offers or _in_doubt(text, offers[-1], board, alphabet):
        return None
    moves = {offer.move for offer in offers if not _in_doubt(text, offer, board, alphabet)}
    rivals = moves - {offers[-1].move, *board.called}  # a called letter is only recalled
    return None if rivals else offers[-1].move


def _denied(text: str, offer: Offer) -> bool:
    """Is it ruled out, as in `I won't guess e` and `[e] is wrong`?"""
    return bool(
        wording.DENIED.search(_before(text, offer)) or wording.DENIED_AFTER.match(text, offer.end)
    )


def _in_doubt(text: str, offer: Offer, board: Board, alphabet: str) -> bool:
    """Is it one of several, as in `e or t` and `e, then t`?"""
    after = text[offer.end : offer.end + wording.NEAR]
    if wording.OR_BEFORE.search(_before(text, offer)) or wording.OR_AFTER.match(after):
        return True
    clause = wording.CLAUSE_END.split(after, maxsplit=1)[0]
    others = {fold(found["move"], alphabet) for found in wording.ANY_LETTER.finditer(clause)}
    return bool(others.difference(offer.move, board.called))


def _before(text: str, offer: Offer) -> str:
    return text[max(offer.start - wording.NEAR, 0) : offer.start]


def _offers(text: str, board: Board, alphabet: str) -> Iterator[Offer]:
    """Brackets are an offer whatever they hold, so theirs alone may have an empty move."""
    for found in wording.BRACKETS.finditer(text):
        yield Offer(*found.span(), _as_move(found[1], board, alphabet), Force.MARKED)
    unbracketed = wording.BRACKETS.sub(lambda found: "\0" * len(found[0]), text)
    for found in wording.LINE.finditer(unbracketed):
        if "\0" not in found[0] and (move := _as_move(found[0], board, alphabet)):
            # A line such as "Thanks" may have the board's length by chance.
            yield Offer(*found.span(), move, Force.MARKED if len(move) == 1 else Force.MENTIONED)
    for force, cues in wording.CUES.items():
        for cue in cues.finditer(unbracketed):
            for follower in (wording.NEXT_ANSWER, wording.NEXT_LETTER):
                named = follower.match(text, cue.end())
                if named and (move := _as_move(named["move"], board, alphabet)):
                    yield Offer(cue.start(), named.end(), move, force)
                    break


def _as_move(text: str, board: Board, alphabet: str) -> str:
    """A text that is just one letter, or has just the board's word lengths, as a move; or ""."""
    text = tidy(fold(text, alphabet))
    for bare in (text, text.strip(wording.QUOTES + " .!?()")):
        if board.is_callable(bare):
            return bare
        if wording.SPACED.fullmatch(bare):
            # As the prompt spaces the board. On an empty one, it may as well be a list of letters.
            joined = bare.replace(" ", "").replace("/", " ")
            bare = joined if board.called != board.missed and board.fits(joined) else bare
        words = _words(bare, board)
        if BLANK not in bare and [*map(len, words)] == [*map(len, _words(board.pattern, board))]:
            # The board's punctuation shows already, so a player need not repeat it.
            letters = iter("".join(words))
            return "".join(next(letters) if _in_word(c, board) else c for c in board.pattern)
    return ""


def _words(text: str, board: Board) -> list[str]:
    runs = groupby(text, lambda symbol: _in_word(symbol, board))
    return ["".join(run) for in_word, run in runs if in_word]


def _in_word(symbol: str, board: Board) -> bool:
    return symbol == BLANK or symbol.isdigit() or board.is_callable(symbol)


def _without_thinking(reply: str) -> str:
    """Reasoning models think between `<think>` and `</think>`. Some leave out one of the two."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def _without_markup(text: str) -> str:
    text = wording.DECORATION.sub("", wording.STYLE.sub(r"\1", text))
    return wording.MARK.sub(r"[\g<move>]", text).strip()
