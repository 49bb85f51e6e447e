import pickle
from itertools import pairwise

import pytest

import lmsolve
from lmsolve import (
    Board,
    EntropyGuesser,
    IllegalGuess,
    InputError,
    bonus_round,
    play,
    replay,
    toss_up,
    train,
)
from lmsolve.guessers import registry

WORDS = [
    "cat",
    "cot",
    "cut",
    "bat",
    "bad",
    "bed",
    "dog",
    "fog",
    "jog",
    "quiz",
    "next",
    "move",
    "why",
    "don't",
    "it's",
    "lamp",
    "rock",
    "roll",
]
SECRETS = ["cat", "dog bed", "don't move!", "rock & roll 66", "zigzag", "x-ray"]
RULES = {
    "one life": lambda secret, guesser: play(secret, guesser, 1),
    "six lives": play,
    "no limit": lambda secret, guesser: play(secret, guesser, None),
    "hidden": lambda secret, guesser: play(secret, guesser, 30, hidden="'"),
    "evil": lambda secret, guesser: play(secret, guesser, 4, evil=WORDS),
    "bonus": lambda secret, guesser: bonus_round(secret, guesser, consonants=4, tries=2),
    "toss-up": toss_up,
}
PLAYERS = [(name, {}) for name in registry.GUESSERS if name != "chat"] + [
    (name, {"confidence": 0.3}) for name in ("dictionary", "entropy", "planning")
]


class Scripted:
    """Calls its letters in order, and offers its answers in order."""

    def __init__(self, letters, answers=()):
        self.letters, self.offers = letters, answers

    def guess(self, board):
        return next(letter for letter in self.letters if letter not in board.called)

    def solve(self, board):
        return next((text for text in self.offers if text not in board.rejected), None)


@pytest.fixture(scope="module", params=[0.0, 0.2])
def model(request):
    return lmsolve.train(WORDS, letter_order=3, novelty=request.param)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("name", "options"), PLAYERS)
def test_every_guesser_plays_every_game_legally_to_its_end(model, name, options, rules):
    guesser = pickle.loads(pickle.dumps(registry.make(name, model, **options)))
    for secret in SECRETS:
        record = RULES[rules](secret, guesser)
        guesses = [move.guess for move in record.moves if move.kind != "square"]
        assert len(set(guesses)) == len(guesses) == record.guesses
        assert all(move.board.fits(record.secret) for move in record.moves)
        assert all(a.board != b.board for a, b in pairwise(record.moves))
        for move in record.moves:
            if move.kind == "letter":
                assert move.guess in move.board.uncalled(guesser.alphabet)
                assert move.hit == (move.guess in record.secret)
        assert rules == "evil" or record.secret == secret
        if rules in ("no limit", "hidden"):
            assert record.won or record.misses == 30
        if rules not in ("bonus", "toss-up"):
            assert record.won == record.board.solved != (record.board.lives == 0)
        assert record == RULES[rules](secret, guesser)


def test_a_game_is_lost_when_the_misses_reach_the_lives():
    won, lost = (play("Cab", Scripted("axybc"), lives) for lives in (3, 2))
    assert (won.won, won.misses, won.guesses, won.board.lives) == (True, 2, 5, 1)
    assert (lost.won, lost.misses, lost.board) == (False, 2, Board("_a_", "xy", lives=0))
    assert [move.board.pattern for move in won.moves] == ["___", "_a_", "_a_", "_a_", "_ab"]


def test_a_wrong_answer_costs_a_life():
    record = play("cab", Scripted("a", ["cat", "cab"]), 2)
    assert [(m.kind, m.hit) for m in record.moves] == [
        ("answer", False),
        ("letter", True),
        ("answer", True),
    ]
    assert (record.won, record.misses) == (True, 1)
    assert not play("cab", Scripted("a", ["cat", "cab"]), 1).won


def test_the_secret_is_spelled_in_the_guessers_alphabet():
    assert play("Œuvre café", lmsolve.FrequencyGuesser(), None).secret == "oeuvre cafe"
    assert play("año", lmsolve.DictionaryGuesser(["año"])).secret == "año"


