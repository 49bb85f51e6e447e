"""Who holds the secret. A setter is asked for it anew at each guess, so it is free to cheat."""

from collections import defaultdict
from collections.abc import Iterable

from lmsolve.board import Board, places
from lmsolve.languages import fold
from lmsolve.text import BLANK, is_letter


class Setter:
    """The honest setter, whose secret never changes."""

    def __init__(self, secret: str) -> None:
        self.secret = secret

    def hear_letter(self, letter: str) -> None:
        """A letter is about to be judged against `secret`."""

    def hear_answer(self, answer: str) -> None:
        """A whole answer is about to be judged against `secret`."""


class EvilSetter(Setter):
    """Evil hangman: keeps as many secrets open as it can, and owns up only to the last.

    It may swap `secret` for any of `texts` that fits the board and is spelled in `alphabet`.
    """

    def __init__(self, secret: str, board: Board, texts: Iterable[str], alphabet: str = "") -> None:
        super().__init__(secret)
        # Folding is slow, and changes the length of no ASCII text.
        texts = {fold(t, alphabet) for t in texts if len(t) == len(secret) or not t.isascii()}
        symbols = set("".join(texts))
        letters = symbols.intersection(alphabet) if alphabet else filter(is_letter, symbols)
        cover = dict.fromkeys(map(ord, (*letters, *board.hidden)), BLANK)
        rivals = (t for t in texts if t.translate(cover) == board.pattern and BLANK not in t)
        self.open = [secret, *sorted(set(rivals) - {secret})]

    def hear_letter(self, letter: str) -> None:
        families = defaultdict(list)
        for text in self.open:
            families[places(letter, text)].append(text)
        # The largest family, and of equals the one that shows least.
        self._keep(families[min(families, key=lambda at: (-len(families[at]), len(at), at))])

    def hear_answer(self, answer: str) -> None:
        self._keep([text for text in self.open if text != answer] or self.open)

    def _keep(self, texts: list[str]) -> None:
        self.open, self.secret = texts, texts[0]
