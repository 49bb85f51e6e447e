"""A game is a state that steps. Each variant changes a few of the rules here."""

from collections.abc import Awaitable, Generator, Iterable, Mapping
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, ClassVar, Literal

from lmsolve.board import NOT_AWAITED, Board, Guesser, tidy
from lmsolve.dialogue.transcript import Exchange, Spoken
from lmsolve.errors import InputError
from lmsolve.games.record import IllegalGuess, Kind, Move, Record
from lmsolve.games.setters import Setter
from lmsolve.languages import fold, language_of, spell
from lmsolve.text import BLANK, BOARD_TOKEN

Turns = Generator[Board, Any, None]

MAX_ILLEGAL = 100  # moves that lose a game without a limit of lives, which else might never end
_QUOTED = 100  # characters that a record keeps of an illegal move
_PLAIN = frozenset(ascii_lowercase)  # guesses that need no tidying; a fifth off a quick game


class Game:
    """A secret, a board, and the moves so far. A game steps until it is `over`.

    alphabet: the letters in which the secret is played; without one it is played as typed
    illegal:  "fail" raises `IllegalGuess` at a repeated or malformed guess, "miss" charges a life
    fields:   those of the first `Board`
    """

    #: What a guesser needs for this game, if it takes the argument and is given no other value.
    guesser_defaults: ClassVar[Mapping[str, Any]] = {}
    #: Do letters show one at a time, so that it makes sense to count how many a guesser needs?
    letter_by_letter: ClassVar[bool] = True

    def __init__(
        self,
        secret: str,
        *,
        alphabet: str = "",
        illegal: Literal["fail", "miss"] = "fail",
        **fields: Any,
    ) -> None:
        if illegal not in ("fail", "miss"):
            raise InputError(f'illegal is "fail" or "miss", not {illegal!r}')
        self._typed, secret = secret, tidy(spell(secret, alphabet))
        if not BOARD_TOKEN.search(secret) or (board := Board.hide(secret, **fields)).solved:
            raise InputError("the secret has no letters to guess")
        if board.lives == 0:
            raise InputError("a game needs at least one life")
        self.board, self.alphabet, self.illegal = board, alphabet, illegal
        self.setter = Setter(secret)
        self.moves: list[Move] = []
        self.transcript: list[Exchange] = []

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self.board!r}>"

    @property
    def secret(self) -> str:
        return self.setter.secret

    @property
    def over(self) -> bool:
        return BLANK not in self.board.pattern or self.board.lives == 0

    @property
    def won(self) -> bool:
        return BLANK not in self.board.pattern

    @property
    def legal(self) -> list[str]:
        """The letters that may be called now."""
        return [] if self.over else self.board.uncalled(self.alphabet or ascii_lowercase)

    @property
    def record(self) -> Record:
        """The game so far."""
        secret = self.secret
        written = secret if self._typed.isascii() else _written(self._typed, secret, self.alphabet)
        moves, transcript = tuple(self.moves), tuple(self.transcript)
        return Record(secret, self.won, moves, self.board, written=written, transcript=transcript)

    def figures(self) -> dict[str, float]:
        """What a sweep should average, besides wins and misses."""
        return {}

    def step(self, guess: Any, kind: Literal["letter", "answer"] | None = None) -> Board:
        """Call a letter or give the whole answer, and return the board that this leaves.

        A single symbol is a letter and anything longer an answer, unless `kind` says otherwise.
        """
        self.check_open(guess)
        try:
            text = self.spelled(guess)
            if kind == "letter" or (kind is None and len(tidy(guess)) < 2):
                self.check_letter(text, self.board)
                self.on_letter(text)
            elif text in self.board.rejected:
                raise IllegalGuess(self.board, guess, "it has been tried")
            else:
                self.on_answer(text)
        except IllegalGuess as error:
            self.on_illegal(error)
        return self.board

    def hear(self, reply: Any) -> Board:
        """Play what a player said: a letter, or any text that `read_reply` finds a move in.

        Guessers and the Gymnasium environment both come this way, so they are scored alike.
        """
        if not isinstance(reply, Spoken):
            if not isinstance(reply, str) or self._is_bare_letter(reply):
                return self.step(reply, "letter")
            from lmsolve.dialogue.replies import spoken  # its patterns are slow to compile

            reply = spoken(Exchange("", reply), self.board, self.alphabet)
        said = reply.exchange
        self.check_open(said.reply)
        self.transcript.append(said._replace(move=len(self.moves)))
        if reply:
            return self.step(str(reply))
        reason = "it was cut off" if said.cut_off else "that is not a letter, nor one clear move"
        self.on_illegal(IllegalGuess(self.board, said.reply[:_QUOTED], reason))
        return self.board

    def turns(self, guesser: Guesser) -> Turns:
        """Play to the end. Yields each board on which a letter is wanted, and is sent the letter.

        The caller gets the letters, so it can ask for those of many games at once.
        """
        solve = getattr(guesser, "solve", None)
        while not self.over:
            if solve and (answer := solve(self.board)) is not None:
                self.step(answer, "answer")
                if self.over:
                    return
            self.hear((yield self.board))

    def play(self, guesser: Guesser) -> Record:
        """Let a guesser play to the end."""
        turns, letter = self.turns(guesser), None
        while True:
            try:
                board = turns.send(letter)
            except StopIteration:
                return self.record
            letter = guesser.guess(board)

    def redo(self, moves: Iterable[tuple[str, Kind | None]]) -> Record:
        """Make again the moves of a stored game: each a guess with its kind, if that is known."""
        for number, (guess, kind) in enumerate(moves):
            if number < len(self.moves):  # the rules have made it by themselves
                continue
            if kind == "illegal":
                self.on_illegal(IllegalGuess(self.board, guess, "it was charged as illegal"))
            elif kind == "repeat":
                self.check_open(guess)
                self.add(kind, guess, False, self.board)
            elif kind == "square":
                self.step(None)
            else:
                self.step(guess, kind)
        return self.record

    # The rules, which a variant overrides. `step` has checked and tidied the guess.

    def on_letter(self, letter: str) -> None:
        """A letter shows wherever it is, or else costs a life."""
        self.setter.hear_letter(letter)
        secret = self.setter.secret
        self.add("letter", letter, letter in secret, self.board.reveal(letter, secret))

    def on_answer(self, answer: str) -> None:
        """An answer wins, or else costs a life."""
        self.setter.hear_answer(answer)
        hit = answer == self.setter.secret
        after = replace(self.board, pattern=answer) if hit else self.board.reject(answer)
        self.add("answer", answer, hit, after)

    def on_illegal(self, error: IllegalGuess) -> None:
        """An illegal move is refused, or else costs a life."""
        if self.illegal == "fail":
            raise error
        lives = self.board.lives
        if lives is not None:
            lives = max(lives - 1, 0)
        elif self.record.illegal + 1 >= MAX_ILLEGAL:
            lives = 0
        said = error.guess if isinstance(error.guess, str) else repr(error.guess)
        self.add("illegal", said[:_QUOTED], False, replace(self.board, lives=lives))

    # What the rules are written with.

    def add(self, kind: Kind, guess: str, hit: bool, after: Board) -> None:
        """Record a move, and go on to the board `after` it."""
        self.moves.append(Move(self.board, guess, hit, kind))
        self.board = after

    def give(self, letters: str) -> None:
        """Show letters for free: they are no move, and cost no life."""
        lives = self.board.lives
        for letter in self.spelled(letters):
            self.setter.hear_letter(letter)
            self.board = replace(self.board.after(letter, self.setter.secret), lives=lives)

    def spelled(self, guess: object) -> str:
        """A guess as the secret is written: in English, `É` calls `e`."""
        if not isinstance(guess, str):
            if isinstance(guess, Awaitable):  # no move at all, and so no illegal one
                raise InputError(NOT_AWAITED)
            raise IllegalGuess(self.board, guess, "that is not text")
        if guess in _PLAIN:
            return guess
        return tidy(fold(guess, self.alphabet))

    def check_open(self, guess: object) -> None:
        if self.over:
            raise IllegalGuess(self.board, guess, "the game is over")

    def check_letter(self, letter: str, board: Board) -> None:
        if not board.is_callable(letter):
            raise IllegalGuess(board, letter, "that is not a letter")
        if letter in board.called:
            raise IllegalGuess(board, letter, "it has been called")

    def check_player(self, guesser: Guesser) -> None:
        """For games other than hangman, which such a guesser would lose without being asked."""
        if getattr(guesser, "hangman_only", False):
            raise InputError(f"this guesser plays only hangman, and not a {type(self).__name__}")

    def _is_bare_letter(self, text: str) -> bool:
        return text in _PLAIN or (len(text) == 1 and self.board.is_callable(self.spelled(text)))


def _written(typed: str, secret: str, alphabet: str) -> str:
    """The secret with the accents that it was typed with, square for square."""
    forms = [(c, fold(c, alphabet)) for c in tidy(language_of(alphabet).lower(typed))]
    if "".join(played for _, played in forms) != secret:  # as when the setter has swapped it
        return secret
    return "".join(c if len(played) == 1 else played for c, played in forms)
