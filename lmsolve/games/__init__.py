"""Games as states that step. A game knows the secret, and shows a guesser only the board."""

from lmsolve.games.bonus import BonusRound, bonus_round
from lmsolve.games.game import Game
from lmsolve.games.hangman import Hangman, play, replay
from lmsolve.games.record import IllegalGuess, Move, Record
from lmsolve.games.tossup import TossUp, toss_up

__all__ = [
    "BonusRound",
    "Game",
    "Hangman",
    "IllegalGuess",
    "Move",
    "Record",
    "TossUp",
    "bonus_round",
    "play",
    "replay",
    "toss_up",
]
