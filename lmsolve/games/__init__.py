"""Rules, setters and records. A game knows the secret, and shows a guesser only the board."""

from lmsolve.games.record import IllegalGuess, Move, Record
from lmsolve.games.variants import TOSS_UP_CONFIDENCE, bonus_round, play, replay, toss_up

__all__ = [
    "TOSS_UP_CONFIDENCE",
    "IllegalGuess",
    "Move",
    "Record",
    "bonus_round",
    "play",
    "replay",
    "toss_up",
]