@pytest.mark.parametrize("guess", ["a", "ab", "", "1", "'", None, 3])
def test_an_illegal_guess_carries_its_board(guess):
    class Stubborn:
        def guess(self, board):
            return guess if board.called else "a"

    with pytest.raises(IllegalGuess, match="_a_") as raised:
        play("cab", Stubborn())
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.board, error.guess) == (Board("_a_", lives=6), guess)


@pytest.mark.parametrize(("secret", "lives"), [("", 6), ("42!", 6), ("c_t", 6), ("cat", 0)])
def test_games_that_cannot_start(secret, lives):
    with pytest.raises(InputError):
        play(secret, Scripted("cat"), lives)


def test_the_evil_setter_keeps_the_largest_family():
    words = ["ally", "beta", "cool", "deal", "else", "flew", "good", "hope", "ibex", "it's", "so"]
    record = play("flew", Scripted("eogd"), 3, evil=words)
    assert [board.pattern for board in record.boards] == ["____", "_oo_", "_oo_", "_oo_"]
    assert (record.secret, record.won) == ("cool", False)


@pytest.mark.parametrize("evil", ["words.txt", True])
def test_an_evil_setter_without_a_list_is_refused_and_does_not_play_fair(evil):
    with pytest.raises(InputError, match="evil is a list"):
        lmsolve.Hangman("cat", evil=evil)


def test_the_evil_setter_denies_every_answer_but_the_last():
    record = play("bat", Scripted("at", ["bat", "cat", "hat"]), evil=["bat", "cat", "hat"])
    assert (record.secret, record.won, record.misses) == ("hat", True, 2)


def test_the_bonus_round_shows_rstlne_then_takes_picks_and_one_answer():
    record = bonus_round("magic wand", Scripted("aiczdmw", ["manic wand", "magic wand"]))
    assert record.moves[0].board == Board("_____ __n_", "rstle")
    assert [move.guess for move in record.moves] == [*"aczd", "manic wand"]
    assert not record.won
    assert bonus_round("magic wand", Scripted("aiczdmw", ["manic wand", "magic wand"]), tries=2).won


@pytest.mark.parametrize(("words", "given"), [(["cab", "cad"], "rstlne"), (["мир", "пир"], "стлн")])
def test_the_given_letters_need_not_be_in_the_models_alphabet(words, given):
    guesser = EntropyGuesser(train(words, novelty=0.0))
    record = bonus_round(words[0], guesser, given=given)
    assert record.won
    assert record.moves[0].board == Board("___", given)


def test_too_many_vowels_are_no_picks():
    class Greedy(Scripted):
        def pick(self, board, consonants, vowels):
            return "aiou"

    with pytest.raises(IllegalGuess, match="3 consonants"):
        bonus_round("magic wand", Greedy(""))


def test_a_toss_up_turns_one_square_at_a_time():
    record = toss_up("a bee", Scripted(""), seed=1)
    assert [board.pattern.count("_") for board in record.boards] == [3, 2, 1, 0]
    assert record.board.partial and not record.won
    assert len({toss_up("a bee", Scripted(""), seed=seed) for seed in range(9)}) > 1
    assert len(toss_up("a bee", Scripted("", ["a fee", "a bee"])).moves) == 1
    assert toss_up("cut", lmsolve.DictionaryGuesser(["cut", "dog"], confidence=1)).won


def test_a_replay_is_the_game_that_made_the_trace():
    record = play("don't jog", lmsolve.DictionaryGuesser(WORDS), 9, hidden="'")
    letters = [move.guess for move in record.moves]
    for trace in letters, "".join(letters), ", ".join(letters).upper() + "\n", " ".join(letters):
        assert replay("Don't jog", trace, 9) == record


def test_a_replay_checks_a_persons_game():
    record = replay("cab", "x, x, a, cat, cat, cab", lives=3)
    assert (record.won, record.misses, record.guesses) == (True, 2, 4)
    assert [move.kind for move in record.moves].count("repeat") == 2
    assert not replay("cab", "ca").won
    with pytest.raises(IllegalGuess, match="the game is over"):
        replay("cab", "xycab", lives=2)
