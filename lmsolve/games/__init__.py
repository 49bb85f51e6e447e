"""Rules, setters and records. A game knows the secret, and shows a guesser only the board."""

from lmsolve.games.record import IllegalGuess, Move, Record
from lmsolve.games.variants import bonus_round, play, replay, toss_up

__all__ = ["IllegalGuess", "Move", "Record", "bonus_round", "play", "replay", "toss_up"]
