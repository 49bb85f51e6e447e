from lmsolve.games.bonus import BONUS_LETTERS as BONUS_LETTERS
